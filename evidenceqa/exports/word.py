"""An answer as a Word document."""

import io
from typing import Any

from matplotlib.figure import Figure

from evidenceqa.answer.card import Card, Quote
from evidenceqa.answer.model import Answer
from evidenceqa.exports.word_styles import Paper
from evidenceqa.views import wording
from evidenceqa.views.figures import plot_style
from evidenceqa.views.methods import describe_methods
from evidenceqa.views.page import Page
from evidenceqa.views.parts import Entry
from evidenceqa.views.pictures import ForestPlot, forest_plots, rate_charts, study_grid

_FIGURE_INCHES = 6.5
_ROWS_TO_A_FIGURE = 8


def write(answer: Answer) -> bytes:
    page = Page(answer)
    paper = Paper(answer.question.text, footer=page.sample_notice or answer.about)
    _head(paper, page)
    for part in page.parts:
        paper.add(part.heading, "Heading 1")
        for entry in part.entries:
            _study(paper, page, entry)
        if part.pairings:
            paper.table(*part.table(), (3, 3, 10))
        paper.add(part.note)
    _pictures(paper, answer)
    _closing(paper, page)
    return paper.to_bytes()


def _head(paper: Paper, page: Page) -> None:
    answer = page.answer
    paper.add(answer.question.text, "Title")
    paper.add("  ·  ".join(": ".join(part) for part in wording.reading(answer.question)), "Detail")
    paper.add(page.sample_notice, "Caution")
    paper.add(answer.glance.evidence, "Lead")
    for line in (" · ".join(page.searched), *(": ".join(query) for query in page.queries)):
        paper.add(line, "Detail")
    for notice in page.notices:
        paper.add(notice, "List Bullet")


def _study(paper: Paper, page: Page, entry: Entry) -> None:
    card = entry.card
    paper.add(wording.cite(card.record), "Heading 2")
    paper.add(card.record.title * entry.first, "Study")
    details = (": ".join(pair) for pair in wording.setting(card) if entry.first)
    for line in (" · ".join(wording.facts(card)), *details):
        paper.add(line, "Detail")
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


def _pictures(paper: Paper, answer: Answer) -> None:
    grid, charts, plots = study_grid(answer), rate_charts(answer), forest_plots(answer)
    if grid.rows:
        paper.add(grid.title, "Heading 1")
        paper.add(grid.caption, "Detail")
        paper.table(*grid.as_text(), (7, *[3] * len(grid.columns)))
    if charts or plots:
        paper.add("The numbers", "Heading 1")
    if charts:
        paper.add(charts[0].title, "Heading 2")
        paper.add(charts[0].caption, "Detail")
    for chart in charts:
        paper.add(f"{chart.study}: {chart.outcome}", "Study")
        _figure(paper, chart, 0.24 * len(chart.rates), chart.figures, foot=0.05)
    for plot in plots:
        paper.add(plot.title, "Heading 2")
        paper.add(plot.caption * (plot is plots[0]), "Detail")
        # A picture cannot break across pages.
        for first in range(0, len(plot.rows), _ROWS_TO_A_FIGURE):
            rows = plot.rows[first : first + _ROWS_TO_A_FIGURE]
            lines = max(row.label.count("\n") + 1 for row in rows)
            described = "; ".join(f"{row.study}, {row.outcome}: {row.figures}" for row in rows)
            _figure(
                paper, ForestPlot(plot.measure, rows), len(rows) * (0.15 * lines + 0.12), described, foot=0.3
            )


def _figure(paper: Paper, picture: Any, inches: float, description: str, *, foot: float) -> None:
    """Every picture's axis has the same place, so that one lines up with the next."""
    image = io.BytesIO()
    with plot_style():
        figure = Figure((_FIGURE_INCHES, inches + foot))
        picture.plot(figure.add_axes((0.5, foot / (inches + foot), 0.27, inches / (inches + foot))))
        figure.savefig(image, format="png", dpi=200)
    paper.picture(image, description)


def _closing(paper: Paper, page: Page) -> None:
    paper.add("Methods", "Heading 1")
    paper.add(describe_methods(page.answer))
    paper.add(f"{page.about} {wording.UNDERLINED}")
    paper.add("References" * bool(page.cited), "Heading 1")
    for record in page.cited:
        paper.add(wording.reference(record), "List Number")
    paper.add("Left out" * bool(page.left_out), "Heading 1")
    for reason, records in page.left_out.items():
        paper.add(f"{wording.capitalised(reason)} ({len(records):,})", "Heading 2")
        for record in records:
            paper.add(wording.reference(record), "Small Print")
