"""A query as a tree, which tells what is left of it once PubMed has dropped the words that it lacks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

_TAG = re.compile(r"\[[^][]*\]")
_LETTERS = re.compile(r"[^\W_]+")


@dataclass(frozen=True, slots=True)
class Dropped:
    """The words, and the phrases in quotation marks, that PubMed did not find."""

    words: frozenset[str] = frozenset()
    phrases: frozenset[str] = frozenset()

    def with_terms(self, words: Iterable[str], phrases: Iterable[str]) -> "Dropped":
        return Dropped(self.words.union(map(_plain, words)), self.phrases.union(map(_plain, phrases)))

    def words_in(self, text: str) -> list[str]:
        return sorted(word for word in self.words if f" {word} " in f" {_plain(text)} ")

    def spoils(self, term: str) -> bool:
        return bool(self.words_in(term)) or (term.startswith('"') and _plain(term) in self.phrases)


@dataclass(frozen=True, slots=True)
class Clause:
    """A term in PubMed's syntax, or ``members`` joined by ``operator``.

    ``typed`` holds the user's words, where the clause stands for one thing that they named. A ``detail`` only
    qualifies what it is joined to, which is still the same thing without it.
    """

    text: str = ""
    operator: str = ""
    members: tuple["Clause", ...] = ()
    typed: str = ""
    detail: bool = False

    def __bool__(self) -> bool:
        return bool(self.text)

    def is_lost(self, dropped: Dropped) -> bool:
        """Whether PubMed can no longer be searching for what this names."""
        if not self.members:
            return dropped.spoils(self.text)
        lost = (member.is_lost(dropped) for member in self.members if not member.detail)
        return all(lost) if self.operator == "OR" else any(lost)

    def unfound(self, dropped: Dropped) -> Iterator[str]:
        """The user's words that were not found, under any name."""
        if not self.typed:
            for member in self.members:
                yield from member.unfound(dropped)
        elif self.is_lost(dropped):
            yield from dropped.words_in(self.typed) or [self.typed]

    def pruned(self, dropped: Dropped) -> "Clause":
        """Without its lost alternatives, since PubMed would take any cream for "zorblax cream"."""
        if not self.members or self.is_lost(dropped):
            return self
        kept = [one for one in self.members if self.operator == "AND" or not one.is_lost(dropped)]
        return replace(self, text=_joined(self.operator, (one.pruned(dropped) for one in kept)).text)


def all_of(clauses: Iterable[Clause]) -> Clause:
    return _joined("AND", clauses)


def any_of(clauses: Iterable[Clause]) -> Clause:
    return _joined("OR", clauses)


def _joined(operator: str, clauses: Iterable[Clause]) -> Clause:
    members = tuple({clause.text: clause for clause in clauses if clause}.values())
    if len(members) < 2:
        return members[0] if members else Clause()
    return Clause(f"({f' {operator} '.join(member.text for member in members)})", operator, members)


def _plain(term: str) -> str:
    return " ".join(_LETTERS.findall(_TAG.sub(" ", term).lower()))
