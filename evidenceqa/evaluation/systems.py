"""What can be evaluated: a built-in system by name, any callable, or a file of another system's output."""

import csv
import inspect
import io
import json
import math
import os
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from evidenceqa.errors import EvidenceError
from evidenceqa.evaluation.held_out import (
    automatic_classes,
    combination_scores,
    findings_scores,
    paper_columns,
    ranker_scores,
)
from evidenceqa.evaluation.topic_files import read_text
from evidenceqa.records import Record
from evidenceqa.selection.pool import Pool
from evidenceqa.text.sentences import split_sentences
from evidenceqa.topics import Topic

# A score for each sentence, the places of the chosen ones, or free text.
Output = np.ndarray | tuple[int, ...] | str
_Row = dict[str, str]
_COLUMNS = "a topic column, with sentence and score, with sentence alone, or with text"
SystemLike = str | os.PathLike[str] | Callable[..., Any]


@dataclass(frozen=True)
class System:
    """``output(topic, ratio)`` gives scores, the places of chosen sentences, or text.

    ``notes`` gathers, as it runs, what a reader of its scores must know.
    """

    output: Callable[[Topic, float], Output]
    by_ratio: bool = False
    notes: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class SentenceToScore:
    """A sentence as a function meets it, with no given labels. ``index`` is its place in its abstract."""

    id: str
    text: str
    record: Record = field(repr=False)
    start: int
    end: int
    index: int
    _classify: Callable[[], str] = field(repr=False, compare=False)

    @property
    def polarity(self) -> str:
        """The class from the paper's SVM, which has never seen this topic."""
        return self._classify()


def _random(topic: Topic) -> np.ndarray:
    return np.random.default_rng(zlib.crc32(topic.id.encode())).random(len(topic.sentences))


def _conclusions(topic: Topic) -> np.ndarray:
    """Sentences under a conclusions label, then each abstract from its end."""
    pool = Pool(topic.records)
    labelled = [
        span.part == "conclusions" for record in topic.records for span in split_sentences(record.abstract)
    ]
    return np.array(labelled) + 1 / (pool.size - pool.index)


def _given(name: str, topic: Topic) -> np.ndarray:
    if not topic.has_classes:
        raise EvidenceError(f'Topic {topic.id} has no given classes, so "paper-{name}" cannot run on it.')
    return combination_scores(name, topic)


BUILT_IN: dict[str, Callable[[Topic], np.ndarray]] = {
    "random": _random,
    "lead": lambda topic: -Pool(topic.records).index,
    "conclusions": _conclusions,
    "longest": lambda topic: np.array(Pool(topic.records).lengths),
    "mmr": lambda topic: paper_columns(topic)["mmr"],
    "paper-surface": partial(combination_scores, "surface"),
    "paper": partial(combination_scores, "polarity"),
    "paper-outcome": partial(combination_scores, "outcome"),
    "paper-given-polarity": partial(_given, "given-polarity"),
    "paper-given-outcome": partial(_given, "given-outcome"),
    "ours": ranker_scores,
    "findings": findings_scores,
    "oracle": lambda topic: np.array([sentence.in_extract for sentence in topic.sentences], float),
}


def make_system(name: str, given: SystemLike | System, topics: Sequence[Topic]) -> System:
    """The system that a built-in name, a callable or a file's path stands for."""
    if isinstance(given, System):
        return given
    if callable(given):
        return _calling(name, given)
    if isinstance(given, str) and (scorer := BUILT_IN.get({"default": "ours"}.get(given, given.lower()))):
        return System(lambda topic, _: scorer(topic))
    if isinstance(given, os.PathLike) or (isinstance(given, str) and Path(given).suffix):
        return System(read_outputs(Path(given), topics), by_ratio=True)
    raise EvidenceError(f"{given!r} is no system. Give a function, a file, or one of: {', '.join(BUILT_IN)}.")


def _calling(name: str, function: Callable[..., Any]) -> System:
    signature = inspect.signature(function)
    by_ratio = "ratio" in signature.parameters
    try:
        signature.bind("", [], **{"ratio": 1} if by_ratio else {})
    except TypeError:
        raise EvidenceError(
            f"{name} must take (question, sentences) or (question, sentences, ratio), not {signature}."
        ) from None

    notes: set[str] = set()

    def note_flags() -> None:
        fixed = "" if by_ratio else ", the same at every ratio"
        notes.add(
            f"{name} returned True and False, which was taken as its choice of sentences{fixed}. "
            "Return numbers to have the sentences ranked, and cut at each ratio."
        )

    def output(topic: Topic, ratio: float) -> Output:
        returned = function(
            topic.question, _sentences_to_score(topic), **{"ratio": ratio} if by_ratio else {}
        )
        return _understood(returned, topic, f"For topic {topic.id}, {name} returned", note_flags)

    return System(output, by_ratio, notes)


def _sentences_to_score(topic: Topic) -> list[SentenceToScore]:
    classes = cache(partial(automatic_classes, topic))

    def classify(place: int) -> str:
        return classes()[place]

    indexes = Pool(topic.records).index.tolist()
    return [
        SentenceToScore(
            own.id, own.text, own.record, own.start, own.end, indexes[place], partial(classify, place)
        )
        for place, own in enumerate(topic.sentences)
    ]


def _understood(returned: Any, topic: Topic, subject: str, note_flags: Callable[[], None]) -> Output:
    if isinstance(returned, str):
        return returned
    returned = getattr(returned, "sentences", returned)
    if isinstance(returned, Mapping) or not isinstance(returned, Iterable):
        raise EvidenceError(f"{subject} {type(returned).__name__}, not scores, sentences or text.")
    items = list(returned.tolist() if hasattr(returned, "tolist") else returned)
    if items and all(isinstance(item, Real | np.bool_) for item in items):
        if len(items) != len(topic.sentences):
            raise EvidenceError(
                f"{subject} {len(items)} scores for {len(topic.sentences)} sentences. "
                "Return a score for each, or the chosen sentences themselves."
            )
        if all(isinstance(item, bool | np.bool_) for item in items):
            note_flags()
            return tuple(np.flatnonzero(items).tolist())
        if np.isnan(scores := np.array(items, float)).any():
            raise EvidenceError(f"{subject} a score that is not a number (NaN).")
        return scores
    places: dict[object, int] = {}
    for place, own in reversed(list(enumerate(topic.sentences))):
        places |= dict.fromkeys([own.id, own.text, (own.record, own.start)], place)
    keys = [
        item if isinstance(item, str) else (getattr(item, "record", None), getattr(item, "start", None))
        for item in items
    ]
    if strays := [item for item, key in zip(items, keys, strict=True) if key not in places]:
        raise EvidenceError(f"{subject} {strays[0]!r:.80}, which is not one of the topic's sentences.")
    return tuple(sorted({places[key] for key in keys}))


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
