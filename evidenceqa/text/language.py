"""Telling English, the only language that the models read, from the rest."""

import re

from evidenceqa.locations import word_list

_LETTERS = re.compile(r"[^\W\d_]+")
_ENGLISH, _FOREIGN = (
    frozenset(" ".join(word_list(name)).split()) for name in ("english-markers", "foreign-markers")
)
_LAST_LATIN = "\u024f"


def is_english(text: str) -> bool:
    """False when a text's script or its small words belong to another language. In doubt, True.

    >>> is_english("Pain fell."), is_english("Le traitement a réduit la douleur chez les patients.")
    (True, False)
    """
    words = _LETTERS.findall(text[:3000].lower())
    english = sum(word in _ENGLISH for word in words)
    foreign = sum(word in _FOREIGN for word in words)
    if not text.isascii():
        letters = "".join(words)
        if sum(letter > _LAST_LATIN for letter in letters) > 0.3 * len(letters):
            return False
        foreign += sum(not word.isascii() and max(word) <= _LAST_LATIN for word in words) // 2
    # English cannot go on for long without its small words.
    return not (
        (foreign >= 2 and foreign > 2 * english) or (len(words) >= 60 and english < 0.02 * len(words))
    )
