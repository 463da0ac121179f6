"""The summariser of Niu, Zhu and Hirst (section 4): MMR, position, length, numbers and polarity in an SVM."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from evidenceqa.errors import EvidenceError
from evidenceqa.locations import MODELS
from evidenceqa.papers.niu.svm import load_svm
from evidenceqa.selection.pool import Pool, Vectors, content_stems

# Each pick is compared with every sentence, so a cap on the picks keeps the time linear.
_MOST_PICKS = 500
Columns = Mapping[str, np.ndarray]

# The features that the paper settles on, and those that outcome and polarity add to them.
SURFACE = ("mmr", "position", "numeric", "length")
OUTCOME = ("outcome",)
POLARITY = ("positive", "negative", "neutral")
# The rows of the paper's Table 3. The "given" ones learn from, and expect, labels that are not predicted.
COMBINATIONS = {
    "surface": SURFACE,
    "polarity": SURFACE + POLARITY,
    "outcome": SURFACE + OUTCOME,
    "given-polarity": SURFACE + POLARITY,
    "given-outcome": SURFACE + OUTCOME,
}
_NUMBER = re.compile(r"(?<![\w.·,])[.·]?\d+(?:[.·,]\d+)*")


def marginal_relevance(question: str, texts: Sequence[str], balance: float = 0.9) -> np.ndarray:
    """Each sentence's score at its turn: λ × relevance − (1 − λ) × likeness to the nearest earlier pick.

    ``balance`` is λ. Past the best 500, sentences are compared with those 500 alone.
    """
    if not 0 <= balance <= 1:
        raise EvidenceError(f"MMR's lambda must be from 0 to 1, not {balance!r}.")
    stems = [content_stems(text) for text in texts]
    vectors = Vectors(stems)
    relevance = balance * vectors.cosines(content_stems(question))
    scores = relevance.copy()
    waiting = np.ones(len(texts), bool)
    for _ in range(min(len(texts), _MOST_PICKS)):
        pick = int(np.where(waiting, scores, -np.inf).argmax())
        waiting[pick] = False
        np.minimum(
            scores, relevance - (1 - balance) * vectors.cosines(stems[pick]), out=scores, where=waiting
        )
    return scores


@dataclass(frozen=True)
class Combination:
    """A linear SVM over named features."""

    weights: Mapping[str, float]
    intercept: float

    def score(self, columns: Columns) -> np.ndarray:
        """Each sentence's margin: the higher, the more it belongs in the summary."""
        return self.intercept + np.sum([columns[name] * weight for name, weight in self.weights.items()], 0)


def surface_features(question: str, pool: Pool) -> dict[str, np.ndarray]:
    """The features of section 4.1, with all three kinds of position and both kinds of number."""
    place = pool.index + 1
    position = place / pool.size
    numbers = np.array([len(_NUMBER.findall(text)) for text in pool.texts], float)
    return {
        "mmr": marginal_relevance(question, pool.texts),
        "position_inverse": 1 / place,
        "position": position,
        "position_band": 1.0 + (position > 0.1) + (position > 0.9),
        "length": np.array(pool.lengths) / max(pool.lengths, default=1),
        "numeric": np.minimum(numbers, 1),
        "numeric_count": numbers,
    }


def class_features(classes: Sequence[str | None]) -> dict[str, np.ndarray]:
    """The outcome and polarity features for sentences of these classes, given or predicted."""
    columns = {name: np.array([label == name for label in classes], float) for name in POLARITY}
    return {**columns, "outcome": np.array([label not in ("none", None) for label in classes], float)}


def score_pool(question: str, pool: Pool) -> np.ndarray:
    """The shipped combination's scores: the surface features with automatic polarity."""
    classes = class_features(load_svm().predict(pool.texts))
    return load_combination("polarity").score(surface_features(question, pool) | classes)


@cache
def load_combination(name: str) -> Combination:
    """The shipped SVM for one of ``COMBINATIONS``."""
    return Combination(**json.loads((MODELS / "paper-selection.json").read_text(encoding="utf-8"))[name])
