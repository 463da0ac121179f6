"""Verdicts by the polarity SVM of Niu, Zhu and Hirst, for ``method="paper"``."""

from collections.abc import Sequence

import numpy as np

from evidenceqa.patterns import Patterns
from evidenceqa.reading.outcomes.verdict import NEGATIVE, NONE, Verdict
from evidenceqa.reading.paper import classify
from evidenceqa.reading.sentence import POLARITIES

_PATTERNS = Patterns("outcomes", ignore_case=True)
# The paper has no probabilities, confidence or flags. These make its margins serve the same answer.
_SHARPNESS = 2.5
_SURE = 0.6
_HARM_DOUBT = 0.05


def judge_by_paper(texts: Sequence[str]) -> list[Verdict]:
    odds = np.exp(_SHARPNESS * classify(texts))
    verdicts = []
    for text, shares in zip(texts, odds / odds.sum(axis=1, keepdims=True), strict=True):
        best = int(shares.argmax())
        confident = shares[best] >= _SURE and (best in (NEGATIVE, NONE) or shares[NEGATIVE] <= _HARM_DOUBT)
        adverse = best != NONE and _PATTERNS.adverse.search(text) is not None
        verdicts.append(Verdict(POLARITIES[best], tuple(shares.tolist()), bool(confident), adverse))
    return verdicts
