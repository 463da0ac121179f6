"""The sentences that a summary is chosen from."""

from collections.abc import Iterable

import numpy as np

from evidenceqa.records import Record
from evidenceqa.text.sentences import split_sentences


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
