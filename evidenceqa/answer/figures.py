"""Whether a finding's figures and its effect can stand in a table, away from their sentence.

The reader errs most in lists. These checks can only leave a figure out: the sentence still shows it.
"""

from dataclasses import replace

from evidenceqa.patterns import Patterns
from evidenceqa.reader.tokens import PERCENT, UNIT
from evidenceqa.reading.study import WITHIN_ONE_ARM, Finding, Study
from evidenceqa.text.numbers import Number, find_numbers

_PATTERNS = Patterns("common", ignore_case=True)
_SIDE_BY_SIDE = 12  # characters between two figures, as in "12% compared to 20%"


def with_plain_figures(finding: Finding, study: Study) -> Finding:
    """The finding without those figures, or that effect, of which the sentence leaves any doubt."""
    beside = [other for other in study.findings if other.sentence is finding.sentence]
    others = [other for other in beside if other.start != finding.start]
    # One effect for two outcomes belongs to their composite, or to only one of them.
    if any(other.effect == finding.effect for other in others):
        finding = replace(finding, effect=None)
    # A lone figure with no verdict may be of all the study's patients.
    of_anyone = finding.verdict == "reported" and len(study.arms) > 1
    if of_anyone or not _are_plain(finding, beside, others):
        finding = replace(finding, value=None, comparator_value=None)
    return finding


def _are_plain(finding: Finding, beside: list[Finding], others: list[Finding]) -> bool:
    """A comparison needs both figures: side by side, or with every like figure accounted for."""
    text, values = finding.sentence.text, _values([finding])
    percent = all(value.endswith(("%", "cent")) for value in values)
    if len(values) < 2 - (percent and finding.verdict in WITHIN_ONE_ARM) or {*values} & {*_values(others)}:
        return False
    numbers = [
        number
        for number in find_numbers(text)
        if not any(e.start <= finding.sentence.start + number.start < e.end for e in finding.sentence.effects)
    ]
    firsts = (next((n for n in numbers if text.startswith(value, n.start)), None) for value in values)
    printed = sorted(filter(None, firsts))
    if len(printed) < len(values) or any(_is_bound(text, number) for number in printed):
        return False
    # "Rose by 2" and "fell by 1" are printed without their signs.
    if not finding.shares and _PATTERNS.rise.search(text) and _PATTERNS.fall.search(text):
        return False

    def unexplained(given: list[str]) -> list[Number]:
        return [
            number
            for number in numbers
            if not any(text.startswith(value, number.start) for value in given)
            and not _PATTERNS.beside_a_figure.search(text, max(0, number.start - 12), number.start)
        ]

    def is_like(number: Number) -> bool:
        return bool(PERCENT.match(text, number.end)) if percent else _is_measure(text, number)

    rest = unexplained(_values([other for other in beside if other.start == finding.start]))
    between = [n for n in rest if printed[0].start < n.start < printed[-1].start]
    if any(_is_measure(text, n) and not UNIT.match(text, n.end) for n in between):
        return False
    if "respectively" in text or len(values) < 2:
        return not any(map(is_like, rest))
    whole = all(value.isdecimal() for value in values)
    return printed[1].start - printed[0].end <= _SIDE_BY_SIDE or not any(
        is_like(number) or (whole and not UNIT.match(text, number.end))
        for number in unexplained(_values(beside))
    )


def _values(findings: list[Finding]) -> list[str]:
    return [value for each in findings for value in (each.value, each.comparator_value) if value]


def _is_measure(text: str, number: Number) -> bool:
    """A whole number is as likely to be a dose or a time."""
    return number.value < 0 or "." in text[number.start : number.end] or bool(PERCENT.match(text, number.end))


def _is_bound(text: str, number: Number) -> bool:
    before = _PATTERNS.range_opening.search(text, max(0, number.start - 12), number.start)
    return bool(before or _PATTERNS.range_closing.match(text, number.end))
