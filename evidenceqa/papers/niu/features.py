"""The five feature sets of Niu, Zhu and Hirst (section 3.3), as plain functions of a sentence."""

import tomllib
from collections.abc import Callable, Iterable
from functools import cache
from itertools import pairwise, takewhile
from pathlib import Path
from typing import NamedTuple

from evidenceqa import terms
from evidenceqa.errors import EvidenceError
from evidenceqa.locations import word_list
from evidenceqa.text import folding

DISEASE = "DISEASE"
_WINDOW = 4
_LONGEST_PHRASE = 6
_MARKS = frozenset(".,;:!?()[]")


class Stemmed(NamedTuple):
    """A sentence's stems and punctuation marks, with the medical categories that it mentions."""

    stems: tuple[str, ...]
    categories: tuple[str, ...] = ()


def tokenize(text: str, *, generalise: bool = False) -> Stemmed:
    """Cut a sentence into stems. With ``generalise``, each disease name becomes DISEASE (3.3.3)."""
    if not generalise:
        return Stemmed(tuple(folding.tokens(text)))
    words: list[str] = []
    found = terms.find_terms(text)
    done = 0
    for term in found:
        if term.kind == "disease" and term.start >= done:
            words += [*folding.tokens(text[done : term.start]), DISEASE]
            done = term.end
    words += folding.tokens(text[done:])
    return Stemmed(tuple(words), tuple(category for term in found for category in term.categories))


def unigrams(tokens: Stemmed) -> list[str]:
    """Each word. No stop list: "no", "not", "less" and "more" carry the polarity."""
    return [token for token in tokens.stems if token not in _MARKS]


def bigrams(tokens: Stemmed) -> list[str]:
    """Each pair of neighbouring words."""
    return [f"{first} {second}" for first, second in pairwise(unigrams(tokens))]


def change_phrases(tokens: Stemmed) -> list[str]:
    """_MORE and _LESS on the words up to the next mark, and MORE GOOD to LESS BAD within four words (3.3.1).

    >>> change_phrases(tokenize("It reduced pain, and sleep was sound."))
    ['pain_LESS', 'LESS BAD']
    """
    changes, values = _tags("more", "less"), _tags("good", "bad")
    features = []
    change = None
    for token in tokens.stems:
        if token in _MARKS or token in changes:
            change = changes.get(token)
        elif change:
            features.append(f"{token}_{change}")
    words = unigrams(tokens)
    for index, word in enumerate(words):
        if word in changes:
            near = words[max(0, index - _WINDOW) : index + _WINDOW + 1]
            found = {"BAD" if other == DISEASE else values.get(other) for other in near}
            features += [f"{changes[word]} {value}" for value in ("GOOD", "BAD") if value in found]
    return features


def negations(tokens: Stemmed) -> list[str]:
    """_NO on the noun phrase that holds "no" (3.3.2). Function words bound it, in place of a parser.

    >>> negations(tokenize("There was no clear gain in weight."))
    ['clear_NO', 'gain_NO']
    """
    ends = _phrase_ends()
    return [
        f"{word}_NO"
        for index, token in enumerate(tokens.stems)
        if token == "no"
        for word in takewhile(lambda w: w not in ends, tokens.stems[index + 1 : index + 1 + _LONGEST_PHRASE])
    ]


def categories(tokens: Stemmed) -> list[str]:
    """Each medical category that the sentence mentions (3.3.3), with MeSH in place of UMLS."""
    return [f"CATEGORY {category}" for category in tokens.categories]


FEATURE_SETS: dict[str, Callable[[Stemmed], list[str]]] = {
    function.__name__: function for function in (unigrams, bigrams, change_phrases, negations, categories)
}


def checked_sets(feature_sets: Iterable[str]) -> list[str]:
    """The names, in the paper's order, if there is one at least and all are known."""
    names = {feature_sets} if isinstance(feature_sets, str) else set(feature_sets)
    if not names or not names <= FEATURE_SETS.keys():
        raise EvidenceError(f"Choose feature sets from {', '.join(FEATURE_SETS)}, not {sorted(names)}.")
    return [name for name in FEATURE_SETS if name in names]


def feature_name(feature: str) -> str:
    """A feature as a person reads it.

    Parameters
    ----------
    feature : str
        The feature as the SVM holds it.

    Returns
    -------
    str
        A category's MeSH heading with its code, and any other feature as it is.

    Examples
    --------
    >>> feature_name("CATEGORY C14"), feature_name("pain_LESS")
    ('Cardiovascular Diseases (C14)', 'pain_LESS')
    """
    kind, _, code = feature.partition(" ")
    return f"{_headings()[code]} ({code})" if kind == "CATEGORY" and code in _headings() else feature


@cache
def _headings() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("categories.toml").read_text(encoding="utf-8"))


@cache
def _tags(*groups: str) -> dict[str, str]:
    return {folding.stem(word): group.upper() for group in groups for word in word_list(f"change-{group}")}


@cache
def _phrase_ends() -> frozenset[str]:
    return _MARKS | {folding.stem(word) for word in word_list("noun-phrase-ends")}
