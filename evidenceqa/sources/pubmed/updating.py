"""Bringing an export's records up to date from PubMed: their abstracts, and their retraction status."""

import datetime
from dataclasses import replace
from pathlib import Path

from evidenceqa.publication_status import read_status, with_status_of
from evidenceqa.records import LINKS, Record
from evidenceqa.sources.files.merging import combine, titles_agree
from evidenceqa.sources.files.report import FileRead, Note, Records, Report, note_missing_abstracts
from evidenceqa.sources.files.retractions import mark_retracted
from evidenceqa.sources.files.values import pmid_in
from evidenceqa.sources.pubmed.calls import Requests

_GIVEN = "the given records"
_NEWS = {
    "it has been retracted": lambda record: read_status(record).retracted,
    "it has an expression of concern": lambda record: read_status(record).concern,
    "it has an erratum": lambda record: read_status(record).erratum,
    "it has a newer version": lambda record: record.update_in,
}


def fill_abstracts(records: Records, requests: Requests) -> Records:
    current, notes = _counterparts(
        [record for record in records if record.pmid and not record.abstract], requests
    )
    filled = [combine(record, current[record]) if record in current else record for record in records]
    return collect(filled, _GIVEN, notes, None, records.report.paths)


def refresh(records: Records, requests: Requests) -> Records:
    current, notes = _counterparts([record for record in records if record.pmid], requests)
    refreshed = [_with_status(record, current[record]) if record in current else record for record in records]
    news = [
        Note("warning", f"PMID {new.pmid}", words)
        for words, holds in _NEWS.items()
        for old, new in zip(records, refreshed, strict=True)
        if new != old and holds(new) and not holds(old)
    ]
    if unchecked := sum(not record.pmid for record in records):
        notes.insert(0, Note("warning", _GIVEN, f"{unchecked:,} with no PMID could not be checked"))
    return collect(refreshed, _GIVEN, news + notes, requests.date if current else None, records.report.paths)


def collect(
    records: list[Record],
    name: str,
    notes: list[Note],
    checked: datetime.date | None,
    paths: tuple[Path, ...] = (),
) -> Records:
    bare = note_missing_abstracts(
        (f"PMID {record.pmid}" if record.pmid else name, record) for record in records
    )
    report = Report((FileRead(name, "records", len(records)),), (*notes, *bare), checked=checked, paths=paths)
    return Records(mark_retracted(records), report)


def _counterparts(records: list[Record], requests: Requests) -> tuple[dict[Record, Record], list[Note]]:
    """PubMed's own copy of each record, and a note on each for which it has none."""
    found = requests.fetch(list(dict.fromkeys(filter(None, (pmid_in(record.pmid) for record in records)))))
    current, notes = {}, []
    for record in records:
        other = found.get(pmid_in(record.pmid))
        # An export may hold another database's number where the PMID belongs.
        if other and (record.paraphrase or titles_agree(record, other) or _share_doi(record, other)):
            current[record] = other
        else:
            reason = f"has another paper under it, “{other.title[:80]}”" if other else "has no such record"
            notes.append(Note("warning", f"PMID {record.pmid}", f"PubMed {reason}, so it is unchanged"))
    return current, notes


def _share_doi(record: Record, other: Record) -> bool:
    return bool(record.doi) and record.doi.lower() == other.doi.lower()


def _with_status(record: Record, current: Record) -> Record:
    """PubMed's links replace the export's, which may cite the same notice in other words."""
    links = {field: getattr(current, field) or getattr(record, field) for field in LINKS}
    types = tuple(dict.fromkeys(record.publication_types + current.publication_types))
    return with_status_of(replace(record, publication_types=types, **links), current)
