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
_CONTINUERS = frozenset(word_list("sentence-continuers"))
_SURE_OPENERS = _OPENERS - set(word_list("function-words")) | {"we"}

# A stop, then either white space or, where an export lost that, a capitalised word or a label.
# A "joint" counts only before a label or a notice: Ovid puts a comma there, and Dimensions nothing.
_STOP = re.compile(
    r"""[.?!](?P<closing>["'”’)\]]{0,3})(?:;? |(?<=[a-z)\]%\d]{2}\.)(?=[A-Z][a-z]+[ ,:]|A [a-z]|[A-Z]{4})"""
    r"|(?P<joint>, (?=[A-Z©(])|(?=[A-Z][a-z]{2})))"
    r"| (?:(?<=[a-z\d)%] )|(?<=[a-z\d)%], ))(?=(?:METHODS?|RESULTS?|CONCLUSIONS?|FINDINGS|INTERPRETATION): )"
)
_LABEL = re.compile(
    r"([A-Z][A-Za-z'’/&,() -]{1,70}?)(?: ?: ?|\. |\.?[—–] ?|\.?--? )(?!//)|([A-Z]{4,}?) ?(?=[A-Z][a-z ])"
)
_GLUED_LABEL = re.compile(r"([A-Z][a-z]+(?:[ ,/&'’]{1,3}[A-Za-z][a-z]*){0,6})(?<=[a-z])(?=[A-Z\d(])")
_HAS_GLUED_LABELS = re.compile(
    r"(?:Background|Introduction|Purpose|Aims?|Objectives?|Methods?|Results?|Findings|Conclusions?)"
    r"(?:[A-Z][a-z]|A [a-z]|[A-Z]{3})"
)
_CAPITALS_AND_COLON = re.compile(r"[A-Z][A-Z ,&/-]{3,70}: ")
_SMALL_LABEL = re.compile(r"([a-z][a-z'’/&,() -]{1,70}?) ?: ?(?!//)")
_CAPITAL_OPENING = re.compile(r"[.?!:] [A-Z][a-z]")
_CLOSING_NOTICE = re.compile("|".join(word_list("closing-notices")))
_NOTICE = re.compile("|".join(word_list("copyright-notices")))
_WORD = re.compile(r"[^\W_]+")
_DOTTED = re.compile(r"(?:[a-z]\.)+[a-z]")
_UNIT = re.compile(r"\d ?[hdmgsl]$")
_DOSE_END = re.compile(r"\d{1,2} ?(?:mg|microg|mcg)\b")
_NAMED_BY_LETTER = ("vitamin ", "group ", "hepatitis ", "type ", "phase ")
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
    labels = _labels_of(text)
    for whole in text.split(PARAGRAPH):
        paragraph = _CLOSING_NOTICE.split(whole, 1)[0].rstrip()
        in_notice = False
        for start, end in _pieces(paragraph, labels):
            while label := _label(paragraph, start, end, labels):
                heading, start = label[1] or label[2], label.end()
                part, in_notice = _part(heading), False
            if notice := _NOTICE.search(paragraph, start, end):
                end = start + len(paragraph[start : notice.start()].rstrip(" ([-"))
            # A notice runs on in fragments: "Published by A. B. Press. All rights reserved."
            in_notice = in_notice and end - start < 120
            if not in_notice and _WORD.search(paragraph, start, max(start, end)):
                spans.append(Span(offset + start, offset + end, heading, part))
            in_notice = in_notice or bool(notice)
        offset += len(whole) + len(PARAGRAPH)
    return tuple(spans)


def _labels_of(text: str) -> tuple[re.Pattern[str], ...]:
    """The forms that a label has in this text. Only one that shows the sign of a rarer form gets it."""
    if text.islower() or (text.partition(" ")[0].islower() and not _CAPITAL_OPENING.search(text)):
        return _LABEL, _SMALL_LABEL
    return (_GLUED_LABEL, _LABEL) if _HAS_GLUED_LABELS.search(text) else (_LABEL,)


def _pieces(paragraph: str, labels: tuple[re.Pattern[str], ...]) -> Iterator[tuple[int, int]]:
    start = 0
    ends_sentence = _ends_small_sentence if _SMALL_LABEL in labels else _ends_sentence
    for stop in _STOP.finditer(paragraph):
        if stop["closing"] is None:
            yield start, stop.start() - (paragraph[stop.start() - 1] == ",")
        elif (
            ends_sentence(paragraph, start, stop)
            if stop["joint"] is None
            else _is_joint(paragraph, stop, labels)
        ):
            yield start, stop.end("closing")
        else:
            continue
        start = stop.end()
    yield start, len(paragraph)


def _is_joint(text: str, stop: re.Match[str], labels: tuple[re.Pattern[str], ...]) -> bool:
    label = _label(text, stop.end(), len(text), labels)
    if not stop["joint"]:
        return label is not None and label.re is _GLUED_LABEL
    if label is not None and ":" in label[0]:
        return True
    return any(form.match(text, stop.end()) for form in (_CAPITALS_AND_COLON, _NOTICE))


def _words_around(text: str, start: int, stop: re.Match[str]) -> tuple[str, str]:
    last = text[max(start, stop.start() - 30) : stop.start()].rpartition(" ")[2].lstrip("([\"'“")
    return last, text[stop.end() : stop.end() + 30].partition(" ")[0].lstrip("([\"'“")


def _ends_small_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    """In a text whose sentences open with no capital, only the words tell an abbreviation from an end."""
    last, following = _words_around(text, start, stop)
    if not following[:1].islower():
        return _ends_sentence(text, start, stop)
    word = last.lower()
    if word in _NEVER_LAST or following in _CONTINUERS or _inside_brackets(text, start, stop):
        return False
    if (len(word) == 1 and word.isalpha()) or word in _BEFORE_NUMBERS or _DOTTED.fullmatch(word):
        return (
            _ends_in_name(text, start, stop, _NAMED_BY_LETTER)
            or following in _SURE_OPENERS
            or following[-1] == ":"
        )
    return not (word.isdigit() and stop.start() - start <= 2)


def _ends_in_name(text: str, start: int, stop: re.Match[str], nouns: tuple[str, ...]) -> bool:
    """Whether the letter before the stop is a name, as in "vitamin D", or a unit."""
    before = text[max(start, stop.start() - 12) : stop.start() - 1].lower()
    return before.endswith(nouns) or bool(_UNIT.search(text, max(start, stop.start() - 3), stop.start()))


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    if stop[0].endswith("; "):  # how some exports join sections
        return not text[stop.end() : stop.end() + 1].islower() and not _inside_brackets(text, start, stop)
    last, following = _words_around(text, start, stop)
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
        named = _ends_in_name(text, start, stop, (*_NAMED_BY_LETTER, "and ") if initial else ())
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


def _label(paragraph: str, start: int, end: int, labels: tuple[re.Pattern[str], ...]) -> re.Match[str] | None:
    for form in labels if start < end else ():
        if (label := form.match(paragraph, start, end + 1)) and _is_label(label):
            return label
    return None


def _is_label(label: re.Match[str]) -> bool:
    name = label[1] or label[2]
    words = _WORD.findall(name.lower())
    if all(word in _HEADING_WORDS for word in words) and any(word in _PARTS for word in words):
        # "Safety: good." is a finding, and would say nothing without its first word.
        is_finding = words[-1] in ("safety", "limitation", "limitations") and label.re is not _GLUED_LABEL
        return name.isupper() or not is_finding
    if label.re is _GLUED_LABEL:  # "Efficacy resultsPain fell", but not "All patients(n=4) healed".
        return words[-1] in _PARTS and label.string[label.end()].isupper()
    # An unknown label must be in capitals, in a text that is not; a short one is an abbreviation.
    shouted = label.string[label.start() : label.start() + 200].isupper()
    return name.isupper() and ":" in label[0] and max(map(len, words)) > 6 and not shouted


def _part(heading: str) -> Part:
    parts = {_PARTS.get(word) for word in _WORD.findall(heading.lower())}
    order: tuple[Part, ...] = ("other", "conclusions", "results", "methods", "background")
    return next((part for part in order if part in parts), "")
