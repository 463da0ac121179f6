"""The sample library: model-written digests of real studies, so that everything runs with no network."""

import re
import tomllib
from dataclasses import replace
from functools import cache
from typing import Any, Self

from evidenceqa.locations import DATA
from evidenceqa.records import Record
from evidenceqa.text.markup import PARAGRAPH
from evidenceqa.topics import Passage, Topic, TopicSentence, list_sentences

_CLASSES = {"P": "positive", "N": "negative", "Z": "neutral", "O": "none"}
_SECTION = re.compile(r" (?=[A-Z]{6,}: )")


class Sample(tuple[Record, ...]):
    """A tuple of the sample's records."""

    _entries: list[dict[str, Any]]

    @classmethod
    def _read(cls) -> Self:
        files = sorted((DATA / "sample").glob("*.toml"))
        entries = [tomllib.loads(file.read_text(encoding="utf-8")) for file in files]
        sample = cls(_record(study) for entry in entries for study in entry["studies"])
        sample._entries = entries
        return sample

    @property
    def questions(self) -> tuple[str, ...]:
        """The questions that they answer."""
        return tuple(entry["question"] for entry in self._entries)

    @property
    def topics(self) -> tuple[Topic, ...]:
        """Those questions as topics, for ``evaluate``."""
        return tuple(map(_topic, self._entries))

    def __repr__(self) -> str:
        return f"<Sample: {len(self)} model-written digests for {len(self._entries)} questions>"


@cache
def load_sample() -> Sample:
    """Load model-written paraphrases of 40 real studies on six questions, with no network.

    Returns
    -------
    Sample
        It is for demonstration, not for decisions.

    Examples
    --------
    >>> load_sample().questions[0]
    'Do corticosteroid injections help tennis elbow?'
    """
    return Sample._read()


def _lines(study: dict[str, Any]) -> list[list[str]]:
    """Each sentence of a digest as its labels and its text."""
    return [line.split(maxsplit=1) for line in study["digest"].splitlines()]


def _record(study: dict[str, Any]) -> Record:
    citation = {name: value for name, value in study.items() if name != "digest"}
    abstract = _SECTION.sub(PARAGRAPH, " ".join(text for _, text in _lines(study)))
    return Record(abstract=abstract, paraphrase=True, **citation)


def _topic(entry: dict[str, Any]) -> Topic:
    records = tuple(map(_record, entry["studies"]))
    codes = [code for study in entry["studies"] for code, _ in _lines(study)]
    return Topic(
        id=entry["id"],
        question=entry["question"],
        records=records,
        sentences=tuple(map(_labelled, list_sentences(records), codes)),
        passages=tuple(Passage(passage["text"], tuple(passage["pmids"])) for passage in entry["summary"]),
        split="sample",
        labelling="model-written and model-labelled sample, for demonstration only",
    )


def _labelled(sentence: TopicSentence, code: str) -> TopicSentence:
    return replace(
        sentence, polarity=_CLASSES[code[0]], in_extract="*" in code, hedged="h" in code, adverse="a" in code
    )
