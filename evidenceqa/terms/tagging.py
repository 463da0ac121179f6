"""Finding the medical terms of a text."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from evidenceqa.terms.definitions import abbreviations
from evidenceqa.terms.table import Concept, Kind, probe
from evidenceqa.terms.words import WORD, fold, singular_abbreviation

# What may stand between two words of one name. Other punctuation ends it.
_JOINS = frozenset([" ", "-", "‐", "‑", "–", "/", "' ", "’ ", "- "])
# A name may run on past its own abbreviation: "angiotensin-converting enzyme (ACE) inhibitors".
_ASIDE = re.compile(r" [(\[][A-Z][A-Z\d-]{1,8}[)\]][ -](?=[^\W_])")


class Term(NamedTuple):
    """``text[start:end]`` names ``concept``, which is given by its usual name."""

    start: int
    end: int
    concept: str
    kind: Kind
    categories: tuple[str, ...]


@lru_cache(maxsize=4096)
def find_terms(text: str) -> tuple[Term, ...]:
    """The longest known names in a text, from left to right. Its own abbreviations override the usual ones.

    >>> [(term.concept, term.kind) for term in find_terms("Tylenol for haemorrhoids")]
    [('acetaminophen', 'drug'), ('hemorrhoids', 'disease')]
    """
    defined = {singular_abbreviation(short): _head(long) for short, long in abbreviations(text).items()}
    return tuple(
        Term(start, end, concept.name, concept.kind, concept.categories)
        for start, end, concept in _matches(text, defined)
    )


def _head(long_form: str) -> Concept | None:
    """The concept that a long form names, or the disease or drug that it ends in ("severe asthma")."""
    for start, end, concept in _matches(long_form, {}):
        if end == len(long_form) and (start == 0 or concept.kind in ("disease", "drug")):
            return concept
    return None


def _matches(text: str, defined: dict[str, Concept | None]) -> Iterator[tuple[int, int, Concept]]:
    words = list(WORD.finditer(text))
    taken = -1
    for first, word in enumerate(words):
        if first <= taken:
            continue
        written = word[0]
        key = fold(written)
        concept, longer = probe(key)
        if not written.islower():
            short = singular_abbreviation(written)
            concept = defined[short] if short in defined else probe(short)[0] or concept
        last = following = first
        while longer and (following := following + 1) < len(words):
            before, after = words[following - 1], words[following]
            gap = text[before.end() : after.start()]
            if aside := _ASIDE.match(text, before.end()):
                while after.start() < aside.end():
                    after = words[following := following + 1]
            # A stop is allowed after an initial, as in "C. difficile" and "St. John's wort".
            elif gap not in _JOINS and not (gap == ". " and len(key) <= 2):
                break
            key = f"{key} {fold(after[0])}"
            found, longer = probe(key)
            if found:
                concept, last = found, following
        if concept:
            taken = last
            yield word.start(), words[last].end(), concept
