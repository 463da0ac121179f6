"""The inverted index of some records. A change to its stems needs a new library format."""

import re
from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np

from evidenceqa.records import Record
from evidenceqa.terms.words import american, term_list
from evidenceqa.text.folding import stem

_UNINDEXED = frozenset(word for line in term_list("unindexed") for word in line.split())
# Bytes are translated and split several times faster than a pattern finds words.
_LOWER_OR_SPACE = bytes(
    byte if byte > 127 else ord(chr(byte).lower()) if chr(byte).isalnum() else 32 for byte in range(256)
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# After these, "A" is a name and no article.
_LETTERED = (b"vitamin a ", b"hepatitis a ", b"influenza a ", b"hemophilia a ")
_LONGEST_WORD = 40

# A record that holds a stem, and how often in each field. Keywords count with the abstract.
POSTING = np.dtype([("slot", "<u4"), ("title", "u1"), ("abstract", "u1")])
# What ranking must know of every record: its fields' lengths and its grade. A grade of 0 marks an empty slot.
PROFILE = np.dtype([("abstract", "<u2"), ("title", "u1"), ("grade", "u1")])
NO_ABSTRACT, PLAIN, TRIAL = 1, 2, 3
_TRIAL_TYPES = frozenset(["Randomized Controlled Trial", "Meta-Analysis", "Systematic Review"])


def split_words(text: str) -> list[bytes]:
    """The words of a text, in lower case and without accents."""
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda found: _plain(found[0]), text)
    plain = f"{text} ".encode().translate(_LOWER_OR_SPACE)
    for name in _LETTERED:
        plain = plain.replace(name, name[:-1] + b"0 ")
    return plain.split()


@lru_cache(maxsize=1 << 17)
def stem_of(word: bytes) -> str:
    """The stem of a word's American spelling, or "" for a word that is not indexed."""
    text = word.decode()
    return "" if text in _UNINDEXED or len(text) > _LONGEST_WORD else stem(american(text))


def stems(text: str) -> list[str]:
    """The indexed stems of a text, in order.

    >>> stems("The haemorrhages of Crohn’s disease (COVID-19)?")
    ['hemorrhag', 'crohn', 'diseas', 'covid', '19']
    """
    return list(filter(None, map(stem_of, split_words(text))))


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if "\u0300" <= character <= "\u036f":  # an accent that is written apart from its letter
        return ""
    return american(character) if character.isalnum() else " "


_TRIAL_STEMS = stems("randomized randomly placebo meta")


class Index(Protocol):
    """What ranking asks of records in memory and of a library alike. A slot is a place in ``profiles``."""

    profiles: np.ndarray

    def postings(self, stem: str) -> np.ndarray:
        """The stem's postings, by rising slot."""

    def records(self, slots: Sequence[int]) -> list[Record]:
        """The records in these slots."""


class _Numbering(dict[bytes, int]):
    """Each word's stem, as a number. Words that are not indexed are 0."""

    def __init__(self) -> None:
        self.stems = {"": 0}

    def __missing__(self, word: bytes) -> int:
        number = self[word] = self.stems.setdefault(stem_of(word), len(self.stems))
        return number


class MemoryIndex:
    """The index of a sequence of records, in which None leaves a slot empty."""

    def __init__(self, records: Sequence[Record | None]) -> None:
        self.held = list(records)
        numbering, numbers, counts = _Numbering(), array("I"), []
        for record in self.held:
            for text in (record.title, " ".join((record.abstract, *record.keywords))) if record else ("", ""):
                words = split_words(text)
                numbers.extend(map(numbering.__getitem__, words))
                counts.append(len(words))
        self._numbers = numbering.stems
        self._postings, self._starts, lengths = _invert(np.asarray(numbers), counts, len(self._numbers))
        self.profiles = np.zeros(len(self.held), PROFILE)
        self.profiles["title"] = lengths[0::2].clip(max=255)
        self.profiles["abstract"] = lengths[1::2].clip(max=65535)
        self.profiles["grade"] = self._grades()

    def postings(self, stem: str) -> np.ndarray:
        number = self._numbers.get(stem, 0)
        return self._postings[self._starts[number] : self._starts[number + 1]]

    def records(self, slots: Sequence[int]) -> list[Record]:
        return [record for slot in slots if (record := self.held[slot])]

    def packed(self, layout: np.dtype) -> Iterator[tuple[str, bytes]]:
        """Each stem with the bytes of its postings, in a layout with the fields of POSTING."""
        data, starts = self._postings.astype(layout).tobytes(), (self._starts * layout.itemsize).tolist()
        return ((stem, data[starts[n] : starts[n + 1]]) for stem, n in sorted(self._numbers.items()) if stem)

    def counts(self, title_weight: float) -> np.ndarray:
        """How often each record (a row) holds each stem (a column). It is dense, so for few records only."""
        table = np.zeros((len(self.held), len(self._numbers)), np.float32)
        columns = np.repeat(np.arange(len(self._numbers)), np.diff(self._starts))
        table[self._postings["slot"], columns] = (
            self._postings["title"] * title_weight + self._postings["abstract"]
        )
        return table

    def _grades(self) -> np.ndarray:
        grades = np.array([_grade(record) for record in self.held], np.uint8)
        # New records have no publication types yet, and many exports have none at all.
        for word in _TRIAL_STEMS:
            slots = self.postings(word)["slot"]
            grades[slots[grades[slots] == PLAIN]] = TRIAL
        return grades


def _grade(record: Record | None) -> int:
    if not record or not record.abstract:
        return NO_ABSTRACT if record else 0
    return PLAIN if _TRIAL_TYPES.isdisjoint(record.publication_types) else TRIAL


def _invert(
    numbers: np.ndarray, counts: list[int], stem_count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Postings by stem and slot, where each stem's begin, and each field's length. Fields alternate."""
    indexed = numbers > 0
    fields = np.repeat(np.arange(len(counts), dtype=np.uint32), counts)[indexed]
    keys = numbers[indexed].astype(np.uint64) << 32 | fields
    keys.sort()
    pairs = keys >> 1
    firsts = np.flatnonzero(np.r_[True, pairs[1:] != pairs[:-1]][: len(pairs)])
    bounds = np.r_[firsts, len(keys)]
    in_abstract = np.diff(np.r_[0, np.cumsum((keys & 1).astype(np.int64))][bounds])
    postings = np.empty(len(firsts), POSTING)
    postings["slot"] = pairs[firsts] & 0x7FFFFFFF
    postings["title"] = (np.diff(bounds) - in_abstract).clip(max=255)
    postings["abstract"] = in_abstract.clip(max=255)
    starts = np.searchsorted(keys[firsts] >> 32, np.arange(stem_count + 1, dtype=np.uint64))
    return postings, starts, np.bincount(fields, minlength=len(counts))
