"""A small coder of chest X-ray findings, which stands in for the paper's ICD-9-CM coder."""

import tomllib
from collections.abc import Iterable
from functools import cache
from typing import Any

from evidenceqa.locations import DATA
from evidenceqa.reading.hedges.phrases import Phrases, token_spans, tokenize
from evidenceqa.reading.sentence import Cue


def known_codes() -> frozenset[str]:
    """The MeSH headings that the coder can assign."""
    return frozenset(_table()["findings"])


def code_sentence(sentence: str, cues: Iterable[Cue] = ()) -> set[str]:
    """The findings that the sentence asserts, less those in the scope of a hedge cue."""
    spans, scopes = token_spans(sentence, 0, len(sentence)), [cue.scope for cue in cues]
    codes: set[str] = set()
    clause: set[str] = set()
    denied = False
    for first, after, meanings in _phrases().find(tokenize(sentence)):
        if "clause-breaks" in meanings:
            codes, clause, denied = codes | clause, set(), False
        if "dismissals" in meanings:
            clause = set()
        denied |= "denials" in meanings
        hedged = any(start < spans[after - 1][1] and spans[first][0] < end for start, end in scopes)
        if not denied and not hedged:
            clause |= meanings & known_codes()
    return codes | clause


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((DATA / "patterns" / "radiology-coder.toml").read_text(encoding="utf-8"))


@cache
def _phrases() -> Phrases[set[str]]:
    lists = {**_table()["findings"], **{name: _table()[name] for name in _table() if name != "findings"}}
    meanings: dict[str, set[str]] = {}
    for name, phrases in lists.items():
        for phrase in phrases:
            meanings.setdefault(phrase, set()).add(name)
    return Phrases((phrase.split(), names) for phrase, names in meanings.items())
