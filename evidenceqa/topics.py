"""A topic: a question, the abstracts that an expert cited to answer it, and what the expert wrote."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from evidenceqa.errors import EvidenceError
from evidenceqa.records import Record
from evidenceqa.text.sentences import split_sentences


@dataclass(frozen=True, slots=True)
class Passage:
    """A stretch of the expert's own wording, with the PMIDs that it cites (none: any of the topic's).

    A record with no PMID is cited by its place, as ``r2``.

    Once a summary is turned into an extract, each passage is one sentence, and ``matches`` holds the ids
    of the sentences that it rests on. ``checked`` says that the user confirmed or corrected them.
    """

    text: str
    pmids: tuple[str, ...] = ()
    matches: tuple[str, ...] | None = None
    checked: bool = False


@dataclass(frozen=True, kw_only=True, slots=True)
class TopicSentence:
    """``record.abstract[start:end]``, with the labels that came with the topic.

    ``id`` is ``PMID:start``, so it names the same words for as long as the abstract is the same.
    ``polarity`` is None where no label was given, and the flags then say nothing.
    """

    id: str
    record: Record = field(repr=False)
    start: int
    end: int
    in_extract: bool = False
    polarity: str | None = None
    hedged: bool = False
    adverse: bool = False

    @property
    def study(self) -> str:
        """The name by which a passage cites its record."""
        return self.id.rpartition(":")[0]

    @property
    def text(self) -> str:
        return self.record.abstract[self.start : self.end]


@dataclass(frozen=True, kw_only=True, repr=False)
class Topic:
    """One summarisation task with its references.

    Attributes
    ----------
    id, question : str
    records : tuple of Record
    sentences : tuple of TopicSentence
        In the order of ``analyze(records)``, flattened. Each has its ``id``, ``text`` and labels.
    passages : tuple of Passage
        The expert's summary. Each has its ``text``, the ``pmids`` that it cites, and its ``matches``.
    split : str
        It is "train" where the shipped models learned from the topic.
    labelling : str
        Who made the extract. Every table repeats it.
    notes : tuple of str
        What reading the topic's file left out or took in. Every table repeats these too.
    """

    id: str
    question: str
    records: tuple[Record, ...]
    sentences: tuple[TopicSentence, ...]
    passages: tuple[Passage, ...] = ()
    split: str = ""
    labelling: str = ""
    notes: tuple[str, ...] = field(default=(), compare=False)

    @property
    def extract(self) -> tuple[TopicSentence, ...]:
        """The sentences that the expert's summary rests on, in source order."""
        return tuple(sentence for sentence in self.sentences if sentence.in_extract)

    @property
    def has_classes(self) -> bool:
        """Whether its sentences came with polarity and hedge labels."""
        return any(sentence.polarity for sentence in self.sentences)

    @property
    def summary(self) -> str:
        """The expert's own wording, a sentence a line."""
        return "\n".join(passage.text for passage in by_sentence(self.passages))

    def with_extract(self, ids: Iterable[str], labelling: str) -> Self:
        """The same topic with these sentences as its extract."""
        chosen = set(ids)
        if unknown := chosen - {sentence.id for sentence in self.sentences}:
            raise EvidenceError(
                f"Topic {self.id} has no sentence {min(unknown)!r}. Has its abstract changed?"
            )
        marked = tuple(replace(sentence, in_extract=sentence.id in chosen) for sentence in self.sentences)
        return replace(self, sentences=marked, labelling=labelling)

    def __repr__(self) -> str:
        return f"Topic({self.id!r}, {self.question!r}, {len(self.records)} records)"


def named(records: Iterable[Record]) -> list[tuple[str, Record]]:
    """Each record after its PMID. One with no PMID is named by its place, as ``r2``."""
    return [(record.pmid or f"r{place}", record) for place, record in enumerate(records, 1)]


def list_sentences(records: Sequence[Record]) -> tuple[TopicSentence, ...]:
    """The records' sentences, unlabelled."""
    return tuple(
        TopicSentence(id=f"{name}:{span.start}", record=record, start=span.start, end=span.end)
        for name, record in named(records)
        for span in split_sentences(record.abstract)
    )


def by_sentence(passages: Iterable[Passage]) -> list[Passage]:
    """The passages cut into single sentences, each with its passage's citations."""
    return [
        Passage(passage.text[span.start : span.end], passage.pmids)
        for passage in passages
        for span in split_sentences(passage.text)
    ]
