"""The order and grouping of the cards on the page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from evidenceqa.answer.card import Card, Quote
from evidenceqa.question import Question

GroupKind = Literal["reviews", "studies", "other reviews", "indirect"]
_ORDER: tuple[GroupKind, ...] = ("reviews", "studies", "other reviews", "indirect")
_OTHERS = "Other studies"


@dataclass(frozen=True, slots=True)
class Group:
    """Cards under one heading."""

    kind: GroupKind
    heading: str
    cards: tuple[Card, ...]


def arrange(question: Question, cards: Sequence[Card]) -> tuple[Group, ...]:
    """Systematic reviews, then studies by comparator (by treatment, where none was asked), then the rest."""
    groups: dict[tuple[GroupKind, str], list[Card]] = {}
    spellings: dict[str, str] = {}
    for card in cards:
        kind, heading = _place(question, card)
        groups.setdefault((kind, spellings.setdefault(heading.casefold(), heading)), []).append(card)
    places = sorted(groups, key=lambda place: (_ORDER.index(place[0]), place[1] == _OTHERS))
    return tuple(Group(*place, tuple(groups[place])) for place in places)


def head_to_head(cards: Sequence[Card]) -> dict[tuple[str, str], tuple[Quote, ...]]:
    """The cells of a table: for each (treatment, comparator), the direct quotes that compare the two."""
    cells: dict[tuple[str, str], tuple[Quote, ...]] = {}
    for quote in (quote for card in cards if card.direct for quote in card.quotes):
        claims = quote.section in ("benefits", "harms", "no clear difference")
        if claims and quote.treatment and quote.comparator and quote.detail != "within one arm":
            pair = quote.treatment, quote.comparator
            cells[pair] = (*cells.get(pair, ()), quote)
    return cells


def _place(question: Question, card: Card) -> tuple[GroupKind, str]:
    if not card.direct:
        return "indirect", "Indirect evidence"
    if card.design == "systematic review":
        return "reviews", "What the reviews conclude"
    if card.is_review:
        return "other reviews", "Pooled analyses, narrative reviews and guidelines"
    if question.open and card.treatment:
        return "studies", card.treatment[0].upper() + card.treatment[1:]
    return "studies", f"Compared with {card.comparator}" if card.comparator else _OTHERS
