"""The paper's feature sets as scikit-learn transformers, and the SVM over them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import Normalizer
from sklearn.svm import LinearSVC

from evidenceqa.papers.niu.features import FEATURE_SETS, checked_sets, tokenize
from evidenceqa.papers.niu.svm import Svm

# Cross-validation meets each sentence once a fold and a feature set.
_tokenize = lru_cache(maxsize=80_000)(tokenize)


class FeatureSet(TransformerMixin, BaseEstimator):
    """Sentences to a sparse binary matrix of the features that ``min_count`` training sentences hold.

    ``name`` is one of ``FEATURE_SETS``. With ``generalise``, disease names first become DISEASE.
    """

    def __init__(self, name: str, *, generalise: bool = False, min_count: int = 2) -> None:
        self.name = name
        self.generalise = generalise
        self.min_count = min_count

    def fit(self, texts: Iterable[str], y: object = None) -> Self:
        counts = Counter(feature for text in texts for feature in self._features(text))
        kept = sorted(feature for feature, count in counts.items() if count >= self.min_count)
        self.vocabulary_ = {feature: column for column, feature in enumerate(kept)}
        return self

    def transform(self, texts: Iterable[str]) -> csr_matrix:
        known = self.vocabulary_
        columns: list[int] = []
        ends = [0]
        for text in texts:
            columns += sorted([known[feature] for feature in self._features(text) if feature in known])
            ends.append(len(columns))
        return csr_matrix((np.ones(len(columns)), columns, ends), shape=(len(ends) - 1, len(known)))

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        return np.array(list(self.vocabulary_), dtype=object)

    def _features(self, text: str) -> set[str]:
        generalise = self.generalise or self.name == "categories"
        return set(FEATURE_SETS[self.name](_tokenize(text, generalise=generalise)))


def make_features(feature_sets: Iterable[str] = tuple(FEATURE_SETS), *, min_count: int = 2) -> FeatureUnion:
    """The named feature sets side by side. With "categories", all see DISEASE for a disease name."""
    names = checked_sets(feature_sets)
    generalise = "categories" in names
    parts = [(name, FeatureSet(name, generalise=generalise, min_count=min_count)) for name in names]
    return FeatureUnion(parts, verbose_feature_names_out=False)


def make_svm(feature_sets: Iterable[str] = tuple(FEATURE_SETS)) -> Pipeline:
    """The classifier of Niu, Zhu and Hirst (section 3.2): sentences in, classes out, two or four."""
    return Pipeline(
        [
            ("features", make_features(feature_sets)),
            ("scale", Normalizer()),
            ("svm", LinearSVC(C=0.8, tol=0.01, random_state=0)),
        ]
    )


def to_arrays(fitted: Pipeline, classes: Sequence[str] | None = None) -> Svm:
    """A fitted ``make_svm`` as a numpy model that explains itself, with its classes in the given order."""
    svm, features = fitted["svm"], fitted["features"]
    weights, intercepts = svm.coef_, svm.intercept_
    if len(svm.classes_) == 2:
        weights, intercepts = np.vstack([-weights, weights]), np.hstack([-intercepts, intercepts])
    known = svm.classes_.tolist()
    order = [known.index(label) for label in classes or known]
    return Svm(
        classes=tuple(classes or known),
        feature_sets=tuple(name for name, _ in features.transformer_list),
        features=tuple(features.get_feature_names_out()),
        weights=weights[order].T,
        intercepts=intercepts[order],
    )
