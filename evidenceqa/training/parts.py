"""The model of an abstract's parts. It learns from abstracts whose authors gave them headings."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from evidenceqa.datasets.studies import fetch_indexed
from evidenceqa.reading.parts import MODEL_FILE, PARTS, sentence_terms
from evidenceqa.reading.wordmodel import WordModel
from evidenceqa.records import Record
from evidenceqa.text.sentences import Part, split_sentences
from evidenceqa.training.wordmodel import fit_word_model

Headed = tuple[list[str], list[Part]]

_MOST_ABSTRACTS = 4500


def train(folder: Path) -> None:
    fit(headed_abstracts(fetch_indexed())[:_MOST_ABSTRACTS]).save(folder / MODEL_FILE)


def headed_abstracts(records: Iterable[Record]) -> list[Headed]:
    """The sentences and parts of each abstract that has all four parts, in their usual order."""
    abstracts = []
    for record in records:
        if "\n" not in record.abstract and "RESULTS" not in record.abstract:
            continue
        spans = [span for span in split_sentences(record.abstract) if span.part != "other"]
        parts = [span.part for span in spans]
        if set(parts) == set(PARTS) and parts == sorted(parts, key=PARTS.index):
            abstracts.append(([record.abstract[span.start : span.end] for span in spans], parts))
    return abstracts


def fit(abstracts: Sequence[Headed]) -> WordModel:
    examples = [terms for sentences, _ in abstracts for terms in sentence_terms(sentences)]
    classes = [PARTS.index(part) for _, parts in abstracts for part in parts]
    return fit_word_model(examples, classes, most_terms=6000, strength=6)
