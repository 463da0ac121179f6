"""The maximum entropy classifier over keywords, and its reduction to a lookup (Szarvas, 2.4 and 3.1)."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from evidenceqa.reading.hedges.keywords import Keyword, KeywordList
from evidenceqa.reading.hedges.phrases import tokenize
from evidenceqa.training.keywords.bootstrap import TrainingSet
from evidenceqa.training.keywords.ngrams import phrases_of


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
