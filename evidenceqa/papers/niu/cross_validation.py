"""The outcome and polarity SVMs under cross-validation (Niu, Zhu and Hirst, section 3.4)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from evidenceqa.datasets.inquiries import make_folds
from evidenceqa.papers.niu.features import FEATURE_SETS, checked_sets
from evidenceqa.papers.niu.svm import Svm, Task, load_svm
from evidenceqa.papers.niu.transformers import make_features, make_svm, to_arrays
from evidenceqa.reader.calibration import POLARITIES
from evidenceqa.topics import Topic, TopicSentence

CLASSES: dict[Task, tuple[str, ...]] = {"polarity": POLARITIES, "outcome": ("outcome", "none")}


def given_class(sentence: TopicSentence, task: Task) -> str | None:
    """The label that came with a sentence, in four classes or in two."""
    if task == "polarity" or sentence.polarity in (None, "none"):
        return sentence.polarity
    return "outcome"


def distinct_sentences(topics: Iterable[Topic]) -> list[TopicSentence]:
    """The topics' sentences, with those of an abstract that is cited twice taken once."""
    return list({(own.id, own.text): own for topic in topics for own in topic.sentences}.values())


@dataclass(frozen=True, repr=False)
class Guesses:
    """A classifier's class for each sentence, beside the given one."""

    sentences: Sequence[TopicSentence]
    classes: Sequence[str]
    task: Task = "polarity"

    def confusion(self) -> pd.DataFrame:
        """Counts of the labelled sentences: given classes down, guesses across."""
        names = CLASSES[self.task]
        return pd.DataFrame(
            [[len(self.cell(given, guess)) for guess in names] for given in names], names, names
        )

    def cell(self, given: str, guess: str) -> list[TopicSentence]:
        """The sentences in one cell of the confusion matrix."""
        pairs = zip(self.sentences, self.classes, strict=True)
        return [
            sentence for sentence, own in pairs if own == guess and given_class(sentence, self.task) == given
        ]

    def mistakes(self) -> pd.Series:
        """For each labelled sentence, whether its guess is wrong, indexed by its abstract."""
        pairs = [(s, own) for s, own in zip(self.sentences, self.classes, strict=True) if s.polarity]
        wrong = [given_class(sentence, self.task) != own for sentence, own in pairs]
        return pd.Series(wrong, [sentence.id.partition(":")[0] for sentence, _ in pairs], int)

    def by_class(self) -> pd.DataFrame:
        """Each class's size, precision and recall."""
        counts = self.confusion()
        right, given = counts.to_numpy().diagonal(), counts.sum(axis=1)
        shares = {"precision %": 100 * right / counts.sum(), "recall %": 100 * right / given}
        return pd.DataFrame({"sentences": given} | shares).rename_axis("class").reset_index()


class Shipped:
    """The shipped SVM's guesses. Nothing is refitted: a feature set that is left out is only switched off."""

    def __init__(self, topics: Sequence[Topic]) -> None:
        self.sentences = distinct_sentences(topics)

    def guesses(self, feature_sets: Iterable[str] = tuple(FEATURE_SETS), task: Task = "polarity") -> Guesses:
        """The guesses with these feature sets."""
        texts = [sentence.text for sentence in self.sentences]
        return Guesses(self.sentences, self.svm("", feature_sets, task).predict(texts), task)

    def svm(self, text: str, feature_sets: Iterable[str], task: Task) -> Svm:
        """The SVM that classifies this text, as it does every other."""
        return replace(load_svm(task), feature_sets=tuple(checked_sets(feature_sets)))


class CrossValidation:
    """Guesses for each sentence from an SVM trained on the other folds' topics.

    Sentences are vectorised once. Each fold then keeps the columns that ``make_svm`` would have kept from its
    training sentences alone, so the guesses are those of the whole pipeline refitted.
    """

    def __init__(self, topics: Sequence[Topic], folds: int = 10) -> None:
        parts = [distinct_sentences(fold) for fold in make_folds(topics, folds)]
        self.sentences = [sentence for part in parts for sentence in part]
        self._fold = np.repeat(np.arange(folds), list(map(len, parts)))
        self._matrices: dict[tuple[str, bool], sparse.csr_matrix] = {}
        self._guesses: dict[tuple[tuple[str, ...], Task], Guesses] = {}
        self._svms: dict[tuple[int, tuple[str, ...], Task], Svm] = {}

    def guesses(self, feature_sets: Iterable[str] = tuple(FEATURE_SETS), task: Task = "polarity") -> Guesses:
        """The out-of-fold guesses with these feature sets."""
        key = tuple(checked_sets(feature_sets)), task
        if key not in self._guesses:
            self._guesses[key] = Guesses(self.sentences, self._predict(*key), task)
        return self._guesses[key]

    def svm(self, text: str, feature_sets: Iterable[str], task: Task) -> Svm:
        """An SVM that never saw this text. For a sentence of the topics, it is the one behind its guess."""
        folds = (fold for fold, own in zip(self._fold, self.sentences, strict=True) if own.text == text)
        key = fold, sets, _ = int(next(folds, 0)), tuple(checked_sets(feature_sets)), task
        if key not in self._svms:
            taught = [
                s for s, own in zip(self.sentences, self._fold, strict=True) if own != fold and s.polarity
            ]
            fitted = make_svm(sets).fit([s.text for s in taught], [given_class(s, task) for s in taught])
            self._svms[key] = to_arrays(fitted, CLASSES[task])
        return self._svms[key]

    def _predict(self, feature_sets: tuple[str, ...], task: Task) -> list[str]:
        matrix, pipeline = self._matrix(feature_sets), make_svm(feature_sets)
        least = pipeline["features"].transformer_list[0][1].min_count
        given = np.array([given_class(sentence, task) or "" for sentence in self.sentences])
        classes = np.empty(len(given), object)
        for fold in np.unique(self._fold):
            held = self._fold == fold
            taught = ~held & (given != "")
            known = matrix[:, matrix[taught].getnnz(axis=0) >= least]
            classes[held] = pipeline[1:].fit(known[taught], given[taught]).predict(known[held])
        return list(map(str, classes))

    def _matrix(self, feature_sets: tuple[str, ...]) -> sparse.csr_matrix:
        blocks = []
        for name, transformer in make_features(feature_sets, min_count=1).transformer_list:
            key = name, transformer.generalise
            if key not in self._matrices:
                self._matrices[key] = transformer.fit_transform(
                    [sentence.text for sentence in self.sentences]
                )
            blocks.append(self._matrices[key])
        return sparse.hstack(blocks, format="csr")
