"""Training the default hedge detector on BioScope's cues and scopes and the clinical abstracts' flags."""

import json
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from evidenceqa.datasets.abstracts import fetch_abstracts, fetch_unlabelled, sentence_digest
from evidenceqa.datasets.hedging import MarkedSentence, fetch_bioscope
from evidenceqa.datasets.mirror import read_labels
from evidenceqa.locations import DATA
from evidenceqa.reading.hedges.candidates import CandidateCue, Kind, find_candidates, word_class
from evidenceqa.reading.hedges.detector import FILE_NAME, Detector, Weights, is_biology
from evidenceqa.reading.hedges.features import (
    biology_features,
    cue_features,
    nearby_words,
    scope_ends,
    scope_starts,
)
from evidenceqa.reading.hedges.phrases import token_spans, tokenize
from evidenceqa.reading.sentence import Cue
from evidenceqa.text.markup import normalise
from evidenceqa.text.sentences import split_sentences
from evidenceqa.writing import write_whole

# Chosen by cross-validation on BioScope's abstracts and the clinical training split.
_CUE_PENALTY = 1.5
_SCOPE_PENALTY = 2.0
_BIOLOGY_PENALTY = 10.0
# A feature's scale sets how freely its weight may grow under the one penalty.
_NEARBY_SCALE = {"any": 0.3, "firm": 0.25, "doubtful": 0.3, "disputed": 1.2}
_CUE_SCALE = 2.0
_EXAMPLE_WEIGHT = 3
_SMALLEST_WEIGHT = 0.02
_MARKS = re.compile(r"[][{}]")
_UNLISTED = Kind("doubtful", "verb", "unlisted")

Flagged = tuple[str, bool]
Loss = Callable[[np.ndarray], tuple[float, np.ndarray]]
Places = Callable[[Sequence[str], Sequence[str], CandidateCue], Iterator[tuple[int, list[str]]]]


def train(folder: Path) -> None:
    """Write the detector, trained on all of BioScope and the clinical training split, into ``folder``."""
    detector = fit_detector(fetch_bioscope("abstracts", "flybase", "bmc"), fetch_flagged())
    write_whole(folder / FILE_NAME, json.dumps(asdict(detector), separators=(",", ":"), sort_keys=True))


def fetch_flagged() -> list[Flagged]:
    """Each sentence of the clinical training split, once, and the borderline ones, each with its flag."""
    abstracts = {abstract.pmid: abstract for abstract in fetch_abstracts("train")}
    own = [(normalise(s.text), "h" in s.flags) for abstract in abstracts.values() for s in abstract.sentences]
    return [*own, *fetch_borderline()]


def fetch_borderline() -> Iterator[Flagged]:
    """The model-labelled sentences of data/labels/hedge-flags.tsv, which a first detector was unsure of."""
    flags = {(row["pmid"], row["sha1"]): row["hedged"] for row in read_labels("hedge-flags")}
    for record in fetch_unlabelled():
        for span in split_sentences(record.abstract):
            text = record.abstract[span.start : span.end]
            if flag := flags.get((record.pmid, sentence_digest(text))):
                yield text, flag == "1"


def load_examples() -> list[MarkedSentence]:
    """The model-written sentences of data/labels/hedge-examples.txt. A scope that is not marked is empty."""
    sentences = []
    for line in (DATA / "labels" / "hedge-examples.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            text = _MARKS.sub("", line)
            offsets: dict[str, list[int]] = {mark: [] for mark in "[]{}"}
            for earlier, mark in enumerate(_MARKS.finditer(line)):
                offsets[mark[0]].append(mark.start() - earlier)
            scope = offsets["{"] + offsets["}"] or [0, 0]
            spans = zip(offsets["["], offsets["]"], strict=True)
            cues = tuple(Cue(text[start:end], start, end, *scope) for start, end in spans)
            sentences.append(MarkedSentence("examples", text, cues))
    return sentences


def fit_detector(marked: Sequence[MarkedSentence], flagged: Sequence[Flagged]) -> Detector:
    """A detector from sentences whose cues and scopes are marked, and sentences that only have a flag."""
    return Detector(
        *fit_cues(marked, flagged), fit_scope(marked, scope_starts, 0), fit_scope(marked, scope_ends, 1)
    )


def marked_cues(sentence: MarkedSentence) -> list[tuple[CandidateCue, tuple[int, int]]]:
    """A sentence's marked cues, each with its scope, as ranges of tokens."""
    spans = token_spans(sentence.text, 0, len(sentence.text))
    starts, ends = [start for start, _ in spans], [end for _, end in spans]
    candidates = find_candidates(tokenize(sentence.text))

    def tokens(start: int, end: int) -> tuple[int, int]:
        return bisect_left(ends, start + 1), bisect_left(starts, end)

    cues = []
    for cue in sentence.cues:
        first, after = tokens(*cue.span)
        kind = next((c.kind for c in candidates if c.first < after and first < c.after), _UNLISTED)
        cues.append((CandidateCue(first, after, kind), tokens(*cue.scope)))
    return cues


def fit_cues(
    marked: Sequence[MarkedSentence], flagged: Sequence[Flagged]
) -> tuple[Weights, dict[str, Weights], Weights]:
    """Logistic regression over candidates, in bags of which at least one member hedges, or none does.

    A flag does not say which of a sentence's candidates earned it, so they share one bag (a noisy OR).

    Parameters
    ----------
    marked : sequence of MarkedSentence
        Sentences of biology, with their cues.
    flagged : sequence of (str, bool)
        Clinical sentences, each with whether it is hedged.

    Returns
    -------
    tuple of dict
        A detector's ``context``, ``nearby`` and ``biology``.
    """
    biology = _fit_biology([sentence.text for sentence in marked], [text for text, _ in flagged])
    rows: list[dict[str, float]] = []
    bags: list[int] = []
    labels: list[bool] = []

    def add(members: list[dict[str, float]], label: bool) -> None:
        if members:
            rows.extend(members)
            bags.extend([len(labels)] * len(members))
            labels.append(label)

    for sentence in [*marked, *load_examples() * _EXAMPLE_WEIGHT]:
        cues = [cue for cue, _ in marked_cues(sentence)] if sentence.cues else []
        for candidate, row in _cue_rows(sentence.text, biology):
            add([row], any(cue.first < candidate.after and candidate.first < cue.after for cue in cues))
    for text, flag in flagged:
        add([row for _, row in _cue_rows(text, biology)], flag)
    bag, hedged = np.array(bags), np.array(labels)

    def loss(margins: np.ndarray) -> tuple[float, np.ndarray]:
        surprise = np.bincount(bag, np.logaddexp(0, margins))  # -log P(no member hedges)
        some = np.maximum(-np.expm1(-surprise), 1e-12)
        slope = np.where(hedged, 1 - 1 / some, 1)
        return np.where(hedged, -np.log(some), surprise).sum(), slope[bag] * expit(margins)

    context: Weights = {}
    nearby: dict[str, Weights] = {table: {} for table in _NEARBY_SCALE}
    for name, weight in _fit(rows, loss, _CUE_PENALTY).items():
        table, _, word = name.partition("\t")
        (nearby[table] if word else context)[word or name] = weight
    shared = nearby.pop("any")
    nearby = {
        strength: shared | {word: round(weight + shared.get(word, 0), 2) for word, weight in own.items()}
        for strength, own in nearby.items()
    }
    return context, nearby, biology


def fit_scope(marked: Sequence[MarkedSentence], places: Places, side: int) -> Weights:
    """A softmax over the places where one side of a scope could stop, taught the one nearest the mark."""
    rows: list[dict[str, float]] = []
    openings, right = [], []
    for sentence in [*marked, *load_examples() * _EXAMPLE_WEIGHT]:
        if not any(cue.scope_end for cue in sentence.cues):
            continue
        words = tokenize(sentence.text)
        for cue, scope in marked_cues(sentence):
            if options := list(places(words, list(map(word_class, words)), cue)):
                openings.append(len(rows))
                right.append(len(rows) + np.argmin([abs(index - scope[side]) for index, _ in options]))
                rows += [dict.fromkeys(features, 1.0) for _, features in options]
    sizes = np.diff([*openings, len(rows)])

    def loss(margins: np.ndarray) -> tuple[float, np.ndarray]:
        totals = np.logaddexp.reduceat(margins, openings)
        slope = np.exp(margins - totals.repeat(sizes))
        slope[right] -= 1
        return totals.sum() - margins[right].sum(), slope

    return _fit(rows, loss, _SCOPE_PENALTY)


def _fit_biology(biological: Sequence[str], clinical: Sequence[str]) -> Weights:
    rows = [dict.fromkeys(["", *tokenize(text)], 1.0) for text in [*biological, *clinical]]
    sign = np.repeat([1, -1], [len(biological), len(clinical)])

    def loss(margins: np.ndarray) -> tuple[float, np.ndarray]:
        return np.logaddexp(0, -sign * margins).sum(), -sign * expit(-sign * margins)

    return _fit(rows, loss, _BIOLOGY_PENALTY)


def _cue_rows(text: str, biology: Weights) -> Iterable[tuple[CandidateCue, dict[str, float]]]:
    words = tokenize(text)
    candidates = find_candidates(words)
    in_biology = is_biology(biology, words)
    for index, candidate in enumerate(candidates):
        strength, _, family = candidate.kind
        row = dict.fromkeys(cue_features(words, candidates, index), 1.0)
        row[strength] = row[family] = _CUE_SCALE
        if in_biology:
            row |= dict.fromkeys(biology_features(candidate), _CUE_SCALE)
        for table in ("any", strength):
            row |= {f"{table}\t{word}": _NEARBY_SCALE[table] for word in nearby_words(words, candidate)}
        yield candidate, row


def _fit(rows: Sequence[dict[str, float]], loss: Loss, penalty: float) -> Weights:
    """The weights, for features valued 1, that minimise ``loss`` of the rows' margins with an L2 penalty."""
    counts = Counter(name for row in rows for name in row)
    column = {name: index for index, name in enumerate(name for name in counts if counts[name] > 1)}
    scales = {name: scale for row in rows for name, scale in row.items()}
    scale = np.array([scales[name] for name in column])
    kept = [[column[name] for name in row if name in column] for row in rows]
    columns = np.array([index for row in kept for index in row])
    matrix = csr_array(
        (scale[columns], columns, np.cumsum([0, *map(len, kept)])), shape=(len(rows), len(column))
    )

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, slope = loss(matrix @ weights)
        return value + penalty / 2 * weights @ weights, matrix.T @ slope + penalty * weights

    best = minimize(objective, np.zeros(len(column)), jac=True, method="L-BFGS-B", options={"ftol": 1e-5})
    weights = zip(column, (best.x * scale).tolist(), strict=True)
    return {name: round(weight, 2) for name, weight in weights if abs(weight) >= _SMALLEST_WEIGHT}
