"""Writing one part of a question, such as "nasal steroids plus antihistamines", in PubMed's syntax.

A clause is a tree, which tells what is left of it once PubMed has dropped the words that it lacks.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from evidenceqa import terms
from evidenceqa.locations import word_list
from evidenceqa.patterns import Patterns
from evidenceqa.terms.spelling import unknown_words
from evidenceqa.terms.words import is_abbreviation, name_key

_TAG = re.compile(r"\[[^][]*\]")
_LETTERS = re.compile(r"[^\W_]+")

_PATTERNS = Patterns("pubmed", ignore_case=True)
_WORDINGS = tomllib.loads(Path(__file__).with_name("wordings.toml").read_text(encoding="utf-8"))
_MOST_SYNONYMS = 4
_MOST_MEMBERS = 10
_MOST_WORDS = 12
# PubMed wants four letters before a wildcard, and "diet*" would still find "diethyl".
_COUNTABLE = re.compile(r"(?!.*(?:[eisu]s|ia|ing|ed)$(?<!ies))((?:.*[ -])?[a-z]{5,}?)(?:ies|y|s)?")
_CHEMICAL_NAME = re.compile(r"\d-\w+-|-\d+-")
_DRUGS = ("drug", "chemical")
_MEDICAL = ("disease", "procedure", *_DRUGS)
_WORD = re.compile(r"[^\W_]+(?:[-'][^\W_]+)*")
_TOGETHER = re.compile(r" plus | ?\+ ?", re.I)
_EITHER = re.compile(r",? (?:and/or|or|and) |, ", re.I)
_EXCLUDED = re.compile(r" (?:without|with no|but not|other than|except) .*", re.I)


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


def clause(phrase: str, *, treatment: bool = False, essentials: bool = False) -> Clause:
    """What a record must hold to be about a phrase. With ``essentials``, only its known terms count, if any.

    Only letters, digits, hyphens and apostrophes pass from the phrase, so it cannot hold search syntax.

    >>> clause("xqz-12 0.5 mg alone plus [au] zzyzx?").text
    '(xqz-12 AND (au zzyzx))'
    """
    return all_of(
        any_of(_thing(one, treatment, essentials) for one in _alternatives(part))
        for part in _TOGETHER.split(_trimmed(phrase))
    )


def literal(phrase: str) -> Clause:
    """For a treatment such as "early intervention", whose every word is a filler in other company."""
    words, vague = _words(_trimmed(phrase)), word_list("vague-parts")
    return _bare([] if all(word.removesuffix("s") in vague for word in words) else words)


def _trimmed(phrase: str) -> str:
    """The phrase without what it excludes, and without doses, strengths, durations and ages."""
    phrase = " ".join(unicodedata.normalize("NFKC", phrase).replace("’", "'").replace("μ", "µ").split())
    if not terms.lookup(phrase):
        phrase = _EXCLUDED.sub("", phrase).removeprefix("A ")
    names = terms.find_terms(phrase)

    def unless_in_a_name(amount: re.Match[str]) -> str:
        start, end = amount.span()
        touching = (name for name in names if name.start < end and start < name.end)
        return amount[0] if any(name.start < start or end < name.end for name in touching) else " "

    return " ".join(_PATTERNS.amount.sub(unless_in_a_name, phrase).split())


def _alternatives(phrase: str) -> list[str]:
    """The phrase's "or" and "and" list, unless the word is inside a name, as in "head and neck cancer"."""
    names = terms.find_terms(phrase)
    cuts = [cut for cut in _EITHER.finditer(phrase) if not any(n.start < cut.start() < n.end for n in names)]
    edges = [0, *(edge for cut in cuts for edge in cut.span()), len(phrase)]
    *others, last = [phrase[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    # "Oral or topical antibiotics" names the thing once.
    head = last.partition(" ")[2] if " or " in phrase else ""
    others = [f"{one} {head}" if head and " " not in one and not terms.lookup(one) else one for one in others]
    return [*others, last]


def _thing(phrase: str, treatment: bool, essentials: bool) -> Clause:
    found = [(term, concept) for term in terms.find_terms(phrase) if (concept := terms.lookup(term.concept))]
    has_drug = any(concept.kind in _DRUGS for _, concept in found)
    named: dict[terms.Concept, str] = {}
    unnamed, position = [], 0
    for term, concept in found:
        typed = phrase[term.start : term.end]
        if _telling(typed) and not (
            has_drug and (_alike(typed.lower()) or typed.lower() in _WORDINGS["unsaid"])
        ):
            named.setdefault(concept, typed)
            unnamed.append(phrase[position : term.start])
            position = term.end
    unnamed.append(phrase[position:])
    medical = [concept for concept in named if concept.kind in _MEDICAL]
    if essentials and named:
        # What is left of "knee osteoarthritis pain" is either of its diseases.
        join = any_of if len({concept.kind for concept in medical}) == 1 else all_of
        things = [join(_concept(named[concept], concept) for concept in medical or named)]
        # In "zorblax injection", the word that the table lacks is the treatment.
        unnamed = [word[0] for text in unnamed if treatment for word in unknown_words(text)]
    else:
        things = [_concept(typed, concept) for concept, typed in named.items()]
    is_settled = any(not treatment or (one.kind in _DRUGS and not one.members) for one in medical)
    rest = (part for text in unnamed for part in _qualifiers(_telling(text), has_drug))
    return all_of([*things, *(replace(part, detail=is_settled) for part in rest)])


def _qualifiers(words: list[str], beside_a_drug: bool) -> Iterator[Clause]:
    """The words that name no known term. A drug's route may be worded in any of its ways."""
    if beside_a_drug:
        yield from (any_of(map(Clause, _alike(word))) for word in words)
        words = [word for word in words if not _alike(word) and word not in _WORDINGS["unsaid"]]
    yield _bare(words)


def _alike(word: str) -> list[str]:
    return next((group for group in _WORDINGS["alike"] if word in group), [])


def _words(text: str) -> list[str]:
    # The "A" of "vitamin A" is no article.
    unwanted = word_list("function-words")
    return [
        word.lower() for word in _WORD.findall(text) if word.lower() not in unwanted or word in ("A", "I")
    ]


def _telling(text: str) -> list[str]:
    return [word for word in _words(text) if word not in word_list("query-fillers")]


def _bare(words: list[str]) -> Clause:
    """Words with no field, which PubMed itself maps to MeSH headings, plurals and other spellings."""
    text = " ".join(words[:_MOST_WORDS])
    return Clause(f"({text})" if len(words) > 1 else text, typed=text)


def _concept(typed: str, concept: terms.Concept) -> Clause:
    """A concept by its usual name and the user's, then by other names and members in titles and abstracts."""
    mapped = [concept.name, *([] if is_abbreviation(typed) else [typed])]
    # A short abbreviation means too many things, unless it is the user's own.
    synonyms = [name for name in concept.names if len(name) > 3 and not _CHEMICAL_NAME.search(name)]
    covered = [_stems(name) for name in mapped]
    sought: list[str] = []
    for names, most in (([typed, *synonyms], _MOST_SYNONYMS), (concept.members, _MOST_MEMBERS)):
        fresh = []
        for name in names:
            if not any(stems <= _stems(name) for stems in covered):
                covered.append(_stems(name))
                fresh.append(name)
        sought += fresh[:most]
    distinct = mapped[:1] if _stems(mapped[0]) <= _stems(mapped[-1]) else mapped
    ways = [_bare(_words(name)) for name in distinct]
    ways += [Clause(f'"{_inflected(name, concept)}"[tiab]') for name in sought]
    if (drugs := terms.with_ingredients(typed)) != typed:
        ways.append(clause(drugs, treatment=True))
    return replace(any_of(ways), typed=typed)


def _stems(name: str) -> set[str]:
    return set(name_key(name).split())


def _inflected(name: str, concept: terms.Concept) -> str:
    """A name with a wildcard for its plural, which PubMed does not add inside quotation marks."""
    text = " ".join(_WORD.findall(name))
    is_one_drug = concept.kind in _DRUGS and " " not in text and not text.endswith("s")
    countable = _COUNTABLE.fullmatch(text.lower())
    return f"{countable[1]}*" if countable and not (is_one_drug or is_abbreviation(name)) else text
