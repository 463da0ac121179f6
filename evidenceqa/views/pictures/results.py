"""Which sentences the pictures are drawn from."""

from evidenceqa.answer.card import Card, Quote
from evidenceqa.answer.model import Answer
from evidenceqa.views.wording import study_name


def results(card: Card) -> list[Quote]:
    """Every result of a study that bears on the question, so that a short answer hides none in a picture."""
    bearing = (q for q in card.quotes if q.priority > 0 or q.pinned or q.set_by == "user")
    return [quote for quote in bearing if quote.section != "context"]


def quoted_studies_results(answer: Answer) -> list[tuple[str, Quote]]:
    """The results of the studies that are on the page, each with its study's name."""
    whole = {card.key: card for card in answer.studies}
    return [
        (study_name(quote.record) + " (indirect)" * (not card.direct), quote)
        for card in answer.cards
        for quote in results(whole[card.key])
    ]
