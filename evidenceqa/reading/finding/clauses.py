"""The clauses of a record that may report an outcome, with the features that rank them."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from evidenceqa.patterns import Patterns
from evidenceqa.reading.comparison import Comparison, read_comparison, read_comparisons
from evidenceqa.reading.finding.query import WORD, Query, word_stem
from evidenceqa.text.folding import fold

Features = dict[str, float]

_PATTERNS = Patterns("finding")
_LONGEST_SENTENCE = 1_500
_CLUSTER = 70  # characters within which an outcome's words count as one mention of it


@dataclass(frozen=True, slots=True)
class Clause:
    """A clause of sentence number ``index``. ``anchor`` spans the outcome in ``sentence``.

    ``covers`` is the share of the outcome's words, weighted by their rarity, that the clause holds.
    """

    index: int
    sentence: str
    following: str
    claim: Comparison
    whole: Comparison
    anchor: tuple[int, int]
    covers: float
    sentence_covers: float

    @property
    def text(self) -> str:
        return self.sentence[self.claim.start : self.claim.end]


def list_clauses(sentences: Sequence[str], query: Query) -> list[Clause]:
    """The clauses of each sentence that has a word of the outcome."""
    sentences = [sentence[:_LONGEST_SENTENCE] for sentence in sentences]
    hits = [_hits(sentence, query) for sentence in sentences]
    spread = Counter(key for found in hits for key in {key for _, _, key in found})
    weights = {
        key: (0.3 if _PATTERNS.weak_word.fullmatch(key) else 1.0) / math.sqrt(spread[key] or 3)
        for key in query.wanted
    }

    def share(found: Sequence[tuple[int, int, str]]) -> float:
        return sum(weights[key] for key in sorted({key for _, _, key in found})) / sum(weights.values())

    clauses = []
    for index, (sentence, found) in enumerate(zip(sentences, hits, strict=True)):
        following = "".join(sentences[index + 1 : index + 2])
        whole = read_comparison(sentence, query.arms) if found else Comparison()
        for claim in read_comparisons(sentence, query.arms) if found else ():
            inside = [hit for hit in found if claim.start <= hit[0] < claim.end]
            clusters = [[hit for hit in inside if 0 <= hit[0] - first[0] < _CLUSTER] for first in inside]
            best = max(
                clusters, key=lambda hits: (round(share(hits), 6), hits[0][0] - hits[-1][1]), default=None
            )
            anchor = (best[0][0], best[-1][1]) if best else (claim.start, claim.start)
            clauses.append(
                Clause(index, sentence, following, claim, whole, anchor, share(inside), share(found))
            )
    return clauses


def rank_features(clause: Clause, clauses: Sequence[Clause], part: str, query: Query) -> Features:
    """How likely a clause is to be the one that reports the outcome for these two arms."""
    text = fold(clause.text)
    named = {*clause.claim.subjects, *clause.claim.references}
    asked = {query.treatment, query.comparator}
    best = max(other.covers for other in clauses)
    earlier = [other for other in clauses if other.index < clause.index and other.covers >= clause.covers]
    features = {
        "covers": clause.covers,
        "covers, relative": clause.covers / best,
        "covers most": clause.covers == best,
        "covers nothing": not clause.covers,
        "sentence covers": clause.sentence_covers,
        "whole phrase": query.outcome.strip(" .") in text,
        "length": math.log1p(len(text)) - 5,
        f"part {part}": True,
        f"kind {clause.claim.kind}": True,
        "treatment": query.treatment in named,
        "comparator": query.comparator in named,
        "both arms": asked <= named,
        "other arm": bool(named - asked),
        "other arm only": bool(named - asked) and query.treatment not in named,
        "compares": bool(clause.claim.references) or bool(_PATTERNS.between_groups.search(text)),
        "both on one side": asked <= set(clause.claim.subjects),
        "earlier rivals": min(len({other.index for other in earlier}), 3),
    }
    for name in (
        "p_value",
        "null",
        "significant",
        "change",
        "at_baseline",
        "correlation",
        "subgroup",
        "figure",
    ):
        features[name] = bool(getattr(_PATTERNS, name).search(text))
    return {name: float(value) for name, value in features.items() if value}


def _hits(sentence: str, query: Query) -> list[tuple[int, int, str]]:
    words = [(word.span(), word_stem(word[0])) for word in WORD.finditer(fold(sentence))]
    return [(*span, key) for span, found in words for key, stems in query.wanted.items() if found in stems]
