"""Splitting medical text into sentences, keeping offsets."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple, cast

from evidenceqa.locations import word_list
from evidenceqa.text.markup import PARAGRAPH

Part = Literal["", "background", "methods", "results", "conclusions", "other"]


class Span(NamedTuple):
    """A sentence's place in its text, with the label of its section and what that label means."""

    start: int
    end: int
    heading: str = ""
    part: Part = ""


_PARTS = {
    word: cast(Part, part)
    for part, _, words in (line.partition(": ") for line in word_list("headings"))
    for word in words.split()
    if part != "modifiers"
}
_HEADING_WORDS = {word for line in word_list("headings") for word in line.split()[1:]}
# After these a full stop never ends a sentence; after the second kind, not when a number follows.
_NEVER_LAST = frozenset(word_list("abbreviations-never-last"))
_BEFORE_NUMBERS = frozenset(word_list("abbreviations-before-numbers"))
_OPENERS = frozenset(word_list("sentence-openers"))

# A stop, then either white space or, where an export lost that, a capitalised word or a label.
_STOP = re.compile(
    r"""[.?!](?P<closing>["'”’)\]]{0,3})(?:;? |(?<=[a-z)\]%\d]{2}\.)(?=[A-Z][a-z]+[ ,:]|A [a-z]|[A-Z]{4}))"""
    r"| (?<=[a-z\d)%] )(?=(?:METHODS?|RESULTS?|CONCLUSIONS?|FINDINGS|INTERPRETATION): )"
)
_LABEL = re.compile(
    r"([A-Z][A-Za-z'’/&,() -]{1,70}?)(?: ?: ?|\. |\.?[—–] ?|\.?--? )(?!//)|([A-Z]{4,}?) ?(?=[A-Z][a-z ])"
)
_NOTICE = re.compile("|".join(word_list("copyright-notices")))
_WORD = re.compile(r"[^\W_]+")
_DOTTED = re.compile(r"(?:[a-z]\.)+[a-z]")
_UNIT = re.compile(r"\d ?[hdmgsl]$")
_DOSE_END = re.compile(r"\d{1,2} ?(?:mg|microg|mcg)\b")
_LONGEST_BRACKET = 250


@lru_cache(maxsize=4096)
def split_sentences(text: str) -> tuple[Span, ...]:
    """The sentences of a normalised text. Section labels and copyright notices are in none of them.

    >>> text = "All took vitamin D. Falls did not drop.CONCLUSIONS: No benefit."
    >>> [(text[span.start : span.end], span.part) for span in split_sentences(text)]
    [('All took vitamin D.', ''), ('Falls did not drop.', ''), ('No benefit.', 'conclusions')]
    """
    spans = []
    heading = ""
    part: Part = ""
    offset = 0
    for paragraph in text.split(PARAGRAPH):
        in_notice = False
        for start, end in _pieces(paragraph):
            while label := _label(paragraph, start, end):
                heading, start = label[1] or label[2], label.end()
                part, in_notice = _part(heading), False
            if notice := _NOTICE.search(paragraph, start, end):
                end = start + len(paragraph[start : notice.start()].rstrip(" ([-"))
            # A notice runs on in fragments: "Published by A. B. Press. All rights reserved."
            in_notice = in_notice and end - start < 120
            if not in_notice and _WORD.search(paragraph, start, max(start, end)):
                spans.append(Span(offset + start, offset + end, heading, part))
            in_notice = in_notice or bool(notice)
        offset += len(paragraph) + len(PARAGRAPH)
    return tuple(spans)


def _pieces(paragraph: str) -> Iterator[tuple[int, int]]:
    start = 0
    for stop in _STOP.finditer(paragraph):
        if stop["closing"] is None:
            yield start, stop.start()
        elif _ends_sentence(paragraph, start, stop):
            yield start, stop.end("closing")
        else:
            continue
        start = stop.end()
    yield start, len(paragraph)


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    if stop[0].endswith("; "):  # how some exports join sections
        return not text[stop.end() : stop.end() + 1].islower() and not _inside_brackets(text, start, stop)
    last = text[max(start, stop.start() - 30) : stop.start()].rpartition(" ")[2].lstrip("([\"'“")
    following = text[stop.end() : stop.end() + 30].partition(" ")[0].lstrip("([\"'“")
    if not following or _inside_brackets(text, start, stop):
        return False
    if following[0].islower():
        # "mRNA", "p53" and "β-Blockers" may open a sentence; "aureus" does not.
        odd = not following.rstrip(",.;:)").replace("-", "").isalpha() or following != following.lower()
        if not (
            (odd or not following.isascii()) and (stop["closing"] or (len(last) > 4 and "." not in last))
        ):
            return False
    elif not following[0].isalnum() and following[0] not in "©•~-":
        return False
    if stop["closing"] or stop[0][0] != ".":
        return True
    word = last.lower()
    if word in _NEVER_LAST and (last != last.upper() or word == "vs" or "." in word):
        return False
    if following[0].isdigit():
        broken_decimal = word[-1:].isdigit() and re.search(r"(?:^|[^\d.])0$", word) is not None
        broken_decimal = broken_decimal or (word.isdigit() and bool(_DOSE_END.match(text, stop.end())))
        return not (broken_decimal or word in _BEFORE_NUMBERS or word == "v" or _DOTTED.fullmatch(word))
    if word.isdigit() and stop.start() - start <= 2:  # the number of a list item
        return False
    initial = len(last) == 1 and last.isalpha()
    if initial or word in _BEFORE_NUMBERS or _DOTTED.fullmatch(word):
        before = text[max(start, stop.start() - 12) : stop.start() - 1].lower()
        named = initial and before.endswith(("vitamin ", "group ", "hepatitis ", "type ", "phase ", "and "))
        named = named or bool(_UNIT.search(text, max(start, stop.start() - 3), stop.start()))
        return named or following.rstrip(",:").lower() in _OPENERS or following.endswith(":")
    return True


def _inside_brackets(text: str, start: int, stop: re.Match[str]) -> bool:
    """Whether a bracket opens shortly before the stop and closes shortly after: a stray one holds nothing."""
    first, here = max(start, stop.start() - _LONGEST_BRACKET), stop.end()
    for opening, closing in ("()", "[]"):
        if text.rfind(opening, first, here) > text.rfind(closing, first, here):
            close = text.find(closing, here, here + _LONGEST_BRACKET // 2)
            if close >= 0 and text.find(opening, here, close) < 0:
                return True
    return False


def _label(paragraph: str, start: int, end: int) -> re.Match[str] | None:
    label = _LABEL.match(paragraph, start, end + 1) if start < end else None
    if not label:
        return None
    name = label[1] or label[2]
    words = _WORD.findall(name.lower())
    if all(word in _HEADING_WORDS for word in words) and any(word in _PARTS for word in words):
        # "Safety: good." is a finding, and would say nothing without its first word.
        return label if name.isupper() or words[-1] not in ("safety", "limitation", "limitations") else None
    # An unknown label must be in capitals, in a text that is not; a short one is an abbreviation.
    shouted = paragraph[start : start + 200].isupper()
    unknown = name.isupper() and ":" in label[0] and max(map(len, words)) > 6 and not shouted
    return label if unknown else None


def _part(heading: str) -> Part:
    parts = {_PARTS.get(word) for word in _WORD.findall(heading.lower())}
    order: tuple[Part, ...] = ("other", "conclusions", "results", "methods", "background")
    return next((part for part in order if part in parts), "")
