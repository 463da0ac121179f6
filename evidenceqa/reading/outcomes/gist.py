"""A sentence as the outcome reader sees it: its statistics put into words, and its clutter dropped.

An encoder cannot tell whether an interval crosses 1, and digits take a third of its time.
"""

import math
import re
from itertools import pairwise

from evidenceqa.text.effects import RATIOS, Effect
from evidenceqa.text.numbers import find_numbers, find_p_values

_LONGEST = 1500  # characters; the encoder reads fewer still
_N = r"\d[\d.·,]{0,9}(?<![.,])"
_CLUTTER = re.compile(
    rf" ?[(\[][nN] ?= ?{_N}[)\]]|\b[nN] ?= ?{_N}[,;]?"  # group sizes
    rf"| ?(?:±|\+/-|\+ or -) ?{_N}| ?[(\[](?:SD|SE|SEM|IQR|range)\b[^()\[\]]{{0,25}}[)\]]"  # spread
    rf"|\bI ?[(^]?[2²]\)? ?[=:]? ?{_N} ?%"  # heterogeneity
)
_FRACTION = re.compile(
    rf"\b(\d{{1,6}})(?:/| (?:out )?of (?:the )?)({_N})(?:( [a-z]{{4,12}})? [(\[]({_N} ?%)[)\]])?"
)
_COUNT_AND_SHARE = re.compile(rf"(?<![\d.·])\b{_N}( [a-z]{{4,12}})? [(\[]({_N} ?%)[)\]]")
_DOSE = re.compile(
    r" ?-?(?:mg(?!/d?[lL])|g\b(?!/d?[lL])|µg|μg|mcg|microg|IU|(?:week|month|year|hour)s?\b(?! ?v))"
)
_PERCENT = re.compile(r" ?(?:%|per ?cent)")
_AGAINST = re.compile(r"\b(?:vs|v|versus|compared|against|than)\b")
_JOINED = re.compile(r"\b(?:and|to|but|while|whereas)\b|;")
_ABOUT = re.compile(r"\D+? (?:for|of|with|in) [A-Za-z]\D+ ")
_EMPTY_BRACKETS = re.compile(r" ?[(\[][ ,;:]*[)\]]")


def gist(sentence: str, effects: tuple[Effect, ...], offset: int = 0) -> str:
    """Reword the sentence that starts at ``offset`` in the text that ``effects`` were read from.

    >>> gist("Pain was rarer with A (n = 40) than B (12.5% vs 30.1%; P = .02).", ())
    'Pain was rarer with A than B (low% vs high%; significant).'
    """
    edits = [_effect_edit(sentence, effect, offset) for effect in effects if effect.end - offset <= _LONGEST]
    text = _edited(sentence[:_LONGEST], edits)
    verdicts = [
        (p.start, p.end, "insignificant" if p.above or p.value > 0.05 else "significant")
        for p in find_p_values(text)
    ]
    text = _CLUTTER.sub("", _edited(text, verdicts))
    text = _COUNT_AND_SHARE.sub(r"\2\1", _FRACTION.sub(_share, text))
    text = _edited(text, _numbers_in_words(text))
    text = re.sub(r"\b((?:in)?significant)[)\]]?[,;]? \1\b", r"\1", _EMPTY_BRACKETS.sub("", text))
    return " ".join((text.capitalize() if sentence.isupper() else text).split())


def _edited(text: str, edits: list[tuple[int, int, str]]) -> str:
    pieces, place = [], 0
    for start, end, words in edits:
        if start >= place:
            pieces += [text[place:start], words]
            place = end
    return "".join([*pieces, text[place:]])


def _effect_edit(sentence: str, effect: Effect, offset: int) -> tuple[int, int, str]:
    start, end = effect.start - offset, effect.end - offset
    printed = sentence[start:end]
    # "The risk ratio for stroke with aspirin was 0.8" names its outcome inside the span.
    if about := _ABOUT.match(printed):
        start += about.end()
    unclosed = printed.count("(") + printed.count("[") > printed.count(")") + printed.count("]")
    return start, end + (unclosed and sentence[end : end + 1] in (")", "]")), _in_words(effect)


def _in_words(effect: Effect) -> str:
    if effect.measure in ("OTHER", "NNT"):
        return f"{'NNT ' if effect.measure == 'NNT' else ''}{effect.estimate:g}"
    no_effect = 1 if effect.measure in RATIOS else 0
    if no_effect:
        words = "ratio higher" if effect.estimate > 1 else "ratio lower"
    else:
        words = "minus" if effect.estimate < 0 else "plus"
    if effect.low is None or effect.high is None:
        return words
    return f"{words} {'insignificant' if effect.low < no_effect < effect.high else 'significant'}"


def _share(fraction: re.Match[str]) -> str:
    if fraction[4]:
        return fraction[4] + (fraction[3] or "")
    if not fraction[2].replace(",", "").isdecimal():
        return fraction[0]
    part, whole = int(fraction[1]), int(fraction[2].replace(",", ""))
    return f"{100 * part / whole:.1f}%" if part <= whole > 0 else fraction[0]


def _numbers_in_words(text: str) -> list[tuple[int, int, str]]:
    """Two figures that are set against each other become "high" and "low"; the others are rounded."""
    numbers = list(find_numbers(text))
    words = {start: str(min(math.ceil(value), 1000)) for start, _, value in numbers}
    figures = [number for number in numbers if not _DOSE.match(text, number.end)]
    shares = [number for number in figures if _PERCENT.match(text, number.end)]
    paired: set[int] = set()
    for link, candidates in ((_AGAINST, shares), (_AGAINST, figures), (_JOINED, shares), (_JOINED, figures)):
        for (start, end, first), (later, later_end, second) in pairwise(candidates):
            alike = bool(_PERCENT.match(text, end)) == bool(_PERCENT.match(text, later_end))
            # A bare "and" also joins things that are not compared, so the sentence must have just these two.
            alone = link is _AGAINST or len(candidates) == 2
            near = later - end < (110 if candidates is shares else 60)
            if alike and alone and near and not {start, later} & paired and link.search(text, end, later):
                paired |= {start, later}
                close = abs(first - second) <= 0.06 * max(abs(first), abs(second))
                ranks = ("high", "low") if abs(first) > abs(second) else ("low", "high")
                for place, value, rank in zip((start, later), (first, second), ranks, strict=True):
                    words[place] = ("minus " if value < 0 else "") + ("same" if close else rank)
    return [(start, end, words[start]) for start, end, _ in numbers]
