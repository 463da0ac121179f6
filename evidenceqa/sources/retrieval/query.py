"""What a question asks for: its words, and its concepts under all their names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from evidenceqa.errors import EvidenceError
from evidenceqa.locations import word_list
from evidenceqa.question.model import Question
from evidenceqa.sources.retrieval.index import stems
from evidenceqa.terms import Concept, find_terms, lookup, with_ingredients
from evidenceqa.terms.words import is_abbreviation, singular_abbreviation

Phrase = tuple[str, ...]
AspectRole = Literal["frame", "word", "part", "condition", "treatment", "concept"]

_FRAME = frozenset(stems(" ".join(word_list("question-frame") + word_list("function-words"))))
_PREFIXED = re.compile(r"\b(anti|non|post|pre|peri|intra|multi|co(?=-))(-?)([a-z]{5,})", re.IGNORECASE)
_ROLES: dict[str, AspectRole] = {"disease": "condition", "drug": "treatment", "procedure": "treatment"}
_LONGEST = 5000


@dataclass(frozen=True, slots=True)
class Aspect:
    """One thing that a record should mention, in any of these ways, each a run of stems.

    A "frame" word belongs to asking ("effective"), and a "part" is one word of a longer name.
    """

    role: AspectRole
    phrases: tuple[Phrase, ...]
    members: tuple[Phrase, ...] = ()


def read_aspects(text: str) -> list[Aspect]:
    """The aspects of a question. All of it is plain words: there is no search syntax.

    >>> [(aspect.role, aspect.phrases[:2]) for aspect in read_aspects("Is Tylenol effective?")]
    [('treatment', (('tylenol',), ('acetaminophen',))), ('frame', (('effect',),))]
    """
    aspects: dict[object, Aspect] = {}
    for term in find_terms(text):
        own = tuple(stems(text[term.start : term.end]))
        concept = lookup(term.concept)
        if concept and term.kind != "other" and not _FRAME.issuperset(own):
            role = _ROLES.get(term.kind, "concept")
            aspects[concept] = Aspect(role, _shortest([own, *_names(concept)]), _members(concept))
    named = [phrase for aspect in aspects.values() for phrase in aspect.phrases[:1]]
    variants = dict(_hyphen_variants(text))
    for word in stems(text):
        if (word,) not in named:
            role = "frame" if word in _FRAME else "part" if any(word in name for name in named) else "word"
            aspects[word] = Aspect(role, ((word,), *variants.get(word, ())))
    return list(aspects.values())


def wording(question: str | Question) -> str:
    """The words to search for: a question's parts, so never the rest of a patient's history."""
    if not isinstance(question, Question):
        if not isinstance(question, str):
            raise EvidenceError(f"The question must be text, not {type(question).__name__}.")
        if len(question) > _LONGEST:
            raise EvidenceError(
                f"The question is over {_LONGEST:,} characters long. Ask one thing at a time."
            )
        return question.encode(errors="replace").decode()
    if not any(question.parts):
        return question.text
    words = [*question.parts, *map(with_ingredients, question.parts)]
    if question.notice:  # no part holds the test that it asks about
        words += [term.concept for term in find_terms(question.text) if term.kind == "test"] + [question.kind]
    return ", ".join(dict.fromkeys(filter(None, words)))


def _names(concept: Concept) -> Iterator[Phrase]:
    for name in concept.names + concept.brands:
        if not is_abbreviation(name):
            yield tuple(stems(name))
        elif lookup(name.lower()) is concept:  # the index has no capitals, and "TENS" would find "ten"
            short = singular_abbreviation(name)
            yield from (tuple(stems(form)) for form in (short, f"{short}s"))


def _members(concept: Concept) -> tuple[Phrase, ...]:
    """A class's members. Their brand names are left out, since an abstract gives the generic name too."""
    found = filter(None, map(lookup, concept.members))
    return _shortest(
        [tuple(stems(name)) for member in found for name in member.names[:2] if not is_abbreviation(name)]
    )


def _shortest(phrases: list[Phrase]) -> tuple[Phrase, ...]:
    """The first phrase, and those that hold no other: "migraine headache" finds no more than "migraine"."""
    distinct = {frozenset(phrase): phrase for phrase in reversed(phrases) if phrase}
    kept = {phrase for words, phrase in distinct.items() if not any(other < words for other in distinct)}
    return tuple(dict.fromkeys(phrase for phrase in phrases if phrase in kept or phrase is phrases[0]))


def _hyphen_variants(text: str) -> Iterator[tuple[str, tuple[Phrase]]]:
    """ "Postoperative" for the last stem of "post-operative", and the other way round."""
    for prefix, hyphen, rest in _PREFIXED.findall(text):
        apart, joined = stems(f"{prefix} {rest}"), stems(prefix + rest)
        if apart and joined:
            yield (apart[-1], (tuple(joined),)) if hyphen else (joined[0], (tuple(apart),))
