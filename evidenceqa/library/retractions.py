"""The papers that a library knows to be retracted, whether or not it holds them.

Under a PMID the table has the notice's name. Under a DOI or a title it has outlines, one a line, as JSON.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence

from evidenceqa.records import Record
from evidenceqa.sources.files.retractions import describes, lookup_keys, marked, retracted_papers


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
