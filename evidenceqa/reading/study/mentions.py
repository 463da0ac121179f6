"""Where a text names the arms of a study."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from evidenceqa.patterns import Patterns
from evidenceqa.reading.study.model import Arm
from evidenceqa.text.folding import blank_brackets, fold

_PATTERNS = Patterns("comparison")
_TOKEN = re.compile(r"[^\W_]+|[+/]")
_JOINERS = {"+": "plus", "/": "plus"}
_GROUP_WORDS = ("group", "arm")
_DENIAL = re.compile(r"\b(?:non-?|no |without |not (?:receiv\w+|given|taking|on|treated with) )$")

# Placebo and its like are known without being told, so that they are never mistaken for a treatment.
CONTROL = Arm("control", control=True)


class Mention(NamedTuple):
    """A span of a text that names an arm."""

    start: int
    end: int
    arm: Arm


class _Name(NamedTuple):
    words: tuple[str, ...]
    arm: Arm
    capitals: str  # how an abbreviation must be written: "AS" is an arm, and "as" is not


def find_mentions(text: str, arms: Sequence[Arm]) -> list[Mention]:
    """The arms that a text names, in order. The longest name wins, and a control is found unasked.

    >>> [found.arm.name for found in find_mentions("MTX beat placebo.", [Arm("methotrexate", ("MTX",))])]
    ['methotrexate', 'control']
    """
    folded = fold(text)
    names = _index(tuple(arms))
    tokens = list(_TOKEN.finditer(folded))
    words = [_singular(token[0]) for token in tokens]
    control = next((arm for arm in arms if arm.control), CONTROL)
    mentions: list[Mention] = []
    taken = bytearray(len(text))
    for index, word in enumerate(words):
        start = tokens[index].start()
        if word not in names or taken[start]:
            continue
        for name in names[word]:
            if not (end := _match(name.words, words, tokens, index, folded)):
                continue
            if name.capitals and not text.startswith(name.capitals, start):
                continue
            denied = not name.arm.control and _DENIAL.search(folded, max(0, start - 20), start)
            mentions.append(
                Mention(denied.start(), end, control) if denied else Mention(start, end, name.arm)
            )
            taken[start:end] = b"\1" * (end - start)
            break
    mentions += _group_labels(text, folded, names, taken)
    mentions += [
        Mention(*found.span(), control)
        for found in _PATTERNS.control.finditer(folded)
        if not any(taken[found.start() : found.end()])
        and not folded.startswith("-controlled", found.end())
        and not (found[0] == "controls" and any(taken[max(0, found.start() - 2) : found.start()]))
    ]
    return sorted(mentions, key=lambda mention: mention.start)


def _match(
    name: tuple[str, ...], words: list[str], tokens: list[re.Match[str]], first: int, text: str
) -> int:
    """Where the name ends, or 0. A dose may interrupt a combination: "A 5 mg plus B" names "A plus B"."""
    at = first
    for word in name:
        if word == "plus" and at > first:
            joiner = next((ahead for ahead in range(at, min(at + 8, len(words))) if words[ahead] == word), at)
            if joiner > at:
                between = blank_brackets(text[tokens[at - 1].end() : tokens[joiner].start()])
                at = at if _PATTERNS.dose.sub("", between).strip() else joiner
        if at >= len(words) or words[at] != word:
            return 0
        at += 1
    return tokens[at - 1].end()


def _group_labels(text: str, folded: str, names: dict[str, list[_Name]], taken: bytearray) -> list[Mention]:
    """The later labels of "groups A, B and C", which stand without their word."""
    labels = {
        name.words[1]: name.arm for word in _GROUP_WORDS for name in names.get(word, ()) if name.words[1:]
    }
    if not labels:
        return []
    return [
        Mention(*label.span(), labels[label[0]])
        for run in _PATTERNS.group_list.finditer(folded)
        for label in _TOKEN.finditer(folded, *run.span())
        if label[0] in labels and not taken[label.start()] and not text[label.start()].islower()
    ]


@lru_cache(maxsize=512)
def _index(arms: tuple[Arm, ...]) -> dict[str, list[_Name]]:
    """The arms' names by their first word, longest first. A name that two arms share names neither."""
    owners: dict[tuple[str, ...], list[_Name]] = {}
    for arm in arms:
        for name in arm.names:
            if words := tuple(_singular(word) for word in _TOKEN.findall(fold(name))):
                short = len(name) <= 4 and name.isupper()
                owners.setdefault(words, []).append(_Name(words, arm, name if short else ""))
    index: dict[str, list[_Name]] = {}
    for words in sorted(owners, key=len, reverse=True):
        if len({name.arm for name in owners[words]}) == 1:
            index.setdefault(words[0], []).append(min(owners[words], key=lambda name: name.capitals))
    return index


def _singular(word: str) -> str:
    return _JOINERS.get(word) or (word if len(word) < 4 or word == "plus" else word.removesuffix("s"))
