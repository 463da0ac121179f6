"""Binary features for the runs of one to three words (Szarvas, section 2.1)."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array

from evidenceqa.reading.hedges.phrases import tokenize

LONGEST = 3


class Ngrams:
    """Which sentence holds which phrase. A phrase never crosses a number or a punctuation mark.

    Phrases are counted as rows of word numbers, which takes a few seconds for a pool where a table of
    strings takes minutes. One that occurs in a single place is left out.

    >>> ngrams = Ngrams(["It may help.", "It may, or not."])
    >>> [ngrams.phrase(column) for column in range(ngrams.matrix.shape[1])]
    ['it', 'may', 'it may']
    """

    def __init__(self, sentences: Iterable[str]) -> None:
        numbers = {".": 0}
        coded = [[numbers.setdefault(word, len(numbers)) for word in (*tokenize(s), ".")] for s in sentences]
        self.words = list(numbers)
        self.sizes = np.array([len(sentence) - 1 for sentence in coded], dtype=int)
        stream = np.array([number for sentence in coded for number in sentence] + [0] * LONGEST)
        stream[~np.array([word[0].isalpha() for word in self.words])[stream]] = 0
        owner = np.repeat(np.arange(len(coded), dtype=np.int32), self.sizes + 1)

        rows, columns = [], []
        phrases: list[np.ndarray] = []
        places = np.arange(len(owner))
        prefixes = np.zeros(len(places), dtype=np.int64)
        for length in range(1, LONGEST + 1):
            last = stream[places + length - 1]
            places, keys = places[last > 0], (prefixes * len(self.words) + last)[last > 0]
            _, first, found, counts = np.unique(keys, True, True, True)
            repeated = counts > 1
            seen = places[first[repeated]]
            places, prefixes = places[repeated[found]], (np.cumsum(repeated) - 1)[found[repeated[found]]]
            rows.append(owner[places])
            columns.append((prefixes + sum(map(len, phrases))).astype(np.int32))
            phrases.append(stream[seen[:, None] + np.arange(LONGEST)] * (np.arange(LONGEST) < length))
        self._phrases = np.concatenate(phrases)
        self.lengths = np.count_nonzero(self._phrases, axis=1)
        cells = np.concatenate(rows), np.concatenate(columns)
        shape = len(coded), len(self._phrases)
        self.matrix = csr_array((np.ones(len(cells[0]), dtype=bool), cells), shape=shape).astype(np.float32)

    def phrase(self, column: int) -> str:
        """The phrase of a column."""
        return " ".join(self.words[number] for number in self._phrases[column] if number)

    def columns(self, phrase: str, *, endings: bool = False) -> np.ndarray:
        """The phrase's column, if it has one; with ``endings``, also those whose last word runs on."""
        wanted = tokenize(phrase)
        matches = self.lengths == len(wanted)
        for place, word in enumerate(wanted[:LONGEST]):
            runs_on = endings and place == len(wanted) - 1
            fits = [known.startswith(word) if runs_on else known == word for known in self.words]
            matches &= np.array(fits)[self._phrases[:, place]]
        return np.flatnonzero(matches)


def phrases_of(words: Sequence[str]) -> set[str]:
    """Every run of one to three of these tokens."""
    return {" ".join(words[i : i + length]) for i in range(len(words)) for length in range(1, LONGEST + 1)}
