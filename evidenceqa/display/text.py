"""An answer as plain text, for a terminal."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from evidenceqa.answer.card import Card, Quote
from evidenceqa.display import table, wording
from evidenceqa.display.page import CardEntry, Page, PageSection
from evidenceqa.errors import remedy, reword

_BOLD, _DIM, _UNDERLINE = "1", "2", "4"
_COLOURS = {"benefit": "1;34", "harm": "1;31", "adverse": "1;35"}
_MOST_LISTED = 8


def render(page: Page, *, width: int | None = None, colour: bool = False) -> str:
    """The answer, with each quote whole on one line unless ``width`` asks to wrap it.

    ``colour`` adds a terminal's colours, and underlines the hedge cues that are otherwise named.
    """
    return "\n".join(_Writer(page, width, colour).lines())


@dataclass(frozen=True)
class _Writer:
    page: Page
    width: int | None
    colour: bool

    def lines(self) -> Iterator[str]:
        yield from self._head()
        yield from self._table()
        for part in self.page.parts:
            yield from self._part(part)
        yield from self._left_out()
        yield ""
        yield self._line(self.page.about, style=_DIM)

    def _head(self) -> Iterator[str]:
        page, answer = self.page, self.page.answer
        yield self._line(answer.question.text, style=_BOLD)
        yield self._line(" · ".join(f"{name}: {words}" for name, words in wording.reading(answer.question)))
        if news := page.news:
            yield from (*self._heading(news[0]), *(self._line(item, 2) for item in news[1:]))
        if page.sample_notice:
            yield from ("", self._line(page.sample_notice))
        yield from (
            "",
            self._line(answer.overview.evidence, style=_BOLD),
            self._line(" · ".join(page.searched)),
            self._line(answer.overview.counts),
        )
        yield from (self._line(": ".join(query), style=_DIM) for query in page.queries)
        yield from (self._line(f"Note: {notice}") for notice in page.notices)

    def _part(self, part: PageSection) -> Iterator[str]:
        yield from self._heading(part.heading)
        for entry in part.entries:
            yield from self._study(entry)
        for treatment, _, quotes in part.pairings:
            yield ""
            for quote in quotes:
                said = f"{wording.mark(quote).sign} {treatment} · {quote.label}"
                yield self._line(f"{said} [{wording.cite(quote.record)}]", 2)
        if part.note:
            yield from ("", self._line(part.note, 2))

    def _study(self, entry: CardEntry) -> Iterator[str]:
        card = entry.card
        yield from ("", self._line(wording.cite(card.record, card), 2, _BOLD))
        if entry.first and card.record.title:
            yield self._line(card.record.title, 2)
        yield self._line(" · ".join(wording.facts(card)), 2, _DIM)
        if entry.first:
            yield from (self._line(f"{name}: {words}", 2, _DIM) for name, words in wording.setting(card))
            yield from (self._line(caution, 2) for caution in wording.cautions(card))
        for quote in card.quotes:
            yield from self._quote(card, quote)

    def _quote(self, card: Card, quote: Quote) -> Iterator[str]:
        yield ""
        if heading := wording.heading(self.page.answer.question, card, quote):
            yield self._line(heading, 4, _COLOURS.get(wording.mark(quote).name, _BOLD))
        runs = ((wording.printable(text), cue) for text, cue in wording.pieces(quote))
        text = "".join(self._styled(run, _UNDERLINE * cue) for run, cue in runs)
        source = wording.printable(wording.identifier(quote.record) or wording.study_name(quote.record))
        yield self._wrapped(f"“{text}” [{source}]", 4)
        yield from (
            self._line(note, 4, _DIM) for note in wording.footnotes(card, quote, hedges=not self.colour)
        )

    def _table(self) -> Iterator[str]:
        laid_out = self.page.table
        yield from self._heading(table.TITLE) if laid_out.blocks else ()
        for block in laid_out.blocks:
            yield from ("", self._line(block.heading, style=_BOLD))
            for row in block.rows:
                yield self._line(row.name, 2, _BOLD)
                for cells in row.lines:
                    study, (verdict, *remarks), arms, effects = cells.texts
                    said = " · ".join([verdict, study[0], " vs ".join(arms), *effects])
                    coloured = self._styled(verdict, _COLOURS.get(cells.mark.name, _BOLD))
                    yield self._line(said, 4).replace(verdict, coloured, 1)
                    yield self._line(
                        " · ".join(
                            [
                                *remarks,
                                *study[1:],
                                *[wording.identifier(cells.record)] * bool(cells.record.pmid),
                            ]
                        ),
                        6,
                        _DIM,
                    )
        if laid_out.rest and not self.page.whole:
            more = reword(remedy("whole_table"), self.page.interface)
            yield from ("", self._line(f"The whole table has {laid_out.rest}. {more}"))
        if any(cells.absolute for cells in laid_out.lines):
            yield self._line("† Worked out from the two printed shares. Nothing is pooled.", style=_DIM)

    def _left_out(self) -> Iterator[str]:
        if self.page.left_out:
            yield from (*self._heading("Left out"), "")
        for reason, records in self.page.left_out.items():
            names = [wording.identifier(record) or wording.study_name(record) for record in records]
            listed = f" ({', '.join(names)})" if len(names) <= _MOST_LISTED or self.page.exclusions else ""
            yield self._line(f"{wording.capitalised(reason)}: {len(records):,}{listed}", 2)

    def _heading(self, text: str) -> tuple[str, ...]:
        return "", self._line(text, style=_BOLD), self._styled("─" * min(len(text), self.width or 80), _DIM)

    def _line(self, text: str, indent: int = 0, style: str = "") -> str:
        return self._styled(self._wrapped(wording.printable(text), indent), style)

    def _wrapped(self, text: str, indent: int) -> str:
        margin = " " * indent
        if not self.width:
            return margin + text
        return textwrap.fill(
            text,
            self.width,
            initial_indent=margin,
            subsequent_indent=margin,
            break_long_words=False,
            break_on_hyphens=False,
        )

    def _styled(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour and style else text
