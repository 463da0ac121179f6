"""The three steps that select keywords from noisy training data (Szarvas, section 2.3)."""

import numpy as np

from evidenceqa.training.keywords.bootstrap import TrainingSet
from evidenceqa.training.keywords.ngrams import LONGEST, phrases_of

THRESHOLD = 0.94
_FREQUENCY = 1e-5
# In a small collection the paper's relative frequency would admit a phrase that was seen once.
_FEWEST = 4
_CREDITED = 2
_TOLERANCE = 0.02


def least_count(training: TrainingSet) -> float:
    """How often a keyword must occur: once in 100,000 tokens of the training set."""
    return max(_FEWEST, _FREQUENCY * float(training.ngrams.sizes[training.rows].sum()))


def reliable_phrases(training: TrainingSet, threshold: float = THRESHOLD) -> np.ndarray:
    """Step 1: the columns of the frequent phrases with P(spec|x) above the threshold, best first."""
    spec, other = training.counts
    columns = np.flatnonzero(_reliable(spec, other, threshold, least_count(training)))
    spec, other = spec[columns], other[columns]
    return columns[np.lexsort((-spec, -spec / (spec + other)))]


def credit_best(training: TrainingSet, ranked: np.ndarray, threshold: float = THRESHOLD) -> np.ndarray:
    """Step 2: those still reliable when a speculative sentence credits just its two best of each length."""
    credit = np.zeros(len(ranked))
    speculative = training.matrix[training.speculative]
    for length in range(1, LONGEST + 1):
        places = np.flatnonzero(training.ngrams.lengths[ranked] == length)
        held = speculative[:, ranked[places]].sorted_indices()
        rank = np.arange(held.nnz) - np.repeat(held.indptr[:-1], np.diff(held.indptr))
        credit[places] = np.bincount(held.indices[rank < _CREDITED], minlength=len(places))
    return ranked[_reliable(credit, training.counts[1][ranked], threshold, least_count(training))]


def drop_covered(training: TrainingSet, columns: np.ndarray) -> np.ndarray:
    """Step 3: less each phrase that holds a shorter keyword whose P(spec|x) is at most 2% worse."""
    spec, other = (counts[columns] for counts in training.counts)
    shares = dict(zip(map(training.ngrams.phrase, columns), spec / (spec + other), strict=True))

    def covered(phrase: str) -> bool:
        parts = (phrases_of(phrase.split()) - {phrase}) & shares.keys()
        return any(shares[part] >= shares[phrase] - _TOLERANCE for part in parts)

    return columns[[not covered(phrase) for phrase in shares]]


def select_keywords(training: TrainingSet, threshold: float = THRESHOLD) -> np.ndarray:
    """The columns that pass all three steps."""
    return drop_covered(training, credit_best(training, reliable_phrases(training, threshold), threshold))


def _reliable(spec: np.ndarray, other: np.ndarray, threshold: float, fewest: float) -> np.ndarray:
    return (spec + other >= fewest) & (spec > threshold * (spec + other))
