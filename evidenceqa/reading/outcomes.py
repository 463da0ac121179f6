"""Telling which wordings name one outcome, and how much an outcome matters to a patient."""

import gzip
import json
import re
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from evidenceqa import terms
from evidenceqa.locations import MODELS, word_list
from evidenceqa.patterns import Patterns
from evidenceqa.reading.wordmodel import load_word_model, word_terms
from evidenceqa.terms.words import WORD, name_key
from evidenceqa.text.folding import stem

Importance = Literal["major", "felt", "surrogate", "unnamed"]
# By their letters in data/labels/DETAILS.md.
IMPORTANCES: dict[str, Importance] = {"D": "major", "P": "felt", "S": "surrogate", "G": "unnamed"}
MODEL_FILE, TABLE_FILE = "outcomes.npz", "outcomes.json.gz"
DEATH, PRIMARY, OVERALL = "death from any cause", "primary outcome", "overall effect"

_PATTERNS = Patterns("common", ignore_case=True)
_IDLE = frozenset(stem(word) for line in word_list("outcome-frames") for word in line.split())
_SWAPS = {
    stem(other): stem(usual)
    for usual, *others in map(str.split, word_list("outcome-words"))
    for other in others
}


class OutcomeName(NamedTuple):
    """Wordings of one outcome have the same ``key``. ``name`` is its usual name, if it is ``listed``."""

    name: str
    key: str
    importance: Importance
    listed: bool = False


@lru_cache(maxsize=8192)
def name_outcome(words: str) -> OutcomeName:
    """An outcome's entry in data/terms/outcomes.txt; or, if it has none, its own words.

    >>> {name_outcome(words).name for words in ("deaths", "all-cause mortality", "survival at 2 years")}
    {'death from any cause'}
    >>> name_outcome("death from stroke").key == name_outcome("death or stroke").key
    False
    """
    timeless = _PATTERNS.time_of_outcome.sub("", words).strip(" ,") or words
    key = outcome_key(timeless)
    if known := _table().get(name_key(timeless)) or _table().get(key):
        return OutcomeName(known[0], known[0], known[1], listed=True)
    scores = load_word_model(MODEL_FILE).score(outcome_terms(timeless))
    return OutcomeName(timeless, key, list(IMPORTANCES.values())[scores.argmax()])


def spelled_out(words: str, glossary: tuple[tuple[str, str], ...]) -> str:
    """With the study's own abbreviations replaced by what they stand for."""
    for short, long in glossary:
        if short in words and " " not in short:
            use = (
                rf" ?[(\[]{re.escape(short)}[)\]]" if long in words else rf"(?<!\w){re.escape(short)}s?(?!\w)"
            )
            words = re.sub(use, "" if long in words else long.replace("\\", " "), words)
    return words


def outcome_terms(words: str) -> list[str]:
    """What the model of importance sees: words, their endings, and the kinds of thing that they name."""
    key, known = name_key(words), terms.find_terms(words)
    endings = (f"-{word[-4:]}" for word in key.split())
    kinds = (f"<{each}>" for term in known for each in (term.kind, *term.categories))
    return [*word_terms(key), *endings, *kinds, f"LAST {key.rpartition(' ')[2]}"]


def outcome_key(words: str) -> str:
    """The words that tell one outcome from another, in no order."""
    listed = WORD.findall(re.sub("[,/]", " or ", re.sub(r"(?i)\b(re|non|pre|post)-", r"\1", words)))
    stems = [_SWAPS.get(each, each) for each in (stem(terms.fold(word)) for word in listed)]
    return "+".join(sorted({each for each in stems if each not in _IDLE} or stems))


@cache
def _table() -> dict[str, list[Any]]:
    """training/outcomes.py builds it from data/terms/outcomes.txt."""
    return json.loads(gzip.decompress((MODELS / TABLE_FILE).read_bytes()))
