"""Which words of a question are its parts: what the reader's question head says, helped by the term table."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evidenceqa import terms
from evidenceqa.locations import word_list
from evidenceqa.question.fitting import PartSpan, fit_marks, ruled_out
from evidenceqa.question.model import PARTS
from evidenceqa.reader import network as net
from evidenceqa.reader.decoding import encode
from evidenceqa.reader.network import Array, softmax
from evidenceqa.reader.tokens import Place, Tokens
from evidenceqa.text.sentences import split_sentences

# A word with its hyphens and decimal point, or one other mark. No part starts or ends within one.
_WORD = re.compile(r"[^\W_]+(?:(?:['’‐‑-]|(?<=\d)[.,:](?=\d))[^\W_]+)*%?|\S")
# The labels of a word: outside any part, then the parts in the head's order.
_OUTSIDE, _TREATMENT, _COMPARATOR, _LABELS = 0, 1, 2, 1 + len(PARTS)
_RENAMED = ("drug", "disease", "procedure")
_NAMED = (*_RENAMED, "function", "people")

# What the table adds to the log-probability of each label, for a word within a term of that kind.
_PRIORS = {
    "drug": (0, 0.5, 0.5, -1, -1, -1),
    "disease": (0, -1, -1, 0.5, 0.5, 0.5),
    "function": (0, -1, -1, 0.5, 0.5, 0.5),
    "people": (0, -1, -1, 0, 0, 0.5),
}
# The costs, in the same units, of leaving a bare keyword unmarked and of cutting a term in two.
_KEYWORD, _WITHIN_A_TERM = 1.5, 2.0
_LEAST = 1e-4
_LONG = 300  # characters


class _Heard(NamedTuple):
    """The probabilities of each word's labels, of its opening a span, and of the question's kinds."""

    labels: Array
    opens: Array
    kinds: Array


def mark_parts(text: str) -> tuple[list[PartSpan], dict[str, float]]:
    """The spans of a question's parts, in order, and how likely each of the head's kinds is."""
    words = [word.span() for word in _WORD.finditer(text)]
    named = [(term, _words_of(words, term.start, term.end)) for term in terms.find_terms(text)]
    named = [(term, held) for term, held in named if term.kind in _NAMED and _fills(term, words, held)]
    heard = _hear_twice(text, words, named)
    heard = _with_asking_alone(text, words, heard)
    scores, ties = np.log(heard.labels + _LEAST), np.zeros(len(words))
    for term, held in named:
        scores[held] += _PRIORS.get(term.kind, 0)
        ties[held[1:]] = _WITHIN_A_TERM
    if _is_keywords(text, words):
        scores[:, _OUTSIDE] -= _KEYWORD
    likeliest = scores.argmax(1)
    for stretch in ruled_out(text, [term for term, _ in named]):
        held = _words_of(words, *stretch)
        # "No antibiotics" may be the very thing that is asked about, or what it is set against.
        if not (text[stretch[0] :][:3].lower() == "no " and likeliest[held[0]] in (_TREATMENT, _COMPARATOR)):
            scores[held, _TREATMENT:] = -np.inf
    labels = _best_labels(scores, heard.opens, ties)
    runs = _runs(labels, (heard.opens > 0.5) & (ties == 0))
    marks = [
        PartSpan(PARTS[labels[run[0]] - 1], *span, float(heard.labels[run, labels[run[0]]].mean()))
        for run in runs
        if (span := _trimmed(text, [words[place] for place in run]))
    ]
    kinds = dict(zip(net.QUESTIONS, heard.kinds.tolist(), strict=True))
    return fit_marks(
        text, marks, [term for term, held in named if np.isfinite(scores[held]).all()], kinds
    ), kinds


def _words_of(words: Sequence[Place], start: int, end: int) -> list[int]:
    return [place for place, word in enumerate(words) if word[0] < end and start < word[1]]


def _fills(term: terms.Term, words: Sequence[Place], held: list[int]) -> bool:
    """Whether the term is whole words. "Steroid-resistant" holds a drug's name, and is no drug."""
    return (words[held[0]][0], words[held[-1]][1]) == (term.start, term.end)


def _hear_twice(text: str, words: list[Place], named: list[tuple[terms.Term, list[int]]]) -> _Heard:
    """The mean of two readings: as typed, and with each brand and abbreviation under its usual name."""
    plain, places, copied = "", list(words), 0
    usual = {held[0]: (term, held) for term, held in named if term.kind in _RENAMED}
    for place, (start, end) in enumerate(words):
        if start < copied:
            continue
        term, held = usual.get(place, (None, [place]))
        plain += text[copied:start]
        written, copied = (terms.with_ingredients(term.concept), term.end) if term else (text[start:end], end)
        for each in held:
            places[each] = len(plain), len(plain + written)
        plain += written
    readings = [_hear(text, words), *([_hear(plain, places)] if plain != text else [])]
    return _Heard(*(np.mean(each, axis=0) for each in zip(*readings, strict=True)))


def _with_asking_alone(text: str, words: list[Place], heard: _Heard) -> _Heard:
    """A long history drowns the sentence that asks, so that one is also read by itself."""
    asking = [span for span in split_sentences(text) if text[span.end - 1] == "?"]
    if len(text) < _LONG or not asking:
        return heard
    start, end = asking[-1].start, asking[-1].end
    held = _words_of(words, start, end)
    alone = _hear(text[start:end], [(words[place][0] - start, words[place][1] - start) for place in held])
    share = float(np.clip(len(text) / (5 * _LONG), 0.5, 0.8))
    labels, opens = heard.labels.copy(), heard.opens.copy()
    labels[held] += share * (alone.labels - labels[held])
    opens[held] += share * (alone.opens - opens[held])
    # "Would it help?" alone says nothing of the kind.
    speaks = alone.labels.argmax(1).any()
    return _Heard(labels, opens, heard.kinds + share * speaks * (alone.kinds - heard.kinds))


def _hear(text: str, words: Sequence[Place]) -> _Heard:
    network, shift = net.shipped_network(), len(net.QUESTION_OPENING)
    tokens = Tokens(network.tokenizer, net.QUESTION_OPENING + text, [(shift, shift + len(text))])
    _, tags, whole = encode(network, tokens)
    shares = softmax(tags[:, net.QUESTION_PART])
    begins = shares[:, 1::2]
    by_label = np.c_[shares[:, 0], begins + shares[:, 2::2]]
    labels, opens = np.eye(_LABELS)[[_OUTSIDE] * len(words)], np.zeros(len(words))
    for place, (start, end) in enumerate(words):
        if held := tokens.cover((shift + start, shift + end)):
            labels[place] = by_label[slice(*held)].mean(0)
            first = not place or words[place - 1] != (start, end)
            opens[place] = first * begins[held[0]].sum() / (by_label[held[0], 1:].sum() + _LEAST)
    return _Heard(labels, opens, softmax(whole[net.QUESTION]))


def _is_keywords(text: str, words: Sequence[Place]) -> bool:
    """Whether it has no grammar, so that nearly every word is there to name a part."""
    small = set(word_list("function-words")) - {"vs", "versus", "or"}
    return small.isdisjoint(text[start:end].lower() for start, end in words)


def _best_labels(scores: Array, opens: Array, ties: Array) -> list[int]:
    """The likeliest labels together, by Viterbi's method. A change of label within a term costs its tie."""
    same = np.eye(_LABELS, dtype=bool)
    best, steps = np.log(same[_OUTSIDE] + 1e-30), []
    for own, opening, tie in zip(scores, opens.clip(0.05, 0.95), ties, strict=True):
        moves = np.where(same, np.log(max(opening, 1 - opening)), np.log(opening))
        moves[:, _OUTSIDE] = 0
        totals = best[:, None] + moves - tie * ~same
        steps.append(totals.argmax(0))
        best = totals.max(0) + own
    labels = [int(best.argmax())]
    for step in steps[:0:-1]:
        labels.append(int(step[labels[-1]]))
    return labels[::-1]


def _runs(labels: list[int], opens: Array) -> list[list[int]]:
    runs: list[list[int]] = []
    for place, label in enumerate(labels):
        if label and place and labels[place - 1] == label and not opens[place]:
            runs[-1].append(place)
        elif label:
            runs.append([place])
    return runs


def _trimmed(text: str, words: list[Place]) -> Place | None:
    """A span less its loose ends: punctuation, a leading article or "and", and a trailing "of"."""
    written = [text[start:end] for start, end in words]
    firm = [word not in word_list("loose-ends") and any(map(str.isalnum, word)) for word in written]
    if not any(firm):
        return None
    first, last = firm.index(True), len(firm) - 1 - firm[::-1].index(True)
    # The sign of "<5 years" and the letter of "vitamin a" belong to their names.
    first -= first and written[first - 1] in "<>≤≥"
    last += written[last + 1 :] == ["a"]
    start, end = words[first][0], words[last][1]
    return start, end + (
        text.count("(", start, end) > text.count(")", start, end) and text.startswith(")", end)
    )
