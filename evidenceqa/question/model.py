"""A question, as it was read."""

from dataclasses import dataclass
from typing import Literal, get_args

Kind = Literal["does it work", "which is better", "what works", "is it safe", "diagnosis", "prognosis"]
KINDS: tuple[Kind, ...] = get_args(Kind)
PARTS = ("treatment", "comparator", "condition", "outcome", "population")
Among = Literal["", "drugs", "other than drugs"]


@dataclass(frozen=True, kw_only=True, slots=True)
class Question:
    """A question, as it was read.

    Attributes
    ----------
    text : str
    kind : {"does it work", "which is better", "what works", "is it safe", "diagnosis", "prognosis"}
    treatment, comparator, condition, outcome, population : str
        Its parts, in its own words. One that it does not name is empty. A combination is "A plus B".
    among : {"", "drugs", "other than drugs"}
        Narrows an open question, as in "which drugs…".
    corrections : tuple of (str, str)
        Each misspelt word, as typed, with the word that stands for it in the parts.
    unknown : tuple of str
        The parts' words that were not recognised.
    nearest : tuple of tuple of str
        The terms most like each of those.
    doubtful : bool
        Whether it seems to ask something else, such as a dose, so that its kind is only the best fit.
    """

    text: str
    kind: Kind = "does it work"
    treatment: str = ""
    comparator: str = ""
    condition: str = ""
    outcome: str = ""
    population: str = ""
    among: Among = ""
    corrections: tuple[tuple[str, str], ...] = ()
    unknown: tuple[str, ...] = ()
    nearest: tuple[tuple[str, ...], ...] = ()
    doubtful: bool = False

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

    @property
    def remarks(self) -> tuple[str, ...]:
        """What the user should check about the reading, in plain sentences.

        >>> Question(text="asprin?", treatment="aspirin", corrections=(("asprin", "aspirin"),)).remarks
        ('“asprin” was read as “aspirin”.',)
        """
        remarks = [f"“{typed}” was read as “{meant}”." for typed, meant in self.corrections]
        nearest = dict(zip(self.unknown, self.nearest, strict=False))
        for word in self.unknown:
            offer = f" Did you mean {' or '.join(nearest[word])}?" if nearest.get(word) else ""
            remarks.append(f"“{word}” was not recognised, so it was searched for as typed.{offer}")
        if self.doubtful:
            remarks.append(
                "This does not read as a question about a treatment's effects. The studies may not answer it."
            )
        return tuple(remarks)

    def __str__(self) -> str:
        return self.text
