"""The paper's task: a question and its abstracts in, an extract out."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from evidenceqa import __version__
from evidenceqa.errors import EvidenceError
from evidenceqa.publication_status import read_status
from evidenceqa.reading.analysis import unread_sentence
from evidenceqa.reading.sentence import Sentence
from evidenceqa.records import Record
from evidenceqa.selection.budget import check_length, choose_by_ratio, choose_by_words
from evidenceqa.selection.scoring import model_digest, score_records
from evidenceqa.sources.files.retractions import mark_retracted

_DEFAULT_RATIO = 0.2


@dataclass(frozen=True, kw_only=True, repr=False)
class Summary:
    """The sentences that ``summarize`` chose. It shows itself in a notebook.

    Attributes
    ----------
    question : str
    sentences : tuple of Sentence
        In source order.
    scores : tuple of float
        One for each of them, the higher the better.
    total : int
        How many sentences there were to choose from.
    signature : str
        The method, length, model and version behind the choice.
    note : str
        Why it is empty, or what it could not use.
    """

    question: str
    sentences: tuple[Sentence, ...]
    scores: tuple[float, ...]
    total: int
    signature: str
    note: str = ""

    @property
    def text(self) -> str:
        """The sentences, one a line."""
        return "\n".join(sentence.text for sentence in self.sentences)

    def __str__(self) -> str:
        blocks = [
            "\n".join([source, *(f"  {sentence.text}" for sentence in sentences)])
            for source, sentences in self._by_source()
        ]
        return "\n\n".join(filter(None, [self.question, *blocks, self.note]))

    def __repr__(self) -> str:
        return f"Summary({self.question!r}, {len(self.sentences)} of {self.total} sentences)"

    def _repr_html_(self) -> str:
        import jinja2

        page = Path(__file__).with_name("summary.html").read_text(encoding="utf-8")
        return jinja2.Template(page, autoescape=True).render(summary=self, sources=self._by_source())

    def _by_source(self) -> list[tuple[str, list[Sentence]]]:
        return [(_source(record), list(own)) for record, own in groupby(self.sentences, lambda s: s.record)]


def summarize(
    question: str,
    records: Record | Iterable[Record | str],
    ratio: float | None = None,
    *,
    words: int | None = None,
    method: str = "default",
) -> Summary:
    """Choose the sentences of these records that best answer the question, with no search and no screening.

    Parameters
    ----------
    question : str
    records : Record, or iterable of Record or str
        Records, or abstracts' texts.
    ratio : float, optional
        Choose round(ratio × sentences), and one at least. It is 0.2 unless ``words`` is given.
    words : int, optional
        In place of ``ratio``, choose the best sentences that fit in so many words.
    method : {"default", "paper", "findings"}, default "default"
        "paper" is the method of Niu, Zhu and Hirst (section 4). "findings" reads each abstract first, and is
        slow. Otherwise a sentence is labelled only when one of its labels is first used.

    Returns
    -------
    Summary

    Raises
    ------
    EvidenceError
        If the question is empty, ``records`` is a path or holds anything else, the method is unknown, or the
        length is out of range or is given both ways.
    """
    check_length(ratio, words)
    pool, scores = score_records(question, mark_retracted(_as_records(records)), method)
    if words is None:
        ratio = ratio or _DEFAULT_RATIO
        chosen, length = choose_by_ratio(scores, ratio), f"ratio:{float(ratio):g}"
    else:
        chosen, length = choose_by_words(scores, pool.lengths, words), f"words:{words}"
    blank = len(pool.records) - len(set(pool.owner.tolist()))
    if not len(pool):
        note = "There is nothing to summarise: no record has an abstract."
    elif not chosen:
        note = f"No sentence fits in {words} words: the shortest has {min(pool.lengths)}."
    else:
        note = f"Left out for want of an abstract: {blank} of {len(pool.records)} records." if blank else ""
    places = [(pool.records[pool.owner[place]], int(pool.index[place])) for place in chosen]
    return Summary(
        question=question,
        sentences=tuple(unread_sentence(*place, method) for place in places),
        scores=tuple(scores[chosen].tolist()),
        total=len(pool),
        signature=f"method:{method}|{length}|model:{model_digest(method)}|version:{__version__}",
        note=note,
    )


def _as_records(records: object) -> list[Record]:
    if isinstance(records, Record):
        return [records]
    if isinstance(records, Iterable) and not isinstance(records, str | os.PathLike):
        items = [Record(abstract=item) if isinstance(item, str) else item for item in records]
        if all(isinstance(item, Record) for item in items):
            return items
    raise EvidenceError("Give a list of records or of abstracts. For a file's records, use eq.read(path).")


def _source(record: Record) -> str:
    status = read_status(record)
    warnings = {
        "RETRACTED": status.retracted and not status.notice,
        "a notice about another paper": status.notice,
        "expression of concern": status.concern,
        "model-written paraphrase for demonstration": record.paraphrase,
    }
    details = [record.year, record.pmid and f"PMID {record.pmid}", *filter(warnings.get, warnings)]
    known = ", ".join(str(detail) for detail in details if detail)
    return (record.title or "Untitled") + (f" ({known})" if known else "")
