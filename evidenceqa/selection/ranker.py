"""The default ranker: how likely an expert is to base a sentence of their summary on this one."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from evidenceqa.locations import MODELS
from evidenceqa.selection.features import Columns, Features
from evidenceqa.selection.pool import Pool
from evidenceqa.selection.wording import WordModels

# Rows at a time: every tree is walked for each of them at once, and this much stays in the processor's cache.
_BATCH = 128

# The most that costs under 0.01 of F in cross-validation.
_HARM_LOG_ODDS, _NO_HARM = 2.0, 0.2


@dataclass(frozen=True, eq=False, repr=False)
class Forest:
    """The nodes of all trees in one table.

    A node's left child comes next, and its right child ``jumps`` further on. A leaf always jumps, by 0.
    """

    roots: np.ndarray
    features: np.ndarray
    thresholds: np.ndarray
    jumps: np.ndarray
    values: np.ndarray
    depth: int

    def predict(self, matrix: np.ndarray) -> np.ndarray:
        """For each row, the mean value of its leaves."""
        means = np.empty(len(matrix))
        for start in range(0, len(matrix), _BATCH):
            rows = np.ascontiguousarray(matrix[start : start + _BATCH], np.float32)
            offsets = np.arange(0, rows.size, rows.shape[1], dtype=np.int32)[:, None]
            nodes = np.tile(self.roots, (len(rows), 1))
            for _ in range(self.depth):
                right = rows.take(offsets + self.features.take(nodes)) > self.thresholds.take(nodes)
                nodes += 1 + right * (self.jumps.take(nodes) - 1)
            means[start : start + _BATCH] = self.values.take(nodes).mean(axis=1, dtype=float)
        return means


@dataclass(frozen=True, eq=False, repr=False)
class Logistic:
    """A linear model that gives a probability."""

    weights: np.ndarray
    intercept: float

    def predict(self, matrix: np.ndarray) -> np.ndarray:
        return 0.5 + 0.5 * np.tanh((matrix @ self.weights + self.intercept) / 2)


@dataclass(frozen=True, eq=False, repr=False)
class Ranker:
    """Word models, a finder of results, and a linear model and a forest over the sentence in context."""

    words: WordModels
    finder: Logistic
    linear: Logistic
    forest: Forest

    def score(self, question: str, pool: Pool) -> np.ndarray:
        """A score from 0 to 1 for each sentence. Experts quote harms seldom, so their odds are raised."""
        chance, harm = self.chances(question, pool, {})
        return _with_odds(chance, np.exp(_HARM_LOG_ODDS * ((harm - _NO_HARM) / (1 - _NO_HARM)).clip(0, 1)))

    def chances(self, question: str, pool: Pool, further: Columns) -> tuple[np.ndarray, np.ndarray]:
        """How likely each sentence is to be quoted, given any ``further`` features; and to report a harm."""
        features = Features(question, pool)
        local = features.local(self.words.predict(features.grams))
        result = self.finder.predict(as_matrix(local))
        matrix = as_matrix(features.in_context(local, result) | further)
        linear = self.linear.predict(by_role(matrix, result))
        chance = (self.forest.predict(matrix).clip(0, 1) + linear) / 2
        return _with_odds(chance, _question_odds(pool, local)), local["negative"]

    def save(self, path: Path) -> None:
        """Write the model as arrays. A tuple of strings becomes its lines in UTF-8."""
        arrays: dict[str, Any] = {}
        for part in fields(self):
            for field in fields(model := getattr(self, part.name)):
                value = getattr(model, field.name)
                if isinstance(value, tuple):
                    value = np.frombuffer("\n".join(value).encode(), np.uint8)
                arrays[f"{part.name}.{field.name}"] = value
        np.savez_compressed(path, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        """The model that ``save`` wrote."""
        with np.load(path) as arrays:

            def restored(part: str, kind: Any) -> Any:
                values = [arrays[f"{part}.{field.name}"] for field in fields(kind)]
                return kind(
                    *(
                        tuple(v.tobytes().decode().split("\n")) if v.dtype == np.uint8 else v[()]
                        for v in values
                    )
                )

            return cls(*(restored(part.name, part.type) for part in fields(cls)))


def as_matrix(columns: Columns) -> np.ndarray:
    """The features side by side, in the order of their names."""
    return np.array([columns[name] for name in sorted(columns)], np.float32).T


def by_role(matrix: np.ndarray, result: np.ndarray) -> np.ndarray:
    """Each feature once as it is, and once as far as the sentence is a result.

    A result is quoted for other reasons than a sentence on design is, which one set of weights cannot learn.
    """
    return np.hstack([matrix, matrix * (result[:, None] - 0.4)], dtype=np.float32)


def _with_odds(chance: np.ndarray, factor: np.ndarray) -> np.ndarray:
    return chance * factor / (chance * factor + 1 - chance)


def _question_odds(pool: Pool, columns: Columns) -> np.ndarray:
    """A factor on the odds: lower in a record on another subject, higher where the asked words are rare.

    Every training abstract was cited for its question, so the models learn too little of this.
    """
    named = np.zeros(len(pool.records))
    np.maximum.at(named, pool.owner, np.maximum(columns["question_share"], columns["title_asked"]))
    on_subject = np.minimum(1, 3 * named / named.max())[pool.owner] if named.any() else 1
    return (0.1 + 0.9 * on_subject) * (1 + 0.15 * columns["question_rare"])


def score_pool(question: str, pool: Pool) -> np.ndarray:
    """The shipped ranker's scores."""
    return _shipped().score(question, pool)


@cache
def _shipped() -> Ranker:
    return Ranker.load(MODELS / "ranker.npz")
