"""The body of an answer: which quotes stand under which heading."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from evidenceqa.answer.card import Card, Quote
from evidenceqa.answer.glance import NO_SIDE_EFFECTS
from evidenceqa.answer.layout import head_to_head
from evidenceqa.answer.model import Answer
from evidenceqa.views import wording


class Entry(NamedTuple):
    """A study with some of its quotes. ``first`` says that the page has not introduced it before."""

    card: Card
    first: bool = True


class Pairing(NamedTuple):
    """A row of the head-to-head table."""

    treatment: str
    comparator: str
    quotes: tuple[Quote, ...]


class Part(NamedTuple):
    """A heading over studies, over the head-to-head table, or over a note that there is nothing to show."""

    heading: str
    entries: tuple[Entry, ...] = ()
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


def arrange(answer: Answer) -> list[Part]:
    """The parts that have something to show. Each quote stands on one card."""
    seen: set[str] = set()
    parts = []
    for part in _by_finding(answer) if answer.settings.group_by == "finding" else _by_study(answer):
        if part.entries or part.pairings or part.note:
            entries = tuple(Entry(card, card.key not in seen) for card, _ in part.entries)
            parts.append(part._replace(entries=entries))
            seen.update(card.key for card, _ in entries)
    return parts


def _by_study(answer: Answer) -> list[Part]:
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

    outcome = Part(wording.capitalised(question.outcome), _only(answer.cards, leads))
    lacking = NO_SIDE_EFFECTS if NO_SIDE_EFFECTS in answer.glance.notices else ""
    side_effects = Part("Side effects", _only(answer.cards, adverse), note=lacking)
    groups = [Part(group.heading, _only(group.cards, rest)) for group in answer.groups]
    direct = sum(group.kind != "indirect" for group in answer.groups)
    evidence = [*groups[:direct], Part("Head to head", pairings=_pairings(answer))]
    ordered = [outcome, side_effects, *evidence] if safety else [*evidence, side_effects]
    return [*ordered, *groups[direct:]]


def _by_finding(answer: Answer) -> list[Part]:
    marks = list(wording.MARKS.values())
    if answer.question.kind == "is it safe":
        marks.sort(key=lambda mark: mark.name != "adverse")

    def saying(mark: wording.Mark) -> Part:
        return Part(
            mark.heading, _only(answer.cards, lambda card, q: card.direct and wording.mark(q) == mark)
        )

    return [
        *map(saying, marks),
        Part("Indirect evidence", _only(answer.cards, lambda card, _: not card.direct)),
    ]


def _pairings(answer: Answer) -> tuple[Pairing, ...]:
    """For a question that asks which treatment is best. The order is the alphabet's, and no ranking."""
    cells = head_to_head(answer.cards) if answer.question.open else {}
    pairings = []
    for own, other in sorted(cells, key=lambda pair: (pair[0].lower(), pair[1].lower())):
        # The cards above hold every quote, so here a study says each thing once.
        best = {(q.record, q.label): q for q in sorted(cells[own, other], key=lambda quote: quote.priority)}
        quotes = tuple(quote for quote in cells[own, other] if quote in best.values())
        pairings.append(Pairing(wording.capitalised(own), other, quotes))
    return tuple(pairings)


def _only(cards: Iterable[Card], wanted: Callable[[Card, Quote], bool]) -> tuple[Entry, ...]:
    """The cards that have such quotes, with those alone."""
    kept = (replace(card, quotes=tuple(q for q in card.quotes if wanted(card, q))) for card in cards)
    return tuple(Entry(card) for card in kept if card.quotes)
