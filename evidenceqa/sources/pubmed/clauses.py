"""Writing one part of a question, such as "nasal steroids plus antihistamines", in PubMed's syntax."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from evidenceqa import terms
from evidenceqa.locations import word_list
from evidenceqa.terms.words import is_abbreviation, name_key

_MOST_SYNONYMS = 5
_MOST_MEMBERS = 10
_MOST_WORDS = 12
# PubMed wants four letters before a wildcard, and "diet*" would still find "diethyl".
_SHORTEST_STEM = 5
_MEDICAL = ("disease", "drug", "procedure", "chemical")
_WORD = re.compile(r"[^\W_]+(?:[-'][^\W_]+)*")
_TOGETHER = re.compile(r" plus | ?\+ ?", re.I)
_EITHER = re.compile(r",? (?:and/or|or|and) |, ", re.I)
_EXCLUDED = re.compile(r" (?:without|but not|other than|except) .*", re.I)


def clause(phrase: str, *, essentials: bool = False) -> str:
    """What a record must hold to be about a phrase. With ``essentials``, only its known terms count, if any.

    Only letters, digits, hyphens and apostrophes pass from the phrase, so it cannot hold search syntax.

    >>> clause("xqz-12 plus [au] zzyzx?")
    '(xqz-12 AND (au AND zzyzx))'
    """
    phrase = " ".join(unicodedata.normalize("NFKC", phrase).replace("’", "'").split())
    if not terms.lookup(phrase):
        phrase = _EXCLUDED.sub("", phrase)
    return all_of(
        any_of(_thing(one, essentials) for one in _alternatives(part)) for part in _TOGETHER.split(phrase)
    )


def all_of(clauses: Iterable[str]) -> str:
    return _joined(" AND ", clauses)


def any_of(clauses: Iterable[str]) -> str:
    return _joined(" OR ", clauses)


def _joined(operator: str, clauses: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(filter(None, clauses)))
    return f"({operator.join(distinct)})" if len(distinct) > 1 else "".join(distinct)


def _alternatives(phrase: str) -> list[str]:
    """The phrase's "or" and "and" list, unless the word is inside a name, as in "head and neck cancer"."""
    names = terms.find_terms(phrase)
    cuts = [cut for cut in _EITHER.finditer(phrase) if not any(n.start < cut.start() < n.end for n in names)]
    edges = [0, *(edge for cut in cuts for edge in cut.span()), len(phrase)]
    *others, last = [phrase[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    # "Oral or topical antibiotics" names the thing once, and "CIN 2 or 3" numbers it twice.
    head = last.partition(" ")[2]
    others = [f"{one} {head}" if head and " " not in one and not terms.lookup(one) else one for one in others]
    return [*others, *([] if others and last.isdecimal() else [last])]


def _thing(phrase: str, essentials: bool) -> str:
    named, rest, position = [], [], 0
    concepts: list[terms.Concept] = []
    for term in terms.find_terms(phrase):
        typed = phrase[term.start : term.end]
        concept = terms.lookup(term.concept)
        if concept and not _is_filler(typed):
            rest += _WORD.findall(phrase[position : term.start])
            position = term.end
            if concept not in concepts:
                concepts.append(concept)
                named.append(_concept(typed, concept))
    rest += _WORD.findall(phrase[position:])
    # Left bare, a word gets PubMed's own spelling variants, plurals and MeSH terms.
    words = [word.lower() for word in rest if not _is_filler(word)][:_MOST_WORDS]
    if essentials and named:
        medical = [text for text, concept in zip(named, concepts, strict=True) if concept.kind in _MEDICAL]
        return all_of(medical or named)
    return all_of([*named, *words])


@cache
def _fillers() -> frozenset[str]:
    return frozenset(word_list("function-words") + word_list("query-fillers"))


def _is_filler(word: str) -> bool:
    return word.lower() in _fillers()


def _concept(typed: str, concept: terms.Concept) -> str:
    # A short abbreviation means too many things, unless it is the user's own.
    others = [name for name in concept.names if not (is_abbreviation(name) and len(name) < 4)]
    names = [typed, *others[:_MOST_SYNONYMS], *concept.members[:_MOST_MEMBERS]]
    sought = [_sought(name, inflected=name not in concept.members) for name in names]
    needed = [text for text in sought if not any(_implies(text, other) for other in sought)]
    heading = [f'"{_plain(concept.name)}"[mh]'] if concept.trees else []
    return any_of([*heading, *(f'"{text}"[tiab]' for text in needed)])


def _plain(name: str) -> str:
    return " ".join(_WORD.findall(name))


def _sought(name: str, inflected: bool) -> str:
    """A name as it is sought in titles and abstracts, where PubMed adds no plurals."""
    if is_abbreviation(name):
        return name
    text = _plain(name).lower()
    last = re.split("[ -]", text)[-1]
    stem = re.sub("(?:ies|y|(?<![su])s)$", "", last) if name_key(last) != last or last[-1:] == "y" else last
    if inflected and len(stem) >= _SHORTEST_STEM and stem.isalpha():
        return f"{text.removesuffix(last)}{stem}*"
    return text


def _implies(text: str, other: str) -> bool:
    """Whether any record that holds ``text`` is found by ``other`` anyway."""
    words, sought = (f" {name.replace('-', ' ')} " for name in (text, other))
    return words != sought and (sought[:-2] if other.endswith("*") else sought) in words
