"""Records, their readings and known retractions as rows of the library.

A retraction is kept whether or not the library holds the paper. Under a PMID the table has the notice's name.
Under a DOI or a title it has outlines, one a line, as JSON.
"""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from evidenceqa.records import Record
from evidenceqa.sources.files.merging import identity_keys
from evidenceqa.sources.files.retractions import describes, lookup_keys, marked, retracted_papers

# Thousands of unrelated papers are titled "Reply".
_MOST_NAMESAKES = 25
_UNREAD = (
    "FROM records WHERE abstract IS NOT NULL AND NOT EXISTS "
    "(SELECT 1 FROM readings WHERE readings.abstract = records.abstract AND signature = :signature)"
)


class RecordRow(NamedTuple):
    """The columns of the records table, less the slot."""

    pmid: str | None
    doi: int | None
    title: int
    abstract: int | None
    record: bytes


def to_row(record: Record) -> RecordRow:
    content = json.dumps(record.to_dict(), separators=(",", ":"))
    doi, title = identity_keys(record)
    # The last bit says whether there is a PMID, so that a search for copies can pass over other PMIDs.
    numbered = bool(record.pmid)
    return RecordRow(
        record.pmid or None,
        text_hash(doi) & ~1 | numbered if doi else None,
        text_hash(title or content) & ~1 | numbered,
        text_hash(record.abstract) if record.abstract else None,
        zlib.compress(content.encode(), 1),
    )


def to_record(stored: bytes) -> Record:
    return Record.from_dict(json.loads(zlib.decompress(stored)))


def text_hash(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode(errors="replace")).digest()[:8], signed=True)


def namesakes(connection: sqlite3.Connection, row: RecordRow) -> list[tuple[int, int | None, bytes]]:
    """Slot, abstract and record of each row with this row's PMID, or its DOI or title and no other PMID."""
    reach = row.pmid is None
    doi = (None, None) if row.doi is None else (row.doi & ~1, row.doi & ~1 | reach)
    found = connection.execute(
        "SELECT slot, abstract, record FROM records "
        "WHERE pmid = ? OR doi BETWEEN ? AND ? OR title BETWEEN ? AND ? LIMIT ?",
        (row.pmid, *doi, row.title & ~1, row.title & ~1 | reach, _MOST_NAMESAKES),
    )
    return sorted(found)


def stored_records(connection: sqlite3.Connection, condition: str, *values: object) -> dict[int, Record]:
    """The records that meet a condition, by slot."""
    found = connection.execute(f"SELECT slot, record FROM records WHERE {condition}", values)
    return {slot: to_record(stored) for slot, stored in found}


def select_records(connection: sqlite3.Connection, condition: str, *values: object) -> dict[int, Record]:
    """As ``stored_records``, with each marked if the library knows it to be retracted."""
    found = stored_records(connection, condition, *values)
    return dict(zip(found, with_retractions(connection, list(found.values())), strict=True))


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


def retraction_rows(records: Iterable[Record]) -> Iterator[tuple[str, str]]:
    for paper in retracted_papers(records):
        for key in lookup_keys(paper):
            yield (
                key,
                " ".join(paper.retraction_in[0].split())
                if key == paper.pmid
                else json.dumps(paper.to_dict()),
            )


def keep_retractions(connection: sqlite3.Connection, rows: Iterable[tuple[str, str]]) -> None:
    connection.executemany(
        "INSERT INTO retractions VALUES (?, ?) ON CONFLICT (pmid) DO UPDATE "
        "SET notice = notice || char(10) || excluded.notice WHERE NOT instr(notice, excluded.notice)",
        rows,
    )


def forget_retractions(connection: sqlite3.Connection, records: Iterable[Record]) -> None:
    """Forget that these papers were retracted. What is known of another paper with the same title stays."""
    for record in records:
        for key in lookup_keys(record):
            found = connection.execute("SELECT notice FROM retractions WHERE pmid = ?", (key,))
            lines = [line for (text,) in found for line in text.split("\n")]
            connection.execute("DELETE FROM retractions WHERE pmid = ?", (key,))
            others = [(key, line) for line in lines if not describes(_outline(key, line), record)]
            keep_retractions(connection, others)


def with_retractions(connection: sqlite3.Connection, records: Sequence[Record]) -> list[Record]:
    """The records, each marked if the library knows it to be retracted."""
    keys = list(map(lookup_keys, records))
    found = connection.execute(
        "SELECT pmid, notice FROM retractions WHERE pmid IN (SELECT value FROM json_each(?))",
        (json.dumps([key for own in keys for key in own]),),
    )
    index = {key: [_outline(key, line) for line in lines.split("\n")] for key, lines in found}
    return [marked(record, own, index) for record, own in zip(records, keys, strict=True)]


def _outline(key: str, line: str) -> Record:
    if key.startswith(("doi:", "title:")) and line.startswith("{"):
        return Record.from_dict(json.loads(line))
    return Record(pmid=key, retraction_in=(line or "a retraction notice",))
