"""The rows of a label file, or of a fetched table."""

import csv
import json
from functools import cache
from pathlib import Path
from typing import Any

from evidenceqa.datasets.mirror import fetch_file
from evidenceqa.locations import DATA


def read_labels(name: str) -> list[dict[str, str]]:
    """The rows of data/labels/NAME.tsv."""
    return _rows(DATA / "labels" / f"{name}.tsv", "\t")


def read_label_lines(name: str) -> list[dict[str, Any]]:
    """The objects of data/labels/NAME.jsonl."""
    with (DATA / "labels" / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


@cache
def fetch_rows(name: str) -> list[dict[str, str]]:
    """The rows of a third party's CSV file."""
    return _rows(fetch_file(name), ",")


def _rows(path: Path, delimiter: str) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))
