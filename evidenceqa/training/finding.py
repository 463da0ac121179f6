"""The three logistic models behind ``find``, from Evidence Inference's training and validation articles."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from evidenceqa.datasets.evidence_inference import (
    EvidenceSentence,
    Prompt,
    Split,
    fetch_evidence_sentences,
    fetch_prompts,
)
from evidenceqa.reading.finding.clauses import Features, list_clauses
from evidenceqa.reading.finding.finder import MODEL_FILE, Candidate, Weights, describe, list_candidates, score
from evidenceqa.reading.finding.query import Query, make_query
from evidenceqa.reading.study import Study, read_study
from evidenceqa.records import Record
from evidenceqa.text.sentences import Span
from evidenceqa.writing import write_whole

_SPLITS: tuple[Split, ...] = ("train", "validation")
_LONGEST_PASSAGE = 500  # longer ones are mostly tables
_LEAST_USES = 3
_SHARED_OPENING = 25  # characters of a passage that place it in a sentence
# A passage that comes without its arms is a weaker guide to direction.
_WEIGHT_WITHOUT_ARMS = 0.3


class Example(NamedTuple):
    """The candidates for one prompt. ``cited`` marks those in a sentence that the doctors cited."""

    pmcid: str
    direction: str
    candidates: list[Candidate]
    cited: list[bool]
    weight: float = 1.0


def train(folder: Path) -> None:
    prompts = [prompt for split in _SPLITS for prompt in fetch_prompts(split)]
    sentences = [sentence for split in _SPLITS for sentence in fetch_evidence_sentences(split)]
    weights = fit(
        [from_abstract(prompt) for prompt in prompts if prompt.evidence],
        list(from_passages(prompts, sentences)),
    )
    write_whole(folder / MODEL_FILE, json.dumps(weights, indent=0, sort_keys=True))


def from_abstract(prompt: Prompt) -> Example:
    candidates = list_candidates(prompt.record, prompt.outcome, prompt.treatment, prompt.comparator)
    return Example(
        prompt.pmcid, prompt.direction, candidates, [cites(prompt, found.span) for found in candidates]
    )


def cites(prompt: Prompt, span: Span) -> bool:
    """Whether a sentence overlaps the doctors' evidence."""
    sentence = prompt.record.abstract[span.start : span.end]
    return any(
        passage[1:_SHARED_OPENING] in sentence or sentence[1:_SHARED_OPENING] in passage
        for passage in prompt.evidence
    )


def from_passages(prompts: Sequence[Prompt], sentences: Sequence[EvidenceSentence]) -> Iterator[Example]:
    """Evidence from the articles' bodies, and passages of prompts that come without their arms."""
    for prompt in prompts:
        query = make_query(
            prompt.record, read_study(prompt.record), prompt.outcome, prompt.treatment, prompt.comparator
        )
        for text in sorted(prompt.elsewhere, key=len)[:1]:
            yield from _passage(prompt.pmcid, prompt.direction, text, query, 1.0)
    seen = {(prompt.pmcid, prompt.outcome) for prompt in prompts}
    for sentence in sentences:
        if (sentence.pmcid, sentence.outcome) not in seen:
            query = make_query(
                Record(abstract=sentence.text), Study(), sentence.outcome, "treatment", "control"
            )
            yield from _passage(
                sentence.pmcid, sentence.direction, sentence.text, query, _WEIGHT_WITHOUT_ARMS
            )


def fit(abstracts: Sequence[Example], passages: Sequence[Example]) -> Weights:
    pairs = [
        (_subtract(right.rank, wrong.rank), 1 / len(example.candidates))
        for example in abstracts
        for right in _best_cited(example, {"covers": 1.0})
        for wrong, cited in zip(example.candidates, example.cited, strict=True)
        if not cited or wrong.rank.get("covers", 0) < right.rank.get("covers", 0)
    ]
    rank = _fit_signed([(features, True, weight) for features, weight in pairs], strength=2.0)
    chosen = [(found, example) for example in (*abstracts, *passages) for found in _best_cited(example, rank)]
    differs = [
        (found.difference, example.direction != "no clear difference", math.sqrt(example.weight))
        for found, example in chosen
    ]
    higher = [
        (found.direction, example.direction == "higher", example.weight)
        for found, example in chosen
        if example.direction != "no clear difference"
    ]
    return {
        "rank": rank,
        "difference": _fit(differs, strength=1.0),
        "direction": _fit_signed(higher, strength=0.3),
    }


def _passage(pmcid: str, direction: str, text: str, query: Query, weight: float) -> Iterator[Example]:
    clauses = list_clauses([text], query) if len(text) < _LONGEST_PASSAGE and query.wanted else []
    if clauses:
        best = max(clauses, key=lambda clause: clause.covers)
        yield Example(pmcid, direction, [describe(best, query, Span(0, len(text)), {})], [True], weight)


def _best_cited(example: Example, rank: dict[str, float]) -> list[Candidate]:
    cited = [found for found, cited in zip(example.candidates, example.cited, strict=True) if cited]
    return sorted(cited, key=lambda found: -score(found.rank, rank))[:1]


def _subtract(one: Features, other: Features) -> Features:
    return {name: one.get(name, 0.0) - other.get(name, 0.0) for name in sorted({*one, *other})}


def _fit_signed(rows: Sequence[tuple[Features, bool, float]], *, strength: float) -> dict[str, float]:
    """A model whose answer turns over when every feature does."""
    mirrored = [(_subtract({}, features), not label, weight) for features, label, weight in rows]
    return _fit([*rows, *mirrored], strength=strength, intercept=False)


def _fit(
    rows: Sequence[tuple[Features, bool, float]], *, strength: float, intercept: bool = True
) -> dict[str, float]:
    examples, labels, weights = zip(*rows, strict=True)
    uses = Counter(name for features in examples for name in features)
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform(
        {name: value for name, value in features.items() if uses[name] >= _LEAST_USES}
        for features in examples
    )
    model = LogisticRegression(C=strength, fit_intercept=intercept, max_iter=500).fit(matrix, labels, weights)
    named = {"": model.intercept_[0], **dict(zip(vectoriser.feature_names_, model.coef_[0], strict=True))}
    return {name: round(float(weight), 3) for name, weight in named.items() if abs(weight) >= 0.02}
