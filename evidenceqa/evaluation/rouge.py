"""ROUGE-1, -2, -L and -Lsum (Lin, 2004), with exactly the values of the rouge-score package.

Longest common subsequences are found a whole column at a time, in the bits of an integer (Hyyrö, 2004).
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

VARIANTS = ("ROUGE-1", "ROUGE-2", "ROUGE-L", "ROUGE-Lsum")

_PACKAGE_NAMES = ("rouge1", "rouge2", "rougeL", "rougeLsum")
_TOKEN = re.compile(r"[a-z0-9]+")

Tokens = tuple[str, ...]


class Score(NamedTuple):
    precision: float
    recall: float
    f: float


def overlap_score(hits: int, candidate: int, reference: int) -> Score:
    """The score of ``hits`` things shared by a candidate and a reference of these sizes."""
    if not hits:
        return Score(0.0, 0.0, 0.0)
    precision, recall = hits / candidate, hits / reference
    return Score(precision, recall, 2 * precision * recall / (precision + recall))


def rouge(reference: str, candidate: str, *, stemming: bool = True) -> dict[str, Score]:
    """Every variant, for two texts with a sentence a line.

    >>> scores = rouge("pain fell\\nsleep rose", "sleep rose\\npain fell")
    >>> scores["ROUGE-L"].f, scores["ROUGE-Lsum"].f
    (0.5, 1.0)
    """
    return Reference(reference, stemming=stemming).score(candidate)


class Reference:
    """A reference prepared once, for the many summaries that are drawn from the same sentences."""

    def __init__(self, text: str, *, stemming: bool = True) -> None:
        self._stemming = stemming
        lines = self._lines(text)
        self._tokens = tuple(chain.from_iterable(lines))
        self._words, self._pairs = Counter(self._tokens), Counter(pairwise(self._tokens))
        self._whole = _Line(self._tokens)
        self._sentences = [_Line(line) for line in lines]
        self._covered: dict[Tokens, int] = {}

    def score(self, candidate: str) -> dict[str, Score]:
        """Every variant for a text with a sentence a line."""
        lines = self._lines(candidate)
        tokens = tuple(chain.from_iterable(lines))
        words, size, own = Counter(tokens), len(tokens), len(self._tokens)
        covered = 0
        for line in lines:
            covered |= self._cover(line)
        marks = reversed(f"{covered:0{own}b}")
        union = Counter(token for token, mark in zip(self._tokens, marks, strict=False) if mark == "1")
        return {
            "ROUGE-1": overlap_score((words & self._words).total(), size, own),
            "ROUGE-2": overlap_score((Counter(pairwise(tokens)) & self._pairs).total(), size - 1, own - 1),
            "ROUGE-L": overlap_score(own - self._whole.columns(tokens)[-1].bit_count(), size, own),
            "ROUGE-Lsum": overlap_score((union & words).total(), size, own),
        }

    def _lines(self, text: str) -> list[Tokens]:
        return [_tokenize(line, self._stemming) for line in text.split("\n")]

    def _cover(self, line: Tokens) -> int:
        """A bit for each word of the reference that lies on its own sentence's subsequence with this line."""
        if line not in self._covered:
            covered = 0
            for sentence in reversed(self._sentences):
                covered = covered << sentence.size | sentence.subsequence(line)
            self._covered[line] = covered
        return self._covered[line]


class PackageReference:
    """A reference that is scored by the rouge-score package itself, for a paper that must cite it."""

    def __init__(self, text: str) -> None:
        from rouge_score.rouge_scorer import RougeScorer
        from rouge_score.tokenizers import DefaultTokenizer

        # Left to choose its own tokenizer, it logs that, and so sets up the user's root logger.
        self._scorer = RougeScorer(list(_PACKAGE_NAMES), tokenizer=DefaultTokenizer(use_stemmer=True))
        self._text = text

    def score(self, candidate: str) -> dict[str, Score]:
        scores = self._scorer.score(self._text, candidate)
        return {variant: Score(*scores[name]) for variant, name in zip(VARIANTS, _PACKAGE_NAMES, strict=True)}


SCORERS: dict[str, type[Reference | PackageReference]] = {"fast": Reference, "rouge-score": PackageReference}


class _Line:
    """Tokens as bit masks: bit i of a word's mask is set where token i is that word."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self.size = len(tokens)
        self._masks: dict[str, int] = {}
        for place, token in enumerate(tokens):
            self._masks[token] = self._masks.get(token, 0) | 1 << place

    def columns(self, other: Tokens) -> list[int]:
        """The columns of the usual table. A bit is clear where the subsequence grows by one."""
        column = full = (1 << self.size) - 1
        columns = [column]
        for mask in map(self._masks.get, other):
            if mask:
                matched = column & mask
                column = ((column + matched) | (column - matched)) & full
            columns.append(column)
        return columns

    def subsequence(self, other: Tokens) -> int:
        """One longest common subsequence's places. Ties, which change the union, break as in rouge-score."""
        found, open_places = 0, (1 << self.size) - 1
        for token, column in zip(reversed(other), reversed(self.columns(other)), strict=False):
            mask = self._masks.get(token, 0)
            stops = (mask | ~column) & open_places
            if not stops:
                break
            top = 1 << stops.bit_length() - 1
            if mask & top:
                found |= top
                open_places = top - 1
            else:
                open_places = 2 * top - 1
        return found


@cache
def _porter() -> Callable[[str], str]:
    """NLTK's own variant of Porter's stemmer, which is the one that rouge-score uses."""
    from nltk.stem.porter import PorterStemmer

    return lru_cache(maxsize=100_000)(PorterStemmer().stem)


@lru_cache(maxsize=30_000)
def _tokenize(line: str, stemming: bool) -> Tokens:
    words = _TOKEN.findall(line.lower())
    return tuple(_porter()(word) if stemming and len(word) > 3 else word for word in words)
