"""An answer as CSV: a row for each quote, finding and exclusion, and for each note on the whole."""

import csv
import io
from collections.abc import Iterator

from evidenceqa.answer.card import Card, Quote
from evidenceqa.display import wording
from evidenceqa.display.page import Page, describe_methods
from evidenceqa.records import Record

Row = dict[str, object]

_OF_QUOTE = ("section", "label", "treatment", "comparator", "hedged", "set_by", "pinned")
_OF_CARD = ("design", "size", "population", "indirect")
_OF_RECORD = ("pmid", "doi", "year", "title", "paraphrase")
_OF_ALL = (
    "kind",
    "study",
    "text",
    *_OF_QUOTE,
    *_OF_CARD,
    "arms",
    "notes",
    *_OF_RECORD,
    "citation",
    "question",
    "date",
)
_OF_FINDING = (
    "verdict",
    "primary",
    "adverse",
    "subgroup",
    "non_inferior",
    "certainty",
    "value",
    "comparator_value",
    "effect",
)
_OF_ESTIMATE = ("measure", "estimate", "low", "high")
_WORKED_OUT = ("worked_out_difference", "worked_out_nnt", "worked_out_nnh", "worked_out", "time_span")
COLUMNS = (
    *_OF_ALL,
    "heading",
    "outcome",
    "outcome_words",
    *_OF_FINDING,
    *_OF_ESTIMATE,
    *_WORKED_OUT,
    "doses",
    "follow_up",
)


def write(page: Page) -> str:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    answer, table = page.answer, io.StringIO()
    writer = csv.DictWriter(table, COLUMNS, lineterminator="\n")
    writer.writeheader()
    for row in _rows(page):
        row |= {"question": answer.question.text, "date": answer.search.date}
        writer.writerow({name: inert(cell) for name, cell in row.items()})
    return f"\ufeff{table.getvalue()}"


def inert(cell: object) -> object:
    """A spreadsheet runs a cell that opens like a formula, so such text gets an apostrophe."""
    if isinstance(cell, str) and wording.printable(cell).lstrip().startswith(("=", "+", "-", "@")):
        return f"'{cell}"
    return cell


def finding_rows(page: Page) -> Iterator[Row]:
    """A row for each line of the outcome table. A difference is in patients of a hundred."""
    for heading, name, cells in (
        (block.heading, row.name, cells)
        for block in page.table.blocks
        for row in block.rows
        for cells in row.lines
    ):
        line, finding, difference = cells.line, cells.line.finding, cells.line.difference
        yield {
            "kind": "finding",
            "text": finding.sentence.text,
            "heading": heading,
            "outcome": name,
            "outcome_words": line.words,
            "treatment": finding.arm,
            "set_by": line.set_by,
            **{name: getattr(finding, name) for name in ("comparator", "hedged", *_OF_FINDING)},
            **{name: getattr(finding.estimate, name, None) for name in _OF_ESTIMATE},
            "worked_out_difference": difference and round(difference.points, 2),
            "worked_out_nnt": line.needed if finding.verdict == "better" else None,
            "worked_out_nnh": line.needed if finding.verdict == "worse" else None,
            "worked_out": cells.absolute,
            "time_span": difference and difference.span,
            "doses": " and ".join(filter(None, [line.treatment.dose, line.against.dose])),
            "follow_up": "".join(cells.card.said("duration")),
            **_study(cells.card),
            "notes": " | ".join([*cells.card.cautions, *wording.trust_words(cells.card), *cells.remarks]),
            **_record(cells.record),
            "study": cells.study,
        }


def _rows(page: Page) -> Iterator[Row]:
    answer = page.answer
    yield from (_quote(card, quote) for card in answer.cards for quote in card.quotes)
    yield from finding_rows(page)
    yield from ({"kind": "excluded", "text": reason, **_record(record)} for record, reason in answer.excluded)
    for note in page.notes:
        yield {"kind": "note", "text": note}
    yield {"kind": "methods", "text": describe_methods(answer)}


def _quote(card: Card, quote: Quote) -> Row:
    return {
        "kind": "quote",
        "text": quote.text,
        **{name: getattr(quote, name) for name in _OF_QUOTE},
        **_study(card),
        "notes": " | ".join([*card.cautions, *wording.footnotes(card, quote, hedges=True)]),
        **_record(quote.record),
    }


def _study(card: Card) -> Row:
    return {**{name: getattr(card, name) for name in _OF_CARD}, "arms": "; ".join(card.arms)}


def _record(record: Record) -> Row:
    values = {name: getattr(record, name) for name in _OF_RECORD}
    return {"study": wording.study_name(record), "citation": wording.reference(record), **values}
