"""What the user chooses about an answer: its length and filters."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, get_args

from evidenceqa.errors import EvidenceError

Wording = Literal["all", "hedged", "factual"]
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

    def __post_init__(self) -> None:
        if self.ratio is not None:
            if not (_is_a(self.ratio, Real) and 0 < self.ratio <= 1):
                raise EvidenceError(
                    f"The ratio must be above 0 and at most 1, as 0.25 is, not {self.ratio!r}."
                )
        elif not (self.words and _is_a(self.words, Integral) and self.words > 0):
            raise EvidenceError(f"The length must be a whole number of words above 0, not {self.words!r}.")
        if self.wording not in get_args(Wording):
            raise EvidenceError(f'The wording must be "all", "hedged" or "factual", not {self.wording!r}.')
        first, last = self.years
        if not all(year is None or _is_a(year, Integral) for year in self.years) or (
            first and last and first > last
        ):
            raise EvidenceError(
                f"The years must be a first and a last, as in (2000, 2020), not {self.years}."
            )


def length(words: int | None, ratio: float | None) -> dict[str, float | None]:
    """The two length settings, given at most one of them."""
    if words is not None and ratio is not None:
        raise EvidenceError("Give a length in words or a ratio, not both.")
    return {"words": DEFAULT_WORDS if words is None and ratio is None else words, "ratio": ratio}


def _is_a(value: object, kind: type) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)
