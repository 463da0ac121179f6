"""Precision, recall, F1 and the break-even point of the speculative class."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from sklearn.metrics import precision_recall_curve

from evidenceqa.evaluation.rouge import overlap_score

Row = dict[str, Any]


def count_scores(hits: int, found: int, wanted: int) -> Row:
    """Precision, recall and F1 from the counts."""
    return dict(zip(("precision", "recall", "F1"), overlap_score(hits, found, wanted), strict=True))


def flag_scores(wanted: Iterable[bool], found: Iterable[bool]) -> Row:
    """The same from each item's true flag and the system's."""
    truth, guess = np.fromiter(wanted, bool), np.fromiter(found, bool)
    return count_scores(int((truth & guess).sum()), int(guess.sum()), int(truth.sum()))


def curve(wanted: Sequence[bool], scores: Sequence[float]) -> tuple[np.ndarray, np.ndarray]:
    """Recall and precision at each distinct score, from the highest score down."""
    precision, recall, _ = precision_recall_curve(wanted, scores)
    return recall[-2::-1], precision[-2::-1]


def break_even(wanted: Sequence[bool], scores: Sequence[float]) -> float:
    """The mean of precision and recall where the two are closest (Szarvas, footnote 5).

    >>> break_even([True, False, True, False], [0.9, 0.8, 0.7, 0.1])
    0.5
    """
    recall, precision = curve(wanted, scores)
    # Before the first hit both are zero, which is no balance of the two.
    closest = np.argmin(np.where(recall > 0, np.abs(precision - recall), np.inf))
    return float(precision[closest] + recall[closest]) / 2
