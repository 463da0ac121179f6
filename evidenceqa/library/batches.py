"""Changes to a library: a batch is prepared by any worker, and then applied inside a transaction."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from evidenceqa.errors import EvidenceError
from evidenceqa.library import segments
from evidenceqa.library.rows import (
    RecordRow,
    forget_retractions,
    keep_retractions,
    namesakes,
    retraction_rows,
    stored_records,
    to_record,
    to_row,
)
from evidenceqa.records import Record
from evidenceqa.sources.files import Deletion, Note, stream
from evidenceqa.sources.files.merging import are_copies, merge_last

_MOST_CHARACTERS = 7_000_000  # several chunks are in memory at once

Item = Record | Deletion | Note


@dataclass(frozen=True)
class File:
    """A file to load. One that was found in a folder, and not ``named``, is skipped if it is unreadable."""

    path: Path
    digest: str
    named: bool


@dataclass
class Chunk:
    """A run of items. ``ends`` is the file whose last chunk this is, and ``failure`` why it is unreadable."""

    items: list[Item] = field(default_factory=list)
    ends: File | None = None
    failure: str = ""


@dataclass(frozen=True)
class Batch:
    """What one transaction writes. The segment has a slot for each of the changes."""

    changes: list[RecordRow | Deletion]
    segment: segments.Segment
    retractions: list[tuple[str, str]]
    notes: list[Note]
    ends: File | None
    failure: str


def chunks(items: Iterable[Item], file: File | None = None) -> Iterator[Chunk]:
    chunk, characters = Chunk(), 0
    for item in items:
        if len(chunk.items) == segments.SPAN or characters > _MOST_CHARACTERS:
            yield chunk
            chunk, characters = Chunk(), 0
        chunk.items.append(item)
        characters += len(item.abstract) if isinstance(item, Record) else 0
    chunk.ends = file
    yield chunk


def file_chunks(file: File) -> Iterator[Chunk]:
    try:
        yield from chunks(stream(file.path), file)
    except EvidenceError as error:
        yield Chunk(ends=file, failure=str(error))


def prepare(job: File | Chunk) -> list[Batch]:
    """The batches of a whole file, or the one batch of a chunk."""
    return list(map(_batch, file_chunks(job) if isinstance(job, File) else [job]))


def _batch(chunk: Chunk) -> Batch:
    changes = [item for item in chunk.items if not isinstance(item, Note)]
    records = [item if isinstance(item, Record) else None for item in changes]
    return Batch(
        [to_row(item) if isinstance(item, Record) else item for item in changes],
        segments.make_segment(records),
        list(retraction_rows(filter(None, records))),
        [item for item in chunk.items if isinstance(item, Note)],
        chunk.ends,
        chunk.failure,
    )


def apply_batch(connection: sqlite3.Connection, batch: Batch) -> Counter[str]:
    """Write a batch, and count the records that were added, updated, unchanged and deleted."""
    counts: Counter[str] = Counter()
    first = segments.next_slot(connection)
    # A row that was merged with a stored one is not the row that the segment indexed, so it goes after it.
    end = spare = first + len(batch.changes)
    unused, departed = [], []
    for slot, change in enumerate(batch.changes, first):
        if isinstance(change, Deletion):
            row, replaced = None, _rows_of(connection, change.pmid)
            counts["deleted"] += len(replaced)
        else:
            row, replaced = _reconcile(connection, change)
            counts["updated" if replaced else "added" if row else "unchanged"] += 1
            counts["without_abstract"] += change.abstract is None
        departed += _drop(connection, replaced, row.abstract if row else None)
        if row is not change:
            unused.append(slot)
        if row:
            connection.execute(
                "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?)", (slot if row is change else spare, *row)
            )
            spare += row is not change
    segments.vacate(connection, [slot for slot in departed if slot < first])
    if len(unused) < len(batch.changes):
        segments.store_segment(connection, first, batch.segment)
        segments.vacate(connection, unused + [slot for slot in departed if first <= slot < end])
    if spare > end:
        segments.rebuild(connection, end, spare)
    if counts["added"] or counts["updated"]:
        segments.join_last_segments(connection)
    keep_retractions(connection, batch.retractions)
    return counts


def remove(connection: sqlite3.Connection, pmids: list[str], records: list[Record], forget: bool) -> int:
    """Remove the records with these PMIDs, and the copies of these records. Return how many there were."""
    doomed = {slot: abstract for pmid in pmids for slot, abstract in _rows_of(connection, pmid).items()}
    for record in records:
        for slot, abstract, stored in namesakes(connection, to_row(record)):
            if (old := to_record(stored)) == record or are_copies(old, record):
                doomed[slot] = abstract
    if forget:
        held = [stored_records(connection, "slot = ?", slot)[slot] for slot in doomed]
        forget_retractions(connection, [*held, *records, *(Record(pmid=pmid) for pmid in pmids)])
    segments.vacate(connection, _drop(connection, doomed, None))
    if doomed or forget:
        # Adding a file again must bring its records back, so no file counts as loaded any longer.
        connection.execute("DELETE FROM files")
    return len(doomed)


def _rows_of(connection: sqlite3.Connection, pmid: str) -> dict[int, int | None]:
    return dict(connection.execute("SELECT slot, abstract FROM records WHERE pmid = ?", (pmid,)))


def _drop(
    connection: sqlite3.Connection, rows: dict[int, int | None], kept_abstract: int | None
) -> list[int]:
    for slot, abstract in rows.items():
        connection.execute("DELETE FROM records WHERE slot = ?", (slot,))
        if abstract != kept_abstract:
            connection.execute("DELETE FROM readings WHERE abstract = ?", (abstract,))
    return list(rows)


def _reconcile(
    connection: sqlite3.Connection, row: RecordRow
) -> tuple[RecordRow | None, dict[int, int | None]]:
    """The row to store, if there is anything new, and the slots that it replaces, with their abstracts."""
    found = namesakes(connection, row)
    if not found:
        return row, {}
    if any(stored == row.record for _, _, stored in found):
        return None, {}
    held, offered = [to_record(stored) for _, _, stored in found], to_record(row.record)
    merged, copies = merge_last([*held, offered])
    if offered in held or [held[index] for index in copies] == [merged]:
        return None, {}
    return row if merged == offered else to_row(merged), dict(found[index][:2] for index in copies)
