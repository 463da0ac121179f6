"""What a record tells of its study, whatever the question."""

from dataclasses import dataclass
from typing import Literal, get_args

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


@dataclass(frozen=True, slots=True)
class Phrase:
    """A span of the record's abstract or, where ``in_title``, of its title."""

    text: str
    start: int
    end: int
    in_title: bool = False

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Count:
    """A number of participants or of studies, with the words that give it ("Forty-two patients")."""

    value: int
    phrase: Phrase


@dataclass(frozen=True, slots=True)
class Arm:
    """One treatment of a study. Several doses of one drug are one arm.

    ``aliases`` are the abstract's other names for it ("MTX", "group B", "control group"). ``phrases`` are
    the words that describe it, with its doses. ``control`` marks placebo, sham, usual care or no treatment.
    """

    name: str
    aliases: tuple[str, ...] = ()
    doses: tuple[str, ...] = ()
    control: bool = False
    phrases: tuple[Phrase, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.aliases

    def __str__(self) -> str:
        return f"{self.name} ({', '.join(self.doses)})" if self.doses else self.name


@dataclass(frozen=True, slots=True, kw_only=True)
class Study:
    """A record's study. What the record does not make clear is left empty.

    ``size`` counts participants, and ``studies`` what a review included. ``shared`` is what every arm was
    given, and so was not tested. ``glossary`` pairs each abbreviation or label ("group B") with its meaning.
    ``retracted`` marks a retracted or withdrawn paper, and ``notice`` a notice about another paper.
    """

    design: Design = "other"
    size: Count | None = None
    studies: Count | None = None
    population: Phrase | None = None
    arms: tuple[Arm, ...] = ()
    shared: tuple[Phrase, ...] = ()
    glossary: tuple[tuple[str, str], ...] = ()
    registry_ids: tuple[str, ...] = ()
    non_inferiority: bool = False
    retracted: bool = False
    notice: bool = False
    concern: bool = False
    erratum: bool = False

    @property
    def review(self) -> bool:
        """Whether it reports other studies, and so is never counted as a trial."""
        return self.design in REVIEWS

    @property
    def control(self) -> Arm | None:
        """The arm that got placebo, sham, usual care or no treatment."""
        return next((arm for arm in self.arms if arm.control), None)
