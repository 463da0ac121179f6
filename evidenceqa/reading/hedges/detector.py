"""The default detector: a lookup of candidate cues, and linear models of their context and their scope."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, repeat
from math import exp

from evidenceqa.locations import MODELS
from evidenceqa.reading.hedges.candidates import CandidateCue, find_candidates, word_class
from evidenceqa.reading.hedges.features import (
    biology_features,
    cue_features,
    nearby_words,
    scope_ends,
    scope_starts,
)
from evidenceqa.reading.hedges.phrases import make_cue, punctuation_scopes, token_spans, tokenize
from evidenceqa.reading.sentence import Cue

FILE_NAME = "hedges.json"
# Scoring every boundary of every cue is quadratic, and a longer run of tokens is no real sentence.
LONGEST_SENTENCE = 250
# Under a half, since the likeliest boundary tends to take in facts that follow the hedge.
_STOPPED = 0.4

Weights = dict[str, float]


@dataclass(frozen=True, repr=False)
class Detector:
    """Weights by feature.

    Attributes
    ----------
    context, nearby : dict
        For a cue: those of its neighbours and, for each strength of cue, those of the words within reach.
    biology : dict
        For a sentence: those of the words that tell biology from clinical research.
    starts, ends : dict
        For the two ends of a scope.
    """

    context: Weights
    nearby: dict[str, Weights]
    biology: Weights
    starts: Weights
    ends: Weights

    def is_hedged(self, sentence: str) -> bool:
        """Judge a sentence, which is quicker than finding its scopes too.

        Parameters
        ----------
        sentence : str
            One sentence.

        Returns
        -------
        bool
            Whether it holds a cue.
        """
        return bool(self._cues(tokenize(sentence)))

    def find_cues(self, text: str, start: int, end: int) -> tuple[Cue, ...]:
        """Find a sentence's cues and their scopes.

        Parameters
        ----------
        text : str
            The text that holds the sentence.
        start, end : int
            The sentence is ``text[start:end]``.

        Returns
        -------
        tuple of Cue
            In order, with offsets into ``text``.
        """
        words = tokenize(text[start:end])
        cues = self._cues(words)
        if not cues:
            return ()
        spans = token_spans(text, start, end)
        return tuple(
            make_cue(text, spans, cue[:2], scope)
            for cue, scope in zip(cues, self.scopes(words, cues), strict=True)
        )

    def margins(self, words: Sequence[str]) -> Iterator[tuple[CandidateCue, float]]:
        """Score the candidate cues of a sentence.

        Parameters
        ----------
        words : sequence of str
            Its tokens.

        Yields
        ------
        tuple of CandidateCue and float
            Each candidate, with the log-odds that it hedges.
        """
        candidates = find_candidates(words)
        in_biology = bool(candidates) and is_biology(self.biology, words)
        for index, candidate in enumerate(candidates):
            margin = _total(self.context, cue_features(words, candidates, index))
            if in_biology:
                margin += _total(self.context, biology_features(candidate))
            yield (
                candidate,
                margin + _total(self.nearby[candidate.kind.strength], nearby_words(words, candidate)),
            )

    def scopes(self, words: Sequence[str], cues: Sequence[CandidateCue]) -> list[tuple[int, int]]:
        """For each cue, the first token of its scope and the token after it."""
        if len(words) > LONGEST_SENTENCE:
            return punctuation_scopes(words, [cue[:2] for cue in cues])
        classes = list(map(word_class, words))
        return [
            (
                _boundary(self.starts, scope_starts(words, classes, cue), cue.first),
                _boundary(self.ends, scope_ends(words, classes, cue), cue.after),
            )
            for cue in cues
        ]

    def _cues(self, words: Sequence[str]) -> list[CandidateCue]:
        return [candidate for candidate, margin in self.margins(words) if margin > 0]


@cache
def load_detector() -> Detector:
    """The shipped detector."""
    return Detector(**json.loads((MODELS / FILE_NAME).read_bytes()))


def is_biology(weights: Weights, words: Sequence[str]) -> bool:
    """Tell a sentence of biology from one of clinical research, since their labels differ on what hedges.

    Parameters
    ----------
    weights : dict
        Each word's weight. That of the empty word is the intercept.
    words : sequence of str
        The sentence's tokens.

    Returns
    -------
    bool
        Whether it reads like BioScope's texts.
    """
    return _total(weights, dict.fromkeys(["", *words])) > 0


def _total(weights: Weights, features: Iterable[str]) -> float:
    return sum(map(weights.get, features, repeat(0.0)))


def _boundary(weights: Weights, places: Iterable[tuple[int, list[str]]], otherwise: int) -> int:
    """Going outwards, the place by which the scope has stopped with the chance ``_STOPPED``."""
    odds = {index: exp(_total(weights, features)) for index, features in places}
    enough = _STOPPED * sum(odds.values())
    passed = zip(odds, accumulate(odds.values()), strict=True)
    return next((index for index, total in passed if total >= enough), otherwise)
