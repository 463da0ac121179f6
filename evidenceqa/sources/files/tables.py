"""Tables with a row for each record: CSV, TSV and Excel workbooks."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import TextIO

from evidenceqa.sources.files.entries import CUT_SHORT, MOST_RECORD_CHARACTERS, Entry, Flaw, Unreadable, lines
from evidenceqa.sources.files.fields import (
    LAYOUTS,
    NAMED,
    Found,
    drop_unfinished,
    make_record,
    plain_name,
    tags_of,
)

MOST_ROWS_ABOVE_HEADER = 50
# A tab comes first, so that a table of one column is not parted at its commas.
_SEPARATORS = "\t,;|"
_KNOWN = tags_of(NAMED)
_ESSENTIAL = frozenset(NAMED["title"] + NAMED["abstract"] + NAMED["pmid"])
_LONGEST_NAME = 60
_ASIDE = re.compile(r" [(\[].*")

Row = Sequence[str]

csv.field_size_limit(max(csv.field_size_limit(), MOST_RECORD_CHARACTERS))


def find_separator(head: str, fewest_columns: int = 1) -> str | None:
    """The separator under which one of the first rows is a header, if there is one."""
    scores = {
        separator: max(
            (_score(row) for row in _first_rows(head, separator) if len(row) >= fewest_columns), default=0
        )
        for separator in _SEPARATORS
    }
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else None


def likely_header(head: str) -> Row:
    """The header of a table whose columns are not known: short names, over a row of as many cells."""
    headers = [
        row
        for separator in _SEPARATORS
        for row, below in pairwise(_first_rows(head, separator)[:10])
        if len(below) == len(row) > 1 and all(len(cell.split()) < 4 and "." not in cell for cell in row)
    ]
    return max(headers, key=len, default=[])


def unknown_columns(header: Row) -> Unreadable:
    found = ", ".join(repr(cell[:_LONGEST_NAME]) for cell in header[:30] if cell) or "none"
    sought = {field: ", ".join(LAYOUTS["named"][field][:3]) for field in ("abstract", "title", "pmid")}
    return Unreadable(
        f"its columns are {found}. Looked for an abstract ({sought['abstract']}), a title ({sought['title']}) "
        f"or a PMID ({sought['pmid']}). Rename the columns"
    )


def read_separated(text: TextIO) -> Iterator[Entry]:
    source = lines(text)
    first = list(islice(source, 4 * MOST_ROWS_ABOVE_HEADER))
    head = "".join(first)
    separator = find_separator(head) or ","
    # Web of Science and many scripts write tabs and quote nothing, so a quotation mark is just text.
    is_unquoted = separator == "\t" and re.search(r'(?:^|\t)"(?:[^"\t\n]|"")*+(?:\t|"[^\t\n])', head, re.M)
    quoting = csv.QUOTE_NONE if is_unquoted else csv.QUOTE_MINIMAL
    last_line = [""]

    def remembered() -> Iterator[str]:
        for last_line[0] in chain(first, source):
            yield last_line[0]

    def rows() -> Iterator[Row | Flaw]:
        reader = csv.reader(
            remembered(), delimiter=separator, quoting=quoting, strict=True, skipinitialspace=True
        )
        while True:
            start = reader.line_num + 1
            try:
                yield next(reader)
            except StopIteration:
                return
            except csv.Error:
                yield Flaw(
                    f"a quotation mark is stray, or the file is cut short, in lines {start} to {reader.line_num}"
                )

    yield from read_rows(rows(), "row", last_line)


def read_rows(rows: Iterable[Row | Flaw], place: str, last_line: Sequence[str] = ("\n",)) -> Iterator[Entry]:
    """The records under the header, which may stand below a title or a search's details."""
    rows = iter(rows)
    first = list(islice(rows, MOST_ROWS_ABOVE_HEADER + 1))
    scores = [0 if isinstance(row, Flaw) else _score(row) for row in first]
    if not any(scores):
        filled = [[cell for cell in row if cell] for row in first if not isinstance(row, Flaw)]
        raise unknown_columns(max(filled, key=len, default=[]))
    top = scores.index(max(scores))
    header = first[top]
    assert not isinstance(header, Flaw)
    columns = [(index, name) for index, name in enumerate(map(_name, header)) if name in _KNOWN]
    if not any(name in NAMED["abstract"] for _, name in columns):
        names = ", ".join(cell for cell in header[:30] if cell)
        yield f"{place} {top + 1}", Flaw(f"there is no Abstract column, only {names}", lost=False)
    body = chain(first[top + 1 :], rows)
    number, row = top + 2, next(body, None)
    while row is not None:
        following = next(body, None)
        if isinstance(row, Flaw):
            yield f"{place} {number}", row
        elif "".join(row[len(header) :]).strip():
            yield (
                f"{place} {number}",
                Flaw("it has more cells than the header: put text with separators in quotes"),
            )
        elif row != header and "".join(row).strip():
            found: Found = {}
            for index, name in columns:
                if index < len(row) and (cell := row[index].strip()):
                    found.setdefault(name, []).append(cell)
            if following is None and len(row) < len(header) and not last_line[0].endswith("\n"):
                yield f"{place} {number}", CUT_SHORT
                if row[-1].strip() and (name := _name(header[len(row) - 1])) in found:
                    drop_unfinished(found, name, NAMED)
            yield f"{place} {number}", make_record(found, NAMED)
        number, row = number + 1, following


def _first_rows(head: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(head, newline=None), delimiter=separator, skipinitialspace=True)
    return list(islice(reader, MOST_ROWS_ABOVE_HEADER + 1))


def _name(cell: str) -> str:
    return plain_name(_ASIDE.sub("", cell.strip())) if len(cell) < _LONGEST_NAME else ""


def _score(row: Row) -> int:
    """How many known columns a row names, if one of them can stand for a publication."""
    # Prose also has commas, and may have the word "title" between two of them.
    if any(len(cell) > 4 * _LONGEST_NAME for cell in row):
        return 0
    names = set(map(_name, row))
    return len(names & _KNOWN) if names & _ESSENTIAL else 0
