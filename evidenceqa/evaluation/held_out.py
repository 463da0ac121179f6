"""Automatic classes and scores for a topic, from models that never saw it.

The shipped models learned from the benchmark's "train" topics. For one of those, the model is refitted
without the topic's fold. That is slow, so the results are kept in the cache folder.
"""

import hashlib
import json
import logging
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from evidenceqa import __version__
from evidenceqa.datasets.inquiries import fetch_topics, make_folds
from evidenceqa.errors import EvidenceError
from evidenceqa.locations import cache_folder
from evidenceqa.papers.niu.extraction import (
    COMBINATIONS,
    Columns,
    class_features,
    load_combination,
    surface_features,
)
from evidenceqa.papers.niu.svm import Task, load_svm
from evidenceqa.records import Record
from evidenceqa.selection.findings import read_pool
from evidenceqa.selection.pool import Pool
from evidenceqa.selection.scoring import model_digest, score_records
from evidenceqa.topics import Topic
from evidenceqa.writing import write_whole

FOLDS = 10

_log = logging.getLogger(__name__)


def automatic_classes(topic: Topic, task: Task = "polarity") -> list[str]:
    """The paper's SVM's class for each sentence."""
    if not _was_taught(topic):
        return load_svm(task).predict([sentence.text for sentence in topic.sentences])
    classes = _fold_classes(task)
    return [classes[sentence.id] for sentence in topic.sentences]


def paper_columns(topic: Topic, labels: str = "surface") -> Columns:
    """The paper's features. ``labels`` names a combination, which says where the classes come from."""
    surface = _surface(topic.question, topic.records)
    if labels.startswith("given"):
        return surface | class_features([sentence.polarity for sentence in topic.sentences])
    if labels == "surface":
        return surface
    return surface | class_features(
        automatic_classes(topic, "outcome" if labels == "outcome" else "polarity")
    )


def combination_scores(name: str, topic: Topic) -> np.ndarray:
    """The scores of one of the paper's combinations of features."""
    if not _was_taught(topic):
        return load_combination(name).score(paper_columns(topic, name))
    return _fold_combination(name)[topic.id]


def ranker_scores(topic: Topic) -> np.ndarray:
    """The scores of the default method."""
    if not _was_taught(topic):
        return score_records(topic.question, topic.records)[1]
    return np.array(_fold_ranker()[topic.id])


def findings_scores(topic: Topic) -> np.ndarray:
    """The scores of the default method with the reader's findings as further features."""
    if not _was_taught(topic):
        return score_records(topic.question, topic.records, "findings")[1]
    return np.array(_fold_findings()[topic.id])


def cross_combine(
    topics: Sequence[Topic], columns: Mapping[str, Columns], features: Sequence[str], folds: int
) -> dict[str, np.ndarray]:
    """Each topic's scores from an SVM over these features that was fitted on the other folds."""
    from evidenceqa.papers.niu.training import fit_combination

    scores: dict[str, np.ndarray] = {}
    for taught, held in _rounds(topics, folds):
        model = fit_combination(taught, [columns[topic.id] for topic in taught], features)
        scores |= {topic.id: model.score(columns[topic.id]) for topic in held}
    return scores


def _was_taught(topic: Topic) -> bool:
    if topic.split != "train":
        return False
    own = next((own for own in fetch_topics("train") if own.id == topic.id), None)
    if own is None or (own.question, own.records) != (topic.question, topic.records):
        raise EvidenceError(
            f'Topic {topic.id} has the split "train", but is not that topic of the benchmark. '
            "Remove its split, and the shipped models will score it."
        )
    return True


@lru_cache(maxsize=256)
def _surface(question: str, records: tuple[Record, ...]) -> dict[str, np.ndarray]:
    return surface_features(question, Pool(records))


def _rounds(topics: Sequence[Topic], folds: int) -> list[tuple[list[Topic], list[Topic]]]:
    parts = make_folds(topics, folds)
    return [([topic for part in parts if part is not held for topic in part], held) for held in parts]


@cache
def _fold_combination(name: str) -> dict[str, np.ndarray]:
    topics = fetch_topics("train")
    columns = {topic.id: paper_columns(topic, name) for topic in topics}
    return cross_combine(topics, columns, COMBINATIONS[name], FOLDS)


@cache
def _fold_classes(task: Task) -> dict[str, str]:
    def compute() -> dict[str, str]:
        from evidenceqa.papers.niu.cross_validation import CrossValidation

        guesses = CrossValidation(fetch_topics("train"), FOLDS).guesses(task=task)
        return {sentence.id: own for sentence, own in zip(guesses.sentences, guesses.classes, strict=True)}

    return _kept(f"{task}-classes", "paper", compute)


@cache
def _fold_ranker() -> dict[str, list[float]]:
    def compute() -> dict[str, list[float]]:
        from evidenceqa.training.ranker import fit_ranker

        scores: dict[str, list[float]] = {}
        for taught, held in _rounds(fetch_topics("train"), FOLDS):
            ranker = fit_ranker(taught)
            scores |= {topic.id: ranker.score(topic.question, Pool(topic.records)).tolist() for topic in held}
        return scores

    return _kept("ranker-scores", "default", compute)


@cache
def _fold_findings() -> dict[str, list[float]]:
    def compute() -> dict[str, list[float]]:
        from evidenceqa.training.ranker import fit_findings_ranker

        read = {topic.id: read_pool(Pool(topic.records)) for topic in fetch_topics("train")}
        scores: dict[str, list[float]] = {}
        for taught, held in _rounds(fetch_topics("train"), FOLDS):
            ranker = fit_findings_ranker(taught, [read[topic.id] for topic in taught])
            scores |= {t.id: ranker.score(t.question, Pool(t.records), read[t.id]).tolist() for t in held}
        return scores

    return _kept("findings-scores", "findings", compute)


def _kept(name: str, method: str, compute: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """A result from the cache folder, if it was made for the same model, version and sentences."""
    sentences = [sentence.id for topic in fetch_topics("train") for sentence in topic.sentences]
    digest = hashlib.sha256(repr((__version__, model_digest(method), FOLDS, sentences)).encode()).hexdigest()
    path = cache_folder() / "folds" / f"{name}-{digest[:12]}.json"
    if not path.is_file():
        _log.info("Cross-validating the %s over the train topics. This is done once.", name.replace("-", " "))
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, json.dumps(compute()))
    return dict(json.loads(path.read_bytes()))
