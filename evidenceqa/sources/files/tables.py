"""Tables with a row for each record: CSV, TSV and Excel workbooks."""

import csv
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import Any, BinaryIO, Literal, TextIO

from evidenceqa.records import Record
from evidenceqa.sources.files import headers
from evidenceqa.sources.files.entries import CUT_SHORT, MOST_RECORD_CHARACTERS, Entry, Flaw, Unreadable, lines
from evidenceqa.sources.files.fields import NAMED, drop_unfinished, make_record
from evidenceqa.sources.files.headers import Row
from evidenceqa.sources.files.values import TABLES

# Web of Science and many scripts write tabs and quote nothing, so that a cell may open with a quotation.
_UNQUOTED = re.compile(r'(?:^|\t)"(?:[^"\t\n]|"")*+"[^\t\n]', re.M)
_ABOVE_HEADER = re.compile(TABLES["patterns"]["above_header"])
_TOO_WIDE = Flaw("it has more cells than the header: put text that holds a separator in quotation marks")
_HEADING = Flaw("it holds only a title, and was taken for the heading of the table below it")

csv.field_size_limit(max(csv.field_size_limit(), MOST_RECORD_CHARACTERS))

MOST_UNPACKED_BYTES = 500_000_000
_MOST_COLUMNS = 500
_EXCELS_LAST_ROW = 1_048_576


def read_separated(text: TextIO) -> Iterator[Entry]:
    """CSV and TSV."""
    source = lines(text)
    first = list(islice(source, 4 * headers.MOST_ROWS_ABOVE))
    head = "".join(first)
    separator = headers.find_separator(head) or ","
    is_unquoted = separator == "\t" and (head.startswith("PT\t") or _UNQUOTED.search(head))
    line = ""

    def watched() -> Iterator[str]:
        nonlocal line
        for line in chain(first, source):  # noqa: UP028
            yield line

    quoting: Literal[0, 3] = csv.QUOTE_NONE if is_unquoted else csv.QUOTE_MINIMAL
    reader = csv.reader(watched(), delimiter=separator, quoting=quoting, strict=True, skipinitialspace=True)

    def rows() -> Iterator[Row | Flaw]:
        while True:
            start = reader.line_num + 1
            try:
                yield next(reader)
            except StopIteration:
                return
            except csv.Error:
                if headers.score(line.split(separator)[1:]):
                    raise _run_together(f"line {reader.line_num}") from None
                span = f"lines {start} to {reader.line_num}" if reader.line_num > start else f"line {start}"
                yield Flaw(f"a quotation mark is stray, or the file is cut short, in {span}")

    return read_rows(rows(), "row", lambda: not line.endswith("\n"))


def read_rows(
    rows: Iterable[Row | Flaw], place: str, is_unfinished: Callable[[], bool] = lambda: False
) -> Iterator[Entry]:
    """The records under each header. ``is_unfinished`` tells whether the last line lacks its break."""
    rows = iter(rows)
    first = list(islice(rows, headers.MOST_ROWS_ABOVE + 1))
    top = _first_header([[] if isinstance(row, Flaw) else row for row in first])
    header: Row = []
    columns: dict[str, int] = {}
    # Rows with nothing but a title, which may be the heading of a second table.
    doubtful: list[Entry] = []
    for number, (row, following) in enumerate(pairwise(chain(first[top:], rows, [None])), top + 1):
        where = f"{place} {number}"
        if isinstance(row, Flaw):
            yield where, row
        elif row and (not header or row == header or headers.is_header(row)):
            yield from ((at, _HEADING) for at, _ in doubtful)
            header, doubtful = row, []
            names = list(map(headers.column_name, header))
            columns = {name: names.index(name) for name in names if name in headers.KNOWN}
            if columns.keys().isdisjoint(NAMED["abstract"]):
                yield where, Flaw(f"there is no Abstract column, only {headers.listed(header)}", lost=False)
        elif row and any(map(str.strip, row)) and not _ABOVE_HEADER.match(row[0]):
            if len(row) > len(header) and headers.score(row[len(header) :]):
                raise _run_together(where)
            is_cut = following is None and len(row) < len(header) and is_unfinished()
            for item in _row_entries(row, len(header), columns, is_cut):
                if len(columns) > 2 and len(doubtful) < headers.MOST_ROWS_ABOVE and _is_bare_title(item):
                    doubtful.append((where, item))
                else:
                    yield from doubtful
                    doubtful = []
                    yield where, item
    yield from doubtful


def _first_header(rows: list[Row]) -> int:
    best = next(filter(headers.is_header, rows), None) or max(rows, key=headers.score, default=[])
    if not headers.score(best):
        raise headers.unknown_columns(max(rows, key=lambda row: sum(map(bool, row)), default=[]))
    return rows.index(best)


def _is_bare_title(item: Record | Flaw) -> bool:
    return isinstance(item, Record) and not (
        item.abstract or item.pmid or item.doi or item.year or item.authors
    )


def _run_together(where: str) -> Unreadable:
    return Unreadable(f"a second table's header runs on from a record in {where}. Put a line break before it")


def _row_entries(row: Row, width: int, columns: dict[str, int], is_cut: bool) -> Iterator[Record | Flaw]:
    if any(map(str.strip, row[width:])):
        yield _TOO_WIDE
        return
    found = {
        name: [cell] for name, index in columns.items() if index < len(row) and (cell := row[index].strip())
    }
    pmids = [found[name][0] for name in NAMED["pmid"] if name in found]
    if is_cut:
        yield CUT_SHORT
        for name in found:
            if columns[name] == len(row) - 1:
                drop_unfinished(found, name, NAMED)
    record = make_record(found, NAMED)
    # A spreadsheet may have rounded the number to 2.13E+07.
    if (
        pmids
        and isinstance(record, Record)
        and not record.pmid
        and not is_cut
        and re.search("[1-9]", pmids[0])
    ):
        yield Flaw(f"{pmids[0][:40]!r} is not a PMID, so the record has none", lost=False)
    yield record


def read_workbook(data: BinaryIO) -> Iterator[Entry]:
    """Every sheet that has a known header."""
    try:
        _check_archive(data)
        yield from _sheets(data)
    except Unreadable:
        raise
    except Exception as error:  # openpyxl reports a damaged workbook with errors of any class.
        raise Unreadable("the workbook is damaged or cut short. Save it again, as .xlsx or CSV") from error


def _check_archive(data: BinaryIO) -> None:
    parts = zipfile.ZipFile(data).infolist()
    if not any(part.filename.startswith("xl/") for part in parts):
        raise Unreadable(
            "it is a ZIP archive or a document, not an Excel workbook. Unpack it, or paste its text"
        )
    if sum(part.file_size for part in parts) > MOST_UNPACKED_BYTES:
        raise Unreadable(
            f"it unpacks to more than the limit of {MOST_UNPACKED_BYTES:,} bytes. Save it as CSV"
        )


def _sheets(data: BinaryIO) -> Iterator[Entry]:
    import openpyxl

    with warnings.catch_warnings():
        # Its warnings are about styles.
        warnings.simplefilter("ignore")
        book = openpyxl.load_workbook(data, read_only=True, data_only=True, keep_links=False)
    refusals = {}
    for sheet in book.worksheets:
        # Many programs write a wrong size into a sheet.
        sheet.reset_dimensions()
        try:
            yield from read_rows(_sheet_rows(sheet), f"sheet {sheet.title}, row")
        except Unreadable as refusal:
            refusals[sheet.title] = refusal
    if refusals and len(refusals) == len(book.worksheets):
        raise next(iter(refusals.values()))
    for title in refusals:
        yield f"sheet {title}", Flaw("it has no title, abstract or PMID column, and was not read", lost=False)


def _sheet_rows(sheet: Any) -> Iterator[list[str]]:
    for number, row in enumerate(sheet.iter_rows(values_only=True)):
        if number > _EXCELS_LAST_ROW:
            raise ValueError("No workbook has so many rows.")
        yield [_cell_text(cell) for cell in row[:_MOST_COLUMNS]]


def _cell_text(cell: Any) -> str:
    # Excel stores a carriage return in a cell as _x000D_.
    return "" if cell is None else str(cell).replace("_x000D_", "")
