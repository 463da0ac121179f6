"""Ranking an index's records for a question: BM25 over all, feedback over the first 50, an encoder over 16.

BM25 has field weights (Robertson, Zaragoza and Taylor, 2004). The feedback is score regularisation (Diaz,
2005), which needs nothing but the candidates. The weights were tuned on Clinical Inquiries' train topics.
"""

from collections.abc import Sequence
from numbers import Integral
from typing import NamedTuple

import numpy as np

from evidenceqa.errors import EvidenceError
from evidenceqa.inference import one_blas_thread
from evidenceqa.question.model import Question
from evidenceqa.records import Record
from evidenceqa.sources.retrieval.index import Index, MemoryIndex
from evidenceqa.sources.retrieval.meaning import closeness
from evidenceqa.sources.retrieval.query import Aspect, Phrase, read_aspects, wording

_ROLE_WEIGHTS = {
    "frame": 0.3,
    "word": 0.55,
    "part": 0.35,
    "condition": 1.1,
    "treatment": 0.95,
    "concept": 0.9,
}
# By grade: an empty slot, a record with no abstract, any other, a trial or systematic review.
_GRADE_WEIGHTS = np.array([0, 0.7, 1, 1.1], np.float32)
_CANDIDATES = 50
_RERANKED = 16
_WORDS_WEIGHT, _MEANING_WEIGHT = 0.6, 10.0

_SATURATION = 1.2
TITLE_WEIGHT = 3.0
_LENGTH_PULL = 0.75
_MEMBER_WEIGHT = 0.7
_SCATTERED_WEIGHT = 0.7

# Under a half, so that a record never falls behind its twin for being the better match.
_NEIGHBOURS_SHARE = 0.4
_LEADERS_WEIGHT = 5.0
_SHARPNESS = 1.3
# A record with no neighbour as like it as this keeps most of its own score.
_FAINT_LIKENESS = 0.05


def rank(question: str | Question, index: Index, limit: int, *, rerank: bool) -> list[Record]:
    """At most ``limit`` matching records, best first. A lower limit gives the start of the same list."""
    if not isinstance(limit, Integral) or limit < 0:
        raise EvidenceError(f"The limit must be a number of records, such as 50, not {limit!r}.")
    text = wording(question)
    slots, scores = _best_matches(read_aspects(text), index, max(limit, _CANDIDATES))
    records = index.records(slots.tolist())
    if len(records) > 1:
        scores = scores[:_CANDIDATES].astype(float)
        cosines = likeness(records[:_CANDIDATES])
        order = _falling(regularise(scores, cosines))
        if rerank:
            first = order[:_RERANKED]
            meaning = closeness(text, [records[place] for place in first])
            # A bare title has nothing to dilute its meaning, and nothing to quote either.
            meaning *= _GRADE_WEIGHTS[index.profiles["grade"][slots[first]]].clip(max=1)
            blended = _WORDS_WEIGHT * scores[first] + _MEANING_WEIGHT * meaning
            order[:_RERANKED] = first[_falling(regularise(blended, cosines[np.ix_(first, first)]))]
        records[:_CANDIDATES] = [records[place] for place in order]
    return records[:limit]


class Match(NamedTuple):
    """The slots that mention an aspect, how strongly (from 0 to 1), and how rare the aspect is."""

    slots: np.ndarray
    strength: np.ndarray
    rarity: float


class Matcher:
    """Finds aspects in an index."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._grades = np.ascontiguousarray(index.profiles["grade"])
        self._count = np.count_nonzero(self._grades)
        lengths = index.profiles["abstract"]
        mean = max(1.0, lengths.sum() / max(1, np.count_nonzero(lengths)))
        self._scale = 1 / (lengths * np.float32(_LENGTH_PULL / mean) + np.float32(1 - _LENGTH_PULL))
        self._words: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    def match(self, aspect: Aspect) -> Match:
        weighted = dict.fromkeys(aspect.members, _MEMBER_WEIGHT) | dict.fromkeys(aspect.phrases, 1.0)
        found = [(*self._phrase(phrase), weight) for phrase, weight in weighted.items()]
        if len(found) == 1:
            slots, counts, _ = found[0]
        else:
            totals = np.zeros(len(self._grades), np.float32)
            for slots, counts, weight in found:
                totals[slots] += weight * counts
            slots = np.flatnonzero(totals > 0)
            counts = totals[slots]
        rarity = float(np.log1p((self._count - len(slots) + 0.5) / (len(slots) + 0.5)))
        return Match(slots, counts / (counts + _SATURATION), rarity)

    def _word(self, stem: str) -> tuple[np.ndarray, np.ndarray]:
        if stem not in self._words:
            postings = self._index.postings(stem)
            slots = postings["slot"].astype(np.intp)
            counts = postings["title"] * np.float32(TITLE_WEIGHT) + postings["abstract"] * self._scale[slots]
            filled = self._grades[slots] > 0
            self._words[stem] = (slots, counts) if filled.all() else (slots[filled], counts[filled])
        return self._words[stem]

    def _phrase(self, phrase: Phrase) -> tuple[np.ndarray, np.ndarray]:
        """The index holds no positions, so a phrase occurs at most as often as its rarest word."""
        (slots, counts), *others = sorted(map(self._word, phrase), key=lambda word: len(word[0]))
        for other_slots, other_counts in others:
            places = np.searchsorted(other_slots, slots).clip(max=len(other_slots) - 1)
            both = other_slots[places] == slots
            slots, counts = slots[both], np.minimum(counts[both], other_counts[places[both]])
        return slots, counts * np.float32(_SCATTERED_WEIGHT) if others else counts


def _best_matches(aspects: list[Aspect], index: Index, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The best slots with their scores. Ties go to the record that came first."""
    matcher = Matcher(index)
    scores = np.zeros(len(index.profiles), np.float32)
    # Words such as "effective" order the records that match, but make no match unless they are all there is.
    has_subject = any(aspect.role != "frame" for aspect in aspects)
    for aspect in sorted(aspects, key=lambda aspect: aspect.role == "frame"):
        match = matcher.match(aspect)
        gain = _ROLE_WEIGHTS[aspect.role] * match.rarity * match.strength
        so_far = scores[match.slots]
        scores[match.slots] = so_far + (
            gain * (so_far > 0) if has_subject and aspect.role == "frame" else gain
        )
    slots = np.flatnonzero(scores > 0)
    scores = scores[slots] * _GRADE_WEIGHTS[index.profiles["grade"][slots]]
    if len(slots) > count:
        good_enough = scores >= np.partition(scores, -count)[-count]
        slots, scores = slots[good_enough], scores[good_enough]
    order = _falling(scores)[:count]
    return slots[order], scores[order]


def _falling(scores: np.ndarray) -> np.ndarray:
    # Rounding keeps the order of equal records the same on every processor.
    return np.argsort(-scores.round(5), kind="stable")


def likeness(records: Sequence[Record]) -> np.ndarray:
    """The cosine between each two records, over the words that set the candidates apart."""
    counts = MemoryIndex(records).counts(TITLE_WEIGHT)
    held = counts > 0
    vectors = (np.log(counts.clip(min=1)) + held) * np.log((len(records) + 1) / (held.sum(axis=0) + 0.5))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    with one_blas_thread():
        cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, 0)
    return cosines


def regularise(scores: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    """Pull each score towards its nearest neighbours', and raise the records that are like the leaders."""
    near = cosines**4 + np.eye(len(scores)) * _FAINT_LIKENESS**4
    neighbours = near @ scores / near.sum(axis=1)
    leaders = np.exp(_SHARPNESS * (scores - scores.max())).clip(min=1e-9)
    like_leaders = cosines @ leaders / (leaders.sum() - leaders).clip(min=1e-9)
    return scores + _NEIGHBOURS_SHARE * (neighbours - scores) + _LEADERS_WEIGHT * like_leaders
