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
    """A trained linear SVM of Niu, Zhu and Hirst. To it a sentence is a binary vector of length 1.

    Attributes
    ----------
    classes, feature_sets, features : tuple of str
    weights, intercepts : ndarray
        ``weights`` has a row for each feature and a column for each class.
    """

    classes: tuple[str, ...]
    feature_sets: tuple[str, ...]
    features: tuple[str, ...]
    weights: np.ndarray
    intercepts: np.ndarray

    def margins(self, texts: Sequence[str]) -> np.ndarray:
        """Give each class's margin for each sentence. The largest is its class.

        Parameters
        ----------
        texts : sequence of str

        Returns
        -------
        ndarray of shape (n_texts, n_classes)
        """
        texts = [texts] if isinstance(texts, str) else texts
        margins = np.tile(self.intercepts.astype(float), (len(texts), 1))
        for margin, text in zip(margins, texts, strict=True):
            if rows := list(self._rows(text)):
                margin += self.weights[rows].sum(axis=0, dtype=float) / len(rows) ** 0.5
        return margins

    def predict(self, texts: Sequence[str]) -> list[str]:
        """Give the class of each sentence.

        Parameters
        ----------
        texts : sequence of str

        Returns
        -------
        list of str
        """
        return [self.classes[index] for index in self.margins(texts).argmax(axis=1)]

    def explain(self, text: str, label: str | None = None) -> list[Contribution]:
        """List the features behind a sentence's margin for a class.

        Parameters
        ----------
        text : str
        label : str, optional
            One of ``classes``. The default is the predicted one.

        Returns
        -------
        list of Contribution
            Strongest first, each with its ``name``, ``feature_set`` and ``weight``. With the class's
            intercept, the weights sum to its margin.

        Raises
        ------
        EvidenceError
            If the class is unknown.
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
    """Load a shipped SVM of Niu, Zhu and Hirst, with all five feature sets.

    Parameters
    ----------
    task : {"polarity", "outcome"}, default "polarity"
        Four classes, or two.

    Returns
    -------
    Svm
    """
    return Svm.load(MODELS / f"paper-{task}.npz")


def classify(texts: Sequence[str]) -> np.ndarray:
    """The polarity SVM's margins, one row a sentence, in the order of ``POLARITIES``."""
    return load_svm().margins(texts)
