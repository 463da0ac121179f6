"""Fitting which screened studies are on a question's point, to the grades of data/labels/topicality.tsv."""

import json
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from evidenceqa.datasets.abstracts import held_out_pmids
from evidenceqa.datasets.inquiries import fetch_pool, fetch_topics
from evidenceqa.datasets.tables import read_labels
from evidenceqa.question import read_question
from evidenceqa.reading.analysis import read_studies
from evidenceqa.screening.screen import apply_rules
from evidenceqa.screening.topicality import MODEL_FILE, describe
from evidenceqa.sources.retrieval import search

_SCREENED = 200


def train(folder: Path) -> None:
    grades = {(row["topic"], row["pmid"]): int(row["grade"]) for row in read_labels("topicality")}
    pool = [record for record in fetch_pool() if record.pmid not in held_out_pmids()]
    rows, useful = [], []
    for topic in fetch_topics("train", with_extracts=False):
        question = read_question(topic.question)
        passed, _ = apply_rules(question, search(question, pool, _SCREENED, rerank=False), read_studies)
        for place, bearing in enumerate(passed):
            if (grade := grades.get((topic.id, bearing.record.pmid))) is not None:
                rows.append(
                    {name: float(value) for name, value in describe(question, bearing, place).items()}
                )
                useful.append(grade > 0)
    vectorizer = DictVectorizer()
    model = LogisticRegression(C=0.1, max_iter=500).fit(vectorizer.fit_transform(rows), useful)
    weights = dict(zip(vectorizer.feature_names_, model.coef_[0].round(3).tolist(), strict=True))
    weights[""] = round(weights[""] + float(model.intercept_[0]), 3)
    (folder / MODEL_FILE).write_text(json.dumps(weights, indent=0) + "\n", encoding="utf-8")
