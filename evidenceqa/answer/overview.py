"""The evidence at a glance: what was searched, and what kinds of study bear on the question."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from evidenceqa.answer.card import Card
from evidenceqa.answer.naming import counted, listed, shortened
from evidenceqa.answer.table import Outcome, StudyLine
from evidenceqa.errors import remedy
from evidenceqa.question import Question
from evidenceqa.reading.study import DESIGNS
from evidenceqa.records import Record
from evidenceqa.screening.bearing import ABSENT
from evidenceqa.screening.choosing import guess_size
from evidenceqa.screening.fitness import UNFIT_DESIGNS
from evidenceqa.screening.phrases import seek

ABOUT = "These are quotes and findings from abstracts, read automatically. This is not a systematic review."
NO_SIDE_EFFECTS = "Nothing shown is about side effects. That does not mean that the treatment is safe."
UNREAD = "not read"
_THIN, _LARGER_NAMED, _HIDDEN_NAMED = 3, 3, 3


@dataclass(frozen=True, kw_only=True)
class Search:
    """Where the records came from. ``found`` is how many the source held or matched; ``date`` is ISO.

    ``unread`` counts the records that matched and were not read, and ``cut`` says that there are more than
    were counted. ``other_years`` counts the matches that the filter on years kept from being read.
    ``translation`` is the query as PubMed understood it. ``checked`` says that the records' retraction status
    came from PubMed, and not only from a file. ``bare`` counts the given records that have no abstract, and
    ``fetchable`` those of them that PubMed may have one for. For an update, ``own_query`` is the user's,
    ``origin`` is a digest of the ``paths``, and ``seen`` holds the key of every record that was weighed.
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
    bare: int = 0
    fetchable: int = 0
    own_query: str = ""
    origin: str = field(default="", repr=False)
    seen: tuple[str, ...] = field(default=(), repr=False)

    @property
    def online(self) -> bool:
        """Whether PubMed was searched."""
        return "PubMed" in self.source.split(", ")


@dataclass(frozen=True)
class News:
    """What an update found that the earlier answer lacked.

    Attributes
    ----------
    since : str
        The earlier search's date, as ISO.
    retracted, noted : tuple of Record
        The papers that are newly retracted; and those with a new erratum or expression of concern.
    papers : tuple of str
        The keys of the new records.
    disagreements : tuple of (str, str)
        The key of a new line, with that of an earlier one that has another verdict on the same outcome.
    unread : int
        How many new records were past the limit.
    """

    since: str
    retracted: tuple[Record, ...] = ()
    papers: tuple[str, ...] = ()
    disagreements: tuple[tuple[str, str], ...] = ()
    noted: tuple[Record, ...] = ()
    unread: int = 0

    @property
    def any(self) -> bool:
        """Whether there is any news."""
        return bool(self.retracted or self.papers or self.noted or self.unread)

    def after(self, earlier: "News") -> "News":
        """Together with the news of the update before."""
        return News(
            earlier.since,
            self.retracted + earlier.retracted,
            self.papers + earlier.papers,
            self.disagreements + earlier.disagreements,
            self.noted + earlier.noted,
            self.unread,
        )


class Absent(NamedTuple):
    """A record that is not in the answer, with the number of participants that it seems to have."""

    record: Record
    size: int
    reason: str


@dataclass(frozen=True, kw_only=True)
class Overview:
    """Sentences for the head of an answer. They count studies by design, and never by result.

    Attributes
    ----------
    evidence, reading, counts : str
        The studies that bear on the question; how many records were read; and what became of them all.
    left_out : tuple of (str, int)
        Each reason for leaving records out, with their number.
    notices : tuple of str
        What the reader must be told, such as a harm that a filter hides.
    larger : tuple of (Record, int, str)
        Absent studies that are larger than any shown, each with its ``record``, ``size`` and ``reason``.
    """

    evidence: str
    reading: str
    counts: str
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


def count_records(search: Search, excluded: int, reports: int, included: Sequence[Card], quoted: int) -> str:
    """From the records that were searched to the studies that are shown, in numbers that add up."""

    def were(*parts: tuple[int, str]) -> str:
        return listed(
            f"{number:,} {'was' if number == 1 else 'were'} {words}" for number, words in parts if number
        )

    read = excluded + reports + len(included)
    passed_over = max(0, search.found - read - search.unread - search.other_years)
    rest = were(
        (passed_over, "not among the best matches" if search.cut else "off the subject or repeated"),
        (search.other_years, "of other years"),
        (search.unread, "not read"),
    )
    lost = were((excluded, "left out"), (reports, "merged with another report"))
    tabled = sum(any(not line.dropped for line in card.lines) for card in included)
    return (
        f"Of {counted(search.found, 'record')}, {rest}. " * bool(rest)
        + (
            f"Of the {read:,} read, {lost}. That leaves "
            if lost
            else f"The {read:,} read {'is' if read == 1 else 'are'} "
        )
        + f"{counted(len(included), 'study', 'studies')}"
        + f", of which the table has {tabled:,} and the quotes {quoted:,}" * bool(included)
        + "."
    )


def hidden_results(
    filtered: Sequence[Outcome], table: Sequence[Outcome], shown: Sequence[Card]
) -> Iterator[str]:
    """The harms that a filter or the length keeps from view, by name; and the benefits, if none is quoted.

    ``filtered`` is the table of the studies that the filters leave out.
    """
    quoted = {quote.key for card in shown for quote in card.quotes}

    def results(rows: Iterable[Outcome], verdict: str) -> list[StudyLine]:
        found = (e for row in rows for e in row.entries if e.central and e.line.finding.verdict == verdict)
        return sorted(found, key=lambda entry: entry.rank)

    def named(entries: Iterable[StudyLine]) -> str:
        names: dict[str, str] = {}
        for card, line, *_ in entries:
            names.setdefault(line.outcome_key, f"{shortened(line.outcome, 60)} ({card.name})")
        return listed([*islice(names.values(), _HIDDEN_NAMED), *["others"] * (len(names) > _HIDDEN_NAMED)])

    for verdict in ("worse", "better"):
        kept = results(table, verdict)
        heard = {entry.line.outcome_key for entry in kept if entry.line.quote_key in quoted}
        if (verdict == "worse" or not kept) and (names := named(results(filtered, verdict))):
            yield f"The filters hide studies in which the treatment did {verdict} for {names}."
        unheard = (entry for entry in kept if entry.line.outcome_key not in heard)
        if (verdict == "worse" or not heard) and (names := named(unheard)):
            yield f"In the table, but not in the quotes of this length and wording: {verdict} for {names}."


def larger_left_out(
    question: Question, shown: Sequence[Card], absent: Iterable[Absent]
) -> tuple[Absent, ...]:
    """The largest absent studies that seem to be about the question, if they are larger than any shown."""

    def is_about_it(record: Record) -> bool:
        subject, rest = question.treatment or question.condition, seek(question.condition or question.outcome)
        named = not subject or seek(subject).places(record.title or record.abstract)
        return bool(named) and (not rest or rest.share(f"{record.title}\n{record.abstract}") >= 0.5)

    largest = max((card.size or guess_size(card.record) or 0 for card in shown), default=0)
    larger = [
        each
        for each in absent
        if each.size > largest and each.reason not in (ABSENT, *UNFIT_DESIGNS.values())
    ]
    ordered = sorted(larger, key=lambda each: -each.size)
    return tuple(islice((each for each in ordered if is_about_it(each.record)), _LARGER_NAMED))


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
    if search.bare and (not studies or 2 * search.bare > search.found):
        whose = (
            "The record has" if search.found == 1 else f"{search.bare:,} of the {search.found:,} records have"
        )
        yield f"{whose} no abstract, and so could not be read."
    yield from search.warnings
    if search.unread:
        more = _count(search.unread, "more matching record")
        read_on = "" if kept else f" {remedy('read_on')}"
        yield f"{'At least ' * search.cut}{more} {'was' if search.unread == 1 else 'were'} not read.{read_on}"
    if search.other_years:
        yield f"Outside the chosen years, and so not read: {_count(search.other_years, 'matching record')}."
    direct = [card for card in studies if card.direct]
    if not studies:
        if relevant:
            yield f"The filters and edits leave out every relevant study ({relevant:,})."
        elif search.unread:
            yield "None of the records that were read is relevant. Read more, or widen the filters."
        elif search.other_years or 2 * search.bare > search.found:
            return
        elif question.unknown:
            yield "No record matches these words. Check the spelling, or try another name."
        else:
            yield "Nothing relevant was found in this source. That does not show that no evidence exists."
        return
    if not shown:
        yield "No quote fits the chosen length and wording."
    lines = [line for card in studies for line in card.lines if not line.dropped]
    if len(direct) < _THIN and not any(card.design == "systematic review" for card in direct):
        yield "The evidence here is thin."
    sections = {quote.section for card in shown for quote in card.quotes}
    if "no clear difference" in sections or any(
        line.finding.verdict == "no clear difference" for line in lines
    ):
        yield '"No clear difference" does not mean no effect: a study may be too small to find one.'
    if (
        shown
        and not question.notice
        and "side effects" not in sections
        and not any(n.finding.adverse for n in lines)
    ):
        yield NO_SIDE_EFFECTS
    if not search.checked:
        yield "Retraction status was not checked against PubMed."


def _count(number: int, design: str) -> str:
    name = design if design != "other" else "study of unclear design"
    if number != 1:
        name = name.replace("study", "studies") if "study" in name else f"{name}s".replace("siss", "ses")
    return f"{number:,} {name}"
