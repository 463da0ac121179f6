"""Finding the records that bear on a question. One ranking serves records in memory and a library."""

from collections.abc import Iterable

from evidenceqa.question.model import Question
from evidenceqa.records import Record
from evidenceqa.sources.retrieval.index import MemoryIndex
from evidenceqa.sources.retrieval.ranking import rank

_latest = MemoryIndex([])


def search(
    question: str | Question, records: Iterable[Record], limit: int = 50, *, rerank: bool = True
) -> list[Record]:
    """Find the records in memory that match a question. Their index is kept for the next question.

    Parameters
    ----------
    question : str or Question
        Plain words, with no search syntax.
    records : iterable of Record
    limit : int, default 50
        The most records to give.
    rerank : bool, default True
        False skips the encoder, which only puts the first 16 in a better order.

    Returns
    -------
    list of Record
        Best first.

    Raises
    ------
    EvidenceError
        If the question is not text or is too long, or ``limit`` is not a number of records.

    Examples
    --------
    >>> records = [Record(title="Rest for sprains"), Record(title="Metoprolol after a heart attack")]
    >>> search("Do beta-blockers help in myocardial infarction?", records)
    [Record(title='Metoprolol after a heart attack')]
    """
    global _latest
    index, records = _latest, list(records)
    if index.held != records:
        index = _latest = MemoryIndex(records)
    return rank(question, index, limit, rerank=rerank)
