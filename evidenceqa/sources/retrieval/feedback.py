"""Letting candidates vouch for each other: records on one question tend to resemble one another.

This is score regularisation (Diaz, 2005) with pseudo-relevance feedback. It needs nothing but the candidates.
"""

from collections.abc import Sequence

import numpy as np

from evidenceqa.records import Record
from evidenceqa.sources.retrieval.index import MemoryIndex
from evidenceqa.sources.retrieval.matching import TITLE_WEIGHT

# Under a half, so that a record never falls behind its twin for being the better match.
_NEIGHBOURS_SHARE = 0.4
_LEADERS_WEIGHT = 5.0
_SHARPNESS = 1.3
# A record with no neighbour as like it as this keeps most of its own score.
_FAINT_LIKENESS = 0.05


def likeness(records: Sequence[Record]) -> np.ndarray:
    """The cosine between each two records, over the words that set the candidates apart."""
    counts = MemoryIndex(records).counts(TITLE_WEIGHT)
    held = counts > 0
    vectors = (np.log(counts.clip(min=1)) + held) * np.log((len(records) + 1) / (held.sum(axis=0) + 0.5))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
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
