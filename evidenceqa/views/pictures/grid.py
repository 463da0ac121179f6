"""The grid of studies against what each reported. It has no totals: counting results is unsound."""

from dataclasses import dataclass
from typing import NamedTuple

from evidenceqa.answer.card import Card, Quote
from evidenceqa.answer.model import Answer
from evidenceqa.views.pictures.results import results
from evidenceqa.views.wording import MARKS, Mark, cite, facts, mark, whose

_ALWAYS = ("benefits", "no clear difference", "harms", "side effects")
_IF_REPORTED = ("direction unclear", "within one arm")


class Finding(NamedTuple):
    """One kind of result, against one comparator. ``quote`` is a sentence that reports it."""

    words: str
    quote: Quote


class Row(NamedTuple):
    card: Card
    cells: tuple[tuple[Finding, ...], ...]

    @property
    def facts(self) -> str:
        """What a reader needs to weigh the row."""
        size = f"n = {self.card.size:,}" if self.card.size else ""
        return ", ".join(filter(None, [facts(self.card)[0], size, "indirect" * (not self.card.direct)]))


@dataclass(frozen=True)
class Grid:
    """A row for each relevant study, quoted or not, and a column for each class of result."""

    columns: tuple[Mark, ...]
    rows: tuple[Row, ...]

    title = "What each study reported"
    caption = (
        "Every relevant study, quoted or not. A study may report several outcomes and times. "
        "Studies differ in size and quality, so the marks are not votes."
    )

    def as_text(self) -> tuple[list[str], list[list[str]]]:
        """The headings and the rows, with a line for each finding."""
        rows = [
            [
                f"{cite(row.card.record)}\n{row.facts}",
                *(
                    "\n".join(f"{column.sign} {finding.words}" for finding in cell)
                    for column, cell in zip(self.columns, row.cells, strict=True)
                ),
            ]
            for row in self.rows
        ]
        return ["Study", *(f"{column.sign} {column.heading}" for column in self.columns)], rows


def study_grid(answer: Answer) -> Grid:
    """Direct evidence comes first."""
    cards = sorted(answer.included, key=lambda card: not card.direct)
    reported = {mark(quote) for card in cards for quote in results(card)}
    columns = tuple(
        MARKS[name] for name in _ALWAYS + _IF_REPORTED if name in _ALWAYS or MARKS[name] in reported
    )
    rows = (Row(card, tuple(_cell(answer, card, column) for column in columns)) for card in cards)
    return Grid(columns, tuple(rows))


def _cell(answer: Answer, card: Card, column: Mark) -> tuple[Finding, ...]:
    findings: dict[str, Quote] = {}
    for quote in sorted(results(card), key=lambda quote: -quote.priority):
        if mark(quote) == column:
            findings.setdefault(_words(quote, whose(answer.question, card, quote)), quote)
    # "Reported" adds nothing beside a finding that says more of the same treatment.
    bare = {words for words, quote in findings.items() if words in ("reported", quote.treatment)}
    told = {quote.treatment for words, quote in findings.items() if words not in bare}
    return tuple(
        Finding(words, q) for words, q in findings.items() if words not in bare or q.treatment not in told
    )


def _words(quote: Quote, treatment: str) -> str:
    """Such as "vs placebo", "non-inferior vs warfarin" or, for side effects, "more vs placebo"."""
    compared = quote.comparator and quote.detail not in ("within one arm", "listed")
    detail = quote.detail if quote.detail in ("more", "fewer", "similar", "non-inferior") else ""
    own = f"{treatment}:" if treatment and detail else treatment
    return " ".join(filter(None, [own, detail, f"vs {quote.comparator}" if compared else ""])) or "reported"
