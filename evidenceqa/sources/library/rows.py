"""A record as a row of the library, and finding the rows that may be copies of it."""

import hashlib
import json
import sqlite3
import zlib
from typing import NamedTuple

from evidenceqa.records import Record
from evidenceqa.sources.files.merging import identity_keys
from evidenceqa.sources.library.retractions import with_retractions

# Thousands of unrelated papers are titled "Reply".
_MOST_NAMESAKES = 25


class Row(NamedTuple):
    """The columns of the records table, less the slot."""

    pmid: str | None
    doi: int | None
    title: int
    abstract: int | None
    record: bytes


def to_row(record: Record) -> Row:
    content = json.dumps(record.to_dict(), separators=(",", ":"))
    doi, title = identity_keys(record)
    # The last bit says whether there is a PMID, so that a search for copies can pass over other PMIDs.
    numbered = bool(record.pmid)
    return Row(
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


def namesakes(connection: sqlite3.Connection, row: Row) -> list[tuple[int, int | None, bytes]]:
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
