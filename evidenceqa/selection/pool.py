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
