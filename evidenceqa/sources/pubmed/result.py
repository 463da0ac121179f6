"""What a search of PubMed found."""

import datetime
from collections.abc import Iterable
from typing import NamedTuple

from evidenceqa.records import Record
from evidenceqa.sources.files.report import FileRead, Records, Report
from evidenceqa.sources.files.retractions import mark_retracted

CREDIT = "Courtesy of the U.S. National Library of Medicine"
DISCLAIMER_URL = "https://www.ncbi.nlm.nih.gov/About/disclaimer.html"


class Attempt(NamedTuple):
    """A query that was sent, and how many records PubMed has for it."""

    query: str
    found: int


class SearchResult(Records):
    """The records that a search read, best first.

    ``query`` is the widest query that was needed, ``translation`` is how PubMed understood it, and ``found``
    is how many records it matches. ``attempts`` holds each step. ``date`` is when PubMed answered.
    """

    def __init__(
        self,
        records: Iterable[Record],
        *,
        attempts: tuple[Attempt, ...],
        translation: str,
        date: datetime.date,
        warnings: tuple[str, ...],
    ) -> None:
        self.records = tuple(mark_retracted(records))
        super().__init__(
            self.records, Report((FileRead("PubMed", "search", len(self.records)),), checked=date)
        )
        self.attempts = attempts
        self.query = attempts[-1].query
        self.found = max(attempts[-1].found, len(self.records))
        self.translation = translation
        self.date = date
        self.warnings = warnings

    @property
    def summary(self) -> str:
        return f"{len(self):,} of {self.found:,} read from PubMed on {self.date}."

    def __repr__(self) -> str:
        lines = [f"Query: {self.query}", f"As PubMed read it: {self.translation}", *self.warnings]
        return "\n  ".join([self.summary, *lines, f"{CREDIT}. Disclaimer: {DISCLAIMER_URL}"])
