"""How a sentence bears on the question, its title, its abstract and the other studies, in linear time."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from evidenceqa import terms
from evidenceqa.selection.pool import Pool, Vectors, content
from evidenceqa.selection.wording import ranker_tokens

_MAYBE_BRITISH = re.compile("ae|oe|our")

# The other names of what a question asks about, by their first stem: each name's stems, and the question's.
_Names = Mapping[str, list[tuple[list[str], list[str]]]]


class Relevance:
    """The pool's sentences by their content words, with abbreviations spelled out and synonyms made one."""

    def __init__(self, question: str, pool: Pool, sentences: Sequence[Sequence[str]]) -> None:
        self._pool = pool
        self._question = _topic_words(question)
        names = _other_names(question)
        glossaries = [_glossary(record.abstract) for record in pool.records]
        self._titles = [set(_expand(_topic_words(record.title), {}, names)) for record in pool.records]
        self._vectors = vectors = Vectors(
            [
                _expand(list(map(_american, content(words))), glossaries[owner], names)
                for words, owner in zip(sentences, pool.owner.tolist(), strict=True)
            ]
        )
        # The cells of one term in one abstract lie together, in the order of their sentences.
        self._keys = vectors.terms * len(pool.records) + pool.owner[vectors.rows]
        _, self._first, self._group = np.unique(self._keys, return_index=True, return_inverse=True)

    def to_question(self) -> dict[str, np.ndarray]:
        """Likeness to the question, to the record's title and to the other titles."""
        pool, vectors, asked = self._pool, self._vectors, set(self._question)
        known, records = vectors.vocabulary, len(pool.records)
        in_question = np.isin(vectors.terms, [known[word] for word in asked if word in known])
        title_keys = np.array(
            [
                known[w] * records + owner
                for owner, title in enumerate(self._titles)
                for w in title
                if w in known
            ],
            np.int64,
        )
        in_title = np.isin(self._keys, title_keys)
        other_titles = np.bincount(title_keys // records, minlength=len(known))[vectors.terms] - in_title
        title_sizes = np.array([len(title) + 1 for title in self._titles])[pool.owner]
        title_asked = np.array([len(title & asked) for title in self._titles])[pool.owner]
        return {
            "question": vectors.cosines(self._question),
            "question_share": vectors.by_sentence(in_question) / max(1, len(asked)),
            # A word of the question that every sentence of an abstract repeats tells none of them apart.
            "question_rare": vectors.by_sentence(in_question / np.bincount(self._group)[self._group]),
            "title": vectors.by_sentence(in_title * vectors.weights) / np.sqrt(title_sizes),
            "title_share": vectors.by_sentence(in_title) / title_sizes,
            "title_asked": title_asked / max(1, len(asked)),
            "other_titles": vectors.by_sentence(other_titles * vectors.weights) / max(1, records - 1),
        }

    def to_own(self, emphasis: np.ndarray) -> np.ndarray:
        """The mean cosine with the other sentences of the abstract, each weighted by its emphasis."""
        cells = self._weighted(emphasis)
        others = np.bincount(self._group, cells)[self._group] - cells
        return self._cosine_sums(others) / (self._pool.total(emphasis) - emphasis + 0.1)

    def to_earlier(self, emphasis: np.ndarray) -> np.ndarray:
        """The weighted sum of cosines with the abstract's earlier sentences: how much this one repeats."""
        cells = self._weighted(emphasis)
        running = cells.cumsum() - cells
        return self._cosine_sums(running - running[self._first][self._group])

    def to_others(self, emphasis: np.ndarray) -> np.ndarray:
        """The weighted mean cosine with the sentences of the other abstracts."""
        cells, words = self._weighted(emphasis), self._vectors.terms
        others = np.bincount(words, cells)[words] - np.bincount(self._group, cells)[self._group]
        return self._cosine_sums(others) / (emphasis.sum() - self._pool.total(emphasis) + 0.1)

    def _weighted(self, emphasis: np.ndarray) -> np.ndarray:
        return self._vectors.weights * emphasis[self._vectors.rows]

    def _cosine_sums(self, others: np.ndarray) -> np.ndarray:
        # Rounding keeps a difference of large sums, where it should be 0, from deciding a rank.
        return self._vectors.by_sentence(self._vectors.weights * others).round(8)


def _topic_words(text: str) -> list[str]:
    return list(map(_american, content(ranker_tokens(text))))


@lru_cache(maxsize=100_000)
def _american(word: str) -> str:
    return terms.american(word) if _MAYBE_BRITISH.search(word) else word


def _glossary(abstract: str) -> dict[str, list[str]]:
    pairs = [(_topic_words(short), long) for short, long in terms.abbreviations(abstract).items()]
    return {short[0]: _topic_words(long) for short, long in pairs if len(short) == 1}


def _other_names(question: str) -> _Names:
    names: dict[str, list[tuple[list[str], list[str]]]] = {}
    for term in terms.find_terms(question):
        asked = _topic_words(question[term.start : term.end])
        for name in (*terms.synonyms(term.concept), *terms.members(term.concept)):
            if words := _topic_words(name):
                names.setdefault(words[0], []).append((words, asked))
    return names


def _expand(words: list[str], glossary: Mapping[str, list[str]], names: _Names) -> list[str]:
    """The words, then the long forms of their abbreviations, then the question's words for what they name."""
    if not glossary.keys().isdisjoint(words):
        words = _extended(words, [full for word in words for full in glossary.get(word, ())])
    if names.keys().isdisjoint(words):
        return words
    implied = [
        word
        for place, first in enumerate(words)
        for name, asked in names.get(first, ())
        if words[place : place + len(name)] == name
        for word in asked
    ]
    return _extended(words, implied)


def _extended(words: list[str], more: list[str]) -> list[str]:
    held = set(words)
    return words + [word for word in dict.fromkeys(more) if word not in held]
