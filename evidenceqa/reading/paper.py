"""Labels by the polarity SVM of Niu, Zhu and Hirst, for ``method="paper"``."""

from collections.abc import Sequence

import numpy as np

from evidenceqa.papers.niu.svm import classify, load_svm
from evidenceqa.patterns import Patterns
from evidenceqa.reader.calibration import POLARITIES, Labels

__all__ = ["label_by_paper", "load_svm"]

_PATTERNS = Patterns("outcomes", ignore_case=True)
_NEGATIVE, _NONE = POLARITIES.index("negative"), POLARITIES.index("none")
# The paper has no probabilities, confidence or flags. These make its margins serve the same answer.
_SHARPNESS = 2.5
_SURE = 0.6
_HARM_DOUBT = 0.05


def label_by_paper(texts: Sequence[str]) -> list[Labels]:
    odds = np.exp(_SHARPNESS * classify(texts))
    labels = []
    for text, shares in zip(texts, odds / odds.sum(axis=1, keepdims=True), strict=True):
        best = int(shares.argmax())
        confident = shares[best] >= _SURE and (best in (_NEGATIVE, _NONE) or shares[_NEGATIVE] <= _HARM_DOUBT)
        adverse = best != _NONE and _PATTERNS.adverse.search(text) is not None
        labels.append(Labels(POLARITIES[best], tuple(shares.tolist()), bool(confident), adverse))
    return labels
