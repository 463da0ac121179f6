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
    """Answer a treatment question with findings and sentences quoted from abstracts.

    Parameters
    ----------
    question : str or Question
        A sentence, keywords or a vignette, of up to 2,000 characters.
    source : Record, path, Library, PubMed or a list of these, optional
        Where to search: it may also be anything that ``read`` takes. The default is PubMed.
    words : int, optional
        The most words to quote. It is 300 unless ``ratio`` is given.
    ratio : float, optional
        In place of ``words``, the most to quote as a share of the relevant studies' sentences.
    wording : {"all", "hedged", "factual"}, default "all"
        Which sentences may be quoted.
    method : {"default", "paper"}, default "default"
        "paper" takes each sentence's class, hedges and rank from the published methods.
    treatment, comparator, condition, outcome, population : str, optional
        Corrects how that part of the question is read. "" clears it.
    kind : str, optional
        Corrects ``Question.kind``.
    designs : str or iterable of str, optional
        Keep only studies of these designs, named as in ``Study.design``.
    years : tuple of (int or None, int or None), optional
        The first and the last year to keep. A study with no year is kept.
    query : str, optional
        A PubMed query in place of the one that is built from the question.
    limit : int, default 50
        The most records to read. A filter on designs may read ten times as many, to find three studies.
    progress : callable, optional
        Called as ``progress(stage, done, total)``. It may raise to cancel.
    preview : callable, optional
        Called with the answer so far, while more records are still to be read.

    Returns
    -------
    Answer
        Where nothing bears on the question it is empty, and says why.

    Raises
    ------
    EvidenceError
        If the question is empty, an option is out of range, a source cannot be read, or the search fails.
        Also if ``query`` is given without PubMed, or the sample is mixed with real records.

    Examples
    --------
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
