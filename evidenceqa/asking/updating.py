"""Asking a question again: the user's edits are kept, and what has changed is told."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from evidenceqa.answer.admitting import bring_back
from evidenceqa.answer.card import Card, record_key
from evidenceqa.answer.correcting import with_corrections_of
from evidenceqa.answer.model import check_limit
from evidenceqa.answer.overview import News
from evidenceqa.asking import KEPT_UNREAD, ask, signature_of
from evidenceqa.asking.gathering import SAMPLE, Gathered, gather
from evidenceqa.display import origins
from evidenceqa.display.answer import Answer
from evidenceqa.errors import EvidenceError, remedy
from evidenceqa.progress import Progress
from evidenceqa.publication_status import is_retracted, read_status, with_status_of
from evidenceqa.question import Question
from evidenceqa.reading.analysis import read_studies
from evidenceqa.records import Record
from evidenceqa.screening.queueing import queue_records
from evidenceqa.sources.files.retractions import mark_retracted
from evidenceqa.sources.pubmed import PubMed
from evidenceqa.sources.sample import load_sample

_MARKS = ("retraction_in", "concern_in", "erratum_in", "publication_types")
_SIDES = {"better", "worse", "no clear difference"}


class NoSource(EvidenceError):
    """An answer does not say where to search again, as one made from uploaded files does not."""


def update(
    answer: Answer,
    source: Any = None,
    *,
    query: str | None = None,
    limit: int = 50,
    progress: Progress | None = None,
) -> Answer:
    """Ask an answer's question again, and say what is new.

    Parameters
    ----------
    answer : Answer
        Its studies all stay, unless they were retracted, and so do its edits, length and filters.
    source : optional
        As for ``ask``. By default, the answer's own: PubMed, or the files or library that it came from.
    query : str, optional
        A PubMed query in place of the answer's own. "" builds one from the question.
    limit : int, default 50
        The most new records to read. The next update reads on.
    progress : callable, optional
        As for ``ask``.

    Returns
    -------
    Answer
        With ``news``: the retractions, the new studies, and their findings that disagree with earlier ones.

    Raises
    ------
    EvidenceError
        If ``limit`` is not above 0, the search fails, the answer's own source is not known on this computer,
        or the sample is mixed with real records.
    """
    check_limit(limit)
    tell = progress or (lambda stage, done, total: None)
    question, settings, before = answer.question, answer.settings, answer.search
    gathered = gather(
        question,
        own_source(answer) if source is None else source,
        limit=limit,
        query=None,
        years=settings.years,
        designs=settings.designs,
        wanted=settings.in_years,
        progress=tell,
        earlier=before if query is None else replace(before, own_query=query),
    )
    old = _papers(answer.studies)
    if old and gathered.records and old[0].paraphrase != gathered.records[0].paraphrase:
        raise EvidenceError(
            "The sample's digests cannot be mixed with real records. Ask the question afresh."
        )
    held = _as_they_are_now(old, gathered, tell)
    retracted = [
        now for then, now in zip(old, held, strict=True) if is_retracted(now) and not is_retracted(then)
    ]
    seen = {*(before.seen or map(record_key, answer.unread)), *map(record_key, dict(answer.screened_out))}
    known = set(map(_identity, held))
    unseen = [r for r in gathered.records if record_key(r) not in seen and _identity(r) not in known]
    waiting, left_out = queue_records(question, unseen, settings.designs, settings.in_years, whole=False)
    waiting = list(filter(settings.in_years, waiting))
    left_out += [(record, "retracted") for record in held if is_retracted(record)]
    renewed = set(map(_identity, unseen))
    left_out += [pair for pair in answer.screened_out if _identity(pair[0]) not in renewed]
    due = [*(record for record in held if not is_retracted(record)), *waiting]
    unread = (*due, *(record for record in answer.unread if _identity(record) not in renewed))
    still_unread = before.unread - (len(answer.unread) - len(unread) + len(due))
    search = replace(
        gathered.search,
        found=max(gathered.search.found, len(left_out) + len(due) + still_unread),
        read=len(left_out),
        unread=len(due) + still_unread,
        other_years=before.other_years,
        seen=tuple(sorted({*seen, *gathered.search.seen} - set(map(record_key, waiting[limit:])))),
    )
    start = replace(
        answer, search=search, studies=(), dropped=(), screened_out=tuple(left_out), unread=unread
    )
    due = due[: len(due) - len(waiting) + limit]
    studies = read_studies(
        due, method=answer.method, stores=gathered.libraries, progress=lambda n: tell("Reading", n, len(due))
    )
    new = start.with_studies(studies)
    # What the user has seen as evidence does not vanish because the source has grown.
    lost = [
        record for record, _ in new.screened_out if _identity(record) in known and not is_retracted(record)
    ]
    new = replace(new, unread=new.unread[:KEPT_UNREAD])
    for record in lost:
        new = new.restore(record)
    new, _ = with_edits_of(answer, new)
    noted = (now for then, now in zip(old, held, strict=True) if _notes(now) > _notes(then))
    news = replace(_news(new, known, retracted, before.date), noted=tuple(noted), unread=len(waiting[limit:]))
    return replace(new, news=news, signature=signature_of(answer.method))


def own_source(answer: Answer) -> list[Any]:
    """The sources that an answer came from, as far as they can be searched again."""
    search = answer.search
    if search.source == SAMPLE:
        return [load_sample()]
    sources = [*(search.paths or origins.recall(search.origin)), *[PubMed()] * search.online]
    if not sources:
        raise NoSource(
            f"This answer came from {search.source}, whose place is not known. {remedy('name_source')}"
        )
    return sources


def ask_within(answer: Answer, question: Question, **options: Any) -> Answer:
    """Another question, or another reading of it, asked of the records that an answer holds."""
    new = ask(question, [*_papers(answer.studies), *dict(answer.screened_out), *answer.unread], **options)
    kept = ("source", "query", "translation", "date", "checked", "paths", "origin", "own_query", "seen")
    note = "Only the records that the saved answer holds were searched."
    search = replace(new.search, warnings=(note,), **{name: getattr(answer.search, name) for name in kept})
    return replace(new, search=search)


def with_edits_of(old: Answer, new: Answer) -> tuple[Answer, list[str]]:
    """The new answer with the old one's edits; and the names of the studies whose edits it has no place for.

    A label is for one treatment's side, so it is not kept where the treatment has changed.
    """
    same_side = old.question.treatment.lower() == new.question.treatment.lower()
    lost = []
    for card in (card for card in old.studies if card.key in old.dropped or card.edited):
        new = _with_restored(new, card) if card.restored else new
        papers = set(map(_identity, _papers([card])))
        twins = [each for each in new.studies if not papers.isdisjoint(map(_identity, _papers([each])))]
        for twin in twins:
            edited = with_corrections_of(card, twin, labels=same_side)
            new = replace(new, studies=tuple(edited if each is twin else each for each in new.studies))
            new = new.drop(edited) if card.key in old.dropped else new
        relabelled = any(quote.set_by == "user" for quote in card.quotes)
        if (not twins and card.key not in old.dropped) or (relabelled and not same_side):
            lost.append(card.name)
    # A dropped study that this search did not find is still dropped if a later one does.
    return replace(new, dropped=tuple(dict.fromkeys((*new.dropped, *old.dropped)))), lost


def _with_restored(answer: Answer, card: Card) -> Answer:
    """A paper that was retracted since she brought it back stays out."""
    same = (r for r in (*dict(answer.screened_out), *answer.unread) if _identity(r) == _identity(card.record))
    if record := next(same, None):
        return answer if is_retracted(record) and not is_retracted(card.record) else answer.restore(record)
    if _identity(card.record) in map(_identity, _papers(answer.studies)):
        return answer
    (study,) = read_studies([card.record], method=answer.method)
    cards = bring_back(answer.question, answer.studies, study, "not found this time", answer.method)
    return replace(answer, studies=tuple(cards))


def _as_they_are_now(records: list[Record], gathered: Gathered, progress: Progress) -> list[Record]:
    """Each with what its sources now say of it. Its abstract changes only with a new erratum."""
    copies = {_identity(record): record for record in gathered.records}
    before = {_identity(record): record for record in records}
    for pubmed in gathered.online if any(record.pmid for record in records) else ():
        records = list(pubmed.refresh(records, progress=progress))
    for library in gathered.libraries:
        copies = {_identity(record): record for record in library.complete(records)} | copies
    current = []
    for record in records:
        copy = copies.get(_identity(record), record)
        marks = {name: getattr(copy, name) or getattr(record, name) for name in _MARKS}
        now = with_status_of(replace(record, **marks), copy) if copy != record else record
        is_corrected = copy.abstract and "erratum" in _notes(now) - _notes(before[_identity(record)])
        current.append(replace(now, abstract=copy.abstract) if is_corrected else now)
    return mark_retracted([*current, *gathered.records])[: len(current)]


def _notes(record: Record) -> set[str]:
    status = read_status(record)
    return {name for name in ("concern", "erratum") if getattr(status, name)}


def _news(answer: Answer, known: set[str], retracted: Sequence[Record], since: str) -> News:
    def disagreements() -> Iterator[tuple[str, str]]:
        for row in answer.outcomes:
            lines = [
                line for line in row.lines if line.finding.verdict in _SIDES and not line.finding.subgroup
            ]
            earlier = [line for line in lines if _identity(line.finding.record) in known]
            for line in (line for line in lines if line not in earlier):
                others = [other for other in earlier if other.finding.verdict != line.finding.verdict]
                yield from ((line.key, other.key) for other in others[:1])

    papers = (record for record in _papers(answer.studies) if _identity(record) not in known)
    return News(since, tuple(retracted), tuple(map(record_key, papers)), tuple(disagreements()))


def _papers(cards: Sequence[Card]) -> list[Record]:
    return [record for card in cards for record in (card.record, *card.reports)]


def _identity(record: Record) -> str:
    """A paper's name, which holds when its abstract is corrected."""
    return record.pmid or record.doi.lower() or record_key(record)
