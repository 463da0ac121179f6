"""The default ranker's features: how a sentence bears on the question, and its place in its abstract."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from evidenceqa import terms
from evidenceqa.selection.pool import Pool, Vectors, content
from evidenceqa.selection.wording import count_cues, grams, ranker_tokens

_MAYBE_BRITISH = re.compile("ae|oe|our")

# The other names of what a question asks about, by their first stem: each name's stems, and the question's.
_Names = Mapping[str, list[tuple[list[str], list[str]]]]

Columns = dict[str, np.ndarray]

# Features that count by their rank in the abstract, since experts quote two or three sentences of each.
_RANKED = (
    "extract",
    "quoted_as_result",
    "quoted_as_other",
    "outcome",
    "length",
    "question",
    "title",
    "like_own",
    "like_end",
    "like_others",
    "number",
)
_NEIGHBOURS = ("extract", "outcome", "end", "methods", "number")
# What kind of abstract this is: a review, a trial, one with figures or one without.
_AVERAGED = (
    "search",
    "randomised",
    "interval",
    "p_value",
    "percent",
    "number",
    "extract",
    "question",
    "title",
    "adverse",
    "present",
    "studies",
    "placebo",
)
# The first sentence to give the size, the design or a test is usually the one that matters.
_FIRSTS = (
    "size",
    "counted_people",
    "counted_studies",
    "randomised",
    "p_value",
    "interval",
    "percent",
    "versus",
)
_ACCUMULATED = ("p_value", "interval", "secondary", "adverse", "concludes", "end")
# A result matters more when the sentences that hold these cues speak of the same things.
_SIGNPOSTS = ("primary", "aim", "concludes", "assessment")
_DESIGN = ("randomised", "placebo", "blind", "dose", "duration", "counted_people")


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


class Features:
    """What is known of a pool's sentences before any model has seen them."""

    def __init__(self, question: str, pool: Pool) -> None:
        words = [ranker_tokens(text) for text in pool.texts]
        self.pool = pool
        self.grams = [grams(own) for own in words]
        self._relevance = Relevance(question, pool, words)
        self._plain = {
            **count_cues(self.grams),
            **self._relevance.to_question(),
            "length": np.log1p([len(own) for own in words]),
            "position": (pool.index + 0.5) / pool.size,
            "from_start": np.log1p(pool.index),
            "from_end": np.log(pool.size - pool.index),
            "is_first": 1.0 * (pool.index == 0),
            "is_last": 1.0 * (pool.index == pool.size - 1),
            "sentences": np.log(pool.size),
        }

    def local(self, predicted: Columns) -> Columns:
        """With the word models' outputs, for the sentence and its neighbours: enough to find the outcomes."""
        columns = self._plain | predicted
        for name in _NEIGHBOURS:
            columns[f"previous_{name}"] = self.pool.previous(columns[name])
            columns[f"following_{name}"] = self.pool.following(columns[name])
        for name in _AVERAGED:
            columns[f"mean_{name}"] = self.pool.total(columns[name]) / self.pool.size
        return columns

    def in_context(self, local: Columns, result: np.ndarray) -> Columns:
        """With each sentence's place in its abstract, given the probability that it reports a result."""
        pool, relevance = self.pool, self._relevance
        columns = local | {
            "result": result,
            "results": np.log1p(pool.total(result)),
            "earlier_results": np.log1p(pool.earlier(result)),
            "later_results": np.log1p((pool.total(result) - pool.earlier(result) - result).clip(0)),
            "first_result": result * np.exp(-pool.earlier(result)),
            "result_share": result / (0.5 + pool.total(result)),
            "result_rank": np.log1p(pool.rank(result)),
            "quoted_as_result": result * local["extract_if_result"],
            "quoted_as_other": (1 - result) * local["extract_if_not"],
            "like_own": relevance.to_own(np.ones(len(pool))),
            "like_results": relevance.to_own(result),
            "like_start": relevance.to_own(local["start"].clip(0.01, 1) ** 2),
            "like_end": relevance.to_own(local["end"].clip(0.01, 1) ** 2),
            "like_last": relevance.to_own(local["is_last"]),
            **{f"like_{name}": relevance.to_own(local[name]) for name in _SIGNPOSTS},
            "like_others": relevance.to_others(np.ones(len(pool))),
            "like_other_results": relevance.to_others(result),
            "repeats": relevance.to_earlier(np.ones(len(pool))),
            "repeats_results": relevance.to_earlier(result),
            # Where an abstract gives figures, experts quote them and not the conclusion.
            "end_after_figures": local["end"] * local["mean_number"],
            "size": local["counted_people"] + local["group_size"],
            "trial_size": local["counted_people"] * (local["randomised"] > 0),
            "review_size": local["counted_people"] * local["counted_studies"],
            "design": (1 - result) * sum(local[name] for name in _DESIGN),
        }
        for name in _RANKED:
            columns[f"{name}_above_mean"] = columns[name] - pool.total(columns[name]) / pool.size
            columns[f"{name}_rank"] = np.log1p(pool.rank(columns[name]))
        for name in _ACCUMULATED:
            columns[f"earlier_{name}"] = np.log1p(pool.earlier(columns[name].clip(0)))
        for name in _FIRSTS:
            present = 1.0 * (columns[name] > 0)
            columns[f"first_{name}"] = present * (pool.earlier(present) == 0)
        return columns
