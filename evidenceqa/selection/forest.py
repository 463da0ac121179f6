"""A forest of regression trees, evaluated with numpy alone."""

from dataclasses import dataclass

import numpy as np

# Rows at a time: every tree is walked for each of them at once, and this much stays in the processor's cache.
_BATCH = 128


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
