"""Numbers, counts, p-values and intervals, in the ways that journals print them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from evidenceqa.locations import word_list
from evidenceqa.patterns import Patterns

_POINT = "[.·•∙‧]"
_DIGITS = (
    rf"(?:[1-9]\d{{0,2}}(?:,\d{{3}}){{1,3}}(?!\d)(?:{_POINT}\d{{1,8}})?"  # 12,500
    rf"|0{_POINT} \d{{1,8}}|[1-9]\. \d\d(?=[;,)])|(?:0,\d{{3,4}}|\d\d?,\d\d?)(?![.·,]?\d)"  # "0. 001", "0,85"
    rf"|\d{{1,9}}(?:{_POINT}\d{{1,8}})?|(?<![A-Za-z)]){_POINT}\d{{1,8}})(?!\d)"
)
_SIGN = r"(?:[-−–‐‑‒+] ?|minus )"
SIGNED = rf"{_SIGN}?{_DIGITS}"
# A dash is a sign only where it cannot be a hyphen or a range; digits inside a name ("HbA1c") are no number.
NUMBER = re.compile(
    rf"(?:(?<![\w%)\]-])(?<!\d ){_SIGN}|(?<![\w.·^])(?<![A-Za-z]-)|(?<=[RD])(?<![a-z].)){_DIGITS}"
)
_COMPARISON = (
    r"(?:[<>=≤≥⩽＜]|<=|>=|[<>] ?(?:or|/) ?=|= ?[<>]|less than(?: or equal to)?|greater than|of|was|is)"
)
_P_VALUE = re.compile(
    r"(?<![A-Za-z])[Pp]s?(?:[ -]values?)?"
    r"(?:,? ?\(?(?:for )?(?:trend|interaction|non-?inferiority|superiority)\)?)?"
    rf",? ?(?P<sign>{_COMPARISON}|:)? ?(?P<value>(?=[01]?[.·•,]|1\b){_DIGITS}|\d(?:\.\d+)?(?= ?[x×eE]))"
    r"(?:(?: ?[x×] ?10 ?[\^(]*|[eE])[-−–](?P<power>\d{1,2})\)?)?"
)
_MARKER = (
    r"(?:(?P<level>[89]\d(?:[.·]\d{1,3})?) ?(?:%|per ?cent)?[ -]?)?"
    r"(?:(?i:(?:confidence|credible|credibility|uncertainty|compatibility)[ -](?:intervals?|limits?|bounds?))"
    r"|(?<![A-Za-z])(?:CIs?|CrIs?|C\.I\.?|(?<=[% -])(?:ci|c\.i\.?|Cl|CL|UI|IC))(?![A-Za-z]))"
)
_UNIT = r"(?: ?(?:%|per ?cent|(?!to\b|and\b|a\b)[a-zμµ][A-Za-z/]{0,9}(?: ?Hg)?))?"
_BOUNDS = (
    rf"(?P<low>{SIGNED}){_UNIT}(?:,? ?to ?| a | ?[-–—−‐‑‒~]{{1,2}}? ?| ?[,;:/] ?| and )(?P<high>{SIGNED})"
    r"(?: ?%| per ?cent)?"
)
MARKER = re.compile(_MARKER)
_MARKED = re.compile(
    _MARKER + r"(?:,? (?:or )?[\[(]?(?:95% ?)?(?:CIs?|CrI)[\])]?"
    r"| intervals?| ?[\[({](?:9\d% ?)?(?:C[IlL]s?|CrI)[\])}]| ?\(?95 ?%\)?)?"
    r"(?:,? (?:for|of|on|around) [A-Za-z][A-Za-z -]{1,45}?)?(?:[\])]?[ ,:;=]{0,4}"
    r"(?:(?:of|was|were|is|from|between|ranging from|ranged from|range) )?)[\[(]? ?" + _BOUNDS
)
_BARE = re.compile(r"(?:[\[(] ?|[,;:] )" + _BOUNDS + _UNIT + r"(?= ?[\])]|[,;] ?[Pp]\b|;|, [A-Za-z]|\.?$)")
_PATTERNS = Patterns("common", ignore_case=True)
_VALUES = {word: int(value) for word, value in map(str.split, word_list("number-words"))}


class Number(NamedTuple):
    start: int
    end: int
    value: float


class PValue(NamedTuple):
    start: int
    end: int
    value: float
    above: bool  # printed as "P > 0.05"


class Interval(NamedTuple):
    """Two bounds. ``marked`` when the text calls them a confidence interval, at ``level`` if it gives one."""

    start: int
    end: int
    low: float
    high: float
    marked: bool
    level: float | None


def to_float(printed: str) -> float:
    """The value of a number as it was printed.

    >>> to_float("−·54"), to_float("12,500"), to_float("0. 001")
    (-0.54, 12500.0, 0.001)
    """
    plain = re.sub(_POINT, ".", re.sub(r"minus|[−–‐‑‒]", "-", printed)).replace(" ", "")
    decimal_comma = plain.lstrip("+-").startswith("0,") or "," in plain[-3:]
    return float(plain.replace(",", "." if decimal_comma else ""))


def find_numbers(text: str, start: int = 0, end: int | None = None) -> Iterator[Number]:
    for match in NUMBER.finditer(text, start, len(text) if end is None else end):
        yield Number(*match.span(), to_float(match[0]))


def find_p_values(text: str) -> Iterator[PValue]:
    for match in _P_VALUE.finditer(text):
        value = to_float(match["value"])
        value = float(f"{value:f}e-{match['power']}") if match["power"] else value
        if value <= 1 and (match["sign"] or value < 1):
            yield PValue(*match.span(), value, (match["sign"] or "=")[0] in ">≥g")


def find_intervals(text: str) -> list[Interval]:
    """Every pair of bounds that is named a confidence interval, or is set off like one, in order."""
    found = {}
    for pattern in (_BARE, _MARKED):
        for match in pattern.finditer(text):
            marked = pattern is _MARKED
            level = to_float(match["level"]) if marked and match["level"] else None
            low, high = to_float(match["low"]), to_float(match["high"])
            found[match.start("high")] = Interval(*match.span(), low, high, marked, level)
    return [found[place] for place in sorted(found)]


def count_at(text: str, start: int) -> int | None:
    """The count that is printed at this place, if one is.

    >>> count_at("Of Seventy-five men", 3), count_at("In 12 400 men", 3), count_at("In 2.5%", 3)
    (75, 12400, None)
    """
    printed = _PATTERNS.count.match(text, start)
    if not printed or re.match(r"\w|[.·]\d| ?%", text[printed.end() : printed.end() + 2]):
        return None
    return count_value(printed[0].lower())


def count_value(printed: str) -> int:
    """The value of a count, which is in lower case.

    >>> count_value("one hundred and ninety-three"), count_value("22,071")
    (193, 22071)
    """
    if printed[0].isdigit():
        return int(re.sub(r"\D", "", printed))
    thousands = rest = 0
    for value in (_VALUES[word] for word in re.findall("[a-z]+", printed) if word in _VALUES):
        if value == 1000:
            thousands, rest = (rest or 1) * value, 0
        else:
            rest = (rest or 1) * value if value == 100 else rest + value
    return thousands + rest
