"""Niu, Zhu and Hirst's question, asked again: does knowing a sentence's findings help to choose it?

This is the default ranker with what the reader finds in each sentence as further features, and a linear
model of the reader's own vector for the sentence.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from evidenceqa.locations import MODELS
from evidenceqa.reader.decoding import encode
from evidenceqa.reader.network import shipped_network
from evidenceqa.reading.analysis import read_studies, tokens_of
from evidenceqa.reading.outcomes import name_outcome
from evidenceqa.reading.parts import sentence_parts
from evidenceqa.reading.study import COMPARED, WITHIN_ONE_ARM, Study
from evidenceqa.records import Record
from evidenceqa.selection.features import Columns
from evidenceqa.selection.pool import Pool
from evidenceqa.selection.ranker import Ranker

MODEL_FILES = ("findings-ranker.npz", "findings-vectors.npy")
_FIRSTS = ("comparison", "primary", "figures", "adverse", "size", "duration")


class Read(NamedTuple):
    """What the reader gives for a pool: features, and a vector for each sentence."""

    columns: Columns
    vectors: np.ndarray


class FindingsRanker(NamedTuple):
    ranker: Ranker
    weights: np.ndarray

    def score(self, question: str, pool: Pool, read: Read) -> np.ndarray:
        return self.ranker.chances(question, pool, read.columns)[0] + read.vectors @ self.weights

    def save(self, folder: Path) -> None:
        self.ranker.save(folder / MODEL_FILES[0])
        np.save(folder / MODEL_FILES[1], self.weights)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(Ranker.load(folder / MODEL_FILES[0]), np.load(folder / MODEL_FILES[1]))


def read_pool(pool: Pool) -> Read:
    rows = [row for study in read_studies(pool.records) for row in _rows(study)]
    columns = {name: np.array([row[name] for row in rows], float) for name in rows[0]}
    columns |= {f"first {name}": columns[name] * (pool.earlier(columns[name]) == 0) for name in _FIRSTS}
    return Read(
        {f"read: {name}": values for name, values in columns.items()}, np.array([*_vectors(pool.records)])
    )


def score_pool(question: str, pool: Pool) -> np.ndarray:
    return _shipped().score(question, pool, read_pool(pool))


@cache
def _shipped() -> FindingsRanker:
    return FindingsRanker.load(MODELS)


def _vectors(records: Sequence[Record]) -> Iterator[np.ndarray]:
    for record in records:
        tokens = tokens_of(record.title, record.abstract)
        states = encode(shipped_network(), tokens)[0]
        yield from (states[first:last].sum(0) / max(1, last - first) for first, last in tokens.sentences[1:])


def _rows(study: Study) -> Iterator[dict[str, float]]:
    seen: set[tuple[str, str]] = set()
    size = f"{study.size}", f"{study.size or 0:,}"
    for sentence, part in zip(study.sentences, sentence_parts(study.sentences), strict=True):
        own = [finding for finding in study.findings if finding.sentence is sentence]
        told = {(name_outcome(finding.outcome).key, finding.guess) for finding in own}
        kinds = {name_outcome(finding.outcome).importance for finding in own}
        details = {detail.kind for detail in study.details if sentence.start <= detail.start < sentence.end}
        compared = any(finding.guess in COMPARED for finding in own)
        positive, negative, neutral, _ = sentence.probabilities
        yield {
            "primary": any(finding.primary for finding in own),
            "comparison": compared,
            "figures": any(finding.value or finding.effect for finding in own),
            "subgroup": any(finding.subgroup for finding in own),
            "adverse": any(finding.adverse for finding in own),
            "within one arm": any(finding.guess in WITHIN_ONE_ARM for finding in own) and not compared,
            "general": bool(own) and all(finding.general for finding in own),
            "repeats": bool(told) and told <= seen,
            "outcomes": np.log1p(len(told)),
            "surrogate": kinds == {"surrogate"},
            "concluding comparison": compared and part == "conclusions",
            "comparison in a review": compared and study.is_review,
            "positive": positive,
            "negative": negative,
            "neutral": neutral,
            "size": bool(study.size) and any(each in sentence.text for each in size),
            "population": bool(study.population) and study.population.lower() in sentence.text.lower(),
            "duration": "duration" in details and not own,
            "blinding": "blinding" in details,
            "methods": part == "methods",
            "background": part == "background",
        }
        seen |= told
