"""A treatment's name as the things that it names, so that two names can be compared."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from evidenceqa import terms
from evidenceqa.locations import word_list
from evidenceqa.patterns import Patterns
from evidenceqa.reader.arms import STOPPING
from evidenceqa.terms.words import WORD
from evidenceqa.text.folding import stem

_PATTERNS = Patterns("common", ignore_case=True)
_FILLERS = frozenset(map(stem, " ".join(word_list("arm-fillers")).split()))
_CONTRASTS = [frozenset(map(stem, line.split())) for line in word_list("contrasts")]
covers = lru_cache(maxsize=1 << 14)(terms.covers)


class Thing(NamedTuple):
    """A drug or a procedure that the term table knows, or else a word or a number."""

    stems: frozenset[str]
    concept: str = ""
    drug: bool = False

    @property
    def weight(self) -> float:
        return 3 if self.drug else len(self.stems) if not "".join(self.stems)[:1].isdigit() else 0.5


Name = tuple[Thing, ...]
STOP, PLUS = Thing(frozenset({"stop"})), Thing(frozenset({"plus"}))


@lru_cache(maxsize=4096)
def read_name(text: str, glossary: tuple[tuple[str, str], ...]) -> Name:
    """What a wording names, in order, with the study's own abbreviations spelled out.

    What it denies or works against, as "non-statin" and "salt restriction" do, is another thing.
    """
    for short, long in glossary:
        if short in text and " " not in short:
            text = re.sub(rf"(?<!\w){re.escape(short)}s?(?!\w)", long.replace("\\", " "), text)
    text = _PATTERNS.joining.sub(" plus ", terms.with_ingredients(text))
    words = {word.span(): word_stem(word[0]) for word in WORD.finditer(text)}
    telling = {
        span: f"no {each}" if _is_denied(text, *span) else each
        for span, each in words.items()
        if each not in _FILLERS
    }
    things = {}
    for term in (term for term in terms.find_terms(text) if term.kind in ("drug", "procedure")):
        inside = [span for span in telling if term.start <= span[0] < term.end]
        if inside and not _is_denied(text, term.start, term.end):
            things[term.start] = Thing(frozenset(map(telling.pop, inside)), term.concept, term.kind == "drug")
    things |= {start: Thing(frozenset({each})) for (start, _), each in telling.items()}
    name = tuple(dict.fromkeys(things[start] for start in sorted(things)))
    return name or tuple(Thing(frozenset({each})) for each in words.values())


def word_stem(word: str) -> str:
    """All words for stopping have one. A capital "A" is a letter, as in "vitamin A", and no article."""
    stemmed = "A" if word == "A" else stem(terms.fold(word))
    return "stop" if stemmed in STOPPING else stemmed


def together(names: Iterable[Name]) -> Name:
    return tuple(dict.fromkeys(thing for name in names for thing in name))


def share(asked: Sequence[Thing], things: Sequence[Thing], *, exactly: bool = False) -> float:
    """How much of ``asked`` the things name. Unless ``exactly``, a member or a narrower kind will do."""
    total = sum(thing.weight for thing in asked)
    return sum(thing.weight * _held(thing, things, exactly) for thing in asked) / total if total else 0


def partners(asked: Name, things: Name) -> list[Thing]:
    """The other treatments among the things. A word for the class of the asked drug is none."""
    own = [thing for thing in things if any(_held(each, [thing], False) == 1 for each in asked)]
    rest = [thing for thing in things if thing not in own]
    return [
        thing
        for thing in rest
        if (thing.drug or (PLUS in rest and thing != PLUS and thing.weight >= 1))
        and not any(covers(thing.concept, each.concept) for each in own if each.concept and thing.concept)
    ]


def is_member(asked: Name, name: Name) -> bool:
    """Whether it names a member of an asked class."""
    return any(
        thing.concept in terms.members(each.concept) for each in asked if each.concept for thing in name
    )


def contrast(asked: Iterable[str], written: Iterable[str]) -> bool:
    """Whether the second stems have "low" in the place of the first ones' "high", or the like."""
    asked, written = set(asked), set(written)
    return any(line & asked and line & written and not line & asked & written for line in _CONTRASTS)


def _held(thing: Thing, things: Sequence[Thing], exactly: bool) -> float:
    known = [other.concept for other in things if thing.concept and other.concept]
    if thing.concept in known or (not exactly and any(covers(thing.concept, other) for other in known)):
        return 1
    # The words of one drug may lie within the name of another: "calcium" in "calcium channel blocker".
    stems = {each for other in things if not _is_another_drug(thing, other) for each in other.stems}
    held = len(thing.stems & stems) / len(thing.stems)
    return float(held == 1) if thing.drug else held


def _is_another_drug(thing: Thing, other: Thing) -> bool:
    """A drug's salt, as "metoprolol succinate" is, has its name first and is no class."""
    if not (thing.drug and other.drug):
        return False
    return bool(terms.members(other.concept)) or not other.concept.startswith(thing.concept)


def _is_denied(text: str, start: int, end: int) -> bool:
    return bool(
        _PATTERNS.denial.search(text, max(0, start - 9), start) or _PATTERNS.opposing.match(text, end)
    )
