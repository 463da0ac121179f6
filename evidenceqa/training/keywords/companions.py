"""Telling hedges from the words that only keep their company, such as "that" in "suggest that"."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from evidenceqa.reading.hedges.detector import load_detector
from evidenceqa.reading.hedges.keywords import Keyword, KeywordList
from evidenceqa.reading.hedges.phrases import Phrases, tokenize

_SENTENCES_READ = 200
# "Could" hedges only some of the time, and a companion almost never does.
_LEAST_SHARE = 0.25


def mark_companions(keywords: KeywordList, sentences: Sequence[str], seeds: Sequence[str]) -> KeywordList:
    """Hold back the learned keywords that the default detector seldom takes for a cue.

    In a few thousand abstracts on one subject, the speculative class drifts towards that subject's words.
    This check is no part of Szarvas's method, and the experiments leave it out.

    Parameters
    ----------
    keywords : KeywordList
        As they were learned.
    sentences : sequence of str
        What they were learned from.
    seeds : sequence of str
        The user's sure hedges, which with any ending are never held back.

    Returns
    -------
    KeywordList
        The same phrases. Those held back have the source "companion", and are in use only once accepted.
    """
    openings = tuple(" ".join(tokenize(seed)) for seed in seeds)

    def checked(keyword: Keyword) -> Keyword:
        doubted = keyword.used and keyword.source == "learned" and not keyword.phrase.startswith(openings)
        if doubted and _share_as_cue(keyword.phrase.split(), sentences) < _LEAST_SHARE:
            return replace(keyword, source="companion")
        return keyword

    return replace(keywords, keywords=tuple(map(checked, keywords.keywords)))


def _share_as_cue(phrase: list[str], sentences: Sequence[str]) -> float:
    """The share of the phrase's uses in which it overlaps a cue."""
    finder, detector = Phrases([(phrase, None)]), load_detector()
    likely = (tokenize(sentence) for sentence in sentences if phrase[0] in sentence.lower())
    places = ((words, first, after) for words in likely for first, after, _ in finder.find(words))
    as_cue = [
        any(margin > 0 and cue.first < after and first < cue.after for cue, margin in detector.margins(words))
        for words, first, after in islice(places, _SENTENCES_READ)
    ]
    return sum(as_cue) / max(1, len(as_cue))
