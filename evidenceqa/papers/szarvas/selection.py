"""Selecting keywords from noisy data, and the classifier over them (Szarvas, sections 2.3, 2.4 and 3.1)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from evidenceqa.papers.szarvas.bootstrap import LONGEST, TrainingSet, phrases_of
from evidenceqa.papers.szarvas.keywords import Keyword, KeywordList
from evidenceqa.reading.hedges.detector import load_detector
from evidenceqa.reading.hedges.phrases import Phrases, tokenize

THRESHOLD = 0.94
_FREQUENCY = 1e-5
# In a small collection the paper's relative frequency would admit a phrase that was seen once.
_FEWEST = 4
_CREDITED = 2
_TOLERANCE = 0.02
_SENTENCES_READ = 200
# "Could" hedges only some of the time, and a companion almost never does.
_LEAST_SHARE = 0.25


@dataclass(frozen=True)
class Maxent:
    """A weight for each phrase, with the number of training sentences that hold it."""

    weights: dict[str, float]
    counts: dict[str, int]
    intercept: float

    def probability(self, sentence: str) -> float:
        """P(spec) from all of the sentence's keywords."""
        held = sorted(phrases_of(tokenize(sentence)) & self.weights.keys())
        return float(expit(self.intercept + sum(self.weights[phrase] for phrase in held)))

    def alone(self, phrase: str) -> float:
        """P(spec) from this one feature."""
        return float(expit(self.intercept + self.weights[phrase]))

    def reduced(self) -> "Maxent":
        """The model less the features that are too weak to predict a hedge alone."""
        weights = {phrase: weight for phrase, weight in self.weights.items() if self.alone(phrase) > 0.5}
        return Maxent(weights, self.counts, self.intercept)

    def keywords(self) -> KeywordList:
        """The features as a list to review, the most frequent first. Those that suffice alone are in use."""
        phrases = sorted(self.weights, key=lambda phrase: (-self.counts[phrase], phrase))
        return KeywordList(
            tuple(Keyword(p, round(self.alone(p), 4), self.counts[p], "learned") for p in phrases)
        )


def fit_maxent(training: TrainingSet, columns: np.ndarray) -> Maxent:
    """Logistic regression, which is maximum entropy for two classes, over these columns."""
    if not len(columns):
        return Maxent({}, {}, -np.inf)
    matrix = training.matrix[:, columns].astype(float)
    model = LogisticRegression(max_iter=1000).fit(matrix, training.speculative)
    phrases = [training.ngrams.phrase(column) for column in columns]
    return Maxent(
        dict(zip(phrases, model.coef_[0].tolist(), strict=True)),
        dict(zip(phrases, matrix.sum(axis=0).astype(int).tolist(), strict=True)),
        float(model.intercept_[0]),
    )


def admit_outside(training: TrainingSet, columns: np.ndarray, dictionary: Iterable[str]) -> np.ndarray:
    """The columns of a dictionary's phrases that the model finds reliable alone, beside ``columns`` (3.1.3).

    As with Light's substrings, an entry stands for every ending of its last word, and each is tried apart.
    """
    offered = {int(c) for entry in dictionary for c in training.ngrams.columns(entry, endings=True)}
    fresh = np.array(sorted(offered - set(columns.tolist())), dtype=int)
    model = fit_maxent(training, np.concatenate([columns, fresh]))
    return fresh[[model.alone(training.ngrams.phrase(column)) > 0.5 for column in fresh]]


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


def mark_companions(keywords: KeywordList, sentences: Sequence[str], seeds: Sequence[str]) -> KeywordList:
    """Hold back the learned keywords that the default detector seldom takes for a cue.

    In a few thousand abstracts on one subject, the speculative class drifts towards that subject's words.
    This check is no part of Szarvas's method, and the experiments leave it out.

    Parameters
    ----------
    keywords : KeywordList
        As they were learned.
    sentences : sequence of str
        What they were learned from.
    seeds : sequence of str
        The user's sure hedges, which with any ending are never held back.

    Returns
    -------
    KeywordList
        The same phrases. Those held back have the source "companion", and are in use only once accepted.
    """
    openings = tuple(" ".join(tokenize(seed)) for seed in seeds)

    def checked(keyword: Keyword) -> Keyword:
        doubted = keyword.used and keyword.source == "learned" and not keyword.phrase.startswith(openings)
        if doubted and _share_as_cue(keyword.phrase.split(), sentences) < _LEAST_SHARE:
            return replace(keyword, source="companion")
        return keyword

    return replace(keywords, keywords=tuple(map(checked, keywords.keywords)))


def _share_as_cue(phrase: list[str], sentences: Sequence[str]) -> float:
    """The share of the phrase's uses in which it overlaps a cue."""
    finder, detector = Phrases([(phrase, None)]), load_detector()
    likely = (tokenize(sentence) for sentence in sentences if phrase[0] in sentence.lower())
    places = ((words, first, after) for words in likely for first, after, _ in finder.find(words))
    as_cue = [
        any(margin > 0 and cue.first < after and first < cue.after for cue, margin in detector.margins(words))
        for words, first, after in islice(places, _SENTENCES_READ)
    ]
    return sum(as_cue) / max(1, len(as_cue))
