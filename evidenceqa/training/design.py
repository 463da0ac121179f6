"""The word model behind a study's design.

It learns from abstracts whose design is plain from their indexing or from cues (weak labels), and from the
model-labelled ones of data/labels/studies.tsv. It then serves where no cue settles the matter.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from evidenceqa.datasets.studies import fetch_indexed, fetch_studies
from evidenceqa.reading.study.design import MODEL_FILE, list_terms, weigh_cues
from evidenceqa.reading.study.model import DESIGNS, Design
from evidenceqa.reading.study.report import Report
from evidenceqa.reading.wordmodel import WordModel
from evidenceqa.records import Record
from evidenceqa.training.wordmodel import fit_word_model

Example = tuple[set[str], Design]

_TERMS = 9000
_MOST_OF_A_DESIGN = 800
_WEIGHT_OF_A_LABEL = 6.0  # against 1 for a weak label
_CLEAR_LEAD = 3.5
_PEOPLE = re.compile(
    r"\b(?:patients?|participants|subjects|wom[ae]n|men|children|adults|volunteers|people|clinical)\b"
)
_LABORATORY = re.compile(
    r"\b(?:in vitro|cells|mice|rats|synthes\w+|nanop\w+|proteins?|genes?|algorithm|spectroscopy)\b"
)
_OF_PEOPLE = {
    "Male",
    "Female",
    "Adult",
    "Aged",
    "Middle Aged",
    "Child",
    "Adolescent",
    "Infant",
    "Double-Blind Method",
}
_OBSERVED = {"Retrospective Studies", "Cohort Studies", "Case-Control Studies", "Cross-Sectional Studies"}
_COMPARED = re.compile(r"placebo|control|random|\bgroups?\b|retrospectiv")


def train(folder: Path) -> None:
    labelled = [(list_terms(Report(study.record)), study.design) for study in fetch_studies("train")]
    fit(weak_examples(fetch_indexed()), labelled).save(folder / MODEL_FILE)


def weak_examples(records: Iterable[Record]) -> list[Example]:
    """The records whose design is plain, with no design far outnumbering the others."""
    examples: list[Example] = []
    counts: Counter[Design] = Counter()
    for record in records:
        report = Report(record)
        if (design := _weak_label(report)) and counts[design] < _MOST_OF_A_DESIGN:
            counts[design] += 1
            examples.append((list_terms(report), design))
    return examples


def fit(weak: Sequence[Example], labelled: Sequence[Example]) -> WordModel:
    terms, designs = zip(*weak, *labelled, strict=True)
    weights = [1.0] * len(weak) + [_WEIGHT_OF_A_LABEL] * len(labelled)
    classes = [DESIGNS.index(design) for design in designs]
    return fit_word_model(terms, classes, most_terms=_TERMS, strength=6, weights=weights)


def _weak_label(report: Report) -> Design | None:
    cues = weigh_cues(report)
    second, first = np.sort(cues)[-2:]
    if first - second >= _CLEAR_LEAD:
        return DESIGNS[int(cues.argmax())]
    indexed, text = set(report.record.keywords), report.text
    if "Review" in report.record.publication_types:
        return "narrative review" if cues.argmax() == DESIGNS.index("narrative review") else None
    if ("Humans" not in indexed) if indexed else _LABORATORY.search(text):
        return None if _PEOPLE.search(text) else "animal or laboratory study"
    if indexed & _OBSERVED:
        return "observational study" if "randomi" not in text else None
    # Indexers give ages and sexes to studies of people, and seldom to reviews.
    if indexed and not report.record.publication_types and not indexed & _OF_PEOPLE:
        return "narrative review" if first < 2 and not re.search(r"\d patients|\bp ?[<=]", text) else None
    # What is left needs no more than a fair lead, because these designs have no plain mark.
    design = DESIGNS[int(cues.argmax())]
    if design == "uncontrolled trial" and not _COMPARED.search(text):
        return design if first >= 2 else None
    if design == "controlled trial" and "random" not in text:
        return design if first - second >= 2 else None
    return design if design in ("observational study", "case report") and first - second >= 2 else None
