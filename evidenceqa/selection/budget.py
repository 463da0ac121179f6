"""Turning scores into a choice of sentences, at a compression ratio or within a word budget."""

from collections.abc import Sequence
from numbers import Integral, Real

import numpy as np

from evidenceqa.errors import EvidenceError


def check_length(ratio: object = None, words: object = None) -> None:
    """Refuse a length that is neither a ratio in (0, 1] nor a number of words."""
    if ratio is not None and words is not None:
        raise EvidenceError("Give the length as a ratio or as words, not both.")
    if ratio is not None and (
        type(ratio) is bool or not isinstance(ratio, Real) or not 0 < float(ratio) <= 1
    ):
        raise EvidenceError(f"The ratio must be above 0 and at most 1, such as 0.2, not {ratio!r}.")
    if words is not None and (type(words) is bool or not isinstance(words, Integral) or int(words) < 1):
        raise EvidenceError(
            f"The number of words must be a whole number above 0, such as 300, not {words!r}."
        )


def choose_by_ratio(scores: Sequence[float] | np.ndarray, ratio: float) -> list[int]:
    """The places of the best round(ratio × sentences), and of one at least, in source order.

    >>> choose_by_ratio([0.1, 0.7, 0.2, 0.9], 0.5)
    [1, 3]
    """
    check_length(ratio=ratio)
    return sorted(_best_first(scores)[: max(1, round(ratio * len(scores)))])


def choose_by_words(scores: Sequence[float] | np.ndarray, lengths: Sequence[int], words: int) -> list[int]:
    """The places of the best sentences that fit in ``words``, in source order.

    A sentence too long for what is left is passed over, never cut.

    >>> choose_by_words([0.9, 0.8, 0.7], [10, 20, 5], 16)
    [0, 2]
    """
    check_length(words=words)
    chosen = []
    for place in _best_first(scores):
        if lengths[place] <= words:
            chosen.append(place)
            words -= lengths[place]
    return sorted(chosen)


def _best_first(scores: Sequence[float] | np.ndarray) -> list[int]:
    return np.argsort(-np.asarray(scores, float), kind="stable").tolist()
