"""Pairing each interval with its estimate, its level and its p-value."""

import math
import re
from dataclasses import replace

from evidenceqa.text.effects.measures import (
    RATIOS,
    WORDING,
    Effect,
    Surroundings,
    choose_measure,
    find_names,
    last_name,
    off_log_centre,
)
from evidenceqa.text.numbers import (
    MARKER,
    Interval,
    Number,
    find_intervals,
    find_numbers,
    find_p_values,
    to_float,
)

_DIGIT = re.compile(r"\d")
# How far, in characters, an estimate may stand before its interval, and a convention before its use.
_REACH, _MEMORY = 220, 1500


def read_effects(text: str, start: int = 0, end: int | None = None) -> tuple[Effect, ...]:
    """The effects in the sentence ``text[start:end]``. Earlier text may say what a bare estimate is.

    >>> (effect,) = read_effects("HR 0·84 (95% CI ·54–1·29; P = .4)")
    >>> effect.measure, effect.estimate, effect.low, effect.high, effect.p
    ('HR', 0.84, 0.54, 1.29, 0.4)
    """
    sentence = text[start:end]
    if not _DIGIT.search(sentence) or not WORDING.worth_reading.search(sentence):
        return ()
    effects: list[Effect] = []
    for interval in find_intervals(sentence):
        interval = interval._replace(start=start + interval.start, end=start + interval.end)
        if effect := _with_interval(text, start, interval, effects[-1] if effects else None):
            effects.append(effect)
    end = start + len(sentence)
    effects = sorted([*effects, *_bare_ratios(text, start, end, effects)], key=lambda effect: effect.start)
    limits = [effect.start for effect in effects[1:]] + [end]
    return tuple(
        replace(effect, p=_p_value(text, effect, limit))
        for effect, limit in zip(effects, limits, strict=False)
    )


def _with_interval(text: str, start: int, interval: Interval, previous: Effect | None) -> Effect | None:
    first = max(previous.end if previous else start, interval.start - _REACH)
    number = _estimate(text, first, interval, listed=previous is not None)
    if number is None:
        return None
    name = last_name(text, first, number.start)
    level = interval.level
    if level is None:
        markers = list(MARKER.finditer(text, max(0, first - _MEMORY), interval.end))
        level = next((to_float(marker["level"]) for marker in reversed(markers) if marker["level"]), None)
        named = name is not None and name.measure not in ("OTHER", "DIFFERENCE")
        announced = named or previous is not None or (bool(markers) and markers[-1].start() >= start)
        if not interval.marked and not (
            (announced or markers) and _is_bare_interval(text, first, number, interval, announced)
        ):
            return None
    # Journals that print a reduction's bounds from largest to smallest mean the same interval.
    backwards = interval.high <= number.value <= interval.low
    low, high = (interval.high, interval.low) if backwards else (interval.low, interval.high)
    adjoining = name is not None and name.adjoins(text, number)
    effect = Effect(
        measure="OTHER",
        estimate=number.value,
        low=low,
        high=high,
        level=level,
        start=name.start if name and adjoining else number.start,
        end=interval.end,
    )
    around = Surroundings(
        earlier=text[max(0, number.start - _MEMORY) : number.start],
        lead_in=text[max(start, number.start - 2 * _REACH) : number.start],
        before=text[first : number.start],
        after=text[number.end : interval.end + 60],
        beyond=text[interval.end : interval.end + 60],
        previous=previous,
        previous_in_percent=previous is not None
        and "%" in MARKER.sub("", text[previous.start : previous.end]),
    )
    return replace(effect, measure=choose_measure(effect, name, adjoining, around))


def _estimate(text: str, first: int, interval: Interval, *, listed: bool) -> Number | None:
    """The number that an interval belongs to: the one beside it, or else the nearest at its centre."""

    def follows(kind: str, number: Number) -> bool:
        return WORDING[kind].search(text, max(0, number.start - 10), number.start) is not None

    taken = [(first + p.start, first + p.end) for p in find_p_values(text[first : interval.start])]
    taken += [marker.span() for marker in MARKER.finditer(text, first, interval.start)]
    numbers = [
        number
        for number in find_numbers(text, first, interval.start)
        if not any(start <= number.start < end for start, end in taken)
        and not follows("bookkeeping", number)
        and not (follows("occasion", number) and WORDING.period.match(text, number.end))
    ]
    if not numbers:
        return None
    last, (low, high) = numbers[-1], sorted((interval.low, interval.high))
    beside = WORDING.unit_only.fullmatch(text, last.end, interval.start) is not None
    of_difference = WORDING.of_difference.search(text, interval.start, interval.end)
    if of_difference and not find_names(text, first, interval.start) and len(numbers) > 1:
        return None
    if beside and low <= last.value <= high:
        return last
    if interval.marked and (name := last_name(text, first, last.start)) and name.adjoins(text, last):
        return last
    if not (interval.marked or listed):
        return None

    def off_centre(number: Number) -> float:
        # A reduction of 48% is a ratio of 0.52, and it is the ratio that lies in the middle.
        reduction = WORDING.percent.match(text, number.end) and high < 100
        as_ratio = off_log_centre(100 - number.value, 100 - high, 100 - low) if reduction else math.inf
        return min(_off_centre(number.value, low, high), as_ratio)

    central = [
        number
        for number in reversed(numbers)
        if off_centre(number) < (0.1 if beside else 0.25) and not follows("occasion", number)
    ]
    if central:
        return min(central, key=lambda number: round(off_centre(number), 1))
    # In "2.9% vs 8.4%; 95% CI -8.9 to -2.0" the estimate is not printed. Elsewhere it is misprinted.
    return last if beside and interval.marked and not follows("second_arm", last) else None


def _off_centre(value: float, low: float, high: float) -> float:
    """How far a value lies from the middle of an interval, on the plain or the log scale: 0.5 at a bound."""
    if not low < high:
        return 0.0 if value == low else math.inf
    return min(abs((value - low) / (high - low) - 0.5), off_log_centre(value, low, high))


def _is_bare_interval(text: str, first: int, number: Number, interval: Interval, announced: bool) -> bool:
    """Whether "1.22 (1.09-1.36)" is an interval, and not a range or a list of values."""
    if WORDING.spread.search(text, max(first, number.start - 60), interval.end + 12):
        return False
    centred = _off_centre(number.value, *sorted((interval.low, interval.high))) < 0.08
    if announced:
        return interval.low < interval.high or (centred and interval.high < interval.low < 0)
    decimal = not (number.value.is_integer() and interval.low.is_integer())
    median = "median" in text[first : number.start].lower()
    return centred and decimal and interval.low < interval.high and not median


def _bare_ratios(text: str, start: int, end: int, effects: list[Effect]) -> list[Effect]:
    """The ratios that are printed with no interval."""
    covered = {place for effect in effects for place in range(effect.start, effect.end)}
    ratios = []
    for name in find_names(text, start, end):
        number = next(find_numbers(text, name.end, min(name.end + 110, end)), None)
        if name.measure not in RATIOS or number is None or number.end - 1 in covered:
            continue
        # HR is also the heart rate, and RR the respiratory or the response rate.
        spelled_out = name.end - name.start > 4
        plausible = spelled_out or (number.value < 25 and not text[number.start : number.end].isdigit())
        measured = WORDING.measurement.match(text, number.end)
        if number.value > 0 and plausible and not measured and name.adjoins(text, number):
            covered.add(number.end - 1)
            ratios.append(
                Effect(measure=name.measure, estimate=number.value, start=name.start, end=number.end)
            )
    return ratios


def _p_value(text: str, effect: Effect, limit: int) -> float | None:
    """The p-value between an estimate and its interval, or straight after them."""
    stretch = text[effect.start : min(limit, effect.end + 70)]
    for p in find_p_values(stretch):
        gap = stretch[effect.end - effect.start : p.start]
        if len(re.findall(r"[A-Za-z]{3,}", gap)) <= 3 and not re.search(r"\)\W*[A-Za-z]{2}|heterogen", gap):
            return p.value
    return None
