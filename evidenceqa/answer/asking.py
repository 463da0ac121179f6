"""Asking a question: search, screen, read and compose."""

from collections.abc import Iterable, Sequence
from typing import Any

from evidenceqa.answer.card import Card
from evidenceqa.answer.carding import make_cards
from evidenceqa.answer.gathering import Progress, gather
from evidenceqa.answer.model import Answer
from evidenceqa.answer.settings import Settings, Wording, design_names, length
from evidenceqa.errors import EvidenceError
from evidenceqa.question import Kind, Question, read_question
from evidenceqa.reading.analysis import check_method, read_studies
from evidenceqa.reading.study import Study
from evidenceqa.records import Record
from evidenceqa.screening.screen import screen


def ask(
    question: str | Question,
    source: Any = None,
    *,
    words: int | None = None,
    ratio: float | None = None,
    wording: Wording = "all",
    method: str = "default",
    treatment: str | None = None,
    comparator: str | None = None,
    condition: str | None = None,
    outcome: str | None = None,
    population: str | None = None,
    kind: Kind | None = None,
    designs: Iterable[str] | str = (),
    years: tuple[int | None, int | None] = (None, None),
    query: str | None = None,
    limit: int = 50,
    progress: Progress | None = None,
) -> Answer:
    """Answer a treatment question with sentences quoted from abstracts.

    ``source`` is a record or records, a path or paths, a ``Library``, or ``PubMed()``, which is the default.
    The length is a ceiling: ``words`` (300 unless given), or a ``ratio`` of the relevant studies' sentences.
    The arguments from ``treatment`` to ``kind`` correct how the question is read. ``query`` replaces the
    PubMed query, and ``limit`` is the most studies to read. ``progress(stage, done, total)`` is called
    along the way, and may raise to cancel.

    >>> from evidenceqa import Record
    >>> trial = Record(abstract="Zorblax relieved migraine significantly more often than placebo.")
    >>> [quote.label for quote in ask("Does zorblax help migraine?", trial).sentences]
    ['Better than placebo']
    """
    asked = read_question(
        question,
        treatment=treatment,
        comparator=comparator,
        condition=condition,
        outcome=outcome,
        population=population,
        kind=kind,
    )
    settings = Settings(**length(words, ratio), wording=wording, designs=design_names(designs), years=years)
    check_method(method)
    if type(limit) is not int or limit < 1:
        raise EvidenceError(f"The limit must be a whole number of studies above 0, not {limit!r}.")
    progress = progress or (lambda stage, done, total: None)
    gathered = gather(asked, source, limit=limit, query=query, years=settings.years, progress=progress)

    def read(records: Sequence[Record]) -> list[Study]:
        stores = gathered.libraries
        return read_studies(
            records,
            method=method,
            stores=stores,
            progress=lambda done: progress("Reading", done, len(records)),
        )

    progress("Screening", 0, len(gathered.records))
    screening = screen(asked, gathered.records, limit, read)
    cards = make_cards(asked, screening.studies, method)
    heard = [card for card in cards if _has_a_say(asked, card)] or [
        card for card in cards if _concludes(card)
    ]
    silent = [card for card in cards if all(card is not other for other in heard)]
    reason = (
        "reports no side effects" if asked.kind == "is it safe" else "reports no result for the treatment"
    )
    return Answer(
        question=asked,
        search=gathered.search,
        method=method,
        settings=settings,
        studies=tuple(heard),
        screened_out=(
            *((record, reason) for card in silent for record in (card.record, *card.reports)),
            *screening.left_out,
        ),
    )


def _has_a_say(question: Question, card: Card) -> bool:
    """Whether it has a result. A review has one too if it finds that the evidence is lacking."""
    return any(
        quote.section != "context" or question.notice or (card.is_review and quote.role == "limits")
        for quote in card.quotes
        if quote.priority > 0
    )


def _concludes(card: Card) -> bool:
    """Whether it is a direct review with a conclusion, which is worth showing where no study has a result."""
    return (
        card.direct and card.is_review and any(q.priority > 0 and q.role == "conclusion" for q in card.quotes)
    )
