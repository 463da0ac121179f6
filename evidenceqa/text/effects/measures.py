"""An effect estimate, and telling its measure."""

import math
import re
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from evidenceqa.patterns import Patterns
from evidenceqa.text.numbers import Number

RATIOS = ("RR", "OR", "HR")
WORDING = Patterns("effects", ignore_case=True)
_MEASURES = Patterns("measures", ignore_case=True)


@dataclass(frozen=True, slots=True, kw_only=True)
class Effect:
    """An estimate with its numbers as printed: 31% is 31.0.

    Attributes
    ----------
    measure : str
        RR, OR, HR, MD, SMD, RD, RRR, RRI (a relative rise in risk), NNT, or OTHER (such as one arm's rate).
    estimate : float
    low, high, level, p : float or None
        The interval, its confidence level, such as 95.0, and the p-value.
    start, end : int
        Where it lies in the abstract.
    """

    measure: str
    estimate: float
    low: float | None = None
    high: float | None = None
    level: float | None = None
    p: float | None = None
    start: int = 0
    end: int = 0

    @property
    def consistent(self) -> bool:
        """False when the estimate does not fit its own interval. Such an effect is never plotted."""
        if self.low is None or self.high is None:
            return True
        return self.low <= self.estimate <= self.high and (self.measure not in RATIOS or self.low >= 0)


class MeasureName(NamedTuple):
    start: int
    end: int
    measure: str

    def adjoins(self, text: str, number: Number) -> bool:
        """Whether the text reads "RR 0.8" or "the risk ratio for gout was 0.8"."""
        return WORDING.name_to_number.fullmatch(text, self.end, number.start) is not None


@cache
def _names() -> re.Pattern[str]:
    choices = "|".join(f"({_MEASURES.source(name)})" for name in _MEASURES.names())
    return re.compile(rf"(?<![a-z])(?:{choices})(?![a-z])", re.IGNORECASE)


def find_names(text: str, start: int = 0, end: int | None = None) -> list[MeasureName]:
    entries = _MEASURES.names()
    return [
        MeasureName(*match.span(), entries[(match.lastindex or 1) - 1].partition("_")[0].upper())
        for match in _names().finditer(text, start, len(text) if end is None else end)
    ]


def last_name(text: str, start: int, end: int) -> MeasureName | None:
    """The last name of a measure; a plain "difference" yields to a more exact name just before it."""
    names = find_names(text, start, end)
    exact = [name for name in names if name.measure != "DIFFERENCE" and names[-1].start - name.end < 40]
    return (exact or names)[-1] if names else None


def off_log_centre(value: float, low: float, high: float) -> float:
    """How far a value lies from the middle of an interval on the log scale: 0.5 at a bound."""
    if not (0 < low < high and value > 0):
        return math.inf
    return abs(math.log(value / low) / math.log(high / low) - 0.5)


class Surroundings(NamedTuple):
    """The text around an estimate, and the effect before it in its sentence."""

    earlier: str  # the abstract, up to the estimate
    lead_in: str  # the sentence, up to the estimate
    before: str  # the same, since the previous effect
    after: str  # from the estimate to a little past its interval
    beyond: str  # just the part past its interval
    previous: Effect | None
    previous_in_percent: bool

    @property
    def percent(self) -> bool:
        return WORDING.percent.match(self.after) is not None


def choose_measure(effect: Effect, name: MeasureName | None, adjoining: bool, around: Surroundings) -> str:
    """A percentage change in a risk is relative unless it is called absolute, and a rise is no reduction."""
    measure = _measure(effect, name, adjoining, around)
    if adjoining or not around.percent:
        return measure
    before, after = around.before[-90:], re.split(r"[(\[;,]", around.after)[0]
    of_risk = WORDING.change_in_risk.match(after) or WORDING.risk_changed_by.search(before)
    if not (of_risk or measure in ("RRR", "RRI")):
        return measure
    if WORDING.absolute.search(before[-45:] + after):
        return "RD"
    # The word of direction follows the number, or governs "the risk of", or is the last one before it.
    governing = [
        found for found in WORDING.moved.finditer(before) if WORDING.its_risk.match(before, found.end())
    ]
    words = [*WORDING.moved.finditer(around.lead_in), *governing[-1:], WORDING.moved.search(after[:32])]
    moved = next(filter(None, reversed(words)), None)
    named = name is not None and name.measure == measure and not of_risk
    return measure if named or not moved else "RRI" if moved["rise"] else "RRR"


def _measure(effect: Effect, name: MeasureName | None, adjoining: bool, around: Surroundings) -> str:
    low, high, previous = effect.low or 0, effect.high or 0, around.previous
    may_be_ratio = not around.percent and low >= 0
    like_ratio = may_be_ratio and off_log_centre(effect.estimate, low, high) < 0.1
    named = name.measure if name else ""

    if named == "RRR" and adjoining and like_ratio and effect.estimate > 1:
        return "RR"  # a "relative risk ratio"
    if named == "RR" and around.percent and "reduction" in around.lead_in:
        return "RRR"
    if named == "DIFFERENCE" and WORDING.multiple.match(around.after):
        return "OTHER"
    if named == "DIFFERENCE":
        if not adjoining and like_ratio and previous and previous.measure in RATIOS:
            return previous.measure
        # "There was no difference in pain (1.1, 0.8 to 1.5)" does not say that 1.1 is a difference.
        verdict = re.search(r"significant|\bno\b", around.before) and (around.percent or like_ratio)
        if adjoining or not verdict:
            return _kind_of_difference(around)
    elif named and (named not in RATIOS or adjoining or may_be_ratio):
        return named

    if previous and previous.measure in RATIOS:
        if may_be_ratio:
            return previous.measure
    elif previous and (around.percent or not around.previous_in_percent):
        return previous.measure
    rate = WORDING.per_thousand.search(around.before + around.beyond[:12])
    if (
        like_ratio
        and not rate
        and (WORDING.no_unit.match(around.after) or WORDING.multiple.match(around.after))
    ):
        # Many journals name the ratio once, at its first use.
        ratios = [name.measure for name in find_names(around.earlier) if name.measure in RATIOS]
        if ratios:
            return ratios[-1]
        near = around.before + around.after
        return (
            "OR" if "odds" in near else "RR" if re.search(r"\brisks?\b|likely|mortality", near) else "OTHER"
        )
    return _unnamed(effect, around)


def _kind_of_difference(around: Surroundings) -> str:
    """A difference in per cent is one of risks, unless the last thing named is measured in per cent."""
    two_rates = around.before.count("%") >= 2 and WORDING.no_unit.match(around.after)
    if not (around.percent or two_rates or "percentage point" in around.before[-60:] + around.after):
        return "MD"
    quantity, share = (
        max((match.end() for match in WORDING[kind].finditer(around.lead_in)), default=-1)
        for kind in ("quantity", "share")
    )
    return "MD" if quantity >= 0 and (share < 0 or quantity > share + 40) else "RD"


def _unnamed(effect: Effect, around: Surroundings) -> str:
    before, after = around.before, around.after
    if after.startswith(" percentage point"):
        return _kind_of_difference(around)
    if WORDING.own_figure.search(before[-110:]) and not around.percent:
        return "OTHER"
    if WORDING.per_thousand.match(after) and WORDING.change.search(before):
        return "RD"
    if effect.estimate > 1 and WORDING.to_prevent_one.search(before[-40:] + after):
        return "NNT"
    if WORDING.efficacy.search(before) or WORDING.efficacy.search(before + after + around.beyond):
        return "RRR"
    if around.percent and (effect.low or 0) < 0 and WORDING.controlled.search(before[-70:]):
        return "MD" if WORDING.quantity.search(before) else _kind_of_difference(around)
    if around.percent:
        follows = after[:28].partition("(")[0] + around.beyond[:12]
        by = before.endswith("by ") and not WORDING.share_of_people.match(after)
        if not (by or WORDING.change.search(follows) or WORDING.changed_risk.search(before)):
            return "OTHER"
        return "RRR" if WORDING.event.search(before + after) else _kind_of_change(around)
    changed = WORDING.change.search(before[-110:] + after[:40]) or (effect.low or 0) < 0
    one_arm = WORDING.one_arm.search(before[-40:]) or WORDING.one_arm.search(around.beyond[:25])
    return (
        _kind_of_change(around) if changed and not one_arm and not WORDING.multiple.match(after) else "OTHER"
    )


def _kind_of_change(around: Surroundings) -> str:
    own = WORDING.each_arm.search(around.lead_in + around.after + around.beyond)
    return "OTHER" if own and not WORDING.between_arms.search(around.before + around.after) else "MD"
