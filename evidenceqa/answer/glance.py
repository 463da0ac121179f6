"""The evidence at a glance: what was searched, and what kinds of study bear on the question."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from evidenceqa.answer.card import Card, listed
from evidenceqa.question import Question
from evidenceqa.reading.study import DESIGNS
from evidenceqa.records import Record
from evidenceqa.screening.bearing import ABSENT
from evidenceqa.screening.choosing import guess_size
from evidenceqa.screening.fitness import UNFIT_DESIGNS

ABOUT = "These are quotes from abstracts, labelled automatically. This is not a systematic review."
NO_SIDE_EFFECTS = "No quote shown is about side effects. That does not mean that the treatment is safe."
UNREAD = "not read"
_THIN, _LARGER_NAMED = 3, 3


@dataclass(frozen=True, kw_only=True)
class Search:
    """Where the records came from. ``found`` is how many the source held or matched; ``date`` is ISO.

    ``unread`` counts the records that matched and were not read, and ``cut`` says that there are more than
    were counted. ``other_years`` counts the matches that the filter on years kept from being read.
    ``translation`` is the query as PubMed understood it. ``checked`` says that the records' retraction status
    came from PubMed, and not only from a file.
    """

    source: str = ""
    query: str = ""
    translation: str = ""
    date: str = ""
    found: int = 0
    read: int = 0
    unread: int = 0
    cut: bool = False
    other_years: int = 0
    warnings: tuple[str, ...] = ()
    checked: bool = False
    paths: tuple[str, ...] = field(default=(), repr=False, compare=False)  # never exported


class Absent(NamedTuple):
    """A record that is not in the answer, with the number of participants that it seems to have."""

    record: Record
    size: int
    reason: str


@dataclass(frozen=True, kw_only=True)
class Glance:
    """Sentences for the head of an answer. They count studies by design, and never by result."""

    evidence: str
    reading: str
    left_out: tuple[tuple[str, int], ...]
    notices: tuple[str, ...]
    larger: tuple[Absent, ...]


def describe_evidence(studies: Sequence[Card]) -> str:
    """Such as "1 systematic review and 6 randomised trials bear directly on this." """
    direct = Counter(card.design for card in studies if card.direct)
    counts = [_count(number, design) for design in DESIGNS if (number := direct[design])]
    if not counts:
        text = "No study among those read bears directly on this."
    else:
        text = f"{listed(counts)} {'bears' if direct.total() == 1 else 'bear'} directly on this."
    if indirect := len(studies) - direct.total():
        text += f" {_count(indirect, 'study')} {'gives' if indirect == 1 else 'give'} indirect evidence."
    return text


def larger_left_out(shown: Sequence[Card], absent: Iterable[Absent]) -> tuple[Absent, ...]:
    """The largest of the absent studies, if they are larger than any that is shown."""
    largest = max((card.size or guess_size(card.record) or 0 for card in shown), default=0)
    larger = (
        each
        for each in absent
        if each.size > largest and each.reason not in (ABSENT, *UNFIT_DESIGNS.values())
    )
    return tuple(sorted(larger, key=lambda each: -each.size)[:_LARGER_NAMED])


def notices(
    question: Question,
    search: Search,
    studies: Sequence[Card],
    shown: Sequence[Card],
    relevant: int,
    kept: bool,
) -> Iterator[str]:
    """What a reader must know so as not to read too much into the answer.

    ``relevant`` counts the studies before any filter, and ``kept`` says that unread records are at hand.
    """
    if question.notice:
        yield question.notice
    yield from question.remarks
    yield from search.warnings
    if search.unread:
        more = _count(search.unread, "more matching record")
        remedy = "" if kept else " Ask again with a higher limit to read on."
        yield f"{'At least ' * search.cut}{more} {'was' if search.unread == 1 else 'were'} not read.{remedy}"
    if search.other_years:
        yield f"Outside the chosen years, and so not read: {_count(search.other_years, 'matching record')}."
    direct = [card for card in studies if card.direct]
    if not studies:
        if relevant:
            yield f"The filters and edits leave out every relevant study ({relevant:,})."
        elif search.unread:
            yield "None of the records that were read is relevant. Read more, or widen the filters."
        elif search.other_years:
            return
        elif question.unknown:
            yield "No record matches these words. Check the spelling, or try another name."
        else:
            yield "Nothing relevant was found in this source. That does not show that no evidence exists."
        return
    if not shown:
        yield "No quote fits the chosen length and wording."
    elif hidden := len(direct) - sum(card.direct for card in shown):
        yield f"The length and wording leave out {_count(hidden, 'more study')} of direct bearing."
    if len(direct) < _THIN and not any(card.design == "systematic review" for card in direct):
        yield "The evidence here is thin."
    sections = {quote.section for card in shown for quote in card.quotes}
    if "no clear difference" in sections:
        yield '"No clear difference" does not mean no effect: a study may be too small to find one.'
    if shown and not question.notice and "side effects" not in sections:
        yield NO_SIDE_EFFECTS
    if not search.checked:
        yield "Retraction status was not checked against PubMed."


def _count(number: int, design: str) -> str:
    name = design if design != "other" else "study of unclear design"
    if number != 1:
        name = name.replace("study", "studies") if "study" in name else f"{name}s".replace("siss", "ses")
    return f"{number:,} {name}"
