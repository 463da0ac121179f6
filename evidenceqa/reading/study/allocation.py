"""The lists in which a record says what its arms were given: "randomised to A, B or placebo"."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from evidenceqa.patterns import Patterns
from evidenceqa.reading.study.model import Phrase
from evidenceqa.reading.study.report import Passage, Report
from evidenceqa.terms import find_terms

_PATTERNS = Patterns("arms")
_MOST_ITEMS = 9


class Item(NamedTuple):
    """The words for one arm, and the label ("group B") that the record gives it, if any."""

    passage: Passage
    start: int
    end: int
    label: str = ""


class Allocation(NamedTuple):
    items: list[Item]
    shared: Phrase | None = None


def list_allocations(report: Report) -> Iterator[Allocation]:
    """Each list that may give the arms, the likeliest first."""
    sentences = report.body
    yield Allocation([item for sentence in sentences for item in _labelled_groups(sentence)])
    for sentence in sentences:
        if "random" in sentence.text or "assigned" in sentence.text or "allocated" in sentence.text:
            yield from _after(_PATTERNS.allocated, sentence)
    for sentence in report.opening:
        if " or " in sentence.bare and sentence.part != "background":
            yield from _after(_PATTERNS.given, sentence, either=True)
    for passage in (report.title, *report.opening):
        yield from _compared(passage)
    for sentence in report.opening:
        if ending := _PATTERNS.or_control.search(sentence.bare):
            given = _PATTERNS.was_given.search(sentence.bare, ending.end())
            yield _split(sentence, 0, given.start() if given else len(sentence.bare))
    yield Allocation(_named_groups(report))
    yield Allocation(_against_placebo(report))


def read_shared(report: Report) -> Iterator[Phrase]:
    """What everyone was given: "All patients received aspirin"."""
    for sentence in report.opening:
        if opening := _PATTERNS.all_given.search(sentence.bare):
            stop = _PATTERNS.shared_end.search(sentence.bare, opening.end())
            end = len(sentence.bare[: stop.start() if stop else None].rstrip(" .,"))
            if end > opening.end() and not _PATTERNS.alternative.search(sentence.bare, opening.end(), end):
                yield sentence.phrase(opening.end(), end)


def _labelled_groups(sentence: Passage) -> Iterator[Item]:
    """ "Group A (n = 20) received X", in one sentence or in several."""
    if "group" not in sentence.text:
        return
    openings = list(_PATTERNS.group_given.finditer(sentence.bare))
    for opening, following in pairwise([*openings, None]):
        if opening:
            end = following.start() if following else len(sentence.bare)
            label = sentence.written[slice(*opening.span("label"))]
            yield Item(sentence, opening.end(), end, label)


def _named_groups(report: Report) -> list[Item]:
    """The arms as the results call them: "the yoga group", "the control group"."""
    items: dict[str, Item] = {}
    for sentence in report.body:
        for found in _PATTERNS.named_group.finditer(sentence.text) if "group" in sentence.text else ():
            if not _PATTERNS.not_an_arm.search(found["label"]):
                items.setdefault(found["label"], Item(sentence, *found.span("label")))
    return [*items.values()] if any(map(_PATTERNS.control_name.search, items)) or len(items) == 2 else []


def _against_placebo(report: Report) -> list[Item]:
    """The one drug of a title, where a result sets it against placebo."""
    drugs = (
        [term for term in find_terms(report.title.written) if term.kind == "drug"]
        if "placebo" in report.text
        else []
    )
    for sentence in report.sentences if len(drugs) == 1 else ():
        found = _PATTERNS.placebo_arm.search(sentence.text)
        if found and report.title.text[drugs[0].start : drugs[0].end] in sentence.text:
            return [Item(report.title, drugs[0].start, drugs[0].end), Item(sentence, *found.span("name"))]
    return []


def _after(trigger: re.Pattern[str], sentence: Passage, *, either: bool = False) -> Iterator[Allocation]:
    for found in trigger.finditer(sentence.bare):
        start = found.end()
        while lead := _PATTERNS.lead_in.match(sentence.bare, start):
            start = lead.end()
        allocation = _split(sentence, start, len(sentence.bare))
        if later := _PATTERNS.then_either.match(sentence.bare, start):
            # "A, followed by either B or placebo": everyone had A.
            allocation = _split(sentence, later.end(), len(sentence.bare))
            allocation = allocation._replace(shared=sentence.phrase(*later.span("shared")))
        if not either or _PATTERNS.alternative.search(sentence.bare, start, allocation.items[-1].end):
            yield allocation


def _compared(passage: Passage) -> Iterator[Allocation]:
    bare = passage.bare
    if found := _PATTERNS.compare.search(bare):
        stop = _PATTERNS.comparison_end.search(bare, found.end())
        end = stop.start() if stop else len(bare)
        if link := _PATTERNS.compared_with.search(bare, found.end(), end):
            sides = _split(passage, found.end(), link.start()), _split(passage, link.end(), end)
            yield Allocation(sides[0].items + sides[1].items)
        else:
            yield _split(passage, found.end(), end)
    if link := _PATTERNS.versus.search(bare):
        starts = [found.end() for found in _PATTERNS.comparison_start.finditer(bare, 0, link.start())]
        stop = _PATTERNS.comparison_end.search(bare, link.end())
        if starts or passage.in_title:
            yield _split(passage, starts[-1] if starts else 0, stop.start() if stop else len(bare))


def _split(passage: Passage, start: int, end: int) -> Allocation:
    """The members of a list. Brackets and doses are hidden, so that "10 or 20 mg" stays whole."""
    text = " " * start + _PATTERNS.dose.sub(lambda dose: "#" * len(dose[0]), passage.bare[start:end])
    markers = list(_PATTERNS.enumerator.finditer(passage.text, max(0, start - 5), end))
    last = [*_PATTERNS.alternative.finditer(text, start)][:_MOST_ITEMS]
    if len(markers) < 2 and (stop := _PATTERNS.list_end.search(text, last[0].end() if last else start)):
        end = stop.start()
    shared = None
    last = [found for found in last if found.end() < end]
    if last and (joint := _PATTERNS.in_every_arm.search(text, last[-1].end(), end)):
        stop = _PATTERNS.shared_end.search(passage.bare, joint.end(), end)
        shared_end = len(passage.bare[: stop.start() if stop else end].rstrip(" .,"))
        # "A alone or in combination with B" adds B to one arm, not to all.
        if text[last[-1].end() : joint.start()].strip(" #") and shared_end > joint.end():
            shared, end = passage.phrase(joint.end(), shared_end), joint.start()
    if len(markers) >= 2:
        cuts = markers
        start = markers[0].start()
    elif ";" in text[start:end]:
        cuts = list(_PATTERNS.semicolon.finditer(text, start, end))
    else:
        separator = _PATTERNS.or_separator if last else _PATTERNS.and_separator
        cuts = list(separator.finditer(text, start, end))
        # Commas part the members only up to the last "or": after it they part a member's own words.
        closing = [cut for cut in cuts if cut[0].strip() != ","]
        cuts = [cut for cut in cuts if not closing or cut.start() <= closing[-1].start()]
    edges = [start, *(place for cut in cuts for place in cut.span()), end]
    items = [Item(passage, *span) for span in zip(edges[::2], edges[1::2], strict=True) if span[1] > span[0]]
    return Allocation(items[: _MOST_ITEMS + 1] or [Item(passage, start, start)], shared)
