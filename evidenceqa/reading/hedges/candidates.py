"""The phrases of a sentence that may be hedge cues, and the classes of the words around them."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from evidenceqa.locations import DATA, word_list
from evidenceqa.reading.hedges.phrases import Phrases

EDGE = "<>"
_ENDINGS = ("ing", "ed", "ly", "tion", "ity", "ment", "al", "ive", "ic", "ble", "ous", "ss", "s", "ate")


class Kind(NamedTuple):
    """Where a phrase stands in data/patterns/hedge-cues.toml."""

    strength: str
    grammar: str
    family: str


class CandidateCue(NamedTuple):
    """The tokens from ``first`` up to ``after``."""

    first: int
    after: int
    kind: Kind


def find_candidates(words: Sequence[str]) -> list[CandidateCue]:
    """The listed phrases among these tokens, less the look-alikes."""
    return [
        CandidateCue(first, after, kind)
        for first, after, kind in _inventory().find(words)
        # Before a number, "may" is the month.
        if kind and not (kind.family == "may" and after < len(words) and words[after].isdigit())
    ]


@lru_cache(maxsize=50_000)
def word_class(word: str) -> str:
    """A rough part of speech: a closed class, a number, the punctuation mark itself, or the word's ending."""
    if word in _closed_classes():
        return _closed_classes()[word]
    if word[0].isdigit():
        return "0"
    if not word[0].isalpha():
        return word
    return next((f"-{ending}" for ending in _ENDINGS if word.endswith(ending)), "-")


@cache
def _closed_classes() -> dict[str, str]:
    verbs = " ".join(word_list("common-verbs")).split()
    closed = {word: name for name, *words in map(str.split, word_list("word-classes")) for word in words}
    return dict.fromkeys(verbs, "verb") | dict.fromkeys(map(_third_person, verbs), "verbs") | closed


def _third_person(verb: str) -> str:
    if verb.endswith("y") and not verb.endswith("ay"):
        return f"{verb[:-1]}ies"
    return f"{verb}es" if verb.endswith(("s", "h", "o")) else f"{verb}s"


@cache
def _inventory() -> Phrases[Kind | None]:
    table = tomllib.loads((DATA / "patterns" / "hedge-cues.toml").read_text(encoding="utf-8"))
    groups: list[tuple[list[str], Kind | None]] = [(table.pop("look-alikes"), None)]
    groups += [
        (patterns, Kind(strength, grammar, family))
        for strength, grammars in table.items()
        for grammar, families in grammars.items()
        for family, patterns in families.items()
    ]
    return Phrases(
        (words, kind) for patterns, kind in groups for pattern in patterns for words in _spell_out(pattern)
    )


def _spell_out(pattern: str) -> Iterator[list[str]]:
    slots = [slot.replace("?", "|").split("|") for slot in pattern.split()]
    return ([word for word in words if word] for words in product(*slots))
