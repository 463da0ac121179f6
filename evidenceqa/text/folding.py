"""One form for a text's letters, and its stems, with nothing to download."""

import re
from functools import lru_cache

import Stemmer

# Each character becomes exactly one other, so offsets into folded text are offsets into the original.
_FOLDS = (*((dash, "-") for dash in "‐‑‒–−"), ("·", "."), ("’", "'"), ("μ", "µ"))
_INNERMOST_BRACKET = re.compile(r"[(\[][^()\[\]]*[)\]]")
_DEEPEST_BRACKET = 3
_TOKEN = re.compile(r"[^\W\d_][^\W_]*|\d*[.·]\d+|\d+(?:,\d{3}(?!\d))*|[.,;:!?()\[\]<>=%/±]")


def fold(text: str) -> str:
    """The text in lower case with plain hyphens and decimal points, at the same length.

    >>> fold("Non‐inferior (P=0·04)")
    'non-inferior (p=0.04)'
    """
    if text.isascii():
        return text.lower()
    text = text.replace("İ", "I").lower()
    for old, new in _FOLDS:
        text = text.replace(old, new)
    return text


def blank_brackets(text: str) -> str:
    """The text with spaces in place of its brackets and what they hold.

    >>> blank_brackets("A (n = 5 [50%]) or B")
    'A               or B'
    """
    for _ in range(_DEEPEST_BRACKET):
        text, found = _INNERMOST_BRACKET.subn(lambda bracket: " " * len(bracket[0]), text)
        if not found:
            break
    return text


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """The Snowball stem of a word in lower case.

    >>> stem("reduced"), stem("reduces")
    ('reduc', 'reduc')
    """
    # A stemmer holds state, so threads cannot share one.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


def tokens(text: str) -> list[str]:
    """A text's stems and punctuation marks, with each number as its shape: no two trials share their figures.

    >>> tokens("In 1,200 adults, pain fell (P=.01).")
    ['in', '###', 'adult', ',', 'pain', 'fell', '(', 'p', '=', '#small', ')', '.']
    """
    return list(map(_token, _TOKEN.findall(text.lower())))


@lru_cache(maxsize=100_000)
def _token(written: str) -> str:
    digits = written.replace(",", "").replace("·", ".")
    if digits.isdecimal():
        if len(written) == 4 and written.startswith(("19", "20")):
            return "#year"
        return written if written == "95" else "#" * min(3, len(digits))
    if digits.replace(".", "").isdecimal():
        value = float(digits)
        return "#small" if value < 0.05 else "#.05" if value == 0.05 else "#fraction" if value < 1 else "#.#"
    return stem(written)
