"""Fitting a linear model over terms."""

from collections.abc import Collection, Sequence

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from evidenceqa.reading.wordmodel import WordModel


def fit_word_model(
    examples: Sequence[Collection[str]],
    classes: Sequence[int],
    *,
    most_terms: int,
    strength: float,
    weights: Sequence[float] | None = None,
) -> WordModel:
    """Logistic regression on the commonest terms. ``strength`` is scikit-learn's C."""
    vectoriser = CountVectorizer(analyzer=sorted, binary=True, max_features=most_terms, dtype=np.float32)
    rows = normalize(vectoriser.fit_transform(examples))
    model = LogisticRegression(C=strength, max_iter=300, tol=3e-4).fit(rows, classes, sample_weight=weights)
    terms = {str(term): row for row, term in enumerate(vectoriser.get_feature_names_out())}
    return WordModel(terms, model.coef_.T.astype(float), model.intercept_.astype(float))
