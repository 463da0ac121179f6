"""Fitting the probabilities and thresholds, on the tenth of ``train`` that the encoder never saw."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from evidenceqa.reading.outcomes.context import Floats
from evidenceqa.reading.outcomes.encoder import ADVERSE, DIRECTION, MIXED, OUTCOME, STAGES, Encoder
from evidenceqa.reading.outcomes.verdict import NONE, Calibration, Exit
from evidenceqa.reading.sentence import POLARITIES
from evidenceqa.training.outcomes.examples import Document

GATE = -3.0
# By stage and class. A benefit is never settled at the first stage: that is where a harm would slip through.
_EARLY = [[2.0, 0.9, 0.9, 0.85], [0.95, 0.85, 0.85, 0.8]]
_SURE = 0.6
# The share of true outcomes that should get a confident class. The rest is spent on caution about harms.
_COVERAGE = 0.77


class SetAside(NamedTuple):
    """For each sentence: the logits of every stage, the context's log-odds, the class, and the two flags."""

    logits: Floats
    context: Floats
    classes: np.ndarray
    flags: np.ndarray


def read_set_aside(encoder: Encoder, documents: list[Document], log_odds: list[Floats]) -> SetAside:
    pairs = [
        (example, odds)
        for document, all_odds in zip(documents, log_odds, strict=True)
        for example, odds in zip(document.examples, all_odds, strict=True)
        if document.set_aside and example.polarity
    ]
    return SetAside(
        np.array([list(encoder.exits(example.gist)) for example, _ in pairs]),
        np.array([odds for _, odds in pairs]),
        np.array([POLARITIES.index(example.polarity) for example, _ in pairs]),
        np.array([[flag in example.flags for flag in "ax"] for example, _ in pairs]),
    )


def calibrate(data: SetAside) -> Calibration:
    exits = [_fit_exit(data, stage) for stage in range(STAGES)]
    outcomes = data.classes != NONE
    for doubt in np.geomspace(0.005, 0.2, 34):
        calibration = Calibration(exits, GATE, _EARLY, _SURE, harm_doubt=round(float(doubt), 4))
        verdicts = map(calibration.verdict, data.logits[outcomes], data.context[outcomes])
        if np.mean([verdict.confident and verdict.polarity != "none" for verdict in verdicts]) >= _COVERAGE:
            break
    return calibration


def _fit_exit(data: SetAside, stage: int) -> Exit:
    logits, outcomes, asked = data.logits[:, stage], data.classes != NONE, data.context > GATE
    both = np.column_stack([logits[:, OUTCOME], data.context])
    in_context = LogisticRegression().fit(both[asked], outcomes[asked])
    alone = LogisticRegression().fit(both[asked, :1], outcomes[asked])

    def direction_loss(values: Floats) -> float:
        shares = log_softmax(values[0] * logits[outcomes, DIRECTION] + values[1:], axis=1)
        return -shares[np.arange(len(shares)), data.classes[outcomes]].mean() + 1e-3 * (values[1:] ** 2).sum()

    scale, *bias = minimize(direction_loss, [1.0, 0, 0, 0]).x
    # Each flag is raised as often as the labels raise it.
    flag_bias = [
        -np.quantile(logits[outcomes, column], 1 - data.flags[outcomes, number].mean())
        for number, column in enumerate((ADVERSE, MIXED))
    ]
    return Exit(
        in_context=_rounded(*in_context.coef_[0], *in_context.intercept_),
        alone=_rounded(alone.coef_[0, 0], 0, *alone.intercept_),
        direction_scale=_rounded(scale)[0],
        direction_bias=_rounded(*bias),
        flag_bias=_rounded(*flag_bias),
    )


def _rounded(*values: float) -> list[float]:
    return [round(float(value), 4) for value in values]
