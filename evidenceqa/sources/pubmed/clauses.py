"""Writing one part of a question, such as "nasal steroids plus antihistamines", in PubMed's syntax."""

import re
import unicodedata
from collections.abc import Iterable

from evidenceqa import terms
from evidenceqa.locations import word_list
from evidenceqa.terms.words import is_abbreviation, name_key

_MOST_SYNONYMS = 4
_MOST_MEMBERS = 10
_MOST_WORDS = 12
# PubMed wants four letters before a wildcard, and "diet*" would still find "diethyl".
_COUNTABLE = re.compile(r"(?!.*(?:[eisu]s|ia|ing|ed)$(?<!ies))((?:.*[ -])?[a-z]{5,}?)(?:ies|y|s)?")
_CHEMICAL_NAME = re.compile(r"\d-\w+-|-\d+-")
_MEDICAL = ("disease", "drug", "procedure", "chemical")
_WORD = re.compile(r"[^\W_]+(?:[-'][^\W_]+)*")
_TOGETHER = re.compile(r" plus | ?\+ ?", re.I)
_EITHER = re.compile(r",? (?:and/or|or|and) |, ", re.I)
_EXCLUDED = re.compile(r" (?:without|but not|other than|except) .*", re.I)


def clause(phrase: str, *, essentials: bool = False) -> str:
    """What a record must hold to be about a phrase. With ``essentials``, only its known terms count, if any.

    Only letters, digits, hyphens and apostrophes pass from the phrase, so it cannot hold search syntax.

    >>> clause("xqz-12 plus [au] zzyzx?")
    '(xqz-12 AND (au zzyzx))'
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
    head = last.partition(" ")[2] if " or " in phrase else ""
    others = [f"{one} {head}" if head and " " not in one and not terms.lookup(one) else one for one in others]
    return [*others, *([] if others and last.isdecimal() else [last])]


def _thing(phrase: str, essentials: bool) -> str:
    named: dict[terms.Concept, str] = {}
    unnamed, position = [], 0
    for term in terms.find_terms(phrase):
        typed = phrase[term.start : term.end]
        if (concept := terms.lookup(term.concept)) and _bare(typed, fillers=False):
            named.setdefault(concept, typed)
            unnamed.append(phrase[position : term.start])
            position = term.end
    if essentials and named:
        # What is left of "knee osteoarthritis pain" is either of its diseases.
        medical = [concept for concept in named if concept.kind in _MEDICAL]
        clauses = [_concept(named[concept], concept) for concept in medical or named]
        return (any_of if len({concept.kind for concept in medical}) == 1 else all_of)(clauses)
    words = [_bare(text, fillers=False) for text in (*unnamed, phrase[position:])]
    return all_of([*(_concept(typed, concept) for concept, typed in named.items()), *words])


def _bare(text: str, fillers: bool = True) -> str:
    """Words with no field, which PubMed itself maps to MeSH headings, plurals and other spellings."""
    unwanted = word_list("function-words") + (() if fillers else word_list("query-fillers"))
    # The "A" of "vitamin A" is no article.
    words = [
        word.lower() for word in _WORD.findall(text) if word.lower() not in unwanted or word in ("A", "I")
    ]
    return f"({' '.join(words[:_MOST_WORDS])})" if len(words) > 1 else "".join(words)


def _concept(typed: str, concept: terms.Concept) -> str:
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
    return any_of([*map(_bare, distinct), *(f'"{_inflected(name, concept)}"[tiab]' for name in sought)])


def _stems(name: str) -> set[str]:
    return set(name_key(name).split())


def _inflected(name: str, concept: terms.Concept) -> str:
    """A name with a wildcard for its plural, which PubMed does not add inside quotation marks."""
    text = " ".join(_WORD.findall(name))
    is_one_drug = concept.kind in ("drug", "chemical") and " " not in text and not text.endswith("s")
    countable = _COUNTABLE.fullmatch(text.lower())
    return f"{countable[1]}*" if countable and not (is_one_drug or is_abbreviation(name)) else text
