"""Sentences as tf-idf vectors of their content words."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np

from evidenceqa.locations import word_list
from evidenceqa.text.stems import stem

_WORD = re.compile(r"[^\W\d_][^\W_]*")
_FUNCTION_WORDS = frozenset(word_list("function-words"))


def content_stems(text: str) -> list[str]:
    """The stems of the words that say what a text is about."""
    return [stem(word) for word in _WORD.findall(text.lower()) if word not in _FUNCTION_WORDS]


class Vectors:
    """Unit tf-idf vectors, kept by term, so that a query touches only the sentences that share a word with it."""

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        self._count = len(sentences)
        words = list(chain.from_iterable(sentences))
        self._terms = {word: term for term, word in enumerate(dict.fromkeys(words))}
        terms = np.array([self._terms[word] for word in words], np.int64)
        rows = np.repeat(np.arange(self._count), [len(sentence) for sentence in sentences])
        cells, frequency = np.unique(terms * self._count + rows, return_counts=True)
        terms, self._rows = np.divmod(cells, max(1, self._count))
        holders = np.bincount(terms, minlength=len(self._terms))
        self._starts = [0, *holders.cumsum().tolist()]
        self._idf = np.log((1 + self._count) / (1 + holders)) + 1
        weights = frequency * self._idf[terms]
        self._weights = weights / np.sqrt(np.bincount(self._rows, weights**2))[self._rows]

    def cosines(self, words: Sequence[str]) -> np.ndarray:
        """Each sentence's cosine with these words."""
        total, squares = np.zeros(self._count), 0.0
        for word, frequency in Counter(words).items():
            if (term := self._terms.get(word)) is not None:
                weight = frequency * self._idf[term]
                held = slice(self._starts[term], self._starts[term + 1])
                total[self._rows[held]] += weight * self._weights[held]
                squares += weight**2
        return total / (squares**0.5 or 1)
