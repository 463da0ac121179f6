"""A sentence of an abstract, as it was read."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self

from evidenceqa.reader.calibration import Labels, Polarity
from evidenceqa.records import Record
from evidenceqa.text.effects import Effect
from evidenceqa.text.sentences import Part, Span


@dataclass(frozen=True, slots=True)
class Cue:
    """A hedge cue, such as "may", and the words that it governs.

    Attributes
    ----------
    text : str
    start, end, scope_start, scope_end : int
        Where the cue and its scope lie in the record's abstract.
    """

    text: str
    start: int
    end: int
    scope_start: int
    scope_end: int

    @property
    def span(self) -> tuple[int, int]:
        """``(start, end)``."""
        return self.start, self.end

    @property
    def scope(self) -> tuple[int, int]:
        """``(scope_start, scope_end)``."""
        return self.scope_start, self.scope_end


class _OnFirstUse:
    """A field's default. Python asks it for the value only where a sentence holds none, as an unread one."""

    def __init__(self, default: object) -> None:
        self.default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, sentence: object, owner: type) -> Any:
        if sentence is None:
            return self.default
        vars(sentence).update(vars(vars(sentence)["_read"]()))
        return vars(sentence)[self.name]


def _label(default: object) -> Any:
    return _OnFirstUse(default)


@dataclass(frozen=True, kw_only=True)
class Sentence:
    """A sentence of an abstract, with what it reports, whatever the question.

    Attributes
    ----------
    record : Record
    start, end : int
    text : str
        ``record.abstract[start:end]``.
    heading, part : str
        The abstract's own section label; and what it means: "background", "methods", "results",
        "conclusions", "other", or "" where there is none.
    polarity : {"positive", "negative", "neutral", "none"}
        The best guess, for the treatment that the sentence is about.
    probabilities : tuple of float
        Of the four polarities, in that order.
    confident : bool
        Whether the polarity is sure enough to show.
    adverse, mixed : bool
        Whether it is about side effects, and whether it also holds a result of another polarity.
    cues : tuple of Cue
        Its hedges.
    effects : tuple of Effect
        The estimates that it prints.
    """

    record: Record = field(repr=False)
    start: int
    end: int
    text: str = field(init=False)
    heading: str = ""
    part: Part = ""
    polarity: Polarity = _label("none")  # noqa: RUF009
    probabilities: tuple[float, ...] = _label(Labels().probabilities)
    confident: bool = _label(False)
    adverse: bool = _label(False)
    mixed: bool = _label(False)
    cues: tuple[Cue, ...] = _label(())
    effects: tuple[Effect, ...] = _label(())

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", self.record.abstract[self.start : self.end])

    @classmethod
    def unread(cls, record: Record, span: Span, read: Callable[[], Self]) -> Self:
        """A sentence that has its text now, and takes the rest from ``read()`` when that is first used."""
        sentence = object.__new__(cls)
        vars(sentence).update(
            span._asdict(), record=record, text=record.abstract[span.start : span.end], _read=read
        )
        return sentence

    @property
    def hedged(self) -> bool:
        """Whether the authors' wording marks the claim as uncertain."""
        return bool(self.cues)
