"""Asking a question: search, screen, read and compose."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from evidenceqa import __version__
from evidenceqa.answer.model import check_limit
from evidenceqa.answer.settings import Settings, Wording, design_names, length
from evidenceqa.asking.gathering import gather
from evidenceqa.display.answer import Answer
from evidenceqa.inference import start_loading
from evidenceqa.locations import MODELS
from evidenceqa.progress import Progress
from evidenceqa.question import Kind, Question, read_question
from evidenceqa.reading import stored
from evidenceqa.reading.analysis import Store, check_method, read_studies
from evidenceqa.reading.study import Study
from evidenceqa.records import Record
from evidenceqa.screening.choosing import guess_design
from evidenceqa.screening.queueing import queue_records
from evidenceqa.selection.scoring import model_digest

_FIRST_STUDIES = 12
KEPT_UNREAD = 200
# A design is known only once a record is read, so a filter on it reads on until it has a few studies.
_ENOUGH, _MOST_ROUNDS = 3, 10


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
    preview: Callable[[Answer], object] | None = None,
) -> Answer:
    """Answer a treatment question with sentences quoted from abstracts.

    ``source`` is a record or records, a path or paths, a ``Library``, or ``PubMed()``, which is the default.
    The length is a ceiling: ``words`` (300 unless given), or a ``ratio`` of the relevant studies' sentences.
    The arguments from ``treatment`` to ``kind`` correct how the question is read. ``query`` replaces the
    PubMed query, and ``limit`` is the most studies to read. ``progress(stage, done, total)`` is called
    along the way, and may raise to cancel. ``preview(answer)`` gets the answer from the first studies, while
    the rest are still to be read.

    >>> from evidenceqa import Record
    >>> trial = Record(abstract="Zorblax relieved migraine significantly more often than placebo.")
    >>> [quote.label for quote in ask("Does zorblax help migraine?", trial).sentences]
    ['Better than placebo']
    """
    start_loading()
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
    check_limit(limit)
    progress = progress or (lambda stage, done, total: None)

    def may_pass(record: Record) -> bool:
        return settings.in_years(record) and (
            not settings.designs or guess_design(record) in settings.designs
        )

    gathered = gather(
        asked,
        source,
        limit=limit,
        query=query,
        years=settings.years,
        designs=settings.designs,
        wanted=may_pass,
        progress=progress,
    )
    records, search = gathered.records, gathered.search
    progress("Screening", 0, len(records))
    # Of a small source, each record is either used or listed with a reason.
    whole = search.found <= KEPT_UNREAD
    waiting, left_out = queue_records(asked, records, settings.designs, settings.in_years, whole=whole)
    # What the filter on years leaves out is read only where there is room for everything.
    wanted = waiting if len(waiting) <= limit else [record for record in waiting if settings.in_years(record)]
    unread, other_years = len(wanted) + search.unread, len(waiting) - len(wanted)
    answer = Answer(
        question=asked,
        search=replace(search, read=len(left_out), unread=unread, other_years=other_years),
        method=method,
        settings=settings,
        signature=signature_of(method),
        screened_out=tuple(left_out),
        unread=tuple(wanted),
    )
    answer = _read(answer, limit, gathered.libraries, progress, preview)
    return replace(answer, unread=answer.unread[:KEPT_UNREAD])


def signature_of(method: str) -> str:
    """Such as "method:default|reader:1a2b3c4d5e|models:6f7a8b9c+0d1e2f3a|version:0.2.0"."""
    small = b"".join(
        (MODELS / name).read_bytes() for name in ("bearing.json", "outcomes.json.gz", "outcomes.npz")
    )
    models = f"{model_digest(method)}+{hashlib.sha256(small).hexdigest()[:8]}"
    return (
        f"method:{method}|reader:{stored.signature().partition('+')[2]}|models:{models}|version:{__version__}"
    )


def _read(
    empty: Answer,
    limit: int,
    stores: Sequence[Store],
    progress: Progress,
    preview: Callable[[Answer], object] | None,
) -> Answer:
    """The answer from the first ``limit`` records, or more while a filter on designs leaves too little."""
    studies: list[Study] = []
    answer, records = empty, empty.unread
    total = min(limit, len(records))
    while len(studies) < total:
        done, first = len(studies), preview and not studies
        studies += read_studies(
            records[done : min(total, _FIRST_STUDIES) if first else total],
            method=empty.method,
            stores=stores,
            progress=lambda count, done=done, total=total: progress("Reading", done + count, total),  # type: ignore[misc]
        )
        answer = empty.with_studies(studies)
        if empty.settings.designs and len(studies) == total and len(answer.included) < min(limit, _ENOUGH):
            total = min(total + limit, len(records), limit * _MOST_ROUNDS)
        if preview and len(studies) < total and answer.cards:
            preview(answer)
    return answer
