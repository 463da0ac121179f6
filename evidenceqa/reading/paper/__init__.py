"""The outcome and polarity SVMs of Niu, Zhu and Hirst (section 3).

The scikit-learn side is in ``transformers``, which answering a question never imports.
"""

from evidenceqa.reading.paper.features import FEATURE_SETS
from evidenceqa.reading.paper.model import Contribution, Svm, classify, explain, load_svm

__all__ = ["FEATURE_SETS", "Contribution", "Svm", "classify", "explain", "load_svm"]
