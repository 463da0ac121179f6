"""What stands on an answer's page, in order, whatever the format."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from evidenceqa.answer.card import Card, Quote
from evidenceqa.answer.layout import head_to_head
from evidenceqa.answer.model import Answer
from evidenceqa.records import Record
from evidenceqa.views import wording


class Entry(NamedTuple):
    """A study with some of its quotes. ``first`` says that the page has not introduced it before."""

    card: Card
    first: bool


class Part(NamedTuple):
    heading: str
    entries: tuple[Entry, ...]


class Pairing(NamedTuple):
    """A row of the head-to-head table."""

    treatment: str
    comparator: str
    quotes: tuple[Quote, ...]


@dataclass(frozen=True)
class Page:
    """An answer laid out as study cards or, with ``by_finding``, as quotes grouped by what they say."""

    answer: Answer
    by_finding: bool = False

    PAIRING_COLUMNS = ("Treatment", "Against", "What the study says")

    @cached_property
    def parts(self) -> list[Part]:
        seen: set[str] = set()
        parts = []
        for heading, cards in self._by_finding() if self.by_finding else self._by_study():
            if cards:
                parts.append(Part(heading, tuple(Entry(card, card.key not in seen) for card in cards)))
                seen.update(card.key for card in cards)
        return parts

    @cached_property
    def pairings(self) -> list[Pairing]:
        """For a question that asks which treatment is best. The order is the alphabet's, and no ranking."""
        cells = head_to_head(self.answer.cards) if self.answer.question.open else {}
        pairs = sorted(cells, key=lambda pair: (pair[0].lower(), pair[1].lower()))
        return [Pairing(wording.capitalised(own), other, cells[own, other]) for own, other in pairs]

    def pairing_rows(self) -> Iterator[tuple[str, str, str]]:
        """The head-to-head table as text, with a row for each quote."""
        for own, other, quotes in self.pairings:
            for quote in quotes:
                said = (
                    f"{wording.mark(quote).sign} {quote.label}\n“{quote.text}” ({wording.cite(quote.record)})"
                )
                yield own, other, said

    @cached_property
    def cited(self) -> list[Record]:
        """The records that are quoted, in the order of the page."""
        cards = (entry.card for part in self.parts for entry in part.entries)
        records = (record for card in cards for record in (card.record, *(q.record for q in card.quotes)))
        return list(dict.fromkeys(records))

    @cached_property
    def left_out(self) -> dict[str, list[Record]]:
        """The excluded records by reason, the commonest first."""
        groups: dict[str, list[Record]] = {reason: [] for reason, _ in self.answer.glance.left_out}
        for record, reason in self.answer.excluded:
            groups[reason].append(record)
        return groups

    @property
    def sample_notice(self) -> str:
        records = [*(card.record for card in self.answer.studies), *(r for r, _ in self.answer.screened_out)]
        return wording.SAMPLE_NOTICE if any(record.paraphrase for record in records) else ""

    @property
    def searched(self) -> list[str]:
        """The source, how much of it was read, and the date."""
        search = self.answer.search
        return list(filter(None, [f"From {search.source}", self.answer.glance.reading, search.date]))

    @property
    def queries(self) -> list[tuple[str, str]]:
        """The query, where it is more than the question, and how PubMed translated it."""
        search = self.answer.search
        names = {getattr(search, "translation", ""): "As PubMed read it", search.query: "Query"}
        return [
            (name, text)
            for text, name in reversed(names.items())
            if text not in ("", self.answer.question.text)
        ]

    @property
    def notices(self) -> list[str]:
        return list(filter(None, [self.filters, *self.answer.glance.notices]))

    @property
    def about(self) -> str:
        """What this is, with any credit that is due."""
        return f"{self.answer.about} {'. Disclaimer: '.join(self.credit or ())}".strip()

    @property
    def notes(self) -> list[str]:
        """All that is said of the answer as a whole, for a format that has no head or foot."""
        return list(
            filter(None, [self.sample_notice, self.answer.glance.evidence, *self.notices, self.about])
        )

    @property
    def credit(self) -> tuple[str, str] | None:
        """The words and the address that NLM asks to stand with PubMed's results."""
        if self.answer.search.source != "PubMed":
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

    def _by_study(self) -> list[tuple[str, list[Card]]]:
        """Side effects follow the direct evidence, or lead it where the question is about safety."""
        question, groups = self.answer.question, self.answer.groups
        safety = question.kind == "is it safe"
        direct = [card for card in self.answer.cards if card.direct]

        def leads(card: Card, quote: Quote) -> bool:
            return safety and bool(question.outcome) and card.direct and quote.on_outcome

        def adverse(card: Card, quote: Quote) -> bool:
            stays = leads(card, quote) or (card.is_review and quote.role == "conclusion" and not safety)
            return card.direct and quote.section == "side effects" and not stays

        def rest(card: Card, quote: Quote) -> bool:
            return not leads(card, quote) and not adverse(card, quote)

        parts = [(group.heading, _only(group.cards, rest)) for group in groups]
        place = 0 if safety else sum(group.kind != "indirect" for group in groups)
        parts.insert(place, ("Side effects", _only(direct, adverse)))
        return [(wording.capitalised(question.outcome), _only(direct, leads)), *parts]

    def _by_finding(self) -> list[tuple[str, list[Card]]]:
        cards = self.answer.cards
        marks = list(wording.MARKS.values())
        if self.answer.question.kind == "is it safe":
            marks.sort(key=lambda mark: mark.name != "adverse")

        def saying(mark: wording.Mark) -> list[Card]:
            return _only(cards, lambda card, quote: card.direct and wording.mark(quote) == mark)

        parts = [(mark.heading, saying(mark)) for mark in marks]
        return [*parts, ("Indirect evidence", [card for card in cards if not card.direct])]


def _only(cards: Iterable[Card], wanted: Callable[[Card, Quote], bool]) -> list[Card]:
    """The cards that have such quotes, with those alone."""
    kept = (replace(card, quotes=tuple(q for q in card.quotes if wanted(card, q))) for card in cards)
    return [card for card in kept if card.quotes]
