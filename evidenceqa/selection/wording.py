"""What a sentence's own words say of its role: counted cues, and linear models over words and word pairs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, pairwise

import numpy as np

from evidenceqa.locations import word_list
from evidenceqa.text.folding import stem, tokens

_BLIND = frozenset(map(stem, word_list("ranker-blind")))
# In "120 overweight Finnish adults", the count stands this far before its noun at most.
_COUNT_REACH = 4
_COUNTED = {"people": ("many",), "studies": ("few", "many")}
_NOT_COUNTS = ("in", "for", "to", "with")


def ranker_tokens(text: str) -> list[str]:
    """A sentence's tokens, less its hedges: a cautious finding must not rank below a bold one."""
    words = tokens(text)
    if _BLIND.isdisjoint(words):
        return words
    pairs = pairwise(["", *words])
    return [word for last, word in pairs if word not in _BLIND and not (last in _BLIND and word == "to")]


def grams(words: Sequence[str]) -> list[str]:
    """The tokens, and then as many pairs, with "^" before the first."""
    return [*words, *map(" ".join, pairwise(["^", *words]))]


@dataclass(frozen=True, eq=False, repr=False)
class WordModels:
    """Linear models over a sentence's set of grams: a row of ``weights`` a gram, and a column a model."""

    names: tuple[str, ...]
    vocabulary: tuple[str, ...]
    weights: np.ndarray
    intercepts: np.ndarray

    def cells(self, sentences: Sequence[Sequence[str]]) -> tuple[np.ndarray, np.ndarray]:
        """The sentence and the row of each known gram, given each sentence's grams."""
        return _cells([set(map(self._rows.get, own)) - {None} for own in sentences])

    def predict(self, sentences: Sequence[Sequence[str]]) -> dict[str, np.ndarray]:
        """Each model's output. A sentence is a binary vector of length 1."""
        owners, rows = self.cells(sentences)
        norms = np.sqrt(np.bincount(owners, minlength=len(sentences)).clip(1))
        return {
            name: np.bincount(owners, weights[rows], len(sentences)) / norms + intercept
            for name, weights, intercept in zip(self.names, self.weights.T, self.intercepts, strict=True)
        }

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {gram: row for row, gram in enumerate(self.vocabulary)}


def count_cues(sentences: Sequence[Sequence[str]]) -> dict[str, np.ndarray]:
    """How often each cue of data/words/ranker-cues.txt is among each sentence's grams, on a log scale."""
    names, cues = _cues()
    counts = np.zeros((len(sentences), len(names)))
    np.add.at(counts, _cells([list(chain(*filter(None, map(cues.get, own)))) for own in sentences]), 1)
    columns = dict(zip(names, np.log1p(counts.T), strict=True))
    for noun, numbers in _COUNTED.items():
        wanted = names.index(noun), {names.index(name) for name in numbers}
        columns[f"counted_{noun}"] = counted = np.zeros(len(sentences))
        for row in np.flatnonzero(columns[noun]).tolist():
            counted[row] = _is_counted(sentences[row][: len(sentences[row]) // 2], *wanted)
    return columns


def _cells(found: Sequence[Collection[int | None]]) -> tuple[np.ndarray, np.ndarray]:
    owners = np.repeat(np.arange(len(found)), [len(own) for own in found])
    return owners, np.fromiter(chain.from_iterable(found), int, len(owners))


def _is_counted(words: Sequence[str], noun: int, numbers: set[int]) -> bool:
    cues = _cues()[1]
    reach = 0
    for word in words:
        held = cues.get(word, ())
        if not held and reach <= 0:
            continue
        if reach > 0 and noun in held:
            return True
        # A mark or a unit, as in "40% of men" or "20 mg in adults", shows that it counts something else.
        ends = not word.isalpha() or word in _NOT_COUNTS
        reach = _COUNT_REACH if not numbers.isdisjoint(held) else 0 if ends else reach - 1
    return False


@cache
def _cues() -> tuple[list[str], dict[str, set[int]]]:
    lines = [line.partition(": ") for line in word_list("ranker-cues")]
    cues: dict[str, set[int]] = {}
    for column, (_, _, entries) in enumerate(lines):
        for entry in entries.split(", "):
            cues.setdefault(" ".join(["^"] * entry.startswith("^") + tokens(entry)), set()).add(column)
    return [name for name, _, _ in lines], cues
