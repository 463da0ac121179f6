"""Learning hedge keywords from unlabelled abstracts, by the method of Szarvas (2008)."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from evidenceqa.datasets.hedging import fetch_pool, sentences_of
from evidenceqa.errors import EvidenceError
from evidenceqa.locations import word_list
from evidenceqa.papers.szarvas.bootstrap import ROUNDS, SEEDS, Ngrams, TrainingSet, bootstrap
from evidenceqa.papers.szarvas.keywords import FILE_NAME, Keyword, KeywordList
from evidenceqa.papers.szarvas.selection import (
    THRESHOLD,
    admit_outside,
    fit_maxent,
    mark_companions,
    select_keywords,
)
from evidenceqa.records import Record
from evidenceqa.sources.files import read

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
    pool = fetch_pool()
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
