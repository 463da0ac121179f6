"""A question, as it was read."""

from dataclasses import dataclass
from typing import Literal, get_args

Kind = Literal["does it work", "which is better", "what works", "is it safe", "diagnosis", "prognosis"]
KINDS: tuple[Kind, ...] = get_args(Kind)
PARTS = ("treatment", "comparator", "condition", "outcome", "population")
Among = Literal["", "drugs", "other than drugs"]


@dataclass(frozen=True, kw_only=True, slots=True)
class Question:
    """The parts of a question, in its own words. A part that it does not name is empty.

    A combination is written "A plus B". ``among`` narrows an open question, as in "which drugs…".
    """

    text: str
    kind: Kind = "does it work"
    treatment: str = ""
    comparator: str = ""
    condition: str = ""
    outcome: str = ""
    population: str = ""
    among: Among = ""

    @property
    def parts(self) -> tuple[str, ...]:
        """The treatment, comparator, condition, outcome and population."""
        return tuple(getattr(self, name) for name in PARTS)

    @property
    def open(self) -> bool:
        """Whether it asks which of many treatments works, so that no one treatment has the side."""
        return not self.treatment or (self.kind == "which is better" and not self.comparator)

    @property
    def notice(self) -> str:
        """What the user must be told about a question that is not about treatment."""
        if self.kind not in ("diagnosis", "prognosis"):
            return ""
        return (
            f"This reads as a question about {self.kind}. The labels cover what treatments do, "
            "so the quotes are shown without them."
        )

    def __str__(self) -> str:
        return self.text
