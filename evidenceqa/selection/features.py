"""The default ranker's features: each sentence by itself, and then beside the rest of its abstract."""

import numpy as np

from evidenceqa.selection.pool import Pool
from evidenceqa.selection.relevance import Relevance
from evidenceqa.selection.wording import count_cues, grams, ranker_tokens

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
