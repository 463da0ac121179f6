"""A linear model over words and word pairs, scored with numpy alone."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evidenceqa.locations import MODELS

_WORD = re.compile(r"[a-z]+|0|[%=<]")
_NUMBER = re.compile(r"\d[\d.]*")


class WordModel(NamedTuple):
    """A row of ``weights`` for each known term, and a column for each class."""

    rows: dict[str, int]
    weights: NDArray[np.float64]
    bias: NDArray[np.float64]

    def score(self, terms: Iterable[str]) -> NDArray[np.float64]:
        """Each class's log-odds, up to a constant. The terms count as a vector of length one."""
        rows = sorted({self.rows[term] for term in terms if term in self.rows})
        return self.weights[rows].sum(axis=0) / max(len(rows), 1) ** 0.5 + self.bias

    def save(self, path: Path) -> None:
        terms = np.frombuffer("\n".join(self.rows).encode(), dtype=np.uint8)
        np.savez_compressed(path, terms=terms, weights=self.weights.astype(np.float16), bias=self.bias)


@cache
def load_word_model(name: str) -> WordModel:
    with np.load(MODELS / name) as arrays:
        terms = arrays["terms"].tobytes().decode().split("\n")
        return WordModel(
            dict(zip(terms, range(len(terms)), strict=True)), arrays["weights"].astype(float), arrays["bias"]
        )


def word_terms(folded: str) -> list[str]:
    """The words and word pairs of a text in lower case. Every number is the word "0".

    >>> word_terms("in 4.5%")
    ['in', '0', '%', 'in 0', '0 %']
    """
    words = _WORD.findall(_NUMBER.sub("0", folded))
    return [*words, *map(" ".join, pairwise(words))]
