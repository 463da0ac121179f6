"""Which words are real, and which term a misspelt one stands for. training/terms.py builds the lists."""

import gzip
import json
import re
from functools import cache, lru_cache
from typing import NamedTuple

from evidenceqa.locations import MODELS
from evidenceqa.terms.table import lookup
from evidenceqa.terms.tagging import Term, find_terms
from evidenceqa.terms.words import american, fold, is_abbreviation, term_list

LEXICON = "spelling.json.gz"

_WORD = re.compile(r"(?<![^\W_])[^\W\d_]{2,}(?![^\W_])")
_AFFIXES = " ".join(term_list("affixes")).split()
_SOUNDS = [line.partition(" ")[::2] for line in term_list("sounds")]
# Below these lengths, one edit or two too often lead from one name to another.
_ONE_EDIT, _TWO_EDITS = 6, 8
_MOST_NEAREST, _NEAR_ENOUGH = 3, 0.7


class Mend(NamedTuple):
    """``text[start:end]`` is a misspelling of ``meant``."""

    start: int
    end: int
    meant: str


@cache
def _lexicon() -> dict[str, str]:
    # Two long strings load at once, where a set of their words would take longer than the question does.
    return json.loads(gzip.decompress((MODELS / LEXICON).read_bytes()))


@cache
def _meant() -> list[str]:
    return _lexicon()["meant"].split("\n")


def unknown_words(text: str) -> list[re.Match[str]]:
    """The words that are neither English nor medical.

    >>> [word[0] for word in unknown_words("Periprocedural zorblax, or 5 mg of Eliquis")]
    ['zorblax']
    """
    known = find_terms(text)
    return [
        word
        for word in _WORD.finditer(text)
        if not any(term.start <= word.start() < term.end for term in known) and not _is_real(word[0])
    ]


@lru_cache(maxsize=4096)
def _is_real(word: str) -> bool:
    folded = fold(word)
    roots = {
        folded.removesuffix(affix[1:]) if affix[0] == "-" else folded.removeprefix(affix[:-1])
        for affix in _AFFIXES
    }
    return any(f"\n{form}\n" in _lexicon()["known"] for form in roots if form == folded or len(form) > 4)


def find_misspellings(text: str) -> list[Mend]:
    """The unknown words that are very near one term, and no other. A real word is never among them.

    >>> [mend.meant for mend in find_misspellings("oxybutinin or hydroxyzine in atrial fibrilation")]
    ['oxybutynin', 'fibrillation']
    """
    found = (Mend(*word.span(), _mended(text, word)) for word in unknown_words(text))
    return [mend for mend in found if mend.meant]


def _mended(text: str, word: re.Match[str]) -> str:
    typed = word[0].lower()
    if len(typed) < _ONE_EDIT or (is_abbreviation(word[0]) and not text.isupper()):
        return ""
    fits: dict[tuple[int, ...], dict[str, str]] = {}
    for candidate, edits in _within_two_edits(typed):
        sounds_alike = _sound(american(candidate)) == _sound(american(typed))
        # Drugs of one class differ in their first letters, and a slip of the hand seldom falls there.
        slip = edits == 1 and candidate[0] == typed[0]
        if (slip or (sounds_alike and (edits == 1 or len(typed) >= _TWO_EDITS))) and (
            term := _term_with(candidate, text, word)
        ):
            # The word that completes a longer name is the likelier, as "fibrillation" is after "atrial".
            other_words = term.end - term.start - len(candidate)
            fits.setdefault((-other_words, edits), {}).setdefault(term.concept, candidate)
    best = fits[min(fits)] if fits else {}
    meant = next(iter(best.values())) if len(best) == 1 else ""
    return meant.capitalize() if word[0].istitle() else meant


def _term_with(candidate: str, text: str, word: re.Match[str]) -> Term | None:
    """The term that the word would be part of, if it were the candidate."""
    before, after = text[: word.start()][-60:], text[word.end() :][:60]
    found = find_terms(before + candidate + after)
    return next((term for term in found if term.start <= len(before) < term.end), None)


def _within_two_edits(typed: str) -> list[tuple[str, int]]:
    from rapidfuzz import distance, process

    return [
        (candidate, int(edits))
        for form in dict.fromkeys([typed, american(typed)])
        for candidate, edits, _ in process.extract(
            form, _meant(), scorer=distance.OSA.distance, score_cutoff=2, limit=None
        )
    ]


def _sound(word: str) -> str:
    for pattern, sound in _SOUNDS:
        word = re.sub(pattern, sound, word)
    return word


def nearest_terms(word: str) -> tuple[str, ...]:
    """The usual names of the few terms that are spelled most like a word, the nearest first.

    >>> nearest_terms("lanzoprazel")[0]
    'lansoprazole'
    """
    from rapidfuzz import distance, process

    scorer = distance.OSA.normalized_similarity
    found = process.extract(american(word), _meant(), scorer=scorer, score_cutoff=_NEAR_ENOUGH, limit=30)
    concepts = filter(None, (lookup(name) for name, *_ in found))
    return tuple(dict.fromkeys(concept.name for concept in concepts))[:_MOST_NEAREST]
