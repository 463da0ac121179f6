"""Fitting the SVMs of Niu, Zhu and Hirst: for outcomes and polarity (3.4), and to choose sentences (4.2)."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from evidenceqa.datasets.abstracts import LabelledAbstract, fetch_abstracts
from evidenceqa.datasets.inquiries import fetch_topics, make_folds
from evidenceqa.papers.niu.extraction import (
    COMBINATIONS,
    Columns,
    Combination,
    class_features,
    surface_features,
)
from evidenceqa.papers.niu.transformers import make_svm, to_arrays
from evidenceqa.reader.calibration import POLARITIES
from evidenceqa.selection.pool import Pool
from evidenceqa.text.markup import normalise
from evidenceqa.topics import Topic


def labelled_sentences(abstracts: Iterable[LabelledAbstract]) -> tuple[list[str], list[str]]:
    """The sentences of the distinct abstracts, and their polarities."""
    distinct = {abstract.pmid: abstract for abstract in abstracts}.values()
    sentences = [sentence for abstract in distinct for sentence in abstract.sentences]
    return [normalise(s.text) for s in sentences], [s.polarity for s in sentences]


def train(folder: Path) -> None:
    """Write paper-polarity.npz and paper-outcome.npz."""
    texts, polarities = labelled_sentences(fetch_abstracts("train"))
    model = make_svm()
    matrix = model[:-1].fit_transform(texts)
    model["svm"].fit(matrix, polarities)
    to_arrays(model, POLARITIES).save(folder / "paper-polarity.npz")
    model["svm"].fit(matrix, ["none" if polarity == "none" else "outcome" for polarity in polarities])
    to_arrays(model, ("outcome", "none")).save(folder / "paper-outcome.npz")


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


def train_combinations(folder: Path) -> None:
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
