"""Learning hedge keywords from noisy data, and the classifier over them (Szarvas, 2.3, 2.4 and 3.1)."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from evidenceqa.datasets.hedging import fetch_unlabelled_sentences, sentences_of
from evidenceqa.errors import EvidenceError
from evidenceqa.locations import word_list
from evidenceqa.papers.szarvas.bootstrap import (
    LONGEST,
    ROUNDS,
    SEEDS,
    Ngrams,
    TrainingSet,
    bootstrap,
    phrases_of,
)
from evidenceqa.papers.szarvas.keywords import FILE_NAME, Keyword, KeywordList
from evidenceqa.reading.hedges.detector import load_detector
from evidenceqa.reading.hedges.phrases import Phrases, tokenize
from evidenceqa.records import Record
from evidenceqa.sources.files import read

THRESHOLD = 0.94
_FREQUENCY = 1e-5
# In a small collection the paper's relative frequency would admit a phrase that was seen once.
_FEWEST = 4
_CREDITED = 2
_TOLERANCE = 0.02
_SENTENCES_READ = 200
# "Could" hedges only some of the time, and a companion almost never does.
_LEAST_SHARE = 0.25

_MOST_WEIGHINGS = 3


def learn_keywords(
    abstracts: Iterable[Record | str] | str | os.PathLike[str],
    *,
    seeds: Sequence[str] = SEEDS,
    dictionary: Sequence[str] = (),
    threshold: float = THRESHOLD,
    rounds: int = ROUNDS,
) -> KeywordList:
    """Keywords for review, learned from unlabelled abstracts.

    Parameters
    ----------
    abstracts : iterable of Record or str, or a path
        Records, abstracts' texts, or a file or folder that ``read`` accepts. Give it a few thousand.
    seeds : sequence of str
        Sure hedges, each standing for all its endings.
    dictionary : sequence of str
        Outside phrases. One joins only where the classifier finds it reliable alone.
    threshold : float
        The share of a keyword's sentences that must be speculative, from 0.5 to under 1.
    rounds : int
        How many times the training set grows.

    Returns
    -------
    KeywordList
        Unreviewed. A word that only keeps company with hedges is listed, but is not in use.

    Raises
    ------
    EvidenceError
        If a setting is out of range, the file cannot be read, or too few sentences hold a seed.
    """
    if not 0.5 <= threshold < 1 or rounds < 0:
        raise EvidenceError("The threshold must be from 0.5 to under 1, and the rounds 0 or more.")
    if isinstance(seeds, str) or isinstance(dictionary, str):
        raise EvidenceError("seeds and dictionary are lists of phrases, such as ['suggest', 'likely'].")
    if isinstance(abstracts, str) or not isinstance(abstracts, Iterable):
        abstracts = read(abstracts)
    sentences = sentences_of(a if isinstance(a, Record) else Record(abstract=a) for a in abstracts)
    training = bootstrap(sentences, Ngrams(sentences), seeds=seeds, rounds=rounds)
    columns = select_keywords(training, threshold)
    companions: dict[str, Keyword] = {}
    # A companion takes its weight from the hedge beside it, so the rest are weighed again without it.
    for _ in range(_MOST_WEIGHINGS):
        columns = columns[[training.ngrams.phrase(column) not in companions for column in columns]]
        learned = mark_companions(list_keywords(training, columns, dictionary), sentences, seeds).keywords
        if not (found := {keyword.phrase: keyword for keyword in learned if keyword.source == "companion"}):
            break
        companions |= found
    return KeywordList(tuple((companions | {keyword.phrase: keyword for keyword in learned}).values()))


@dataclass(frozen=True)
class Maxent:
    """A weight for each phrase, with the number of training sentences that hold it."""

    weights: dict[str, float]
    counts: dict[str, int]
    intercept: float

    def probability(self, sentence: str) -> float:
        """P(spec) from all of the sentence's keywords."""
        held = sorted(phrases_of(tokenize(sentence)) & self.weights.keys())
        return float(expit(self.intercept + sum(self.weights[phrase] for phrase in held)))

    def alone(self, phrase: str) -> float:
        """P(spec) from this one feature."""
        return float(expit(self.intercept + self.weights[phrase]))

    def reduced(self) -> "Maxent":
        """The model less the features that are too weak to predict a hedge alone."""
        weights = {phrase: weight for phrase, weight in self.weights.items() if self.alone(phrase) > 0.5}
        return Maxent(weights, self.counts, self.intercept)

    def keywords(self) -> KeywordList:
        """The features as a list to review, the most frequent first. Those that suffice alone are in use."""
        phrases = sorted(self.weights, key=lambda phrase: (-self.counts[phrase], phrase))
        return KeywordList(
            tuple(Keyword(p, round(self.alone(p), 4), self.counts[p], "learned") for p in phrases)
        )


def fit_maxent(training: TrainingSet, columns: np.ndarray) -> Maxent:
    """Logistic regression, which is maximum entropy for two classes, over these columns."""
    if not len(columns):
        return Maxent({}, {}, -np.inf)
    matrix = training.matrix[:, columns].astype(float)
    model = LogisticRegression(max_iter=1000).fit(matrix, training.speculative)
    phrases = [training.ngrams.phrase(column) for column in columns]
    return Maxent(
        dict(zip(phrases, model.coef_[0].tolist(), strict=True)),
        dict(zip(phrases, matrix.sum(axis=0).astype(int).tolist(), strict=True)),
        float(model.intercept_[0]),
    )


def admit_outside(training: TrainingSet, columns: np.ndarray, dictionary: Iterable[str]) -> np.ndarray:
    """The columns of a dictionary's phrases that the model finds reliable alone, beside ``columns`` (3.1.3).

    As with Light's substrings, an entry stands for every ending of its last word, and each is tried apart.
    """
    offered = {int(c) for entry in dictionary for c in training.ngrams.columns(entry, endings=True)}
    fresh = np.array(sorted(offered - set(columns.tolist())), dtype=int)
    model = fit_maxent(training, np.concatenate([columns, fresh]))
    return fresh[[model.alone(training.ngrams.phrase(column)) > 0.5 for column in fresh]]


def least_count(training: TrainingSet) -> float:
    """How often a keyword must occur: once in 100,000 tokens of the training set."""
    return max(_FEWEST, _FREQUENCY * float(training.ngrams.sizes[training.rows].sum()))


def reliable_phrases(training: TrainingSet, threshold: float = THRESHOLD) -> np.ndarray:
    """Step 1: the columns of the frequent phrases with P(spec|x) above the threshold, best first."""
    spec, other = training.counts
    columns = np.flatnonzero(_reliable(spec, other, threshold, least_count(training)))
    spec, other = spec[columns], other[columns]
    return columns[np.lexsort((-spec, -spec / (spec + other)))]


def credit_best(training: TrainingSet, ranked: np.ndarray, threshold: float = THRESHOLD) -> np.ndarray:
    """Step 2: those still reliable when a speculative sentence credits just its two best of each length."""
    credit = np.zeros(len(ranked))
    speculative = training.matrix[training.speculative]
    for length in range(1, LONGEST + 1):
        places = np.flatnonzero(training.ngrams.lengths[ranked] == length)
        held = speculative[:, ranked[places]].sorted_indices()
        rank = np.arange(held.nnz) - np.repeat(held.indptr[:-1], np.diff(held.indptr))
        credit[places] = np.bincount(held.indices[rank < _CREDITED], minlength=len(places))
    return ranked[_reliable(credit, training.counts[1][ranked], threshold, least_count(training))]


def drop_covered(training: TrainingSet, columns: np.ndarray) -> np.ndarray:
    """Step 3: less each phrase that holds a shorter keyword whose P(spec|x) is at most 2% worse."""
    spec, other = (counts[columns] for counts in training.counts)
    shares = dict(zip(map(training.ngrams.phrase, columns), spec / (spec + other), strict=True))

    def covered(phrase: str) -> bool:
        parts = (phrases_of(phrase.split()) - {phrase}) & shares.keys()
        return any(shares[part] >= shares[phrase] - _TOLERANCE for part in parts)

    return columns[[not covered(phrase) for phrase in shares]]


def select_keywords(training: TrainingSet, threshold: float = THRESHOLD) -> np.ndarray:
    """The columns that pass all three steps."""
    return drop_covered(training, credit_best(training, reliable_phrases(training, threshold), threshold))


def _reliable(spec: np.ndarray, other: np.ndarray, threshold: float, fewest: float) -> np.ndarray:
    return (spec + other >= fewest) & (spec > threshold * (spec + other))


def mark_companions(keywords: KeywordList, sentences: Sequence[str], seeds: Sequence[str]) -> KeywordList:
    """Hold back the learned keywords that the default detector seldom takes for a cue.

    In a few thousand abstracts on one subject, the speculative class drifts towards that subject's words.
    This check is no part of Szarvas's method, and the experiments leave it out.

    Parameters
    ----------
    keywords : KeywordList
        As they were learned.
    sentences : sequence of str
        What they were learned from.
    seeds : sequence of str
        The user's sure hedges, which with any ending are never held back.

    Returns
    -------
    KeywordList
        The same phrases. Those held back have the source "companion", and are in use only once accepted.
    """
    openings = tuple(" ".join(tokenize(seed)) for seed in seeds)

    def checked(keyword: Keyword) -> Keyword:
        doubted = keyword.used and keyword.source == "learned" and not keyword.phrase.startswith(openings)
        if doubted and _share_as_cue(keyword.phrase.split(), sentences) < _LEAST_SHARE:
            return replace(keyword, source="companion")
        return keyword

    return replace(keywords, keywords=tuple(map(checked, keywords.keywords)))


def _share_as_cue(phrase: list[str], sentences: Sequence[str]) -> float:
    """The share of the phrase's uses in which it overlaps a cue."""
    finder, detector = Phrases([(phrase, None)]), load_detector()
    likely = (tokenize(sentence) for sentence in sentences if phrase[0] in sentence.lower())
    places = ((words, first, after) for words in likely for first, after, _ in finder.find(words))
    as_cue = [
        any(margin > 0 and cue.first < after and first < cue.after for cue, margin in detector.margins(words))
        for words, first, after in islice(places, _SENTENCES_READ)
    ]
    return sum(as_cue) / max(1, len(as_cue))


def list_keywords(training: TrainingSet, columns: np.ndarray, dictionary: Iterable[str]) -> KeywordList:
    """The phrases of these columns, and the dictionary's reliable ones, as the classifier sees each."""
    admitted = admit_outside(training, columns, dictionary)
    outside = set(map(training.ngrams.phrase, admitted))
    listed = fit_maxent(training, np.concatenate([columns, admitted])).keywords().keywords
    return KeywordList(tuple(replace(k, source="dictionary") if k.phrase in outside else k for k in listed))


def accepted_columns(training: TrainingSet, columns: np.ndarray, review: str) -> np.ndarray:
    """Those of the columns that the review in data/words/REVIEW.txt accepted."""
    return columns[[training.ngrams.phrase(column) in word_list(review) for column in columns]]


def train(folder: Path) -> None:
    """Write the shipped list: learned from the pool, model-reviewed, and offered Light's words."""
    pool = fetch_unlabelled_sentences()
    training = bootstrap(pool, Ngrams(pool))
    selected = select_keywords(training)
    accepted = accepted_columns(training, selected, "hedge-keywords-accepted")
    kept = list_keywords(training, accepted, word_list("light-hedges")).keywords
    taken = {keyword.phrase for keyword in kept}
    rest = [
        keyword
        for keyword in fit_maxent(training, selected).keywords().keywords
        if keyword.phrase not in taken
    ]
    KeywordList((*kept, *rest)).review(
        accept=map(training.ngrams.phrase, accepted), reject=[k.phrase for k in rest], reviewer="model"
    ).save(folder / FILE_NAME)
