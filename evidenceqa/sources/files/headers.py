"""Finding a table's header, which may stand below a title or a search's details."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import islice, pairwise

from evidenceqa.sources.files.entries import Unreadable
from evidenceqa.sources.files.fields import LAYOUTS, NAMED, tags_of
from evidenceqa.sources.files.values import plain_name

Row = Sequence[str]

MOST_ROWS_ABOVE = 50
KNOWN = tags_of(NAMED)
_ESSENTIAL = frozenset(NAMED["title"] + NAMED["abstract"] + NAMED["pmid"])
# A tab comes first, so that a table of one column is not parted at its commas.
SEPARATORS = "\t,;|"
_LONGEST_NAME = 60
_LONGEST_CELL = 100
_MOST_NAMES_SHOWN = 30
_ASIDE = re.compile(r" [(\[].*")


def column_name(cell: str) -> str:
    """A header's cell as the layouts spell it: "Year (published)" is "year"."""
    return plain_name(_ASIDE.sub("", cell.strip())) if len(cell) < _LONGEST_NAME else ""


def score(row: Row) -> int:
    """How many known columns a row names, if one of them can stand for a publication."""
    names = set(map(column_name, row))
    return len(names & KNOWN) if names & _ESSENTIAL else 0


def is_header(row: Row) -> bool:
    """Whether a row is a header wherever it stands. A record's row has a number or a long text."""
    return not any(len(cell) > _LONGEST_CELL or cell[:1].isdigit() for cell in row) and score(row) > 1


def separator_of(line: str) -> str | None:
    """The separator under which a line is a header, if there is one."""
    return next((mark for mark in SEPARATORS if any(map(is_header, _first_rows(line, mark)))), None)


def find_separator(head: str) -> str | None:
    """The separator under which one of the first rows is a header, if there is one."""
    first_lines = head.split("\n", MOST_ROWS_ABOVE + 1)[: MOST_ROWS_ABOVE + 1]
    if separator := next(filter(None, map(separator_of, first_lines)), None):
        return separator
    scores = {mark: max(map(score, _first_rows(head, mark)), default=0) for mark in SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else None


def is_plainly_a_table(head: str) -> bool:
    """Whether a header stands out from prose, which may also say "title, abstract, and keywords"."""
    return any(
        score(row) > 3 or (score(row) and _are_names(row) and len(below) >= len(row) > 1)
        for separator in SEPARATORS
        for row, below in pairwise([*filter(None, _first_rows(head, separator)), []])
    )


def unknown_header(head: str, in_prose: bool) -> Row:
    """The likeliest header of a table whose columns are not known: names, over a row of as many cells."""
    if in_prose and re.search("[,;] ", head.lstrip().partition("\n")[0]):
        return []
    headers = [
        row
        for separator in SEPARATORS
        for row, below in pairwise(_first_rows(head.lstrip(), separator)[: 2 if in_prose else 10])
        if len(below) == len(row) > 1 and _are_names(row)
    ]
    return max(headers, key=len, default=[])


def listed(header: Row) -> str:
    return ", ".join(repr(cell[:_LONGEST_NAME]) for cell in header[:_MOST_NAMES_SHOWN] if cell) or "none"


def unknown_columns(header: Row) -> Unreadable:
    sought = {field: ", ".join(LAYOUTS["named"][field][:3]) for field in ("abstract", "title", "pmid")}
    return Unreadable(
        f"its columns are {listed(header)}. Looked for an abstract ({sought['abstract']}), "
        f"a title ({sought['title']}) or a PMID ({sought['pmid']}). Rename the columns"
    )


def _first_rows(head: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(head, newline=None), delimiter=separator, skipinitialspace=True)
    return list(islice(reader, MOST_ROWS_ABOVE + 1))


def _are_names(row: Row) -> bool:
    return all(
        column_name(cell) in KNOWN or (len(cell.split()) < 4 and not cell.startswith(("and ", "or ")))
        for cell in row
    )
