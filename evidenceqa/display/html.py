"""An answer as HTML."""

from collections.abc import Iterator

from evidenceqa.answer.card import Card, Quote, record_key
from evidenceqa.answer.model import Evidence
from evidenceqa.display.look import TEMPLATES, fill, styled
from evidenceqa.display.news import news_items
from evidenceqa.display.page import Page, describe_methods
from evidenceqa.records import Record
from evidenceqa.text.markup import PARAGRAPH

TextRun = tuple[str, Quote | None]


def render(answer: Evidence) -> str:
    """The answer with its styles, to stand in a notebook or another page. It has no scripts."""
    return styled(render_body(Page(answer)))


def render_document(page: Page) -> str:
    """A whole file that loads nothing else, with the methods and the references."""
    body = render_body(page, methods=describe_methods(page.answer))
    return fill(TEMPLATES / "document.html", title=page.answer.question.text, body=styled(body))


def render_body(page: Page, *, editable: bool = False, methods: str = "") -> str:
    """The answer without its styles. ``editable`` adds the buttons that the workbench listens to."""
    answer = page.answer
    return fill(
        TEMPLATES / "answer.html",
        page=page,
        answer=answer,
        editable=editable,
        methods=methods,
        studies={card.key: card for card in answer.studies},
        shown={quote.key for quote in answer.sentences},
        table=page.table,
        news=news_items(answer),
        whole=page.whole,
        left_out=page.listed_out if methods else page.left_out,
        paragraphs=paragraphs,
        record_key=record_key,
    )


def paragraphs(record: Record, card: Card | None) -> list[list[TextRun]]:
    """A whole abstract in runs: each sentence with its quote, and what lies between them with None."""
    blocks: list[list[TextRun]] = [[]]
    for text, quote in _runs(record, card):
        first, *rest = [text] if quote else text.split(PARAGRAPH)
        blocks[-1].append((first, quote))
        blocks += [[(opening, None)] for opening in rest]
    return blocks


def _runs(record: Record, card: Card | None) -> Iterator[TextRun]:
    done = 0
    for quote in card.quotes if card else ():
        if quote.record == record:
            yield record.abstract[done : quote.start], None
            yield quote.text, quote
            done = quote.end
    yield record.abstract[done:], None
