"""Finding the medical terms of a text, the abbreviations that it defines, and a combination's ingredients."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from evidenceqa.terms.table import Concept, TermKind, probe
from evidenceqa.terms.words import WORD, fold, singular_abbreviation, term_list

# A number after it makes a statistic of the short form: "heart failure (RR, 0.8)".
_BRACKETED = re.compile(r"[(\[]([^\W_][\w/+&.-]{1,9}(?: [\w-]{1,4})?)(?=[)\]]|[;,] (?![-.\d]))")
_BREAK = re.compile(r"[.;:] |[()\[\]\n]")

# What may stand between two words of one name. Other punctuation ends it.
_JOINS = frozenset([" ", "-", "‐", "‑", "–", "/", "' ", "’ ", "- "])
# A name may run on past its own abbreviation: "angiotensin-converting enzyme (ACE) inhibitors".
_ASIDE = re.compile(r" [(\[][A-Z][A-Z\d-]{1,8}[)\]][ -](?=[^\W_])")


def abbreviations(text: str) -> dict[str, str]:
    """Each short form that follows its long form in brackets, by the method of Schwartz and Hearst (2003).

    >>> abbreviations("Men with premature ejaculation (PE) took part (n = 40).")
    {'PE': 'premature ejaculation'}
    """
    found: dict[str, str] = {}
    for bracket in _BRACKETED.finditer(text):
        short = bracket[1]
        if short not in found and not short.islower() and any(map(str.isalpha, short)):
            before = _BREAK.split(text[max(0, bracket.start() - 150) : bracket.start()])[-1]
            words = before.split()[-min(len(short) + 5, 2 * len(short)) :]
            if long := _long_form(short, words):
                found[short] = long
    return found


def _long_form(short: str, words: list[str]) -> str:
    letters = [letter for letter in singular_abbreviation(short).lower() if letter.isalnum()]
    last = words[-len(letters) :]
    # Plain initials come first: matching letter by letter would find "AA" within "anemia" alone.
    if [word[0].lower() for word in last] == letters:
        return " ".join(last)
    text = " ".join(words)
    place = len(text)
    for index in reversed(range(len(letters))):
        place -= 1
        while place >= 0 and (
            text[place].lower() != letters[index] or (index == 0 and place > 0 and text[place - 1].isalnum())
        ):
            place -= 1
        if place < 0:
            return ""
    long = text[place:]
    return long if len(long) > len(short) and short not in words else ""


class Term(NamedTuple):
    """``text[start:end]`` names ``concept``, which is given by its usual name."""

    start: int
    end: int
    concept: str
    kind: TermKind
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


@cache
def _ingredients() -> dict[str, str]:
    lines = (line.partition(": ") for line in term_list("combinations"))
    return {names.partition(", ")[0]: drugs for drugs, _, names in lines}


def with_ingredients(text: str) -> str:
    """The text with each such product written as its drugs, which is how a trial names it.

    >>> with_ingredients("Seretide twice daily")
    'fluticasone plus salmeterol twice daily'
    """
    for term in reversed(find_terms(text)):
        if drugs := _ingredients().get(term.concept):
            text = text[: term.start] + drugs + text[term.end :]
    return text
