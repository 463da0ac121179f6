"""The methods paragraph that goes with every export."""

from evidenceqa import __version__
from evidenceqa.answer.model import Answer
from evidenceqa.answer.naming import counted
from evidenceqa.views.page import Page


def describe_methods(answer: Answer) -> str:
    """How the answer was made, with what the user changed, in words fit for a report."""
    search, settings, page = answer.search, answer.settings, Page(answer)
    ceiling = f"{settings.ratio:.0%} of their sentences" if settings.ratio else f"{settings.words:,} words"
    method = " by the method of Niu, Zhu and Hirst" * (answer.method == "paper")
    sentences = [
        f"On {search.date}, {search.source} {'were' if search.source.endswith('given') else 'was'} searched "
        f"for “{search.query}”, and {search.read:,} of {counted(search.found, 'record')} were read "
        "automatically, by title and abstract.",
        answer.glance.counts,
        f"evidenceqa {__version__} read the studies' findings and{method} chose "
        f"{counted(len(answer.sentences), 'quote')} from {counted(len(answer.cards), 'study', 'studies')}, "
        f"within a ceiling of {ceiling}.",
        page.filters,
        _edits(answer),
        "Labels can be wrong. Full texts were not read, risk of bias was not assessed and nothing pooled.",
        f"Signature: {answer.signature}." * bool(answer.signature),
    ]
    return " ".join(filter(None, sentences))


def _edits(answer: Answer) -> str:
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
