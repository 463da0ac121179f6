"""Stemming, with nothing to download."""

from functools import lru_cache

import Stemmer


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """The Snowball stem of a word in lower case.

    >>> stem("reduced"), stem("reduces")
    ('reduc', 'reduc')
    """
    # A stemmer holds state, so threads cannot share one.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))
