"""``find``: ranking a record's clauses, and reading the direction from the best of them."""

import json
import math
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from evidenceqa.errors import EvidenceError
from evidenceqa.locations import MODELS
from evidenceqa.patterns import Patterns
from evidenceqa.reading.finding.clauses import Clause, Features, list_clauses, rank_features
from evidenceqa.reading.finding.query import Query, is_studied, make_query
from evidenceqa.reading.finding.signals import difference_features, direction_features
from evidenceqa.reading.parts import infer_parts
from evidenceqa.reading.sentence import Sentence
from evidenceqa.reading.study import read_study
from evidenceqa.records import Record
from evidenceqa.text.folding import fold
from evidenceqa.text.sentences import Span, split_sentences

Direction = Literal["higher", "lower", "no clear difference", "not reported"]
Weights = dict[str, dict[str, float]]

_PATTERNS = Patterns("common")
MODEL_FILE = "finding.json"
_LONGEST_QUERY = 2_000
_MOST_SENTENCES = 200
# Below this share of the outcome's words, a sentence is about something else.
_LEAST_COVER = 0.15


@dataclass(frozen=True, slots=True)
class Finding:
    """The outcome's direction with the treatment, set against the comparator. Higher is not always better.

    ``sentence`` supports it, and is None when it is "not reported". ``probability`` is the model's own.
    """

    direction: Direction
    sentence: Sentence | None = None
    probability: float | None = None


class Candidate(NamedTuple):
    """A clause's sentence, with the features of the three models."""

    span: Span
    rank: Features
    difference: Features
    direction: Features


def find(record: Record | str, *, outcome: str, treatment: str, comparator: str = "control") -> Finding:
    """Whether a record found an outcome higher or lower with a treatment than with a comparator.

    >>> text = "We gave 90 men aspirin or placebo. Fewer died with aspirin than with placebo (P = 0.01)."
    >>> find(text, outcome="mortality", treatment="aspirin", comparator="placebo").direction
    'lower'
    """
    if isinstance(record, str):
        record = Record(abstract=record)
    if not isinstance(record, Record):
        raise EvidenceError(f"find takes one Record or one abstract, not {type(record).__name__}.")
    for name, words in (("outcome", outcome), ("treatment", treatment), ("comparator", comparator)):
        if not isinstance(words, str) or not any(map(str.isalnum, words)) or len(words) > _LONGEST_QUERY:
            raise EvidenceError(f"The {name} must be a name or a short description, not {words!r:.60}.")
    if treatment.strip().lower() == comparator.strip().lower():
        raise EvidenceError(
            f"The treatment and the comparator are both {treatment!r}. Name two different arms."
        )
    direction, span, probability = decide(list_candidates(record, outcome, treatment, comparator), _weights())
    if span is None:
        return Finding(direction)
    # The reader is loaded only now, because only the supporting sentence needs it.
    from evidenceqa.reading.analysis import analyze

    sentence = next(sentence for sentence in analyze(record) if sentence.start == span.start)
    return Finding(direction, sentence, probability)


def list_candidates(record: Record, outcome: str, treatment: str, comparator: str) -> list[Candidate]:
    """The clauses of the results and conclusions that name the outcome, if the record has both arms."""
    if not (is_studied(treatment, record, any_name=True) and is_studied(comparator, record, any_name=False)):
        return []
    spans = split_sentences(record.abstract)[:_MOST_SENTENCES]
    texts = [record.abstract[span.start : span.end] for span in spans]
    query = make_query(record, read_study(record), outcome, treatment, comparator)
    inferred = infer_parts(texts)
    headed = len({span.part for span in spans}) > 2
    parts = [span.part if headed and span.part else part for span, part in zip(spans, inferred, strict=True)]
    reports = [
        index
        for index, part in enumerate(parts)
        if part in ("results", "conclusions")
        or _PATTERNS.reports_result.search(fold(texts[index]))
        # A pasted sentence or two have no parts to infer.
        or (len(parts) <= 2 and _PATTERNS.compares.search(fold(texts[index])))
    ]
    clauses = list_clauses([texts[index] for index in reports], query)
    clauses = [clause for clause in clauses if clause.sentence_covers >= _LEAST_COVER]
    return [
        describe(
            clause,
            query,
            spans[reports[clause.index]],
            rank_features(clause, clauses, parts[reports[clause.index]], query),
        )
        for clause in clauses
    ]


def describe(clause: Clause, query: Query, span: Span, rank: Features) -> Candidate:
    return Candidate(span, rank, difference_features(clause, query), direction_features(clause, query))


def decide(candidates: list[Candidate], weights: Weights) -> tuple[Direction, Span | None, float | None]:
    """The likeliest direction over all candidates, each counted by its rank, and its best sentence."""
    if not candidates:
        return "not reported", None, None
    ranks = [math.exp(score(candidate.rank, weights["rank"])) for candidate in candidates]
    support: dict[Direction, list[float]] = {"no clear difference": [], "higher": [], "lower": []}
    for rank, candidate in zip(ranks, candidates, strict=True):
        differs = _logistic(score(candidate.difference, weights["difference"]))
        higher = _logistic(score(candidate.direction, weights["direction"]))
        for shares, chance in zip(
            support.values(), (1 - differs, differs * higher, differs * (1 - higher)), strict=True
        ):
            shares.append(chance * rank / sum(ranks))
    direction = max(support, key=lambda name: sum(support[name]))
    shares = support[direction]
    return direction, candidates[shares.index(max(shares))].span, sum(shares)


def score(features: Features, weights: dict[str, float]) -> float:
    return weights.get("", 0.0) + sum(value * weights.get(name, 0.0) for name, value in features.items())


def _logistic(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))


@cache
def _weights() -> Weights:
    weights: Weights = json.loads((MODELS / MODEL_FILE).read_text(encoding="utf-8"))
    return weights
