"""What a record tells of its study, whatever the question: its design, its arms and its findings."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self, get_args

from evidenceqa.errors import EvidenceError
from evidenceqa.reader.details import DETAIL_KINDS, DetailKind
from evidenceqa.reading.sentence import Sentence
from evidenceqa.records import Record
from evidenceqa.text.effects import Effect

Design = Literal[
    "systematic review",
    "pooled analysis",
    "narrative review",
    "guideline",
    "randomised trial",
    "controlled trial",
    "uncontrolled trial",
    "open-label extension",
    "observational study",
    "case report",
    "protocol",
    "animal or laboratory study",
    "other",
]
DESIGNS: tuple[Design, ...] = get_args(Design)
REVIEWS: frozenset[Design] = frozenset(
    {"systematic review", "pooled analysis", "narrative review", "guideline"}
)
ArmKind = Literal["active", "placebo", "usual care", "stopping"]
Verdict = Literal[
    "better",
    "worse",
    "no clear difference",
    "mixed",
    "differs",
    "figures only",
    "evidence lacking",
    "improved",
    "worsened",
    "reported",
    "unclear",
]
COMPARED: tuple[Verdict, ...] = ("better", "worse", "no clear difference", "mixed")
WITHIN_ONE_ARM: tuple[Verdict, ...] = ("improved", "worsened", "reported")
Level = Literal["", "higher", "lower"]

_OPPOSITE: dict[Verdict, Verdict] = {"better": "worse", "worse": "better"}
_OTHER_LEVEL: dict[Level, Level] = {"higher": "lower", "lower": "higher", "": ""}


@dataclass(frozen=True, slots=True, kw_only=True)
class Arm:
    """A treatment that the study reports on, or what it is compared with. A combination is one arm.

    Attributes
    ----------
    name, dose : str
        As printed. The dose is empty where none is.
    kind : {"active", "placebo", "usual care", "stopping"}
    wordings, reported_as : tuple of str
        All the record's names for it, such as "MTX" and "group B"; and those that its results are under.
    """

    name: str
    dose: str = ""
    kind: ArmKind = "active"
    wordings: tuple[str, ...] = field(default=(), repr=False)
    reported_as: tuple[str, ...] = field(default=(), repr=False)

    @property
    def control(self) -> bool:
        """Whether it got placebo, sham, usual care or no treatment."""
        return self.kind in ("placebo", "usual care")

    def __str__(self) -> str:
        return f"{self.name} ({self.dose})" if self.dose and self.dose not in self.name else self.name


@dataclass(frozen=True, slots=True)
class Detail:
    """The abstract's own words on how the study was run, such as its "blinding" or its "funder".

    ``start`` is an offset into the abstract, and is below zero for words of the title.
    """

    kind: DetailKind
    text: str
    start: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """What one sentence says of one outcome, for ``arm`` against ``comparator``, or for ``arm`` alone.

    Attributes
    ----------
    sentence : Sentence
    outcome, arm, comparator : str
        In the abstract's words. The comparator is empty where there is none, or none is named.
    verdict : str
        From the side of ``arm``: "better", "worse", "no clear difference", "mixed", "differs", "figures only"
        or "evidence lacking"; within one arm, "improved", "worsened" or "reported"; or "unclear" where the
        reader abstains.
    primary, adverse, subgroup, non_inferior : bool
        Whether it is a primary outcome, a side effect, a subgroup's result, or one of non-inferiority.
    value, comparator_value, effect : str or None
        Each arm's figure and the effect, as printed: turning a finding does not invert a ratio.
    hedged : bool
        Whether the outcome lies in a hedge's scope.
    certainty : str
        A review's words for how sure it is.
    times : tuple of str
        The sentence's words for when it was measured.
    shares : bool
        Whether both values are shares of patients.
    start : int
        Where the outcome's words begin in the abstract.
    level : {"higher", "lower", ""}
        The outcome's level in ``arm``.
    general, refers_back : bool
        Whether it names no outcome, as in "effective"; or points to an earlier one, as in "this difference".
    guess : str
        The verdict that the reader would give if it could not abstain. It is not for showing.
    probability : float
        The chance of ``guess``.
    turned : bool
        Whether it was turned to the other arm's side.
    """

    sentence: Sentence = field(repr=False)
    outcome: str
    arm: str
    comparator: str = ""
    verdict: Verdict
    primary: bool = False
    adverse: bool = False
    subgroup: bool = False
    non_inferior: bool = False
    value: str | None = None
    comparator_value: str | None = None
    effect: str | None = None
    hedged: bool = False
    certainty: str = field(default="", repr=False)
    times: tuple[str, ...] = field(default=(), repr=False)
    shares: bool = field(default=False, repr=False)
    start: int = field(default=0, repr=False)
    level: Level = field(default="", repr=False)
    general: bool = field(default=False, repr=False)
    refers_back: bool = field(default=False, repr=False)
    guess: Verdict = field(default="unclear", repr=False)
    probability: float = field(default=0.0, repr=False)
    turned: bool = field(default=False, repr=False)

    @property
    def record(self) -> Record:
        """The record that reports it."""
        return self.sentence.record

    @property
    def estimate(self) -> Effect | None:
        """``effect`` in numbers, where the sentence gives its measure or its interval."""
        text, printed = self.record.abstract, self.effect or ""
        return next((e for e in self.sentence.effects if printed.startswith(text[e.start : e.end])), None)

    def mirrored(self) -> Self:
        """The same finding from the comparator's side."""
        return replace(
            self,
            arm=self.comparator,
            comparator=self.arm,
            verdict=_OPPOSITE.get(self.verdict, self.verdict),
            guess=_OPPOSITE.get(self.guess, self.guess),
            level=_OTHER_LEVEL[self.level],
            value=self.comparator_value,
            comparator_value=self.value,
            turned=not self.turned,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Study:
    """A record as it was read. What the record does not make clear is left empty.

    Attributes
    ----------
    record : Record
    design : str
        "systematic review", "pooled analysis", "narrative review", "guideline", "randomised trial",
        "controlled trial", "uncontrolled trial", "open-label extension", "observational study", "case
        report", "protocol", "animal or laboratory study" or "other".
    size, studies : int or None
        The number of participants, and of the studies that a review included.
    population : str
    arms : tuple of Arm
    findings : tuple of Finding
    sentences : tuple of Sentence
    glossary : tuple of (str, str)
        Each abbreviation or label, such as "group B", with its meaning.
    """

    record: Record
    design: Design = "other"
    size: int | None = None
    studies: int | None = None
    population: str = ""
    arms: tuple[Arm, ...] = ()
    findings: tuple[Finding, ...] = ()
    details: tuple[Detail, ...] = field(default=(), repr=False)
    sentences: tuple[Sentence, ...] = field(default=(), repr=False)
    glossary: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    @property
    def is_review(self) -> bool:
        """Whether it reports other studies, and so is never counted as a trial."""
        return self.design in REVIEWS

    def said(self, kind: DetailKind) -> tuple[str, ...]:
        """Give the abstract's own words on how the study was run.

        Parameters
        ----------
        kind : str
            "blinding", "stopping", "losses", "funder", "certainty", "duration", "time", "primary" or
            "acronym".

        Returns
        -------
        tuple of str
            Each wording once. Their absence means only that none was read.

        Raises
        ------
        EvidenceError
            If there is no such kind.
        """
        if kind not in DETAIL_KINDS:
            raise EvidenceError(f"There is no detail {kind!r}. Choose from: {', '.join(DETAIL_KINDS)}.")
        words = [detail.text for detail in self.details if detail.kind == kind]
        return tuple({each.lower(): each for each in reversed(words)}.values())[::-1]
