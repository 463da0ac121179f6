"""The sentences that a summary is chosen from, and their tf-idf vectors."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from evidenceqa.locations import word_list
from evidenceqa.records import Record
from evidenceqa.text.folding import stem, tokens
from evidenceqa.text.sentences import split_sentences

_FUNCTION_WORDS = frozenset(map(stem, word_list("function-words")))


class Pool:
    """Every sentence of some records, in source order: split, but not read.

    For each sentence, ``owner`` is the number of its record, ``index`` its number within that record, and
    ``size`` how many sentences that record has.
    """

    def __init__(self, records: Iterable[Record]) -> None:
        self.records = tuple(records)
        spans = [split_sentences(record.abstract) for record in self.records]
        self.texts = [
            record.abstract[span.start : span.end]
            for record, own in zip(self.records, spans, strict=True)
            for span in own
        ]
        self.lengths = [len(text.split()) for text in self.texts]
        sizes = np.array([len(own) for own in spans], int)
        self.owner = np.repeat(np.arange(len(sizes)), sizes)
        self.index = np.arange(len(self.texts)) - (sizes.cumsum() - sizes)[self.owner]
        self.size = sizes[self.owner]

    def __len__(self) -> int:
        return len(self.texts)

    def total(self, values: np.ndarray) -> np.ndarray:
        """For each sentence, the sum of a value over its abstract."""
        return np.bincount(self.owner, values)[self.owner]

    def earlier(self, values: np.ndarray) -> np.ndarray:
        """For each sentence, the sum of a value over those before it in its abstract."""
        running = values.cumsum() - values
        return running - running[np.arange(len(self)) - self.index]

    def rank(self, values: np.ndarray) -> np.ndarray:
        """Each sentence's rank by a value within its abstract, from 0 for the highest."""
        ranks = np.empty(len(self))
        ranks[np.lexsort((-values, self.owner))] = self.index
        return ranks

    def previous(self, values: np.ndarray) -> np.ndarray:
        """The value of the sentence before, or 0 at the start of an abstract."""
        return np.where(self.index == 0, 0, np.roll(values, 1))

    def following(self, values: np.ndarray) -> np.ndarray:
        """The value of the sentence after, or 0 at the end of an abstract."""
        return np.where(self.index == self.size - 1, 0, np.roll(values, -1))


def content(words: Iterable[str]) -> list[str]:
    """The tokens that say what a text is about."""
    return [word for word in words if word[0].isalpha() and word not in _FUNCTION_WORDS]


def content_stems(text: str) -> list[str]:
    """The stems of a text's content words."""
    return content(tokens(text))


class Vectors:
    """Unit tf-idf vectors as cells, by term: sentence ``rows[i]`` has ``weights[i]`` of ``terms[i]``."""

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        self._count = len(sentences)
        words = list(chain.from_iterable(sentences))
        self.vocabulary = {word: term for term, word in enumerate(dict.fromkeys(words))}
        terms = np.array([self.vocabulary[word] for word in words], np.int64)
        rows = np.repeat(np.arange(self._count), [len(sentence) for sentence in sentences])
        cells, frequency = np.unique(terms * self._count + rows, return_counts=True)
        self.terms, self.rows = np.divmod(cells, max(1, self._count))
        holders = np.bincount(self.terms, minlength=len(self.vocabulary))
        self._starts = [0, *holders.cumsum().tolist()]
        self._idf = np.log((1 + self._count) / (1 + holders)) + 1
        weights = frequency * self._idf[self.terms]
        self.weights = weights / np.sqrt(self.by_sentence(weights**2))[self.rows]

    def by_sentence(self, values: np.ndarray) -> np.ndarray:
        """Each sentence's sum of a value that is given for each cell."""
        return np.bincount(self.rows, values, self._count).astype(float)

    def cosines(self, words: Sequence[str]) -> np.ndarray:
        """Each sentence's cosine with these words. Only those that share one are touched."""
        total, squares = np.zeros(self._count), 0.0
        for word, frequency in Counter(words).items():
            if (term := self.vocabulary.get(word)) is not None:
                weight = frequency * self._idf[term]
                held = slice(self._starts[term], self._starts[term + 1])
                total[self.rows[held]] += weight * self.weights[held]
                squares += weight**2
        return total / (squares**0.5 or 1)
