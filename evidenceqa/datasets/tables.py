"""The rows of a label file, or of a fetched table."""

import csv
from pathlib import Path

from evidenceqa.datasets.mirror import fetch_file
from evidenceqa.locations import DATA


def read_labels(name: str) -> list[dict[str, str]]:
    """The rows of data/labels/NAME.tsv."""
    return _rows(DATA / "labels" / f"{name}.tsv", "\t")


def fetch_rows(name: str) -> list[dict[str, str]]:
    """The rows of a third party's CSV file."""
    return _rows(fetch_file(name), ",")


def _rows(path: Path, delimiter: str) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))
