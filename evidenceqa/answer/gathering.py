"""Taking a question's records from any kind of source, or any mix of them."""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from evidenceqa.answer.glance import Search
from evidenceqa.errors import EvidenceError
from evidenceqa.question import Question
from evidenceqa.records import Record
from evidenceqa.sources.files import Records, Report, read
from evidenceqa.sources.files.merging import merge
from evidenceqa.sources.files.retractions import mark_retracted
from evidenceqa.sources.pubmed import PubMed, SearchResult
from evidenceqa.sources.retrieval import search

Progress = Callable[[str, int, int], object]

# Screening is quick and reading is slow, so several records are screened for each study that is read.
_SCREENED_PER_STUDY = 4
_FILES_NAMED = 4


@dataclass(frozen=True, slots=True)
class Gathered:
    """Records to screen, best first. ``libraries`` may hold readings of them."""

    records: list[Record]
    search: Search
    libraries: tuple[Any, ...] = ()


def gather(
    question: Question,
    source: Any,
    *,
    limit: int,
    query: str | None,
    years: tuple[int | None, int | None],
    progress: Progress,
) -> Gathered:
    """Search the source. A failure is raised, and never passed off as a lack of evidence."""
    items = list(_each(PubMed() if source is None else source))
    is_online = any(map(_is_pubmed, items))
    if query and not is_online:
        raise EvidenceError("A query can be given only for PubMed. For other sources, reword the question.")
    options = {"query": query, "limit": limit, "years": years, "progress": progress}
    items = [item.search(question, **options) if _is_pubmed(item) else item for item in items]
    if is_online and len(items) == 1:
        found = items[0]
        made = Search(
            source="PubMed",
            query=found.query,
            translation=found.translation,
            date=found.date.isoformat(),
            found=found.found,
            read=len(found.records),
            warnings=tuple(found.warnings),
            checked=True,
        )
        return Gathered(list(found.records), made)
    progress("Searching", 0, 1)
    return _gather_local(question, items, limit * _SCREENED_PER_STUDY)


def _gather_local(question: Question, items: list[Any], most: int) -> Gathered:
    libraries = tuple(_opened(item) for item in items if _is_library(item))
    rest = [item for item in items if not _is_library(item)]
    given, reports = _records_of(rest)
    pool = [*given, *(r for library in libraries for r in library.search(question, limit=most, rerank=False))]
    if len({record.paraphrase for record in pool}) > 1:
        raise EvidenceError(
            "The sample's digests cannot be mixed with real records. Choose one or the other."
        )
    is_mixed = len(items) > 1 and any(not isinstance(item, Record) for item in items)
    records = mark_retracted(merge(pool)[0].values() if is_mixed else dict.fromkeys(pool))
    if given or len(libraries) > 1:
        best = search(question, records, limit=most, rerank=False)
        # A small set is screened whole, so that each record is either used or listed with a reason.
        records = [*best, *records] if len(records) <= most else best
    for library in libraries if is_mixed else ():
        records = library.complete(list(dict.fromkeys(records)))
    records = list(dict.fromkeys(records))
    stores = [library.path for library in libraries]
    sample = bool(records) and records[0].paraphrase
    checked = all(isinstance(item, Records) and item.report.checked for item in items)
    warnings = [warning for report in reports for warning in report.warnings]
    warnings += [warning for item in rest if isinstance(item, SearchResult) for warning in item.warnings]
    names = [*(file.name for report in reports for file in report.files), *stores]
    made = Search(
        source="the sample library" if sample else _listed(names) or "the records given",
        query=question.text,
        date=date.today().isoformat(),
        found=len(given) + sum(map(len, libraries)),
        read=len(records),
        warnings=tuple(dict.fromkeys(warnings)),
        checked=sample or (checked and bool(items)),
        paths=tuple(map(str, [*(path for report in reports for path in report.paths), *stores])),
    )
    return Gathered(records, made, libraries)


def _records_of(items: list[Any]) -> tuple[list[Record], list[Report]]:
    """The records in memory and those of the files, with the reports of how they were read."""
    parts = [item for item in items if isinstance(item, Record | Records)]
    if unread := [item for item in items if not isinstance(item, Record | Records)]:
        parts.append(read(*unread))
    records = [record for part in parts for record in (part if isinstance(part, Records) else [part])]
    return records, [part.report for part in parts if isinstance(part, Records)]


def _each(source: Any) -> Iterator[Any]:
    """The sources in a list, or in a list of lists. A data frame is one source, and not its column names."""
    is_one = isinstance(source, str | bytes | bytearray | Mapping | io.IOBase | Records) or any(
        hasattr(source, name) for name in ("columns", "_fields", "analyze")
    )
    if is_one or not isinstance(source, Iterable):
        yield source
    else:
        for item in source:
            yield from [item] if isinstance(item, Record) else _each(item)


def _listed(paths: list[Any]) -> str:
    """The files' names without their folders, which an exported answer should not give away."""
    names = [Path(path).name for path in paths]
    return ", ".join(names) if len(names) <= _FILES_NAMED else f"{len(names)} files"


def _is_pubmed(item: object) -> bool:
    # A data frame has an attribute for each of its columns.
    return callable(getattr(item, "queries", None))


def _is_library(item: object) -> bool:
    if isinstance(item, str | os.PathLike):
        from evidenceqa.sources.library import is_library

        return is_library(item)
    return callable(getattr(item, "analyze", None))


def _opened(item: Any) -> Any:
    from evidenceqa.reading.library import Library

    return item if isinstance(item, Library) else Library(item, create=False)
