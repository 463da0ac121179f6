"""Ranking an index's records for a question: BM25 over all, feedback over the first 50, an encoder over 16.

The weights were tuned on the train topics of Clinical Inquiries.
"""

from numbers import Integral

import numpy as np

from evidenceqa.errors import EvidenceError
from evidenceqa.question.model import Question
from evidenceqa.records import Record
from evidenceqa.sources.retrieval.index import Index
from evidenceqa.sources.retrieval.matching import Matcher, likeness, regularise
from evidenceqa.sources.retrieval.meaning import closeness
from evidenceqa.sources.retrieval.query import Aspect, read_aspects, wording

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
