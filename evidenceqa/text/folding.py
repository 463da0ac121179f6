"""Text made plain for matching, at the same length, so that offsets still hold."""

import re

# Each character becomes exactly one other, so offsets into folded text are offsets into the original.
_FOLDS = (*((dash, "-") for dash in "‐‑‒–−"), ("·", "."), ("’", "'"), ("μ", "µ"))
_INNERMOST_BRACKET = re.compile(r"[(\[][^()\[\]]*[)\]]")
_DEEPEST_BRACKET = 3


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
