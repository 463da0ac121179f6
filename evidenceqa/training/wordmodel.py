"""Fitting the linear models over words: of an abstract's parts, and of how much an outcome matters."""

import gzip
import json
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from evidenceqa.datasets.mirror import read_labels
from evidenceqa.datasets.studies import fetch_indexed
from evidenceqa.reading import outcomes, parts
from evidenceqa.reading.outcomes import IMPORTANCES, outcome_key, outcome_terms
from evidenceqa.reading.parts import PARTS, sentence_terms
from evidenceqa.reading.wordmodel import WordModel
from evidenceqa.records import Record
from evidenceqa.terms.words import WORD, name_key, term_list
from evidenceqa.text.sentences import Part, split_sentences

Headed = tuple[list[str], list[Part]]

_MOST_ABSTRACTS = 4500


def train_parts(folder: Path) -> None:
    """Write the model of an abstract's parts. It learns from abstracts whose authors gave them headings."""
    fit_parts(headed_abstracts(fetch_indexed())[:_MOST_ABSTRACTS]).save(folder / parts.MODEL_FILE)


def headed_abstracts(records: Iterable[Record]) -> list[Headed]:
    """The sentences and parts of each abstract that has all four parts, in their usual order."""
    abstracts = []
    for record in records:
        if "\n" not in record.abstract and "RESULTS" not in record.abstract:
            continue
        spans = [span for span in split_sentences(record.abstract) if span.part != "other"]
        own = [span.part for span in spans]
        if set(own) == set(PARTS) and own == sorted(own, key=PARTS.index):
            abstracts.append(([record.abstract[span.start : span.end] for span in spans], own))
    return abstracts


def fit_parts(abstracts: Sequence[Headed]) -> WordModel:
    examples = [terms for sentences, _ in abstracts for terms in sentence_terms(sentences)]
    classes = [PARTS.index(part) for _, own in abstracts for part in own]
    return fit_word_model(examples, classes, most_terms=6000, strength=6)


def train_outcomes(folder: Path) -> None:
    """Write the table of outcomes, and the model of how much one matters, for wordings that it lacks."""
    (folder / outcomes.TABLE_FILE).write_bytes(gzip.compress(json.dumps(build_table()).encode(), mtime=0))
    labelled = [(letter, words) for letter, wordings in listed_outcomes() for words in wordings]
    labelled += [(row["letter"], row["outcome"]) for row in read_labels("outcome-importance")]
    examples = [outcome_terms(words) for _, words in labelled]
    classes = [list(IMPORTANCES).index(letter) for letter, _ in labelled]
    fit_word_model(examples, classes, most_terms=8000, strength=20).save(folder / outcomes.MODEL_FILE)


def listed_outcomes() -> list[tuple[str, list[str]]]:
    """Each letter with its outcome's usual name and other wordings."""
    lines = (line.partition(" ") for line in term_list("outcomes"))
    return [(letter, re.split("[:;] ", names)) for letter, _, names in lines]


def build_table() -> dict[str, list[str]]:
    """Each outcome's name and importance, under its very wordings and the keys that no other outcome has."""
    exact, loose = dict[str, list[str]](), dict[str, dict[str, list[str]]]()
    for letter, wordings in listed_outcomes():
        for wording in wordings:
            exact[name_key(wording)] = outcome = [wordings[0], IMPORTANCES[letter]]
            # One word left of several, as of "patient-reported outcomes", names nothing.
            if "+" in (key := outcome_key(wording)) or len(WORD.findall(wording)) == 1:
                loose.setdefault(key, {})[wordings[0]] = outcome
    return {key: named.popitem()[1] for key, named in loose.items() if len(named) == 1} | exact


def fit_word_model(
    examples: Sequence[Collection[str]], classes: Sequence[int], *, most_terms: int, strength: float
) -> WordModel:
    """Logistic regression on the commonest terms. ``strength`` is scikit-learn's C."""
    vectoriser = CountVectorizer(analyzer=sorted, binary=True, max_features=most_terms, dtype=np.float32)
    rows = normalize(vectoriser.fit_transform(examples))
    model = LogisticRegression(C=strength, max_iter=300, tol=3e-4).fit(rows, classes)
    terms = {str(term): row for row, term in enumerate(vectoriser.get_feature_names_out())}
    return WordModel(terms, model.coef_.T.astype(float), model.intercept_.astype(float))
