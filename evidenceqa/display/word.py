"""An answer as a Word document: first a handout for a journal club, and then the rest of the table."""

import io
from collections.abc import Iterable
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from evidenceqa.answer.card import Card, Quote
from evidenceqa.answer.naming import capitalised
from evidenceqa.display import table, wording
from evidenceqa.display.page import CardEntry, Page, describe_methods
from evidenceqa.display.word_styles import TONES, Paper

_SHARES = (31, 20, 17, 17, 15)
_PLOT_CM, _WIDTH, _HEIGHT, _MARGIN = 2.5, 400, 56, 30  # and then pixels


def write(page: Page) -> bytes:
    answer = page.answer
    paper = Paper(answer.question.text, footer=page.sample_notice or answer.about)
    _head(paper, page)
    first, whole = table.lay_out(answer.outcomes, whole=False), page.table
    if first.blocks:
        _table(paper, table.TITLE, first)
        paper.add(f"The whole table, at the end, has {first.rest}." * bool(first.rest), "Small Print")
        paper.add(first.caption, "Small Print")
    for part in page.parts:
        paper.add(part.heading, "Heading 1")
        for entry in part.entries:
            _study(paper, page, entry)
        if part.pairings:
            paper.table(*part.table(), (3, 3, 10))
        paper.add(part.note)
    _closing(paper, page)
    if whole.rest:
        _table(paper, "The whole table", whole, new_page=True)
    for reason, records in page.listed_out.items():
        paper.add(f"Left out: {reason} ({len(records):,})", "Heading 2")
        for record in records:
            paper.add(wording.reference(record), "Small Print")
    return paper.to_bytes()


def _head(paper: Paper, page: Page) -> None:
    answer = page.answer
    paper.add(answer.question.text, "Title")
    paper.add("  ·  ".join(": ".join(part) for part in wording.reading(answer.question)), "Detail")
    paper.add(page.sample_notice, "Caution")
    for number, line in enumerate(page.news):
        paper.add(line, "List Bullet" if number else "Lead")
    paper.add(answer.overview.evidence, "Lead")
    paper.add(" · ".join(page.searched), "Detail")
    for notice in page.notices:
        paper.add(notice, "List Bullet")


def _table(paper: Paper, title: str, laid_out: table.OutcomeTable, *, new_page: bool = False) -> None:
    paper.add(title, "Heading 1", new_page=new_page)
    grid = paper.table((*table.COLUMNS, ""), (), _SHARES)
    if any(cells.whisker for cells in laid_out.lines):
        paper.picture(grid.cell(0, 4), _plot(None, "unclear"), _PLOT_CM, "A log axis from 0.2 to 5")
    for block in laid_out.blocks:
        paper.band(grid, block.heading, "Cell Comparator")
        for row in block.rows:
            paper.band(grid, row.name, "Cell Outcome")
            for cells in row.lines:
                study, result, arms, effect, plot = paper.row(grid)
                named, said, figures, estimates = cells.texts
                paper.link(study.paragraphs[0], named[0], wording.address(cells.record))
                _fill(paper, study, ["", "; ".join(named[1:])])
                _fill(paper, result, said, cells.mark.heading)
                paper.run(arms.paragraphs[0], "\n".join(figures))
                _fill(paper, effect, estimates)
                if cells.whisker:
                    described = f"{cells.study}, {row.name}: {cells.effect}"
                    paper.picture(plot, _plot(cells.whisker, cells.mark.name), _PLOT_CM, described)


def _fill(paper: Paper, cell: Any, lines: Iterable[str], style: str | None = None) -> None:
    for number, line in enumerate(lines):
        paper.run(cell.paragraphs[0], f"\n{line}" if number else line, "Aside" if number else style)


def _plot(whisker: table.Whisker | None, tone: str) -> io.BytesIO:
    """One line of the forest plot or, with no whisker, its axis."""

    def across(place: float) -> float:
        return _MARGIN + place * (_WIDTH - 2 * _MARGIN) / 100

    image, middle, colour = Image.new("RGB", (_WIDTH, _HEIGHT), "white"), _HEIGHT / 2, f"#{TONES[tone]}"
    pen = ImageDraw.Draw(image)
    if whisker is None:
        for tick in table.TICKS:
            at = across(table.place_of(tick)), middle
            pen.text(at, str(tick), colour, ImageFont.load_default(38), anchor="mm")
    else:
        low, estimate, high = map(across, whisker[:3])
        pen.line((across(50), 0, across(50), _HEIGHT), "#9aa0a6", 3)
        pen.line((low, middle, high, middle), colour, 6)
        box = estimate - 13, middle - 13, estimate + 13, middle + 13
        pen.rectangle(box, colour) if whisker.ratio else pen.ellipse(box, "white", colour, 6)
        for end, turn, beyond in ((low, 90, whisker.low == 0), (high, 270, whisker.high == 100)):
            if beyond:
                pen.regular_polygon((end, middle, 16), 3, turn, colour)
    content = io.BytesIO()
    image.save(content, "png")
    return content


def _study(paper: Paper, page: Page, entry: CardEntry) -> None:
    card = entry.card
    paper.add(" · ".join([wording.cite(card.record, card), *wording.facts(card)]), "Heading 2")
    paper.add(card.record.title * entry.first, "Detail")
    details = "  ·  ".join(": ".join(pair) for pair in wording.setting(card))
    paper.add(details * entry.first, "Detail")
    for caution in wording.cautions(card) * entry.first:
        paper.add(caution, "Caution")
    for quote in card.quotes:
        _quote(paper, page, card, quote)


def _quote(paper: Paper, page: Page, card: Card, quote: Quote) -> None:
    paragraph = paper.quotation(wording.mark(quote))
    if heading := wording.heading(page.answer.question, card, quote):
        paper.run(paragraph, f"{heading}\n", wording.mark(quote).heading)
    for text, cue in wording.pieces(quote):
        paper.run(paragraph, text).underline = cue or None
    for note in wording.footnotes(card, quote):
        paper.run(paragraph, f"\n{note}", "Aside")


def _closing(paper: Paper, page: Page) -> None:
    paper.add("References" * bool(page.cited), "Heading 1")
    for record in page.cited:
        paragraph = paper.add(f"{wording.reference(record)} ", "List Number")
        paper.link(paragraph, wording.address(record), wording.address(record))
    paper.add("Methods", "Heading 1")
    for text in (
        describe_methods(page.answer),
        capitalised(page.left_out_count),
        f"{page.about} {wording.UNDERLINED}",
    ):
        paper.add(text, "Small Print")
