"""Excel workbooks: every sheet that has a known header."""

import warnings
import zipfile
from collections.abc import Iterator
from typing import Any, BinaryIO

from evidenceqa.sources.files.entries import Entry, Flaw, Unreadable
from evidenceqa.sources.files.tables import read_rows

MOST_UNPACKED_BYTES = 500_000_000
_MOST_COLUMNS = 500
_EXCELS_LAST_ROW = 1_048_576


def read_workbook(data: BinaryIO) -> Iterator[Entry]:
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
            yield from read_rows(_rows(sheet), f"sheet {sheet.title}, row")
        except Unreadable as refusal:
            refusals[sheet.title] = refusal
    if refusals and len(refusals) == len(book.worksheets):
        raise next(iter(refusals.values()))
    for title in refusals:
        yield f"sheet {title}", Flaw("it has no title, abstract or PMID column, and was not read", lost=False)


def _rows(sheet: Any) -> Iterator[list[str]]:
    for number, row in enumerate(sheet.iter_rows(values_only=True)):
        if number > _EXCELS_LAST_ROW:
            raise ValueError("No workbook has so many rows.")
        yield [_text(cell) for cell in row[:_MOST_COLUMNS]]


def _text(cell: Any) -> str:
    # Excel stores a carriage return in a cell as _x000D_.
    return "" if cell is None else str(cell).replace("_x000D_", "")
