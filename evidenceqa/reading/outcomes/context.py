"""Whether a sentence holds an outcome, judged from its words and its place among its neighbours.

This is far cheaper than the encoder, and spares it the sentences that plainly hold none. It never
judges direction.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

PARTS = ("background", "methods", "results", "conclusions")
_WORD = re.compile(r"[a-z]+|\d+|[%(;:]")
_NUMBER = re.compile(r"\d+")


def word_features(gist: str) -> set[str]:
    words = ["^", *_WORD.findall(_NUMBER.sub("0", gist.lower()))]
    return {*words, *map(" ".join, pairwise(words))}


def context_features(scores: Floats, parts: Sequence[str]) -> Floats:
    """A row for each sentence of one abstract, from the word model's scores and the section labels."""
    count = len(scores)
    shares = 1 / (1 + np.exp(-scores))
    padded = np.pad(shares, ((2, 2), (0, 0)))
    index = np.arange(count)[:, None]
    before = np.cumsum(shares, axis=0) - shares
    after = shares.sum(axis=0) - before - shares
    return np.hstack(
        [
            scores[:, :1] / 3,
            *(padded[shift : shift + count] for shift in range(5)),
            before / np.maximum(index, 1),
            after / np.maximum(count - 1 - index, 1),
            # An aim or a method that is still to come makes this sentence background.
            np.maximum.accumulate(padded)[1 : count + 1],
            np.maximum.accumulate(padded[::-1])[::-1][3 : count + 3],
            (index + 0.5) / count,
            index == 0,
            index == count - 1,
            np.full((count, 1), 1 / count),
            np.array(parts)[:, None] == np.array([*PARTS, "other"]),
        ]
    )


@dataclass(frozen=True)
class ContextModel:
    """A linear word model (an outcome score, and one for each part), then a hidden layer over its scores."""

    rows: dict[str, int]
    weights: Floats
    bias: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as file:
            arrays = dict(file)
        features = arrays.pop("features").tobytes().decode().split("\n")
        return cls({feature: row for row, feature in enumerate(features)}, **arrays)

    def log_odds(self, gists: Sequence[str], parts: Sequence[str]) -> Floats:
        """That each sentence of one abstract holds an outcome."""
        scores = np.empty((len(gists), len(self.bias)))
        for number, gist in enumerate(gists):
            rows = sorted(
                row for feature in word_features(gist) if (row := self.rows.get(feature)) is not None
            )
            scores[number] = self.weights[rows].sum(axis=0, dtype=float) / max(len(rows), 1) ** 0.5
        hidden = np.maximum(context_features(scores + self.bias, parts) @ self.hidden + self.hidden_bias, 0)
        return hidden @ self.output + self.output_bias
