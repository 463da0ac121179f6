"""Ranking the records of an index for a question."""

import numpy as np

from evidenceqa.question.model import Question
from evidenceqa.records import Record
from evidenceqa.sources.retrieval.index import Index
from evidenceqa.sources.retrieval.matching import Matcher
from evidenceqa.sources.retrieval.query import read_aspects

_WEIGHTS = {"frame": 0.2, "word": 0.7, "part": 0.4, "condition": 1.2, "treatment": 1.2, "concept": 0.8}


def rank(question: str | Question, index: Index, limit: int) -> list[Record]:
    matcher = Matcher(index)
    scores = np.zeros(len(index.profiles), np.float32)
    for aspect in read_aspects(question):
        match = matcher.match(aspect)
        scores[match.slots] += _WEIGHTS[aspect.role] * match.rarity * match.strength
    slots = np.flatnonzero(scores)
    return index.records(slots[np.argsort(-scores[slots], kind="stable")[:limit]].tolist())
