"""Cutting a text into the stems that the index holds. A change here needs a new library format."""

import re
from functools import lru_cache

from evidenceqa.terms.words import american, term_list
from evidenceqa.text.stems import stem

_UNINDEXED = frozenset(word for line in term_list("unindexed") for word in line.split())
# Bytes are translated and split several times faster than a pattern finds words.
_LOWER_OR_SPACE = bytes(
    byte if byte > 127 else ord(chr(byte).lower()) if chr(byte).isalnum() else 32 for byte in range(256)
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# After these, "A" is a name and no article.
_LETTERED = (b"vitamin a ", b"hepatitis a ", b"influenza a ", b"hemophilia a ")
_LONGEST_WORD = 40


def split_words(text: str) -> list[bytes]:
    """The words of a text, in lower case and without accents."""
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda found: _plain(found[0]), text)
    plain = f"{text} ".encode().translate(_LOWER_OR_SPACE)
    for name in _LETTERED:
        plain = plain.replace(name, name[:-1] + b"0 ")
    return plain.split()


@lru_cache(maxsize=1 << 17)
def stem_of(word: bytes) -> str:
    """The stem of a word's American spelling, or "" for a word that is not indexed."""
    text = word.decode()
    return "" if text in _UNINDEXED or len(text) > _LONGEST_WORD else stem(american(text))


def stems(text: str) -> list[str]:
    """The indexed stems of a text, in order.

    >>> stems("The haemorrhages of Crohn’s disease (COVID-19)?")
    ['hemorrhag', 'crohn', 'diseas', 'covid', '19']
    """
    return list(filter(None, map(stem_of, split_words(text))))


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if "\u0300" <= character <= "\u036f":  # an accent that is written apart from its letter
        return ""
    return american(character) if character.isalnum() else " "
