"""A pandas data frame, with a row for each record."""

from collections.abc import Iterator
from typing import Any, Protocol, runtime_checkable

from evidenceqa.sources.files import headers
from evidenceqa.sources.files.entries import Entry
from evidenceqa.sources.files.json_lines import record_of


@runtime_checkable
class Frame(Protocol):
    """What tells a data frame, with no need to import pandas."""

    def itertuples(self) -> Any: ...


def read_frame(frame: Any) -> Iterator[Entry]:
    """A named index counts as a column, and a cell may hold a list or an object, as in JSON."""
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    header = list(map(str, frame.columns))
    if not headers.score(header):
        raise headers.unknown_columns(header)
    names = list(map(headers.column_name, header))
    cells = frame.astype(object).where(frame.notna().to_numpy(), None)
    for number, row in enumerate(cells.itertuples(index=False, name=None), 1):
        # In reverse, so that the first of two columns with one name wins, as in a table.
        item = {
            name: cell.tolist() if hasattr(cell, "tolist") else cell
            for name, cell in zip(reversed(names), reversed(row), strict=True)
            if cell is not None
        }
        if item:
            yield f"row {number}", record_of(item)
