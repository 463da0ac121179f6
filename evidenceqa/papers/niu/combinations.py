"""Fitting the SVM with which Niu, Zhu and Hirst combine their features to choose sentences (section 4.2)."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from evidenceqa.datasets.abstracts import fetch_abstracts
from evidenceqa.datasets.inquiries import fetch_topics, make_folds
from evidenceqa.papers.niu.extraction import (
    COMBINATIONS,
    Columns,
    Combination,
    class_features,
    surface_features,
)
from evidenceqa.papers.niu.training import labelled_sentences
from evidenceqa.papers.niu.transformers import make_svm
from evidenceqa.selection.pool import Pool
from evidenceqa.topics import Topic


def fit_combination(
    topics: Sequence[Topic], columns: Sequence[Columns], features: Sequence[str]
) -> Combination:
    """The SVM over the named features that tells the topics' extracts from their other sentences."""
    matrix = np.vstack([np.column_stack([own[name] for name in features]) for own in columns])
    extract = [sentence.in_extract for topic in topics for sentence in topic.sentences]
    scaler = StandardScaler().fit(matrix)
    svm = LinearSVC(class_weight="balanced", dual=False).fit(scaler.transform(matrix), extract)
    weights = svm.coef_[0] / scaler.scale_
    intercept = float(svm.intercept_[0] - weights @ scaler.mean_)
    return Combination(dict(zip(features, weights.tolist(), strict=True)), intercept)


def train(folder: Path) -> None:
    """Write paper-selection.json. As in use, a topic's polarities come from an SVM that never saw it."""
    abstracts = fetch_abstracts("train")
    topics, automatic, given = [], [], []
    for fold in make_folds(fetch_topics("train"), 3):
        held = {record.pmid for topic in fold for record in topic.records}
        svm = make_svm().fit(*labelled_sentences(a for a in abstracts if a.pmid not in held))
        for topic in fold:
            pool = Pool(topic.records)
            topics.append(topic)
            surface = surface_features(topic.question, pool)
            automatic.append(surface | class_features(svm.predict(pool.texts)))
            given.append(surface | class_features([sentence.polarity for sentence in topic.sentences]))
    models = {
        name: asdict(fit_combination(topics, given if name.startswith("given") else automatic, features))
        for name, features in COMBINATIONS.items()
    }
    (folder / "paper-selection.json").write_text(json.dumps(models, indent=2) + "\n", encoding="utf-8")
