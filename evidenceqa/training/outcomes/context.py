"""Training the context model, with scores for the training sentences from models that never saw them."""

import warnings
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from evidenceqa.reading.outcomes.context import PARTS, Floats, context_features, word_features
from evidenceqa.training.outcomes.examples import Document

_FOLDS = 5
_NETWORKS = 4


def train_context(documents: list[Document], further: list[Document], path: Path) -> list[Floats]:
    """Save the model, and return each document's cross-validated log-odds."""
    every = [*documents, *further]
    examples = [example for document in every for example in document.examples]
    parts = np.array([span.part for document in every for span in document.spans])
    folds = np.array([d.fold % _FOLDS for d in documents for _ in d.spans])
    own = len(folds)
    folds = np.concatenate([folds, np.full(len(examples) - own, -1)])
    labelled = np.array([example.polarity != "" for example in examples])
    outcome = np.array([example.polarity != "none" for example in examples])

    vectorizer = TfidfVectorizer(analyzer=word_features, use_idf=False, min_df=3)
    words = vectorizer.fit([e.gist for e in examples if e.polarity]).transform(e.gist for e in examples)

    def fitted(rows: np.ndarray, target: np.ndarray) -> LogisticRegression:
        return LogisticRegression(C=12, solver="liblinear", dual=True, random_state=0).fit(
            words[rows], target[rows]
        )

    # Authors' own section labels teach what background, methods, results and conclusions sound like.
    by_part = [fitted((folds < 0) & np.isin(parts, PARTS), parts == part) for part in PARTS]
    scores = np.column_stack([np.zeros(own), *(model.decision_function(words[:own]) for model in by_part)])
    for fold in range(_FOLDS):
        held = folds[:own] == fold
        scores[held, 0] = fitted(labelled & (folds != fold), outcome).decision_function(words[:own][held])

    cuts = np.cumsum([len(document.spans) for document in documents])[:-1]
    pieces = zip(np.split(scores, cuts), np.split(parts[:own], cuts), strict=True)
    features = np.vstack([context_features(piece, list(names)) for piece, names in pieces])
    log_odds = np.zeros(own)
    for fold in range(_FOLDS):
        held = folds[:own] == fold
        seen = labelled[:own] & ~held
        network = _network(features[seen], outcome[:own][seen], 1)
        hidden = np.maximum(features[held] @ network["hidden"] + network["hidden_bias"], 0)
        log_odds[held] = hidden @ network["output"] + network["output_bias"]

    models = [fitted(labelled, outcome), *by_part]
    np.savez_compressed(
        path,
        allow_pickle=False,
        features=np.frombuffer("\n".join(vectorizer.get_feature_names_out()).encode(), np.uint8),
        weights=np.column_stack([model.coef_[0] for model in models]).astype(np.float16),
        bias=np.array([model.intercept_[0] for model in models]),
        **_network(features[labelled[:own]], outcome[:own][labelled[:own]], _NETWORKS),
    )
    return np.split(log_odds, cuts)


def _network(features: Floats, outcome: Floats, count: int) -> dict[str, Floats]:
    """The mean of ``count`` small networks, as one wide one."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is the regularisation
        networks = [
            MLPClassifier((24,), alpha=3e-3, learning_rate_init=2e-3, max_iter=25, random_state=seed).fit(
                features, outcome
            )
            for seed in range(count)
        ]
    return {
        "hidden": np.hstack([network.coefs_[0] for network in networks]),
        "hidden_bias": np.concatenate([network.intercepts_[0] for network in networks]),
        "output": np.concatenate([network.coefs_[1][:, 0] for network in networks]) / count,
        "output_bias": np.mean([network.intercepts_[1][0] for network in networks]),
    }
