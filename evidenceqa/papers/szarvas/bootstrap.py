"""Training data without labels: seeds grown from a pool, as n-grams (Szarvas, sections 2.1 and 2.2)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from evidenceqa.errors import EvidenceError
from evidenceqa.locations import word_list
from evidenceqa.reading.hedges.phrases import tokenize

LONGEST = 3
SEEDS = ("suggest", "likely")
ROUNDS = 100
_BATCH = 0.001
SMOOTHING = 5
_LEAST_ODDS = 2
_FEWEST_SEEDS = 20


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


@dataclass(frozen=True)
class TrainingSet:
    """Some rows of ``ngrams``, and whether each is taken to be speculative."""

    ngrams: Ngrams
    rows: np.ndarray
    speculative: np.ndarray

    @cached_property
    def matrix(self) -> csr_array:
        return self.ngrams.matrix[self.rows]

    @cached_property
    def counts(self) -> tuple[np.ndarray, np.ndarray]:
        """For each phrase, how many speculative sentences hold it, and how many others."""
        return self.speculative @ self.matrix, ~self.speculative @ self.matrix


def holds_substring(sentence: str, substrings: Sequence[str]) -> bool:
    """Whether the sentence holds any of them, in any letter case. This is all of Light et al.'s system."""
    lowered = sentence.lower()
    return any(substring in lowered for substring in substrings)


def bootstrap(
    sentences: Sequence[str],
    ngrams: Ngrams,
    *,
    seeds: Sequence[str] = SEEDS,
    seed_filter: Sequence[str] = word_list("hedge-seed-filter"),
    rounds: int = ROUNDS,
) -> TrainingSet:
    """Start from the sentences that hold a seed, and as many random ones that match no hedge pattern.

    Each round ranks the rest of the pool by its single words, and adds a batch from each end. Ties fall at
    random, so the factual class stays a fair sample of the sentences with no sign of a hedge.
    """
    seeded = [column for phrase in seeds for column in ngrams.columns(phrase, endings=True)]
    labels = np.sign(ngrams.matrix[:, seeded].sum(axis=1)).astype(int)  # 1 speculative, -1 not, 0 in the pool
    others = np.random.default_rng(0).permutation(np.flatnonzero(labels == 0))
    count = int(labels.sum())
    factual = list(islice((row for row in others if not holds_substring(sentences[row], seed_filter)), count))
    if min(count, len(factual)) < _FEWEST_SEEDS:
        raise EvidenceError(
            f"Of these {len(sentences):,} sentences, {count:,} hold a seed ({', '.join(seeds)}). "
            f"Learning needs at least {_FEWEST_SEEDS} that do and as many that do not: "
            "give more abstracts, or other seeds."
        )
    labels[factual] = -1

    words = ngrams.matrix[:, ngrams.lengths == 1]
    batch = max(1, round(_BATCH * len(sentences)))
    counts = {label: words[labels == label].sum(axis=0) + SMOOTHING for label in (1, -1)}
    for _ in range(rounds):
        pool = others[labels[others] == 0]
        if len(pool) < 2 * batch:
            break
        scores = words @ _strength(counts[1], counts[-1])
        ranked = pool[np.argsort(scores[pool], kind="stable")]
        for label, rows in ((-1, ranked[:batch]), (1, ranked[-batch:])):
            labels[rows] = label
            counts[label] += words[rows].sum(axis=0)
    rows = np.flatnonzero(labels)
    return TrainingSet(ngrams, rows, labels[rows] > 0)


def _strength(spec: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Each word's log-odds past a minimum, cubed, so that one strong cue outweighs many words of a topic.

    With plain log-odds (naive Bayes) the classes drift apart by subject, and the keywords become gene names.
    """
    return np.maximum(np.log(spec / other / _LEAST_ODDS), 0) ** 3
