"""Choosing, within the length, which quotes an answer shows."""

from collections.abc import Sequence
from dataclasses import replace

from evidenceqa.answer.card import Card
from evidenceqa.answer.settings import Settings
from evidenceqa.question import Question


def compose(question: Question, studies: Sequence[Card], settings: Settings) -> tuple[Card, ...]:
    """The cards that fit, each with its chosen quotes in the abstract's order."""
    by_words = settings.ratio is None
    room = (
        settings.words or 0
        if settings.ratio is None
        else round(settings.ratio * sum(len(c.quotes) for c in studies))
    )
    offers = sorted(
        ((not quote.pinned, place + rank, rank, quote.start), quote)
        for rank, card in enumerate(studies)
        for place, quote in enumerate(sorted(card.quotes, key=lambda quote: -quote.priority))
        if quote.pinned
        or (quote.priority > 0 and settings.wording in ("all", "hedged" if quote.hedged else "factual"))
    )
    chosen = set()
    for (_, _, rank, start), quote in offers:
        cost = len(quote.text.split()) if by_words else 1
        if cost <= room or quote.pinned:
            room -= cost
            chosen.add((rank, start))
    cards = (
        replace(c, quotes=tuple(q for q in c.quotes if (r, q.start) in chosen)) for r, c in enumerate(studies)
    )
    return tuple(card for card in cards if card.quotes)
