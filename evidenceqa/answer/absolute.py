"""The absolute difference between two arms' shares of patients, and the number needed to treat."""

import math
from dataclasses import dataclass

from evidenceqa.patterns import Patterns
from evidenceqa.reading.study import Finding, Study
from evidenceqa.text.effects import Effect
from evidenceqa.text.numbers import find_numbers

_PATTERNS = Patterns("common", ignore_case=True)
# How far a printed effect may lie from the one that the two shares give, as adjustment and rounding move it.
_RATIO_SLACK, _RELATIVE_SLACK, _POINTS_SLACK = 1.15, 0.2, 0.5


@dataclass(frozen=True, slots=True)
class Difference:
    """An absolute difference, worked out from two printed shares of patients.

    Attributes
    ----------
    share, comparator_share : float
        As percentages.
    span : str or None
        The words for the time that they cover: empty where none was read, None where there are several.
    """

    share: float
    comparator_share: float
    span: str | None = ""

    @property
    def points(self) -> float:
        """How many more in a hundred had the outcome with the treatment. Fewer are below zero."""
        return round(self.share - self.comparator_share, 6)

    @property
    def needed(self) -> int:
        """How many must be treated for one more or one fewer to have the outcome, rounded up."""
        return math.ceil(round(100 / abs(self.points), 4))


def find_difference(finding: Finding, study: Study) -> Difference | None:
    """None unless both figures are plainly shares of patients in a randomised trial."""
    shares = read_shares(finding)
    if not (shares and finding.shares and study.design == "randomised trial"):
        return None
    difference = Difference(*shares, span=_time_span(finding, study))
    level = "higher" if difference.points > 0 else "lower" if difference.points else "equal"
    return None if finding.verdict in ("better", "worse") and finding.level != level else difference


def are_shares(finding: Finding, *, surrogate: bool) -> bool:
    """Whether nothing speaks against the reader's word that the figures are shares of patients.

    A laboratory measure may have per cent as its unit, so its sentence must count people.
    """
    text = finding.sentence.text
    other_kind = _PATTERNS.per_time.search(text) or _PATTERNS.no_share.search(text)
    counted = not surrogate or _PATTERNS.of_people.search(text)
    return finding.shares and bool(counted) and not (other_kind or _disagrees(finding))


def _time_span(finding: Finding, study: Study) -> str | None:
    """The study's length stands in only if neither this result nor the one before gives a time of its own."""
    sentence, length = finding.sentence, "".join(study.said("duration")[:1])
    printed = set(_PATTERNS.point_in_time.findall(sentence.text))
    named = _PATTERNS.point_in_time.findall(finding.outcome)
    if len(named) == 1 and sum(1 for _ in find_numbers(finding.outcome)) <= 1:
        return named[0]
    if len(finding.times) > 1 or len(printed) > 1:
        return None
    if finding.times or printed:
        return "".join(finding.times)
    earlier = [each.times for each in study.findings if each.times and each.start < finding.start]
    return f"study length: {length}" if length and (not earlier or earlier[-1] == (length,)) else ""


def read_shares(finding: Finding) -> tuple[float, float] | None:
    """Both arms' figures as percentages, from "12%" or "12/40". In "41 vs 33%", one sign serves both."""
    values = finding.value or "", finding.comparator_value or ""
    own, other = ([number.value for number in find_numbers(value)] for value in values)
    if len(own) == len(other) == 2 and own[1] and other[1]:
        shares = 100 * own[0] / own[1], 100 * other[0] / other[1]
    elif len(own) == len(other) == 1 and any(value.endswith(("%", "cent")) for value in values):
        shares = own[0], other[0]
    else:
        return None
    return shares if all(0 <= share <= 100 for share in shares) else None


def _disagrees(finding: Finding) -> bool:
    """Whether the printed effect is not what the two shares give, for either arm against the other."""
    shares, effect = read_shares(finding), finding.estimate
    if not (shares and effect):
        return False
    own, other = (share / 100 for share in shares)
    survival = bool(_PATTERNS.absence.search(finding.outcome))
    return not (
        _fits(effect, own, other, survival) or (finding.turned and _fits(effect, other, own, survival))
    )


def _fits(effect: Effect, own: float, other: float, survival: bool) -> bool:
    printed, points = abs(effect.estimate), 100 * abs(own - other)
    if effect.measure == "NNT":
        return math.isclose(printed * points, 100, rel_tol=_RELATIVE_SLACK)
    if effect.measure in ("RD", "MD"):
        return any(
            math.isclose(points, each, rel_tol=_RELATIVE_SLACK, abs_tol=_POINTS_SLACK)
            for each in (printed, 100 * printed)
        )
    if not (0 < own < 1 and 0 < other < 1):
        return False
    share = printed / 100 if printed >= 1 else printed
    ratio, expected = {
        "RR": (printed, (own / other, math.log1p(-own) / math.log1p(-other))),
        "HR": (
            printed,
            (math.log1p(-own) / math.log1p(-other), math.log(own) / math.log(other))[: 1 + survival],
        ),
        "OR": (printed, (own / (1 - own) * (1 - other) / other,)),
        "RRR": (1 - share, (own / other,)),
        "RRI": (1 + share, (own / other,)),
    }.get(effect.measure, (0, ()))
    return any(1 / _RATIO_SLACK <= ratio / each <= _RATIO_SLACK for each in expected)
