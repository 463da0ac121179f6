"""Taking a question's records from any kind of source."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from evidenceqa.answer.glance import Search
from evidenceqa.errors import EvidenceError
from evidenceqa.question import Question
from evidenceqa.records import Record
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
    if source is None:
        from evidenceqa.sources.pubmed import PubMed

        source = PubMed()
    if hasattr(source, "queries"):
        found = source.search(question, query=query, limit=limit, years=years, progress=progress)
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
    if query:
        raise EvidenceError("A query can be given only for PubMed. For other sources, reword the question.")
    progress("Searching", 0, 1)
    return _gather_local(question, source, limit * _SCREENED_PER_STUDY)


def _gather_local(question: Question, source: Any, most: int) -> Gathered:
    many = isinstance(source, Iterable) and not isinstance(source, str | bytes) and not _is_library(source)
    items = list(source) if many and not hasattr(source, "_fields") else [source]
    libraries = tuple(_opened(item) for item in items if _is_library(item))
    rest = [item for item in items if not _is_library(item)]
    report = getattr(source, "report", None)
    if not all(isinstance(item, Record) for item in rest):
        from evidenceqa.sources.files import read

        files = read(*rest)
        rest, report = list(files), files.report
    found = len(rest) + sum(map(len, libraries))
    records = list(
        dict.fromkeys(
            [*(r for library in libraries for r in library.search(question, limit=most, rerank=False)), *rest]
        )
    )
    if len({record.paraphrase for record in records}) > 1:
        raise EvidenceError(
            "The sample's digests cannot be mixed with real records. Choose one or the other."
        )
    if rest or len(libraries) > 1:
        best = search(question, records, limit=most, rerank=False)
        # A small set is screened whole, so that each record is either used or listed with a reason.
        records = list(dict.fromkeys([*best, *records])) if len(records) <= most else best
    paths = [*(file.name for file in getattr(report, "files", ())), *(library.path for library in libraries)]
    sample = bool(records) and records[0].paraphrase
    made = Search(
        source="the sample library" if sample else _listed(paths) or "the records given",
        query=question.text,
        date=date.today().isoformat(),
        found=found,
        read=len(records),
        warnings=tuple(report.warnings) if report else (),
        checked=sample or bool(report and report.checked),
    )
    return Gathered(records, made, libraries)


def _listed(paths: list[Any]) -> str:
    """The files' names without their folders, which an exported answer should not give away."""
    names = [Path(path).name for path in paths]
    return ", ".join(names) if len(names) <= _FILES_NAMED else f"{len(names)} files"


def _is_library(item: object) -> bool:
    if isinstance(item, str | os.PathLike):
        from evidenceqa.sources.library import is_library

        return is_library(item)
    return hasattr(item, "analyze")


def _opened(item: Any) -> Any:
    from evidenceqa.reading.library import Library

    return item if isinstance(item, Library) else Library(item, create=False)
