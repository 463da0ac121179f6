"""A trained outcome or polarity SVM, evaluated with numpy alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Literal, NamedTuple, Self

import numpy as np

from evidenceqa.errors import EvidenceError
from evidenceqa.locations import MODELS
from evidenceqa.papers.niu.features import FEATURE_SETS, feature_name, tokenize

Task = Literal["outcome", "polarity"]


class Contribution(NamedTuple):
    """What one feature of a sentence adds to the margin of a class."""

    feature: str
    feature_set: str
    weight: float

    @property
    def name(self) -> str:
        """The feature in words: a category by its MeSH heading."""
        return feature_name(self.feature)


@dataclass(frozen=True, eq=False, repr=False)
class Svm:
    """``weights`` has a row a feature and a column a class. A sentence is a binary vector of length 1."""

    classes: tuple[str, ...]
    feature_sets: tuple[str, ...]
    features: tuple[str, ...]
    weights: np.ndarray
    intercepts: np.ndarray

    def margins(self, texts: Sequence[str]) -> np.ndarray:
        """The margin of each class for each sentence: the largest is its class."""
        margins = np.tile(self.intercepts.astype(float), (len(texts), 1))
        for margin, text in zip(margins, texts, strict=True):
            if rows := list(self._rows(text)):
                margin += self.weights[rows].sum(axis=0, dtype=float) / len(rows) ** 0.5
        return margins

    def predict(self, texts: Sequence[str]) -> list[str]:
        """The class of each sentence."""
        return [self.classes[index] for index in self.margins(texts).argmax(axis=1)]

    def explain(self, text: str, label: str | None = None) -> list[Contribution]:
        """The features behind a class (by default the predicted one), strongest first.

        With the class's intercept, they sum to its margin.
        """
        label = label or self.predict([text])[0]
        if label not in self.classes:
            raise EvidenceError(f"The classes are {', '.join(self.classes)}, not {label!r}.")
        rows, weights = self._rows(text), self.weights[:, self.classes.index(label)]
        found = [
            Contribution(self.features[row], name, float(weights[row]) / len(rows) ** 0.5)
            for row, name in rows.items()
        ]
        return sorted(found, key=lambda contribution: -abs(contribution.weight))

    def save(self, path: Path) -> None:
        """Write the model as arrays."""
        np.savez_compressed(
            path,
            classes=self.classes,
            feature_sets=self.feature_sets,
            features=np.frombuffer("\n".join(self.features).encode(), np.uint8),
            weights=self.weights.astype(np.float16),
            intercepts=self.intercepts,
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        """The model that ``save`` wrote."""
        with np.load(path) as arrays:
            return cls(
                classes=tuple(arrays["classes"].tolist()),
                feature_sets=tuple(arrays["feature_sets"].tolist()),
                features=tuple(arrays["features"].tobytes().decode().split("\n")),
                weights=arrays["weights"],
                intercepts=arrays["intercepts"],
            )

    def _rows(self, text: str) -> dict[int, str]:
        """The row of each known feature of a sentence, with the name of its set."""
        tokens = tokenize(text, generalise="categories" in self.feature_sets)
        index = self._index
        return {
            index[feature]: name
            for name in self.feature_sets
            for feature in FEATURE_SETS[name](tokens)
            if feature in index
        }

    @cached_property
    def _index(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(self.features)}


@cache
def load_svm(task: Task = "polarity") -> Svm:
    """The shipped SVM with all five feature sets: for "outcome" (two classes) or "polarity" (four)."""
    return Svm.load(MODELS / f"paper-{task}.npz")


def classify(texts: Sequence[str]) -> np.ndarray:
    """The polarity SVM's margins, one row a sentence, in the order of ``POLARITIES``."""
    return load_svm().margins(texts)


def explain(text: str, label: str | None = None) -> list[Contribution]:
    """The features behind the polarity SVM's class for a sentence, strongest first."""
    return load_svm().explain(text, label)
