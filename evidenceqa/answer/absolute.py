"""The absolute difference between two arms' shares of patients, and the number needed to treat."""

import math
from dataclasses import dataclass

from evidenceqa.patterns import Patterns
from evidenceqa.reader.tokens import PERCENT
from evidenceqa.reading.study import WITHIN_ONE_ARM, Finding, Study
from evidenceqa.text.effects import Effect
from evidenceqa.text.numbers import Number, find_numbers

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


def has_plain_figures(finding: Finding, study: Study) -> bool:
    """Whether its figures can stand in a table, away from their sentence.

    The reader errs most in lists, so a comparison needs both figures, with no unexplained one between them.
    """
    text, values = (
        finding.sentence.text,
        [value for value in (finding.value, finding.comparator_value) if value],
    )
    beside = [other for other in study.findings if other.sentence is finding.sentence]
    own, others = (
        {
            value
            for f in beside
            if (f.start == finding.start) == same
            for value in (f.value, f.comparator_value)
        }
        for same in (True, False)
    )
    if len(values) < 2 - (finding.verdict in WITHIN_ONE_ARM) or not others.isdisjoint(values):
        return False
    percent = all(value.endswith(("%", "cent")) for value in values)
    if len(values) < 2 and not percent:
        return False
    numbers = [
        (number, bool(PERCENT.match(text, number.end)))
        for number in find_numbers(text)
        if not any(e.start <= finding.sentence.start + number.start < e.end for e in finding.sentence.effects)
    ]
    printed = [next((n for n, _ in numbers if text.startswith(v, n.start)), None) for v in values]
    places = sorted(number.start for number in printed if number)
    if len(places) < len(values) or any(_is_bound(text, number) for number in printed if number):
        return False
    unexplained = [
        number.start
        for number, is_percent in numbers
        if (is_percent if percent else _is_measure(text, number))
        and not any(value and text.startswith(value, number.start) for value in own)
        and not _PATTERNS.beside_a_figure.search(text, max(0, number.start - 12), number.start)
    ]
    listed = "respectively" in text or len(values) < 2
    # "Rose by 2" and "fell by 1" are printed without their signs.
    unsigned = not finding.shares and all(
        pattern.search(text) for pattern in (_PATTERNS.rise, _PATTERNS.fall)
    )
    return not (unsigned or any(listed or places[0] < start < places[-1] for start in unexplained))


def _is_measure(text: str, number: Number) -> bool:
    """A whole number is as likely to be a dose or a time."""
    return number.value < 0 or "." in text[number.start : number.end] or bool(PERCENT.match(text, number.end))


def _is_bound(text: str, number: Number) -> bool:
    before = _PATTERNS.range_opening.search(text, max(0, number.start - 8), number.start)
    return bool(before or _PATTERNS.range_closing.match(text, number.end))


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
    return length if not earlier or earlier[-1] == (length,) else ""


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
