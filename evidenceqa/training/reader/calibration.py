"""Fitting how far to trust the exported network, on labelled studies that it never saw."""

import json
import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from evidenceqa.evaluation.readers import overlap
from evidenceqa.reader import network as net
from evidenceqa.reader.calibration import FILE_NAME, Calibration
from evidenceqa.reader.checks import contradiction, figure_signs, figures_in_doubt
from evidenceqa.reader.claims import SIDES, Claim, Signs, claim_signs
from evidenceqa.reader.decoding import Decoded, decode
from evidenceqa.reader.reading import checked_claims, claim_chance
from evidenceqa.reader.tokens import Tokens
from evidenceqa.training.reader.lessons import Lesson, fetch_set_aside

# The chance that each needs, chosen on ``valid`` by benchmarks/findings.py.
LEAST = {"better": 0.57, "worse": 0.4, "no difference": 0.55, "non-inferior": 0.7, "figure": 0.7}
# The share of sentences with an outcome that get a confident class.
_COVERAGE, _SURE = 0.83, 0.6
_LABELS = ("findings", "findings-hard", "findings-written")
_COST_OF_REVERSAL = 8  # in other mistakes
_log = logging.getLogger(__name__)


def calibrate(folder: Path) -> None:
    """Write the calibration of the graphs in ``folder``."""
    network, lessons = (
        net.Graphs(folder),
        [each for name in _LABELS for each in fetch_set_aside("valid", name)],
    )
    with ThreadPoolExecutor(2) as threads:
        read = list(
            threads.map(
                lambda each: decode(network, Tokens(network.tokenizer, each.text, each.sentences)), lessons
            )
        )
    calibration = fit_calibration(lessons, read)
    (folder / FILE_NAME).write_text(json.dumps(asdict(calibration), indent=1) + "\n", encoding="utf-8")


def fit_calibration(lessons: Sequence[Lesson], read: Sequence[Decoded]) -> Calibration:
    studies = [(lesson, checked_claims(decoded)) for lesson, decoded in zip(lessons, read, strict=True)]
    passed = [(lesson, c, claims) for lesson, claims in studies for c in claims if not contradiction(c)]
    of_claims = _logistic(
        [
            (claim_signs(c, claims), is_right(c, lesson, c.guess))
            for lesson, c, claims in passed
            if c.guess in SIDES
        ],
        [_cost(c, lesson) for lesson, c, _ in passed if c.guess in SIDES],
    )
    of_figures = _logistic(
        [
            (figure_signs(c, arm, claim_chance(c, claims, of_claims), claims), _is_figure(c, arm, lesson))
            for lesson, c, claims in passed
            for arm in c.figures
            if not figures_in_doubt(c, claims)
        ]
    )
    known = [
        (decoded.classes[index], int(shares[net.CLASS].argmax()))
        for lesson, decoded in zip(lessons, read, strict=True)
        for index, shares in lesson.classes.items()
        if not np.isnan(shares[0])
    ]
    logits, classes = (np.array(column) for column in zip(*known, strict=True))

    def surprise(values: net.Array) -> float:
        scaled = log_softmax(values[0] * logits[:, net.CLASS] + [0, *values[1:]], axis=1)
        return -scaled[np.arange(len(classes)), classes].mean() + 0.002 * (values[1:] ** 2).sum()

    scale, *bias = minimize(surprise, [1, 0, 0, 0]).x.round(3).tolist()
    loose = Calibration(of_claims, of_figures, LEAST, scale, [0, *bias], _SURE, 1)
    outcomes = [loose.labels(row) for row in logits[classes > 0]]
    doubts = [
        1
        if not each.confident or each.polarity == "none"
        else 0
        if each.polarity == "negative"
        else each.probabilities[1]
        for each in outcomes
    ]
    return replace(loose, harm_doubt=min(0.1, round(float(np.quantile(doubts, _COVERAGE)), 4)))


def _cost(claim: Claim, lesson: Lesson) -> float:
    opposite = {"better": "worse", "worse": "better"}.get(claim.guess)
    reversed_ = opposite and is_right(claim, lesson, opposite) and not is_right(claim, lesson, claim.guess)
    return _COST_OF_REVERSAL if reversed_ else 1


def is_right(claim: Claim, lesson: Lesson, verdict: str) -> bool:
    """Whether the labels give that verdict in that sentence, for those arms. All controls count as one."""
    assert lesson.study
    arms = lesson.study["arms"]

    def side(indices: Sequence[int]) -> set[int]:
        return {index if index >= 0 and arms[index]["kind"] == "active" else -1 for index in indices}

    own, other = (_labelled_arm(claim, arm, lesson) for arm in claim.arms)
    if own is None or (other is None and not claim.controlled):
        return False
    pair = [*side([own]), *side([-1 if other is None else other])]
    start, end = lesson.sentences[claim.sentence]
    orders = {"better": [pair], "worse": [pair[::-1]]}.get(verdict, [pair, pair[::-1]])
    return any(
        first in side(finding["first"]) and second in side(finding["second"])
        for finding in lesson.study["findings"]
        if start <= finding["outcome"][0] < end and finding["verdict"] == (">" if len(orders) == 1 else "=")
        for first, second in orders
    )


def _is_figure(claim: Claim, arm: int, lesson: Lesson) -> bool:
    assert lesson.study
    span, owner = (
        claim.decoded.tokens.span(claim.figures[arm], claim.figures[arm] + 1),
        _labelled_arm(claim, arm, lesson),
    )
    values = (finding["values"].get(str(owner)) for finding in lesson.study["findings"])
    return any(value and overlap(value, span) for value in values)


def _labelled_arm(claim: Claim, arm: int, lesson: Lesson) -> int | None:
    """The labelled arm that has most of this one's mentions. Its name counts twice, since that is shown."""
    assert lesson.study
    if not arm:
        return -1
    cluster = claim.decoded.arms[arm - 1]
    spans = [claim.decoded.tokens.span(*mention) for mention in (cluster.name, *cluster.mentions)]
    votes = [
        sum(any(overlap(span, mention) for mention in each["mentions"]) for span in spans)
        for each in lesson.study["arms"]
    ]
    return votes.index(max(votes)) if any(votes) else None


def _logistic(examples: list[tuple[Signs, bool]], costs: list[float] | None = None) -> Signs:
    rows = np.array([list(signs.values()) for signs, _ in examples], float)
    spread = rows.std(0) + 0.2
    model = LogisticRegression(C=0.03, max_iter=1000).fit(
        rows / spread, [right for _, right in examples], costs
    )
    _log.info("Calibrated on %d, of which %d are right", len(examples), sum(right for _, right in examples))
    weights = dict(zip(examples[0][0], (model.coef_[0] / spread).round(4).tolist(), strict=True))
    return {"": round(float(model.intercept_[0]), 4), **weights}
