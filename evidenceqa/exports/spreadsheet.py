"""An answer as CSV: a row for each quote, for each exclusion, and for each note on the whole."""

import csv
import io
from collections.abc import Iterator

from evidenceqa.answer.card import Card, Quote
from evidenceqa.answer.model import Answer
from evidenceqa.records import Record
from evidenceqa.views import wording
from evidenceqa.views.methods import describe_methods
from evidenceqa.views.page import Page

Row = dict[str, object]

_OF_QUOTE = ("section", "label", "treatment", "comparator", "hedged", "set_by", "pinned")
_OF_CARD = ("design", "size", "population", "indirect")
_OF_RECORD = ("pmid", "doi", "year", "title", "paraphrase")
COLUMNS = ("kind", "study", "text", *_OF_QUOTE, *_OF_CARD, "arms", "notes", *_OF_RECORD, "citation")


def write(answer: Answer) -> str:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    table = io.StringIO()
    writer = csv.DictWriter(table, (*COLUMNS, "question", "date"), lineterminator="\n")
    writer.writeheader()
    for row in _rows(answer):
        row |= {"question": answer.question.text, "date": answer.search.date}
        writer.writerow({name: inert(cell) for name, cell in row.items()})
    return f"\ufeff{table.getvalue()}"


def inert(cell: object) -> object:
    """A spreadsheet runs a cell that opens like a formula, so such text gets an apostrophe."""
    if isinstance(cell, str) and wording.printable(cell).lstrip().startswith(("=", "+", "-", "@")):
        return f"'{cell}"
    return cell


def _rows(answer: Answer) -> Iterator[Row]:
    yield from (_quote(card, quote) for card in answer.cards for quote in card.quotes)
    yield from ({"kind": "excluded", "text": reason, **_record(record)} for record, reason in answer.excluded)
    for note in Page(answer).notes:
        yield {"kind": "note", "text": note}
    yield {"kind": "methods", "text": describe_methods(answer)}


def _quote(card: Card, quote: Quote) -> Row:
    return {
        "kind": "quote",
        "text": quote.text,
        **{name: getattr(quote, name) for name in _OF_QUOTE},
        **{name: getattr(card, name) for name in _OF_CARD},
        "arms": "; ".join(card.arms),
        "notes": " | ".join([*card.cautions, *wording.footnotes(card, quote, hedges=True)]),
        **_record(quote.record),
    }


def _record(record: Record) -> Row:
    values = {name: getattr(record, name) for name in _OF_RECORD}
    return {"study": wording.study_name(record), "citation": wording.reference(record), **values}
