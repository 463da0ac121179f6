"""Effect estimates: each number that is printed with an interval, and each ratio without one."""

import math
import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from evidenceqa.locations import word_list
from evidenceqa.text.numbers import MARKER, NUMBER, Interval, find_intervals, find_p_values, to_float

RATIOS = ("RR", "OR", "HR")


@dataclass(frozen=True, slots=True, kw_only=True)
class Effect:
    """An estimate with its numbers as printed (31% is 31.0), and its span.

    ``measure`` is RR, OR, HR, MD, SMD, RD, RRR, NNT, or OTHER (one arm's rate, a correlation).
    ``level`` is the confidence level, such as 95.0.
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


class _Number(NamedTuple):
    start: int
    end: int
    value: float


_MEASURES, _PATTERNS = zip(*(line.split(": ", 1) for line in word_list("measures")), strict=True)
_NAME = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(f'({pattern})' for pattern in _PATTERNS)})(?![A-Za-z])", re.I)
_WORTH_READING = re.compile(
    r"[Rr]atio|RATIO|[Rr]elative|RELATIVE|[ROH]R|RH|CI|[\d%] ?(?:to|[-–—−‐,;]) ?[-−–+]?[\d.·]"
)
_DIGIT = re.compile(r"\d")
_NAME_TO_NUMBER = re.compile(
    r"(?:[\])]? ?[\[(][A-Za-z]{2,9}[\])])?[\])]?(?: (?:for|of|with|in) [A-Za-z][A-Za-z ,-]{2,70}?(?:,| was| were| is))?"
    r"[ ,:=]{0,3}(?:(?:of|was|were|is) )?[\[(]?"
)
_UNIT_ONLY = re.compile(r" ?%?(?: ?(?!vs|and|in|of|for|with)[^\s()\[\],;]{1,14}){0,3}[ ,;:(\[]{0,4}")
_PERCENT = re.compile(r" ?(?:%|per ?cent)")
_COUNT = re.compile(r"(?:\b[nN]|I\(?\^?2\)?|\bdf|\bSE|\bSD|±|\+/-) ?[=,:]? ?$|/$")
_OCCASION = re.compile(r"\b(?:at|after|over|within|for|week|day|month|year|study|group|grade|type) $", re.I)
_SPREAD = re.compile(r"range|IQR|quartile|\baged?\b|centile", re.I)
_CHANGE = re.compile(
    r"reduc|lower|less\b|fewer|decreas|increas|higher|greater|more\b|improv|\bf[ae]ll|\brose|gain|loss|longer|shorte"
    r"|better|wors|declin|prolong|excess",
    re.I,
)
_EVENT = re.compile(
    r"risk|death|mortality|incidence|events|odds|stroke|infarction|fracture|likely|rates? of", re.I
)
_QUANTITY = re.compile(
    r"HbA|A1[Cc]|h(?:a)?emoglobin|density|BMD|cholesterol|LDL|weight|FEV|fraction|score|mean"
)
_ONE_ARM = re.compile(
    r"median|\b(?:in|for|with) (?:the )?(?:placebo|control)|\bv(?:s|ersus)?\b\.? ?[-−]?\d", re.I
)
_REACH = 220  # how far an estimate or a name may stand before its interval, in characters


def read_effects(text: str, start: int = 0, end: int | None = None) -> tuple[Effect, ...]:
    """The effects in the sentence ``text[start:end]``. Earlier text may say what a bare estimate is.

    >>> [(e.measure, e.estimate, e.low, e.high, e.p) for e in read_effects("HR 0·84 (95% CI ·54–1·29; P = .4)")]
    [('HR', 0.84, 0.54, 1.29, 0.4)]
    """
    sentence = text[start:end]
    if not _DIGIT.search(sentence) or not _WORTH_READING.search(sentence):
        return ()
    earlier = text[max(0, start - 1500) : start]
    intervals = find_intervals(sentence)
    effects: list[Effect] = []
    for interval in intervals:
        if effect := _with_interval(sentence, interval, effects[-1] if effects else None, earlier):
            effects.append(effect)
    effects = sorted([*effects, *_bare_ratios(sentence, effects)], key=lambda effect: effect.start)
    limits = [effect.start for effect in effects[1:]] + [len(sentence)]
    return tuple(
        replace(
            effect, p=_p_value(sentence, effect, limit), start=start + effect.start, end=start + effect.end
        )
        for effect, limit in zip(effects, limits, strict=False)
    )


def _with_interval(sentence: str, interval: Interval, previous: Effect | None, earlier: str) -> Effect | None:
    first = max(previous.end if previous else 0, interval.start - _REACH)
    number = _estimate(sentence, first, interval)
    if number is None:
        return None
    # Journals that print a reduction's bounds from largest to smallest mean the same interval.
    low, high = interval.low, interval.high
    if high <= number.value <= low:
        low, high = high, low
    name = _last_name(sentence, first, number.start)
    level = interval.level
    if level is None or not interval.marked:
        markers = list(MARKER.finditer(earlier + sentence[max(0, first - 1500) : interval.end]))
        levels = [to_float(marker["level"]) for marker in markers if marker["level"]]
        level = levels[-1] if levels else None
        named = name is not None and _measure(name) not in ("OTHER", "DIFFERENCE")
        if not interval.marked and not (
            (markers or named or previous)
            and _is_bare_interval(sentence, first, number, interval, previous, named)
        ):
            return None
    adjoining = name is not None and _NAME_TO_NUMBER.fullmatch(sentence, name.end(), number.start)
    effect = Effect(
        measure="OTHER",
        estimate=number.value,
        low=low,
        high=high,
        level=level,
        start=name.start() if name and adjoining else number.start,
        end=interval.end,
    )
    return replace(effect, measure=_choose_measure(sentence, first, number, effect, name, previous, earlier))


def _estimate(sentence: str, first: int, interval: Interval) -> _Number | None:
    """The number that an interval belongs to: the one beside it, or else the nearest at its centre."""
    clause = sentence[first : interval.start]
    taken = [(p.start, p.end) for p in find_p_values(clause)] + [m.span() for m in MARKER.finditer(clause)]
    numbers = [
        _Number(first + match.start(), first + match.end(), to_float(match[0]))
        for match in NUMBER.finditer(clause)
        if not any(start <= match.start() < end for start, end in taken)
        and not _COUNT.search(clause, max(0, match.start() - 9), match.start())
    ]
    if not numbers:
        return None
    low, high = sorted((interval.low, interval.high))
    beside = numbers[-1] if _UNIT_ONLY.fullmatch(sentence, numbers[-1].end, interval.start) else None
    if beside and low <= beside.value <= high:
        return beside
    if not interval.marked:
        return None
    name = _last_name(sentence, first, numbers[-1].start)
    if name and _NAME_TO_NUMBER.fullmatch(sentence, name.end(), numbers[-1].start):
        return numbers[-1]
    central = [
        number
        for number in numbers
        if _off_centre(number.value, low, high) < (0.1 if beside else 0.25)
        and not _OCCASION.search(sentence, max(0, number.start - 10), number.start)
    ]
    return min(reversed(central), key=lambda n: round(_off_centre(n.value, low, high), 1), default=beside)


def _off_centre(value: float, low: float, high: float) -> float:
    """How far a value lies from the middle of an interval, on the plain or the log scale: 0.5 at a bound."""
    if not low < high:
        return 0.0 if value == low else math.inf
    plain = abs((value - low) / (high - low) - 0.5)
    return min(plain, _off_log_centre(value, low, high))


def _off_log_centre(value: float, low: float, high: float) -> float:
    return (
        abs(math.log(value / low) / math.log(high / low) - 0.5) if 0 < low < high and value > 0 else math.inf
    )


def _is_bare_interval(
    sentence: str, first: int, number: _Number, interval: Interval, previous: Effect | None, named: bool
) -> bool:
    """Whether "1.22 (1.09-1.36)" is an interval, and not a range or a list of values."""
    if (
        _SPREAD.search(sentence, max(first, number.start - 60), interval.end + 12)
        or interval.low >= interval.high
    ):
        return False
    if named or previous or MARKER.search(sentence, first, number.start):
        return True
    decimal = not (number.value.is_integer() and interval.low.is_integer())
    median = "median" in sentence[first : number.start].lower()
    return decimal and not median and _off_centre(number.value, interval.low, interval.high) < 0.08


def _last_name(text: str, start: int, end: int) -> re.Match[str] | None:
    """The last name of a measure; a plain "difference" yields to a more exact name just before it."""
    names = list(_NAME.finditer(text, start, end))
    exact = [name for name in names if _measure(name) != "DIFFERENCE" and names[-1].start() - name.end() < 40]
    return (exact or names or [None])[-1]


def _measure(name: re.Match[str]) -> str:
    return _MEASURES[(name.lastindex or 1) - 1]


def _choose_measure(
    sentence: str,
    first: int,
    number: _Number,
    effect: Effect,
    name: re.Match[str] | None,
    previous: Effect | None,
    earlier: str,
) -> str:
    before, after = sentence[first : number.start], sentence[number.end : effect.end + 45]
    near = before[-60:] + sentence[number.start : effect.end]
    percent = bool(_PERCENT.match(after))
    points = bool(re.search(r"percentage[ -]points?", near))
    like_ratio = not percent and _off_log_centre(number.value, effect.low or 0, effect.high or 0) < 0.1
    measure = _measure(name) if name else ""
    adjoining = effect.start < number.start

    if measure in RATIOS and not adjoining and (percent or (effect.low or 0) < 0):
        measure = ""
    if measure == "RR" and percent and "reduction" in sentence[max(0, first - _REACH) : number.start]:
        return "RRR"
    if measure == "DIFFERENCE":
        if not adjoining and like_ratio and previous and previous.measure in RATIOS:
            return previous.measure
        rates = percent or points or (before.count("%") >= 2 and re.match(r"[ ,;(\[]+\d", after))
        if adjoining or not re.search(r"significant|\bno\b", before) or not (percent or like_ratio):
            lead_in = sentence[max(0, number.start - 350) : number.start]
            counted = re.search(r"patients|participants|proportion|\brates?\b|respon", before)
            return "RD" if rates and not _QUANTITY.search(before if counted else lead_in) else "MD"
        measure = ""
    if measure:
        return measure
    if previous and (previous.measure not in RATIOS or (not percent and (effect.low or 0) >= 0)):
        was_percent = "%" in sentence[previous.start : previous.end].replace("95%", "")
        if was_percent == percent or previous.measure in RATIOS or not was_percent:
            return previous.measure
    if like_ratio and re.match(r"[ ,;(\[]+(?:\d|CI|conf)|[ -](?:times|fold)", after):
        # Many journals name the ratio once, at its first use.
        said = _NAME.finditer(earlier + sentence[max(0, first - 1500) : number.start])
        if ratios := [ratio for ratio in map(_measure, said) if ratio in RATIOS]:
            return ratios[-1]
        return "RR" if re.search(r"\brisks?\b", before) else "OTHER"
    if (points and not _QUANTITY.search(before)) or (
        re.match(r" (?:\w+ )?per 10", after) and _CHANGE.search(near)
    ):
        return "RD"
    if re.search(r"vaccin.{0,200}eff(?:icacy|ectiveness)|efficacy (?:was|of) $", before + after):
        return "RRR"
    if percent:
        if not (
            before.endswith("by ")
            or _CHANGE.search(after[:28].partition("(")[0])
            or "reduction" in before[-25:]
        ):
            return "OTHER"
        return "RRR" if _EVENT.search(sentence, first, effect.end + 60) else "MD"
    changed = _CHANGE.search(before[-110:] + after[:40]) or (effect.low or 0) < 0
    one_arm = _ONE_ARM.search(before[-40:]) or _ONE_ARM.search(sentence, effect.end, effect.end + 25)
    return "MD" if changed and not one_arm and not re.match(r"[ -](?:times|fold)", after) else "OTHER"


def _bare_ratios(sentence: str, effects: list[Effect]) -> list[Effect]:
    """The ratios that are printed with no interval."""
    covered = {place for effect in effects for place in range(effect.start, effect.end)}
    ratios = []
    for name in _NAME.finditer(sentence):
        if _measure(name) not in RATIOS or not (
            number := NUMBER.search(sentence, name.end(), name.end() + 110)
        ):
            continue
        value, after = to_float(number[0]), sentence[number.end() : number.end() + 12]
        # HR is also the heart rate, and RR the respiratory or the response rate.
        measured = re.match(r" ?(?:%|per|±|\+/-|bpm|beats|breaths|/|m[sgm]|[-–]\d|to \d)", after)
        plausible = value > 0 and (len(name[0]) > 4 or (value < 25 and not number[0].isdigit()))
        adjoining = _NAME_TO_NUMBER.fullmatch(sentence, name.end(), number.start())
        if adjoining and plausible and not measured and number.end() - 1 not in covered:
            covered.add(number.end() - 1)
            ratios.append(
                Effect(measure=_measure(name), estimate=value, start=name.start(), end=number.end())
            )
    return ratios


def _p_value(sentence: str, effect: Effect, limit: int) -> float | None:
    """The p-value between an estimate and its interval, or straight after them."""
    stretch = sentence[effect.start : min(limit, effect.end + 70)]
    for p in find_p_values(stretch):
        gap = stretch[effect.end - effect.start : p.start]
        if len(re.findall(r"[A-Za-z]{3,}", gap)) <= 3 and not re.search(r"\)\W*[A-Za-z]{2}|heterogen", gap):
            return p.value
    return None
