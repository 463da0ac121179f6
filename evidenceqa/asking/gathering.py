"""Taking a question's records from any kind of source, or any mix of them."""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import partial, reduce
from heapq import nlargest
from pathlib import Path
from typing import Any

from evidenceqa.answer.card import record_key
from evidenceqa.answer.overview import Search
from evidenceqa.display.origins import digest_of
from evidenceqa.errors import EvidenceError
from evidenceqa.progress import Progress
from evidenceqa.question import Question
from evidenceqa.records import Record
from evidenceqa.screening.choosing import guess_size, survey
from evidenceqa.sources.files import Records, Report, read
from evidenceqa.sources.files.merging import merge
from evidenceqa.sources.files.retractions import mark_retracted
from evidenceqa.sources.pubmed import PubMed, SearchResult
from evidenceqa.sources.retrieval import search

Ranked = Callable[..., list[Record]]

# A record's words are quick to weigh and reading it is slow, so many are weighed for each that is read.
_SCREENED_PER_STUDY, _FEWEST_SCREENED = 20, 1000
_ENOUGH_WANTED, _FURTHER, _LARGEST = 200, 6, 30
_FILES_NAMED = 4
SAMPLE = "the sample library"


@dataclass(frozen=True, slots=True)
class Gathered:
    """Records to screen, best first. ``libraries`` may hold readings of them."""

    records: list[Record]
    search: Search
    libraries: tuple[Any, ...] = ()
    online: tuple[Any, ...] = ()


def gather(
    question: Question,
    source: Any,
    *,
    limit: int,
    query: str | None,
    years: tuple[int | None, int | None],
    wanted: Callable[[Record], bool],
    progress: Progress,
    designs: tuple[str, ...] = (),
    earlier: Search | None = None,
) -> Gathered:
    """Search the source. A failure is raised, and never passed off as a lack of evidence.

    ``wanted`` says whether the user's filters are likely to keep a record, which then goes before any other.
    ``earlier`` is the search that this one brings up to date.
    """
    items = list(_each(PubMed() if source is None else source))
    is_online = any(map(_is_pubmed, items))
    if query and not is_online:
        raise EvidenceError("A query can be given only for PubMed. For other sources, reword the question.")
    options = {"query": query, "limit": limit, "years": years, "designs": designs, "progress": progress}
    if earlier:
        query = earlier.own_query if is_online else None
        options |= {
            "query": query or None,
            "since": int(earlier.date[:4] if earlier.date[:4].isdecimal() else date.today().year),
        }
    searched = {item: item.candidates(question, **options) for item in items if _is_pubmed(item)}
    items = [searched[item] if _is_pubmed(item) else item for item in items]
    if is_online and len(items) == 1:
        (found,) = items
        made = Search(source="PubMed", found=len(found), warnings=found.warnings, checked=True)
        gathered = Gathered(list(found), made)
    else:
        progress("Searching", 0, 1)
        gathered = _gather_local(question, items, max(_FEWEST_SCREENED, limit * _SCREENED_PER_STUDY), wanted)
    gathered = reduce(_with_pubmed, searched.values(), gathered)
    records, paths = gathered.records, gathered.search.paths
    made = replace(
        gathered.search, own_query=query or "", origin=digest_of(paths), seen=tuple(map(record_key, records))
    )
    return replace(gathered, search=made, online=tuple(searched))


def _with_pubmed(gathered: Gathered, result: SearchResult) -> Gathered:
    """With PubMed's query and date. Its hits that were not fetched count as found and as unread."""
    unfetched = result.found - len(result)
    made = replace(
        gathered.search,
        query=result.query,
        translation=result.translation,
        date=result.date.isoformat(),
        found=gathered.search.found + unfetched,
        unread=gathered.search.unread + unfetched,
    )
    return replace(gathered, search=made)


def _gather_local(
    question: Question, items: list[Any], most: int, wanted: Callable[[Record], bool]
) -> Gathered:
    libraries = tuple(_opened(item) for item in items if _is_library(item))
    rest = [item for item in items if not _is_library(item)]
    given, reports = _records_of(rest)
    searched = [_best(question, partial(library.search, question), most, wanted) for library in libraries]
    pool, cut = [*given, *(record for best, _ in searched for record in best)], any(c for _, c in searched)
    if len({record.paraphrase for record in pool}) > 1:
        raise EvidenceError(
            "The sample's digests cannot be mixed with real records. Choose one or the other."
        )
    is_mixed = len(items) > 1 and any(not isinstance(item, Record) for item in items)
    records = mark_retracted(merge(pool)[0].values() if is_mixed else dict.fromkeys(pool))
    # PubMed's list is already cut, with the large trials at its end. A record that is also held here is one.
    online = {record.pmid for item in rest if isinstance(item, SearchResult) for record in item}
    copies = len(pool) - len(records) if online else 0
    if given or len(libraries) > 1:
        best, more = _best(question, partial(search, question, records), most, wanted)
        cut = cut or more
        # A small set is screened whole, so that each record is either used or listed with a reason.
        records = [*best, *(record for record in records if len(records) <= most or record.pmid in online)]
    for library in libraries if is_mixed else ():
        records = library.complete(list(dict.fromkeys(records)))
    records = list(dict.fromkeys(records))
    stores = [library.path for library in libraries]
    sample = bool(records) and records[0].paraphrase
    checked = all(isinstance(item, Records) and item.report.checked for item in items)
    warnings = [warning for report in reports for warning in report.warnings]
    warnings += [warning for item in rest if isinstance(item, SearchResult) for warning in item.warnings]
    names = [*(file.name for report in reports for file in report.files), *stores]
    source = _listed([name for name in names if name != "PubMed"]) or "the records given"
    if "PubMed" in names:
        source = f"PubMed, {source}" if len(items) > 1 or len(names) > 1 else "PubMed"
    made = Search(
        source=SAMPLE if sample else source,
        query=question.text,
        date=date.today().isoformat(),
        found=len(given) + sum(map(len, libraries)) - copies,
        cut=cut,
        bare=sum(not record.abstract for record in given),
        fetchable=sum(report.fetchable for report in reports),
        warnings=tuple(dict.fromkeys(warnings)),
        checked=sample or (checked and bool(items)),
        paths=tuple(map(str, [*(path for report in reports for path in report.paths), *stores])),
    )
    return Gathered(records, made, libraries)


def _best(
    question: Question, ranked: Ranked, most: int, wanted: Callable[[Record], bool]
) -> tuple[list[Record], bool]:
    """The best matches, and whether more lie beyond them.

    It looks as far down the ranking as it takes to find ``wanted`` ones. Where even the last still match
    well, it looks further for large studies.
    """
    depth = most
    found = ranked(limit=depth, rerank=False)
    while len(found) == depth and sum(map(wanted, found)) < _ENOUGH_WANTED:
        found = ranked(limit=(depth := depth * _FURTHER), rerank=False)
    best = list(dict.fromkeys([*filter(wanted, found), *found]))[:most]
    cut = len(found) == depth and all(each.matches for each in survey(question, found[-10:]))
    if cut:
        later = filter(wanted, ranked(limit=depth * _FURTHER, rerank=False)[most:])
        best += nlargest(_LARGEST, later, key=lambda record: guess_size(record) or 0)
    return best, cut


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
        from evidenceqa.library.database import is_library

        return is_library(item)
    return callable(getattr(item, "analyze", None))


def _opened(item: Any) -> Any:
    from evidenceqa.library import Library

    return item if isinstance(item, Library) else Library(item, create=False)
