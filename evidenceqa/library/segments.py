"""The full-text index on disk: a segment for each batch, edited only to mark its slots as empty."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from evidenceqa.library.database import Damaged
from evidenceqa.library.rows import select_records, stored_records
from evidenceqa.records import Record
from evidenceqa.sources.retrieval.index import POSTING, PROFILE, MemoryIndex

# Small segments are joined up to this size. Slots count from the segment's first, in 16 bits.
SPAN = 10_000
_STORED_POSTING = np.dtype([("slot", "<u2"), ("title", "u1"), ("abstract", "u1")])
_CHECK_BYTES = 4


class Segment(NamedTuple):
    """Some records' index, ready to be stored at any first slot."""

    profiles: np.ndarray
    postings: list[tuple[str, bytes]]


def make_segment(records: Sequence[Record | None]) -> Segment:
    index = MemoryIndex(records)
    return Segment(index.profiles, [(stem, _seal(data)) for stem, data in index.packed(_STORED_POSTING)])


class StoredIndex:
    """A library's segments, as one index to rank."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.profiles = np.zeros(next_slot(connection), PROFILE)
        for first, stored in connection.execute("SELECT first, profiles FROM segments"):
            profiles = np.frombuffer(_unseal(stored), PROFILE)
            self.profiles[first : first + len(profiles)].view(np.uint32)[:] = profiles.view(np.uint32)

    def postings(self, stem: str) -> np.ndarray:
        found = self._connection.execute(
            "SELECT first, postings FROM segments CROSS JOIN postings ON segment = first AND stem = ? "
            "ORDER BY first",
            (stem,),
        ).fetchall()
        pieces = [_unseal(stored) for _, stored in found]
        postings = np.frombuffer(b"".join(pieces), _STORED_POSTING).astype(POSTING)
        firsts = np.array([first for first, _ in found], np.uint32)
        postings["slot"] += firsts.repeat([len(piece) // _STORED_POSTING.itemsize for piece in pieces])
        return postings

    def records(self, slots: Sequence[int]) -> list[Record]:
        found = select_records(
            self._connection, "slot IN (SELECT value FROM json_each(?))", json.dumps(slots)
        )
        if len(found) != len(slots):
            raise Damaged
        return [found[slot] for slot in slots]


def next_slot(connection: sqlite3.Connection) -> int:
    last = connection.execute("SELECT first + span FROM segments ORDER BY first DESC LIMIT 1").fetchone()
    return last[0] if last else 0


def store_segment(connection: sqlite3.Connection, first: int, segment: Segment) -> None:
    if indexed := int(np.count_nonzero(segment.profiles["grade"])):
        values = (first, len(segment.profiles), indexed, _seal(segment.profiles.tobytes()))
        connection.execute("INSERT INTO segments VALUES (?, ?, ?, ?)", values)
        connection.executemany(f"INSERT INTO postings VALUES ({first:d}, ?, ?)", segment.postings)


def rebuild(connection: sqlite3.Connection, first: int, end: int) -> None:
    """Index the records of these slots afresh, as one segment."""
    records = stored_records(connection, "slot >= ? AND slot < ?", first, end)
    connection.execute("DELETE FROM segments WHERE first >= ? AND first < ?", (first, end))
    connection.execute("DELETE FROM postings WHERE segment >= ? AND segment < ?", (first, end))
    store_segment(connection, first, make_segment([records.get(slot) for slot in range(first, end)]))


def vacate(connection: sqlite3.Connection, slots: Iterable[int]) -> None:
    """Mark slots as empty. A segment whose words are mostly those of departed records is rebuilt."""
    waiting = np.array(sorted(slots), np.intp)
    while len(waiting):
        first, indexed, stored = connection.execute(
            "SELECT first, indexed, profiles FROM segments WHERE first <= ? ORDER BY first DESC LIMIT 1",
            (int(waiting[0]),),
        ).fetchone()
        profiles = np.frombuffer(_unseal(stored), PROFILE).copy()
        inside, waiting = np.split(waiting, [max(1, waiting.searchsorted(first + len(profiles)))])
        profiles[inside - first] = 0
        if 2 * np.count_nonzero(profiles["grade"]) <= indexed:
            rebuild(connection, first, first + len(profiles))
        else:
            connection.execute(
                "UPDATE segments SET profiles = ? WHERE first = ?", (_seal(profiles.tobytes()), first)
            )


def join_last_segments(connection: sqlite3.Connection) -> None:
    """Join segments as a binary counter carries, so that many small additions leave few segments, cheaply."""
    end = next_slot(connection)
    recent = "SELECT first, span FROM segments WHERE first >= ? ORDER BY first DESC"
    joined: list[int] = []
    for first, span in connection.execute(recent, (end - SPAN,)).fetchall():
        if joined and span > 2 * (end - joined[-1]):
            break
        joined.append(first)
    if len(joined) > 1:
        rebuild(connection, joined[-1], end)


def _seal(data: bytes) -> bytes:
    """SQLite does not notice a changed byte inside a value, and a search would go quietly wrong."""
    return data + zlib.crc32(data).to_bytes(_CHECK_BYTES)


def _unseal(stored: bytes) -> bytes:
    if not isinstance(stored, bytes) or _seal(data := stored[:-_CHECK_BYTES]) != stored:
        raise Damaged
    return data
