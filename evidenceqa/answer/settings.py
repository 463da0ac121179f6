"""What the user chooses about an answer: its length and filters."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal, get_args

from evidenceqa.errors import EvidenceError
from evidenceqa.reading.study import DESIGNS
from evidenceqa.records import Record
from evidenceqa.selection.budget import check_length

Wording = Literal["all", "hedged", "factual"]
Grouping = Literal["study", "finding"]
DEFAULT_WORDS = 300


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The ceiling is ``ratio`` of the studies' sentences where that is set, and otherwise ``words``.

    No ``designs`` means every design. ``years`` is the first and the last, either of which may be None.
    """

    words: int | None = DEFAULT_WORDS
    ratio: float | None = None
    wording: Wording = "all"
    designs: tuple[str, ...] = ()
    years: tuple[int | None, int | None] = (None, None)
    group_by: Grouping = "study"

    def __post_init__(self) -> None:
        check_length(self.ratio, self.words)
        if self.wording not in get_args(Wording):
            raise EvidenceError(f'The wording must be "all", "hedged" or "factual", not {self.wording!r}.')
        if self.group_by not in get_args(Grouping):
            raise EvidenceError(f'Quotes are grouped by "study" or by "finding", not by {self.group_by!r}.')
        if unknown := [design for design in self.designs if design not in DESIGNS]:
            raise EvidenceError(f"{unknown[0]!r} is not a design. Choose among: {', '.join(DESIGNS)}.")
        if not _is_span_of_years(self.years):
            raise EvidenceError(
                f"The years must be a first and a last, as in (2000, 2020), not {self.years!r}."
            )
        object.__setattr__(self, "years", tuple(self.years))

    def in_years(self, record: Record) -> bool:
        """Whether the filter on years keeps a record. One with no year is kept."""
        (first, last), year = self.years, record.year
        return not year or (first or year) <= year <= (last or year)


def length(words: int | None, ratio: float | None) -> dict[str, Any]:
    """The two length settings, with the default where neither is given."""
    return {"words": DEFAULT_WORDS if words is None and ratio is None else words, "ratio": ratio}


def design_names(designs: Iterable[str] | str) -> tuple[str, ...]:
    """One design or several, in either spelling."""
    names = [designs] if isinstance(designs, str) else designs or ()
    return tuple(str(name).lower().replace("randomized", "randomised") for name in names)


def _is_span_of_years(years: object) -> bool:
    if not isinstance(years, tuple | list) or len(years) != 2:
        return False
    given = [year for year in years if year is not None]
    return all(isinstance(year, Integral) for year in given) and given == sorted(given)
