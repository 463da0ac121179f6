"""A text as the encoder's tokens. Each number, p-value and interval is one token, with what it says.

The weights were trained on exactly this encoding.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from evidenceqa.text.effects import RATIOS, Effect, read_effects
from evidenceqa.text.numbers import Interval, find_intervals, find_numbers, find_p_values
from evidenceqa.text.sentences import Span

Place = tuple[int, int]  # a start and an end, in characters or in tokens


class Says(IntEnum):
    """What a statistic says. An encoder cannot see for itself whether an interval crosses 1."""

    NOTHING = 0
    SIGNIFICANT = 1
    NOT_SIGNIFICANT = 2
    DIFFERENCE_BELOW = 3
    DIFFERENCE_ABOVE = 4
    DIFFERENCE_ACROSS = 5
    RATIO_BELOW = 6
    RATIO_ABOVE = 7
    RATIO_ACROSS = 8
    ACROSS_ZERO = 9
    ACROSS_ONE = 10
    OTHER_INTERVAL = 11
    ESTIMATE_BELOW = 12
    ESTIMATE_ABOVE = 13


# A token's features: what it says, and how a figure stands to the like one before it and the one after it.
FEATURES = (len(Says), 4, 4)
_LOWER, _ALIKE, _HIGHER = 1, 2, 3
_LONGEST_SENTENCE = 4000  # characters

# Numbers that are no arm's result: a spread, a group's size, a dose or a time.
_ASIDE = re.compile(r"(?:±|\+/-|\+ or -|\b[nN] ?=|\b(?:SD|SEM?|IQR)\b[ ,:=]*) ?$")
UNIT = re.compile(r" ?-?(?:mg(?!/d?[lL])|g\b(?!/)|µg|μg|mcg|microg|IU|(?:week|month|year|hour)s?\b(?! ?v))")
PERCENT = re.compile(r" ?(?:%|per ?cent)")


@dataclass(slots=True)
class _Statistic:
    start: int
    end: int
    says: int
    against_earlier: int = 0
    against_later: int = 0


def joined_text(title: str, abstract: str, sentences: Iterable[Span]) -> tuple[str, list[Place]]:
    """The text that the reader sees, and its sentences, of which the first is the title."""
    shift = len(title) + 1
    return f"{title}\n{abstract}", [(0, len(title)), *((shift + s.start, shift + s.end) for s in sentences)]


class Tokens:
    """``ids`` and ``features`` feed the encoder, and ``starts`` and ``ends`` lead back to the text.

    The first and the last token are the encoder's own marks. ``sentence`` gives each token's sentence, or -1,
    and ``sentences`` each sentence's tokens.
    """

    def __init__(self, tokenizer: Any, text: str, sentences: Sequence[Place]) -> None:
        self.text = text
        kept = [(start, min(end, start + _LONGEST_SENTENCE)) for start, end in sentences]
        self.effects = [read_effects(text, *span) for span in kept]
        statistics = [
            found
            for span, effects in zip(kept, self.effects, strict=True)
            for found in _statistics(text, *span, effects)
        ]
        # A lone surrogate is no text to the tokenizer, and the tail of an endless sentence is not read.
        shown = text.encode(errors="replace").decode()
        for (_, cut), (_, end) in zip(kept, sentences, strict=True):
            shown = shown if cut == end else f"{shown[:cut]}{' ' * (end - cut)}{shown[end:]}"
        ids, self.starts, self.ends, features = _merged(tokenizer.encode(shown), shown, statistics)
        self.ids, self.features = np.array(ids, np.int64), np.array(features, np.int64)
        self.sentences = np.array([self.cover(span) or (0, 0) for span in kept], np.int64).reshape(-1, 2)
        self.sentence = np.full(len(ids), -1)
        for index, (first, last) in enumerate(self.sentences):
            self.sentence[first:last] = index
        written = (text[start:end] for start, end in zip(self.starts, self.ends, strict=True))
        self.digits = np.array([*(any(map(str.isdigit, piece)) for piece in written), False])

    def __len__(self) -> int:
        return len(self.ids)

    def cover(self, span: Sequence[int]) -> Place | None:
        """The tokens that overlap a span of the text, if any do."""
        first, last = max(1, bisect_right(self.ends, span[0])), bisect_left(self.starts, span[1])
        return (first, last) if first < last else None

    def span(self, first: int, last: int) -> Place:
        """Where a run of tokens lies in the text."""
        return self.starts[first], self.ends[last - 1]

    def words(self, first: int, last: int) -> str:
        return self.text[slice(*self.span(first, last))]


def _merged(
    encoding: Any, text: str, statistics: list[_Statistic]
) -> tuple[list[int], list[int], list[int], list[tuple[int, int, int]]]:
    """The word pieces, with the first piece of each statistic standing for it all."""
    opening, *pieces, closing = encoding.ids
    ids, starts, ends, features = [opening], [0], [0], [(0, 0, 0)]
    place, opened = 0, -1
    for piece, (start, end) in zip(pieces, encoding.offsets[1:], strict=False):
        while start < end and text[start].isspace():
            start += 1
        if start == end:
            continue
        while place < len(statistics) and statistics[place].end <= start:
            place += 1
        found = statistics[place] if place < len(statistics) and statistics[place].start < end else None
        if found and opened == place:
            ends[-1] = max(ends[-1], end)
            continue
        opened = place if found else opened
        ids.append(piece)
        starts.append(start)
        ends.append(end)
        features.append((found.says, found.against_earlier, found.against_later) if found else (0, 0, 0))
    return [*ids, closing], starts, ends, [*features, (0, 0, 0)]


def _statistics(text: str, start: int, end: int, effects: Sequence[Effect]) -> list[_Statistic]:
    sentence = text[start:end]
    if not re.search(r"\d", sentence):
        return []
    found = [
        _Statistic(start + p.start, start + p.end, Says.SIGNIFICANT + (p.above or p.value > 0.05))
        for p in find_p_values(sentence)
    ]

    def free(first: int, last: int) -> bool:
        return not any(other.start < last and first < other.end for other in found)

    for interval in find_intervals(sentence):
        effect = next((e for e in effects if {e.low, e.high} == {interval.low, interval.high}), None)
        first, last = start + interval.start + (not interval.marked), start + interval.end
        if (effect or interval.marked) and free(first, last):
            found.append(_Statistic(first, last, _interval_says(interval, effect)))
    found += [*_numbers(text, start, end, effects, free)]
    return sorted(found, key=lambda statistic: statistic.start)


def _interval_says(interval: Interval, effect: Effect | None) -> int:
    low, high = sorted((interval.low, interval.high))
    if effect is None or effect.measure in ("OTHER", "NNT"):
        if interval.low < 0 < interval.high:
            return Says.ACROSS_ZERO
        return Says.ACROSS_ONE if interval.low < 1 < interval.high else Says.OTHER_INTERVAL
    null, below = (1, Says.RATIO_BELOW) if effect.measure in RATIOS else (0, Says.DIFFERENCE_BELOW)
    return below + (0 if high <= null else 1 if low >= null else 2)


def _numbers(
    text: str, start: int, end: int, effects: Sequence[Effect], free: Callable[[int, int], bool]
) -> Iterator[_Statistic]:
    ratios = {effect.estimate for effect in effects if effect.measure in RATIOS}
    latest: dict[bool, tuple[_Statistic, float]] = {}
    for first, last, value in find_numbers(text, start, end):
        if not free(first, last):
            continue
        number = _Statistic(first, last, Says.ESTIMATE_BELOW + (value >= 1) if value in ratios else 0)
        yield number
        if number.says or _ASIDE.search(text[max(start, first - 9) : first]) or UNIT.match(text, last):
            continue
        percent = bool(PERCENT.match(text, last))
        if percent in latest:
            before, earlier = latest[percent]
            alike = abs(value - earlier) <= 0.04 * max(abs(value), abs(earlier))
            number.against_earlier = _ALIKE if alike else _HIGHER if value > earlier else _LOWER
            before.against_later = _LOWER + _HIGHER - number.against_earlier
        latest[percent] = number, value
