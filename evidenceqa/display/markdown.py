"""An answer as Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence

from evidenceqa.answer.card import Card, Quote
from evidenceqa.display import table, wording
from evidenceqa.display.page import CardEntry, Page, describe_methods
from evidenceqa.records import Record

# Only what could be read as markup is escaped, so that "P<0.01" and "[CI]" stay legible in the source.
_MARKUP = re.compile(r"[\\`*_|$~]|\](?=[(\[:])|&(?=#?\w+;)|^[#>+=-]|#$")
_TAG = re.compile(r"<(?=[A-Za-z/!?])")
_NUMBERED = re.compile(r"^(\d+)([.)] )")


def write(page: Page) -> str:
    return "\n\n".join(filter(None, [*_head(page), *_body(page), *_closing(page)])) + "\n"


def escaped(text: str) -> str:
    """Text that Markdown shows as it is written."""
    text = _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    return _NUMBERED.sub(r"\1\\\2", _TAG.sub("&lt;", text))


def _head(page: Page) -> Iterator[str]:
    answer = page.answer
    yield f"# {escaped(answer.question.text)}"
    yield " · ".join(f"**{name}:** {escaped(words)}" for name, words in wording.reading(answer.question))
    yield f"*{page.sample_notice}*" * bool(page.sample_notice)
    yield from (f"**{escaped(page.news[0])}**", _list(page.news[1:])) if page.news else ()
    yield f"**{escaped(answer.overview.evidence)}**"
    yield _list([" · ".join(page.searched), *(": ".join(query) for query in page.queries), *page.notices])


def _body(page: Page) -> Iterator[str]:
    first = table.lay_out(page.answer.outcomes, whole=False)
    yield from _outcomes(table.TITLE, first)
    yield escaped(f"The whole table, at the end, has {first.rest}.") * bool(first.rest)
    yield table.CAPTION * bool(first.blocks)
    for part in page.parts:
        yield f"## {escaped(part.heading)}"
        for entry in part.entries:
            yield from _study(page, entry)
        if part.pairings:
            yield _table(*part.table())
        yield part.note


def _study(page: Page, entry: CardEntry) -> Iterator[str]:
    card = entry.card
    yield f"### {escaped(wording.cite(card.record, card))}"
    yield escaped(card.record.title) * entry.first
    details = [*(": ".join(pair) for pair in wording.setting(card)), *wording.cautions(card)]
    yield _list([" · ".join(wording.facts(card)), *details * entry.first])
    yield from (_quote(page, card, quote) for quote in card.quotes)


def _quote(page: Page, card: Card, quote: Quote) -> str:
    heading = wording.heading(page.answer.question, card, quote)
    notes = (f"*{escaped(note)}*" for note in wording.footnotes(card, quote, hedges=True))
    lines = filter(None, [f"**{escaped(heading)}**" * bool(heading), escaped(quote.text), *notes])
    return "  \n".join(f"> {line}" for line in lines)


def _outcomes(title: str, laid_out: table.OutcomeTable) -> Iterator[str]:
    yield f"## {title}" * bool(laid_out.blocks)
    for block in laid_out.blocks:
        rows = ([row.name, *map("; ".join, cells.texts)] for row in block.rows for cells in row.lines)
        yield from (f"### {escaped(block.heading)}", _table(("Outcome", *table.COLUMNS), rows))


def _closing(page: Page) -> Iterator[str]:
    if page.cited:
        yield "## References"
        references = map(_reference, page.cited)
        yield "\n".join(f"{number}. {reference}" for number, reference in enumerate(references, 1))
    yield "## Methods"
    yield from map(escaped, (describe_methods(page.answer), page.left_out_count, page.about))
    yield from _outcomes("The whole table", page.table) if page.table.rest else ()
    yield "## Left out" * bool(page.listed_out)
    for reason, records in page.listed_out.items():
        yield from (f"### {escaped(wording.capitalised(reason))}", _list(map(wording.reference, records)))


def _reference(record: Record) -> str:
    address = wording.address(record)
    return escaped(wording.reference(record)) + f" <{address}>" * bool(address)


def _list(lines: Iterable[str]) -> str:
    return "\n".join(f"- {escaped(line)}" for line in lines)


def _table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = ([escaped(cell.replace("\n", "; ")) for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (columns, ["---"] * len(columns), *cells))
