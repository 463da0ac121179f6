"""Applying additions, updates and deletions, inside a transaction."""

import sqlite3
from collections import Counter

from evidenceqa.library import segments
from evidenceqa.library.batches import Batch
from evidenceqa.library.retractions import forget_retractions, keep_retractions
from evidenceqa.library.rows import Row, namesakes, stored_records, to_record, to_row
from evidenceqa.records import Record
from evidenceqa.sources.files import Deletion
from evidenceqa.sources.files.merging import are_copies, merge_last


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


def _reconcile(connection: sqlite3.Connection, row: Row) -> tuple[Row | None, dict[int, int | None]]:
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
