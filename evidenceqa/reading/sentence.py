"""A sentence of an abstract, as it was read."""

from dataclasses import dataclass, field
from typing import Literal

from evidenceqa.records import Record
from evidenceqa.text.effects import Effect
from evidenceqa.text.sentences import Part

Polarity = Literal["positive", "negative", "neutral", "none"]
POLARITIES: tuple[Polarity, ...] = ("positive", "negative", "neutral", "none")


@dataclass(frozen=True, slots=True)
class Cue:
    """A hedge cue and the words that it governs. Offsets are into the record's abstract."""

    text: str
    start: int
    end: int
    scope_start: int
    scope_end: int

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end

    @property
    def scope(self) -> tuple[int, int]:
        return self.scope_start, self.scope_end


@dataclass(frozen=True, kw_only=True)
class Sentence:
    """``record.abstract[start:end]`` with what it reports, whatever the question.

    ``polarity`` is the best guess, for the treatment that the sentence is about; show it only when
    ``confident``. ``probabilities`` are in the order of ``POLARITIES``. ``heading`` is the abstract's own
    section label, and ``part`` what that label means.
    """

    record: Record = field(repr=False)
    start: int
    end: int
    text: str = field(init=False)
    heading: str = ""
    part: Part = ""
    polarity: Polarity = "none"
    probabilities: tuple[float, ...] = field(default=(0.0, 0.0, 0.0, 1.0), repr=False)
    confident: bool = False
    adverse: bool = False
    mixed: bool = False
    cues: tuple[Cue, ...] = ()
    effects: tuple[Effect, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", self.record.abstract[self.start : self.end])

    @property
    def hedged(self) -> bool:
        """Whether the authors' wording marks the claim as uncertain."""
        return bool(self.cues)
