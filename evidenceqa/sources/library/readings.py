"""Stored readings: opaque values, kept by abstract under the signature of the models that made them."""

import sqlite3
from collections.abc import Iterable, Iterator

from evidenceqa.records import Record
from evidenceqa.sources.library.rows import namesakes, text_hash, to_record, to_row

_UNREAD = (
    "FROM records WHERE abstract IS NOT NULL AND NOT EXISTS "
    "(SELECT 1 FROM readings WHERE readings.abstract = records.abstract AND signature = :signature)"
)


def find_reading(connection: sqlite3.Connection, abstract: str, signature: str) -> bytes | None:
    found = connection.execute(
        "SELECT reading FROM readings WHERE abstract = ? AND signature = ?", (text_hash(abstract), signature)
    ).fetchone()
    return found[0] if found else None


def keep_readings(
    connection: sqlite3.Connection, readings: Iterable[tuple[str, bytes]], signature: str
) -> None:
    """Store each abstract's reading, in place of any by other models."""
    rows = [(text_hash(abstract), signature, reading) for abstract, reading in readings]
    connection.executemany("INSERT OR REPLACE INTO readings VALUES (?, ?, ?)", rows)


def holds_abstract(connection: sqlite3.Connection, record: Record) -> bool:
    row = to_row(record)
    return any(abstract and abstract == row.abstract for _, abstract, _ in namesakes(connection, row))


def count_unread(connection: sqlite3.Connection, signature: str) -> int:
    return connection.execute(f"SELECT count(*) {_UNREAD}", {"signature": signature}).fetchone()[0]


def unread_records(connection: sqlite3.Connection, signature: str, at_a_time: int) -> Iterator[list[Record]]:
    """The records that these models have not read. No query stays open between two lists."""
    values = {"signature": signature, "after": -1, "most": at_a_time}
    query = f"SELECT slot, record {_UNREAD} AND slot > :after ORDER BY slot LIMIT :most"
    while rows := connection.execute(query, values).fetchall():
        values["after"] = rows[-1][0]
        yield [to_record(stored) for _, stored in rows]
