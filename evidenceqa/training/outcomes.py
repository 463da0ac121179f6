"""The table of outcomes, and the model of how much one matters, for wordings that the table lacks."""

import gzip
import json
import re
from pathlib import Path

from evidenceqa.datasets.mirror import read_labels
from evidenceqa.reading.outcomes import IMPORTANCES, MODEL_FILE, TABLE_FILE, outcome_key, outcome_terms
from evidenceqa.terms.words import WORD, name_key, term_list
from evidenceqa.training.wordmodel import fit_word_model


def train(folder: Path) -> None:
    (folder / TABLE_FILE).write_bytes(gzip.compress(json.dumps(build_table()).encode(), mtime=0))
    labelled = [(letter, words) for letter, wordings in listed_outcomes() for words in wordings]
    labelled += [(row["letter"], row["outcome"]) for row in read_labels("outcome-importance")]
    examples = [outcome_terms(words) for _, words in labelled]
    classes = [list(IMPORTANCES).index(letter) for letter, _ in labelled]
    fit_word_model(examples, classes, most_terms=8000, strength=20).save(folder / MODEL_FILE)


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
