"""Fitting how a record bears on a question, before it is read and after, to model-labelled pairs."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.feature_extraction import DictVectorizer

from evidenceqa.datasets.abstracts import held_out_pmids
from evidenceqa.datasets.inquiries import fetch_pool, fetch_topics
from evidenceqa.datasets.mirror import read_label_lines, read_labels
from evidenceqa.question import Question, read_question
from evidenceqa.reading.analysis import read_study
from evidenceqa.records import Record
from evidenceqa.screening.bearing import find_bearing
from evidenceqa.screening.choosing import survey
from evidenceqa.screening.weights import MODEL_FILE, Features

Graded = tuple[Question, dict[Record, int]]

_SHRINKAGE = 1.0
# What a misfit is taken to cost until the pairs say otherwise, since some kinds of it are rare among them.
_PRIOR = -0.6


def train(folder: Path) -> None:
    models = fit_models(list(graded_pairs()))
    (folder / MODEL_FILE).write_text(json.dumps(models, indent=1) + "\n", encoding="utf-8")


def graded_pairs() -> Iterator[Graded]:
    pool = {record.pmid: record for record in fetch_pool() if record.pmid not in held_out_pmids()}
    questions = {topic.id: topic.question for topic in fetch_topics("train", with_extracts=False)}
    grades: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for row in read_labels("topicality"):
        grades[questions[row["topic"]]][row["pmid"]] = int(row["grade"])
    grades |= {line["question"]: line["grades"] for line in read_label_lines("answers-train")}
    for text, own in grades.items():
        if not (question := read_question(text)).notice:
            yield question, {pool[pmid]: grade for pmid, grade in own.items() if pmid in pool}
    written: defaultdict[str, dict[Record, int]] = defaultdict(dict)
    for line in read_label_lines("answers-written"):
        written[line["question"]][Record(title=line["title"], abstract=line["abstract"])] = line["grade"]
    yield from ((read_question(text), own) for text, own in written.items())


def fit_models(pairs: Sequence[Graded]) -> dict[str, Features]:
    unread, read = [], []
    for question, grades in pairs:
        unread += [(each.features, grades[each.record]) for each in survey(question, list(grades))]
        read += [(find_bearing(question, s).fit, grades[s.record]) for s in read_study(grades)]
    return {"unread": fit(unread, 2), "of use": fit(read, 1), "answers": fit(read, 2)}


def fit(examples: Sequence[tuple[Features, int]], least: int) -> Features:
    """Logistic weights for a grade of at least ``least``. No misfit may count in a study's favour."""
    vectorizer = DictVectorizer(sparse=False)
    rows = vectorizer.fit_transform([{"": 1, **features} for features, _ in examples])
    wanted, names = np.array([grade >= least for _, grade in examples]), vectorizer.feature_names_
    free = np.array([not name or name.startswith(("design", "seems", "open")) for name in names])
    prior = np.where(free, 0, _PRIOR)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, off = rows @ weights, weights - prior
        total = (np.logaddexp(0, odds) - wanted * odds).sum() + _SHRINKAGE * off @ off
        return total, rows.T @ (expit(odds) - wanted) + 2 * _SHRINKAGE * off

    bounds = [(None, None if each else 0) for each in free]
    weights = minimize(loss, prior, jac=True, bounds=bounds).x
    return dict(zip(names, weights.round(3).tolist(), strict=True))
