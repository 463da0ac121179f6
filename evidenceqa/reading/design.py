"""A study's design: the reader's guess, unless the record's indexing says otherwise."""

from typing import cast

from evidenceqa.locations import word_list
from evidenceqa.reading.study import DESIGNS, Design
from evidenceqa.records import Record

_GUESSES: dict[str, Design] = {
    "rct": "randomised trial",
    "ct": "controlled trial",
    "unc": "uncontrolled trial",
    "obs": "observational study",
    "sr": "systematic review",
    "rev": "narrative review",
    "case": "case report",
    "lab": "animal or laboratory study",
}


def choose_design(record: Record, guess: str) -> Design:
    """A publication type outranks the guess, unless the guess is one of the designs that it allows."""
    design = _GUESSES.get(guess) or cast(Design, guess)
    headings = {keyword.lower() for keyword in record.keywords}
    if "animals" in headings and headings.isdisjoint({"human", "humans"}):
        return "animal or laboratory study"
    types = {name.lower().replace("randomised", "randomized") for name in record.publication_types}
    for names, _, designs in (line.partition(": ") for line in word_list("publication-types")):
        if not types.isdisjoint(names.split(", ")):
            allowed = [DESIGNS[DESIGNS.index(name)] for name in designs.split(", ")]
            return design if design in allowed else allowed[0]
    return design
