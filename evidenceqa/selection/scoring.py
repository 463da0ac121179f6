"""Scoring sentences for a question, once, by a named method."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from importlib import import_module
from typing import Protocol

import numpy as np

from evidenceqa.errors import EvidenceError
from evidenceqa.locations import MODELS
from evidenceqa.reading.analysis import check_method
from evidenceqa.records import Record
from evidenceqa.selection.pool import Pool
from evidenceqa.text.sentences import split_sentences

# Each method's module loads on first use, and with it its model.
_MODULES = {
    "default": "evidenceqa.selection.ranker",
    "paper": "evidenceqa.papers.niu.extraction",
    "findings": "evidenceqa.selection.findings",
}
_MODEL_FILES = {
    "default": ("ranker.npz",),
    "paper": ("paper-polarity.npz", "paper-selection.json"),
    "findings": ("findings-ranker.npz", "findings-vectors.npy"),
}


class Placed(Protocol):
    """A sentence, read or not: all that scoring needs is where it stands."""

    @property
    def record(self) -> Record: ...

    @property
    def start(self) -> int: ...


def score_records(
    question: str, records: Iterable[Record], method: str = "default"
) -> tuple[Pool, np.ndarray]:
    """The records' sentences with their scores. These are kept, so a new length only selects again."""
    if not isinstance(question, str) or not any(map(str.isalnum, question)):
        raise EvidenceError('The question is empty. Ask one such as "Does aspirin prevent stroke?"')
    check_method(method, tuple(_MODULES))
    return _scored(question, tuple(records), method)


def score_sentences(question: str, sentences: Sequence[Placed], method: str = "default") -> np.ndarray:
    """How much each sentence belongs in a summary, the higher the more.

    They may be any sentences of any records, in any order: each is judged within its whole abstract, beside
    the other records. The default method's scores lie between 0 and 1.
    """
    records = list(dict.fromkeys(sentence.record for sentence in sentences))
    scores = score_records(question, records, method)[1]
    starts = [(record, span.start) for record in records for span in split_sentences(record.abstract)]
    places = {start: place for place, start in enumerate(starts)}
    try:
        return scores[[places[sentence.record, sentence.start] for sentence in sentences]]
    except KeyError:
        raise EvidenceError("Only whole sentences can be scored: take them from eq.analyze.") from None


@cache
def model_digest(method: str) -> str:
    """A short checksum of the weights behind a method, for signatures."""
    weights = b"".join((MODELS / name).read_bytes() for name in _MODEL_FILES[method])
    return hashlib.sha256(weights).hexdigest()[:8]


@lru_cache(maxsize=16)
def _scored(question: str, records: tuple[Record, ...], method: str) -> tuple[Pool, np.ndarray]:
    pool = Pool(records)
    scores = import_module(_MODULES[method]).score_pool(question, pool) if len(pool) else np.zeros(0)
    scores.setflags(write=False)
    return pool, scores
