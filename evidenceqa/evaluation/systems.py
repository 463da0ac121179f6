"""What can be evaluated: a built-in system by name, any callable, or a file of another system's output."""

import inspect
import os
import zlib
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
from evidenceqa.evaluation.system_files import Output, read_outputs
from evidenceqa.records import Record
from evidenceqa.selection.pool import Pool
from evidenceqa.text.sentences import split_sentences
from evidenceqa.topics import Topic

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
class Candidate:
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
        returned = function(topic.question, _candidates(topic), **{"ratio": ratio} if by_ratio else {})
        return _understood(returned, topic, f"For topic {topic.id}, {name} returned", note_flags)

    return System(output, by_ratio, notes)


def _candidates(topic: Topic) -> list[Candidate]:
    classes = cache(partial(automatic_classes, topic))

    def classify(place: int) -> str:
        return classes()[place]

    indexes = Pool(topic.records).index.tolist()
    return [
        Candidate(own.id, own.text, own.record, own.start, own.end, indexes[place], partial(classify, place))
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
