"""What stands on an answer's page, in order, whatever the format."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from evidenceqa import __version__
from evidenceqa.answer.card import Card, Quote
from evidenceqa.answer.choosing_quotes import head_to_head
from evidenceqa.answer.model import DROPPED, Evidence
from evidenceqa.answer.naming import counted
from evidenceqa.answer.overview import NO_SIDE_EFFECTS
from evidenceqa.display import wording
from evidenceqa.display.news import describe_news
from evidenceqa.display.table import OutcomeTable, lay_out
from evidenceqa.errors import Interface, reword
from evidenceqa.records import Record

_ALWAYS_LISTED = ("retracted", DROPPED)


class CardEntry(NamedTuple):
    """A study with some of its quotes. ``first`` says that the page has not introduced it before."""

    card: Card
    first: bool = True


class Pairing(NamedTuple):
    """A row of the head-to-head table."""

    treatment: str
    comparator: str
    quotes: tuple[Quote, ...]


class PageSection(NamedTuple):
    """A heading over studies, over the head-to-head table, or over a note that there is nothing to show."""

    heading: str
    entries: tuple[CardEntry, ...] = ()
    pairings: tuple[Pairing, ...] = ()
    note: str = ""

    def table(self) -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
        """The head-to-head table as text: its headings, and a row for each quote."""
        rows: list[tuple[str, ...]] = [
            (own, other, f"{wording.mark(q).sign} {q.label}\n“{q.text}” ({wording.cite(q.record)})")
            for own, other, quotes in self.pairings
            for q in quotes
        ]
        return ("Treatment", "Against", "What the study says"), rows


def arrange(answer: Evidence) -> list[PageSection]:
    """The parts that have something to show. Each quote stands on one card."""
    seen: set[str] = set()
    parts = []
    for part in _by_finding(answer) if answer.settings.group_by == "finding" else _by_study(answer):
        if part.entries or part.pairings or part.note:
            entries = tuple(CardEntry(card, card.key not in seen) for card, _ in part.entries)
            parts.append(part._replace(entries=entries))
            seen.update(card.key for card, _ in entries)
    return parts


def _by_study(answer: Evidence) -> list[PageSection]:
    """Side effects follow the direct evidence, or lead it where the question is about safety."""
    question = answer.question
    safety = question.kind == "is it safe"

    def leads(card: Card, quote: Quote) -> bool:
        return safety and bool(question.outcome) and card.direct and quote.on_outcome

    def adverse(card: Card, quote: Quote) -> bool:
        stays = leads(card, quote) or (card.is_review and quote.role == "conclusion" and not safety)
        return card.direct and quote.section == "side effects" and not stays

    def rest(card: Card, quote: Quote) -> bool:
        return not leads(card, quote) and not adverse(card, quote)

    outcome = PageSection(wording.capitalised(question.outcome), _only(answer.cards, leads))
    lacking = NO_SIDE_EFFECTS if NO_SIDE_EFFECTS in answer.overview.notices else ""
    side_effects = PageSection("Side effects", _only(answer.cards, adverse), note=lacking)
    groups = [PageSection(group.heading, _only(group.cards, rest)) for group in answer.groups]
    direct = sum(group.kind != "indirect" for group in answer.groups)
    evidence = [*groups[:direct], PageSection("Head to head", pairings=_pairings(answer))]
    ordered = [outcome, side_effects, *evidence] if safety else [*evidence, side_effects]
    return [*ordered, *groups[direct:]]


def _by_finding(answer: Evidence) -> list[PageSection]:
    marks = list(wording.MARKS.values())
    if answer.question.kind == "is it safe":
        marks.sort(key=lambda mark: mark.name != "adverse")

    def saying(mark: wording.Mark) -> PageSection:
        return PageSection(
            mark.heading, _only(answer.cards, lambda card, q: card.direct and wording.mark(q) == mark)
        )

    return [
        *map(saying, marks),
        PageSection("Indirect evidence", _only(answer.cards, lambda card, _: not card.direct)),
    ]


def _pairings(answer: Evidence) -> tuple[Pairing, ...]:
    """For a question that asks which treatment is best. The order is the alphabet's, and no ranking."""
    cells = head_to_head(answer.cards) if answer.question.open else {}
    pairings = []
    for own, other in sorted(cells, key=lambda pair: (pair[0].lower(), pair[1].lower())):
        # The cards above hold every quote, so here a study says each thing once.
        best = {(q.record, q.label): q for q in sorted(cells[own, other], key=lambda quote: quote.priority)}
        quotes = tuple(quote for quote in cells[own, other] if quote in best.values())
        pairings.append(Pairing(wording.capitalised(own), other, quotes))
    return tuple(pairings)


def _only(cards: Iterable[Card], wanted: Callable[[Card, Quote], bool]) -> tuple[CardEntry, ...]:
    """The cards that have such quotes, with those alone."""
    kept = (replace(card, quotes=tuple(q for q in card.quotes if wanted(card, q))) for card in cards)
    return tuple(CardEntry(card) for card in kept if card.quotes)


@dataclass(frozen=True)
class Page:
    """An answer laid out, with the ``whole`` outcome table or its first screen.

    ``exclusions`` says whether a document lists every record that was left out, or only counts them.
    Remedies are put in the terms of the ``interface``.
    """

    answer: Evidence
    whole: bool = True
    exclusions: bool = False
    interface: Interface = "python"

    @cached_property
    def table(self) -> OutcomeTable:
        return lay_out(self.answer.outcomes, whole=self.whole)

    @cached_property
    def parts(self) -> list[PageSection]:
        return arrange(self.answer)

    @cached_property
    def cited(self) -> list[Record]:
        """The records that are quoted, in the order of the page, and those of the table's first screen."""
        cards = (entry.card for part in self.parts for entry in part.entries)
        records = (record for card in cards for record in (card.record, *(q.record for q in card.quotes)))
        tabled = (cells.record for cells in self.table.lines if not cells.folded)
        return list(dict.fromkeys([*records, *tabled]))

    @cached_property
    def left_out(self) -> dict[str, list[Record]]:
        """The excluded records by reason, the commonest first."""
        groups: dict[str, list[Record]] = {reason: [] for reason, _ in self.answer.overview.left_out}
        for record, reason in self.answer.excluded:
            groups[reason].append(record)
        return groups

    @property
    def listed_out(self) -> dict[str, list[Record]]:
        """Those that a document names. It always names retracted papers, and what the user dropped."""
        return {
            why: records for why, records in self.left_out.items() if self.exclusions or why in _ALWAYS_LISTED
        }

    @property
    def left_out_count(self) -> str:
        """Such as "12 left out: retracted (2); a protocol (10)."."""
        reasons = self.answer.overview.left_out
        counts = "; ".join(
            f"{reason} ({number:,})" if len(reasons) > 1 else reason for reason, number in reasons
        )
        return f"{sum(number for _, number in reasons):,} left out: {counts}." if reasons else ""

    @property
    def news(self) -> list[str]:
        """A heading and its items, after an update."""
        return describe_news(self.answer)

    @property
    def sample_notice(self) -> str:
        records = [*(card.record for card in self.answer.studies), *(r for r, _ in self.answer.screened_out)]
        return wording.SAMPLE_NOTICE if any(record.paraphrase for record in records) else ""

    @property
    def searched(self) -> list[str]:
        """The source, how much of it was read, and the date."""
        search = self.answer.search
        return list(filter(None, [f"From {search.source}", self.answer.overview.reading, search.date]))

    @property
    def queries(self) -> list[tuple[str, str]]:
        """The query, where it is more than the question, and how PubMed translated it."""
        search = self.answer.search
        names = {search.translation: "As PubMed read it", search.query: "Query"}
        return [
            (name, text)
            for text, name in reversed(names.items())
            if text not in ("", self.answer.question.text)
        ]

    @property
    def larger(self) -> dict[Record, str]:
        """A sentence for each absent study that is larger than any shown."""
        return {
            record: f"A larger study than any shown is not here ({reason}): {wording.cite(record)}, "
            f"with about {size:,} participants. {record.title}".strip()
            for record, size, reason in self.answer.overview.larger
        }

    @property
    def notices(self) -> list[str]:
        """Those for the head of the page."""
        placed = {part.note for part in self.parts}
        said = *self.larger.values(), self.filters, *self.answer.overview.notices
        return [reword(text, self.interface) for text in said if text and text not in placed]

    @property
    def about(self) -> str:
        """What this is, with any credit that is due."""
        return f"{self.answer.about} {'. Disclaimer: '.join(self.credit or ())}".strip()

    @property
    def notes(self) -> list[str]:
        """All that is said of the answer as a whole, for a format that has no head or foot."""
        overview = self.answer.overview
        said = (
            self.sample_notice,
            *self.news,
            overview.evidence,
            *self.larger.values(),
            self.filters,
            *overview.notices,
            self.about,
        )
        return [reword(text, self.interface) for text in said if text]

    @property
    def credit(self) -> tuple[str, str] | None:
        """The words and the address that NLM asks to stand with PubMed's results."""
        if not self.answer.search.online:
            return None
        from evidenceqa.sources.pubmed import CREDIT, DISCLAIMER_URL

        return CREDIT, DISCLAIMER_URL

    @property
    def filters(self) -> str:
        """The filters that are on, in a sentence, since they change what the answer seems to say."""
        settings = self.answer.settings
        first, last = settings.years
        said = [
            {"hedged": "hedged quotes", "factual": "quotes stated without a hedge"}.get(settings.wording),
            settings.designs and f"these designs: {', '.join(settings.designs)}",
            (first or last) and f"studies{f' from {first}' * bool(first)}{f' up to {last}' * bool(last)}",
        ]
        return f"Limited to {'; '.join(part for part in said if part)}." if any(said) else ""


def describe_methods(answer: Evidence) -> str:
    """How the answer was made, with what the user changed, in words fit for a report."""
    search, settings, page = answer.search, answer.settings, Page(answer)
    ceiling = f"{settings.ratio:.0%} of their sentences" if settings.ratio else f"{settings.words:,} words"
    method = " by the method of Niu, Zhu and Hirst" * (answer.method == "paper")
    sentences = [
        f"On {search.date}, {search.source} {'were' if search.source.endswith('given') else 'was'} searched "
        f"for “{search.query}”, and {search.read:,} of {counted(search.found, 'record')} were read "
        "automatically, by title and abstract.",
        answer.overview.counts,
        f"evidenceqa {__version__} read the studies' findings and{method} chose "
        f"{counted(len(answer.sentences), 'quote')} from {counted(len(answer.cards), 'study', 'studies')}, "
        f"within a ceiling of {ceiling}.",
        page.filters,
        _edits(answer),
        "Labels can be wrong. Full texts were not read, risk of bias was not assessed and nothing pooled.",
        f"Signature: {answer.signature}." * bool(answer.signature),
    ]
    return " ".join(filter(None, sentences))


def _edits(answer: Evidence) -> str:
    quotes = [quote for card in answer.included for quote in card.quotes]
    lines = [line for card in answer.included for line in card.lines]
    edits = [
        ("dropped", sum(card.key in answer.dropped for card in answer.studies), "study", "studies"),
        ("brought back", sum(card.restored for card in answer.included), "study", "studies"),
        ("pinned", sum(quote.pinned for quote in quotes), "sentence", ""),
        ("set", sum(quote.set_by == "user" for quote in quotes), "label", ""),
        ("dropped", sum(line.dropped for line in lines), "line of the table", "lines of the table"),
    ]
    said = [f"{verb} {counted(number, one, many)}" for verb, number, one, many in edits if number]
    return f"The user {', '.join(said)}." if said else ""
