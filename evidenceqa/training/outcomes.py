"""The model of how much an outcome matters, for wordings that the table of outcomes lacks."""

from pathlib import Path

from evidenceqa.datasets.tables import read_labels
from evidenceqa.reading.outcomes import IMPORTANCES, MODEL_FILE, listed_outcomes, outcome_terms
from evidenceqa.training.wordmodel import fit_word_model


def train(folder: Path) -> None:
    labelled = [(letter, words) for letter, wordings in listed_outcomes() for words in wordings]
    labelled += [(row["letter"], row["outcome"]) for row in read_labels("outcome-importance")]
    examples = [outcome_terms(words) for _, words in labelled]
    classes = [list(IMPORTANCES).index(letter) for letter, _ in labelled]
    fit_word_model(examples, classes, most_terms=8000, strength=20).save(folder / MODEL_FILE)
