"""Reading another system's output: a row for each score, chosen sentence or written summary."""

import csv
import io
import json
import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from evidenceqa.errors import EvidenceError
from evidenceqa.evaluation.topic_files import read_text
from evidenceqa.topics import Topic

# A score for each sentence, the places of the chosen ones, or free text.
Output = np.ndarray | tuple[int, ...] | str

_Row = dict[str, str]
_COLUMNS = "a topic column, with sentence and score, with sentence alone, or with text"


def read_outputs(path: Path, topics: Sequence[Topic]) -> Callable[[Topic, float], Output]:
    """A file's output for a topic at a ratio. Rows with no ratio hold for every ratio."""
    rows = _rows(path)
    columns = {name for row in rows for name in row}
    # A column of scores under another name must not pass for a choice of every sentence.
    strays = "score" not in columns and columns - {
        "topic",
        "sentence",
        "text",
        "ratio",
        "question",
        "pmid",
        "",
    }
    if strays or "topic" not in columns or not columns & {"sentence", "text"}:
        raise EvidenceError(
            f"{path} has the columns {', '.join(sorted(columns)) or 'none'}. It needs {_COLUMNS}."
        )
    groups: dict[tuple[str, float | None], list[_Row]] = defaultdict(list)
    for row in rows:
        ratio = _number(row["ratio"], "ratio", path) if row.get("ratio") else None
        groups[row.get("topic", ""), ratio].append(row)
    named = {name for name, _ in groups}
    if missing := [topic.id for topic in topics if topic.id not in named]:
        raise EvidenceError(
            f"{path} has no rows for {len(missing)} of the {len(topics)} topics, such as {missing[0]}. "
            "Add them, or evaluate on the topics that it covers."
        )

    def output(topic: Topic, ratio: float) -> Output:
        own = groups.get((topic.id, ratio)) or groups.get((topic.id, None))
        if not own:
            raise EvidenceError(f"{path} has no rows for topic {topic.id} at ratio {ratio:g}.")
        if "sentence" not in columns:
            return "\n".join(row.get("text", "") for row in own)
        places = _places(own, topic, path)
        return _scores(own, places, topic, path) if "score" in columns else tuple(sorted(set(places)))

    return output


def _places(rows: list[_Row], topic: Topic, path: Path) -> list[int]:
    places = {sentence.id: place for place, sentence in enumerate(topic.sentences)}
    try:
        return [places[row.get("sentence", "")] for row in rows]
    except KeyError as error:
        raise EvidenceError(
            f"{path} names the sentence {error}, which topic {topic.id} does not have. "
            "Use the ids that `evidenceqa evaluate export` writes."
        ) from None


def _scores(rows: list[_Row], places: list[int], topic: Topic, path: Path) -> np.ndarray:
    if sorted(places) != list(range(len(topic.sentences))):
        raise EvidenceError(
            f"{path} has {len(rows)} scores for {len(set(places))} of the {len(topic.sentences)} sentences "
            f"of topic {topic.id}. Give one score for each."
        )
    return np.array([_number(row.get("score", ""), "score", path) for row in rows])[np.argsort(places)]


def _number(cell: str, name: str, path: Path) -> float:
    try:
        value = float(cell.replace(",", "."))  # a spreadsheet may write decimal commas
    except ValueError:
        value = math.nan
    if math.isnan(value):
        raise EvidenceError(f"{path} has the {name} {cell!r:.40}, which is not a number.")
    return value


def _rows(path: Path) -> list[_Row]:
    text = read_text(path).strip()
    try:
        if not text.startswith(("[", "{")):
            return _table(text)
        lines = filter(str.strip, text.split("\n"))
        rows: list[Any] = json.loads(text) if text.startswith("[") else list(map(json.loads, lines))
        return [_named(row.keys(), row.values()) for row in rows]
    except (ValueError, AttributeError, csv.Error) as error:
        raise EvidenceError(
            f"Cannot read {path} as a table, or as JSON objects one a row: {error}."
        ) from None


def _table(text: str) -> list[_Row]:
    """The rows under the header, with whichever separator gives one."""
    for separator in ",;\t":
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        for header in rows:
            if len(header) > 1 and "topic" in _named(header, header):
                body = [row for row in rows if "".join(row).strip()]
                if any("".join(row[len(header) :]).strip() for row in body):
                    raise ValueError("a row has more cells than the header; put text in quotation marks")
                return [_named(header, row) for row in body]
    return [dict.fromkeys([text.partition("\n")[0][:80]], "")]


def _named(names: Any, cells: Any) -> _Row:
    plain = (re.sub("(?<=topic|tence)[ _]?id$", "", name.strip().lower()) for name in names)
    return {name: "" if cell is None else str(cell).strip() for name, cell in zip(plain, cells, strict=False)}
