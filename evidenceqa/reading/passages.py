"""The passages of an abstract that report an outcome, in the words that were asked or in others."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from evidenceqa import terms
from evidenceqa.locations import word_list
from evidenceqa.reader import network as net
from evidenceqa.reader.decoding import Decoded, Judge, Judged
from evidenceqa.reader.tokens import Place, Says, Tokens
from evidenceqa.terms.words import WORD
from evidenceqa.text.folding import stem

Glossary = tuple[tuple[str, str], ...]
Stems = frozenset[str]

_LETTERS = 6  # Snowball leaves "diagnosis" and "diagnostic" apart
_SMALL = frozenset(word_list("function-words"))
_SYNONYMS = tuple(
    (other, usual)
    for usual, *others in (line.split(", ") for line in word_list("outcome-synonyms"))
    for other in others
)
VAGUE = frozenset(stem(word)[:_LETTERS] for line in word_list("outcome-fillers") for word in line.split())
_VAGUE_WEIGHT = 0.2
_WIDEST_GAP = 3  # tokens between two words of one name
_MOST, _SOME = 0.6, 0.1
_NOT_COMPARED = 0.9
_TESTS = range(Says.SIGNIFICANT, Says.RATIO_ACROSS + 1)


class OutcomeMention(NamedTuple):
    """``sentence`` counts from the abstract's first. ``score`` is the log of its odds against the others."""

    judged: Judged
    sentence: int
    score: float


@lru_cache(maxsize=4096)
def stems(text: str, glossary: Glossary = ()) -> Stems:
    """The stems of a text, of its abbreviations both ways, and of its terms' usual names."""
    lower = text.lower()
    words = [text, *(term.concept for term in terms.find_terms(text))]
    words += [long for short, long in glossary if re.search(rf"(?<!\w){re.escape(short)}s?(?!\w)", text)]
    words += [short for short, long in glossary if long.lower() in lower]
    words += [usual for other, usual in _SYNONYMS if re.search(rf"\b{other}\b", lower)]
    folded = map(terms.fold, WORD.findall(" ".join(words)))
    return frozenset(stem(word)[:_LETTERS] for word in folded if word not in _SMALL)


def find_passages(
    outcome: str, decoded: Decoded, judge: Judge, glossary: Glossary
) -> Iterator[OutcomeMention]:
    """The outcomes that the reader tagged, and the runs of the asked words, that may be the asked outcome.

    The reader was taught to tag no costs, adherence or drug levels, but can judge them when shown them.
    """
    glossary = (*glossary, *terms.abbreviations(outcome).items(), *_initials(outcome, decoded.tokens.text))
    tokens, asked = decoded.tokens, stems(outcome, glossary)
    sentences = [stems(tokens.words(*span) if span[0] else "", glossary) for span in tokens.sentences]
    uses = Counter(each for sentence in sentences for each in sentence)

    def weight(some: Stems) -> float:
        return math.fsum((_VAGUE_WEIGHT if s in VAGUE else 1) / math.sqrt(1 + max(1, uses[s])) for s in some)

    def share(some: Stems, within: Stems) -> float:
        return weight(some & within) / (weight(some) or 1)

    telling = asked - VAGUE or asked
    tagged = {judged.span for judged in decoded.outcomes}
    untagged = [span for span in find_runs(asked, tokens, glossary) if span not in tagged]
    reporting = {int(tokens.sentence[first]) for first, _ in tagged} - {0}
    for judged in (*decoded.outcomes, *judge(untagged)):
        at, named = int(tokens.sentence[judged.span[0]]), stems(tokens.words(*judged.span), glossary)
        tested = np.isin(tokens.features[slice(*tokens.sentences[at]), 0], _TESTS).any()
        held, holds, around = share(asked, named), share(named, asked), share(asked, sentences[at])
        refers_back = judged.flags[net.FLAGS.index("r")] > 0.5
        if refers_back:
            around = share(asked, sentences[at] | sentences[at - 1])
        # "Hair loss" is not "weight loss", but "pain", as a whole outcome, may be "pain on a visual scale".
        shorter = judged.span in tagged and holds >= _MOST and around >= _SOME
        meant = (named & telling or refers_back) and (around >= _MOST or shorter)
        compared = judged.between[np.triu_indices(len(judged.between), 1)][:, 0].min() < _NOT_COMPARED
        # It will judge even an outcome that the methods list, so its word counts only among the results.
        reported = tested or at in reporting or (compared and at > min(reporting, default=at))
        if at > 0 and meant and reported:
            yield OutcomeMention(judged, at - 1, 2 * (held + holds + 2 * around + judged.tagged + tested))


def _initials(outcome: str, text: str) -> Iterator[tuple[str, str]]:
    """Each abbreviation of the text that words of the outcome spell, as "range of motion" does "ROM"."""
    words = list(WORD.finditer(outcome))
    initials = "".join(word[0][0].upper()[0] for word in words)
    for short in sorted({word for word in WORD.findall(text) if len(word) > 2 and word in initials}):
        first = initials.index(short)
        yield short, outcome[words[first].start() : words[first + len(short) - 1].end()]


def find_runs(asked: Stems, tokens: Tokens, glossary: Glossary) -> list[Place]:
    """The stretches of the text that are made of the asked words."""
    runs: list[Place] = []
    for word in WORD.finditer(tokens.text):
        if stems(word[0], glossary) & asked and (span := tokens.cover(word.span())):
            near = runs and span[0] - runs[-1][1] <= _WIDEST_GAP
            if near and tokens.sentence[span[0]] == tokens.sentence[runs[-1][0]]:
                span = runs.pop()[0], span[1]
            runs.append(span)
    return runs
