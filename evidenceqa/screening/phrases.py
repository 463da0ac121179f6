"""Finding a question's treatment, condition or outcome in a study's own words."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from evidenceqa import terms
from evidenceqa.patterns import Patterns
from evidenceqa.reading.names import contrast, covers, word_stem
from evidenceqa.terms.words import WORD
from evidenceqa.text.folding import stem

Place = tuple[int, int]

_PATTERNS = Patterns("screening", ignore_case=True)
_NEAR = 45  # characters between the words of one name: "blue and red light"
_NAMED_KINDS = ("disease", "drug", "procedure", "chemical", "test", "function", "organism")


class _Element(NamedTuple):
    """A known concept, or a single word. A concept is also found by its words."""

    stems: tuple[str, ...]
    concept: str = ""
    kind: str = ""

    @property
    def weight(self) -> int:
        return 2 if self.kind in ("disease", "drug") else 1


@dataclass(frozen=True, slots=True)
class Sought:
    """A part of a question. "A or B" and "A and B" are met by either; "A plus B" needs both."""

    phrase: str
    options: tuple[tuple[_Element, ...], ...]

    def __bool__(self) -> bool:
        return bool(self.options)

    def places(self, text: str) -> list[Place]:
        """Where the text names it, by any name, narrower kind or abbreviation, in order."""
        found = self._spelled_out(text)
        if found:
            shorts = [short for short, long in _abbreviations(text).items() if self._spelled_out(long)]
            for short in shorts:
                found += [use.span() for use in re.finditer(rf"(?<!\w){re.escape(short)}(?!\w)", text)]
        return sorted(set(found))

    def share(self, text: str) -> float:
        """How much of it the text holds, from 0 to 1. A broader concept counts for half."""
        return max((_share(option, text) for option in self.options), default=0.0)

    def reported(self, text: str) -> bool:
        """Whether the text is about it as an outcome, in its own words or by a usual measure of it."""
        return self.measured(text) or self.share(text) > 0.6

    def measured(self, text: str) -> bool:
        """Whether the text has one of its usual measures, as FEV1 is of "lung function"."""
        return any(told.search(text) for told in _measures(self.phrase))

    def opposed(self, text: str) -> bool:
        """Whether the text has "chronic" in the place of its "acute", or the like."""
        asked, written = _stems(self.phrase), _stems(text)
        denied = (stem(word.lower()) for word in re.findall(r"(?i)\bnon-?(\w{4,})", self.phrase))
        if any(word in written and "non" not in written for word in denied):
            return True
        return contrast(asked, written)

    def _spelled_out(self, text: str) -> list[Place]:
        found = []
        for option in self.options:
            # A long description is never repeated whole.
            needed = len(option) if len(option) < 3 or " plus " in self.phrase else (len(option) + 2) // 2
            found += _together([_places(element, text) for element in option], needed)
        if " plus " in self.phrase:
            return [(start, end) for start, end in found if _joined(text, start, end)]
        return found


@lru_cache(maxsize=256)
def seek(phrase: str) -> Sought:
    """A part of a question, ready to be looked for.

    >>> seek("beta-blockers").places("Atenolol beat placebo.")
    [(0, 8)]
    """
    whole = terms.lookup(phrase) or " plus " in phrase
    options = [phrase] if whole else _PATTERNS.alternatives.split(phrase)
    # "Antibiotic prophylaxis" is a concept of its own, and is also met by any antibiotic.
    cores = [_PATTERNS.last_idle.sub("", each) for each in options if not _PATTERNS.last_form.search(each)]
    options = [each for each in (*options, *filter(terms.lookup, cores)) if not each.isdecimal()]
    return Sought(phrase, tuple(dict.fromkeys(filter(None, map(_elements, options)))))


def _elements(phrase: str) -> tuple[_Element, ...]:
    named = [term for term in terms.find_terms(phrase) if term.kind in _NAMED_KINDS]
    named = [term for term in named if not _PATTERNS.idle.fullmatch(phrase[term.start : term.end])]
    elements = {
        term.concept: _Element(_telling(phrase[term.start : term.end]), term.concept, term.kind)
        for term in named
    }
    words = [
        word for word in WORD.finditer(phrase) if not any(t.start <= word.start() < t.end for t in named)
    ]
    if not named and len(words) <= 3 and any(len(word[0]) == 1 and word[0] != "a" for word in words):
        return (_Element(tuple(word[0] for word in words), kind="label"),)  # "drug A"
    plain = [word[0] for word in words if word[0] != "plus" and not _PATTERNS.idle.fullmatch(word[0])]
    if named and all(term.kind == "disease" for term in named):  # "allergy shots" are no allergy
        plain += [word[0] for word in words if _PATTERNS.form.fullmatch(word[0])]
    # "premenstrual syndrome PMS" names one thing twice, and an unknown short form adds nothing.
    plain = [word for word in plain if not (named and word.isupper())]
    if not (elements or plain):
        plain = [word[0] for word in words]
    # A spelled-out abbreviation, as in "angiotensin-converting enzyme ACE inhibitors", is no second thing.
    if any(element.kind == "drug" for element in elements.values()) and " plus " not in phrase:
        elements = {name: element for name, element in elements.items() if element.kind != "chemical"}
    return (*(_Element((_stem(word),)) for word in plain), *elements.values())


def _telling(name: str) -> tuple[str, ...]:
    """The words by which a concept is found where the table misses it. A short form has none."""
    words = WORD.findall(name)
    kept = [word for word in words if not _PATTERNS.grade.fullmatch(word)]
    return () if name.isupper() and len(name) < 5 else tuple(map(_stem, kept or words))


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    # "asthmatic", "dietary" and "surgical" should meet "asthma", "diet" and "surgery".
    return re.sub(r"(?<=ma)t$|(?<=diet)ari$|(?<=surg)(?:ic|eri)$", "", word_stem(word.lower()))


@lru_cache(maxsize=2048)
def _stems(text: str) -> dict[str, list[Place]]:
    places: dict[str, list[Place]] = {}
    for word in WORD.finditer(text):
        places.setdefault(_stem(word[0]), []).append(word.span())
    return places


_abbreviations = lru_cache(maxsize=1024)(terms.abbreviations)


def _places(element: _Element, text: str) -> list[Place]:
    stems = _stems(text)
    if element.kind == "label":
        label = r"[ -]".join(element.stems)
        return [found.span() for found in re.finditer(rf"(?i)\b{label}\b", text)]
    near = 1 if element.kind == "drug" else _NEAR // 2
    found = _together([stems.get(each, []) for each in element.stems], len(element.stems), near)
    if element.concept:
        known = terms.find_terms(text)
        # The words of one drug may lie within the name of another: "calcium" in "calcium channel blocker".
        others = [t for t in known if t.kind == "drug" and not covers(element.concept, t.concept)]
        found = [
            (a, b)
            for a, b in found
            if not any(t.start <= a and b <= t.end and b - a < t.end - t.start for t in others)
        ]
        found += [(term.start, term.end) for term in known if covers(element.concept, term.concept)]
    return sorted(set(found))


def _together(places: list[list[Place]], needed: int, near: int = _NEAR) -> list[Place]:
    """The shortest stretches in which ``needed`` of the lists have a place, each near the one before."""
    if sum(map(bool, places)) < needed or not needed:
        return []
    found = []
    run: dict[int, Place] = {}
    for place, which in sorted((place, which) for which, each in enumerate(places) for place in each):
        if run and place[0] - max(end for _, end in run.values()) > near:
            run = {}
        run[which] = place
        if len(run) >= needed:
            found.append((min(start for start, _ in run.values()), max(end for _, end in run.values())))
            run = {}
    return found


def _joined(text: str, start: int, end: int) -> bool:
    """Whether the treatments named in this stretch are given together, and not merely listed."""
    around = text[max(0, start - _NEAR) : end + _NEAR]
    return bool(_PATTERNS.combination.search(around)) and not _PATTERNS.apart.search(text, start, end)


def _share(option: tuple[_Element, ...], text: str) -> float:
    held = sum(
        element.weight * (1.0 if _places(element, text) else _kinship(element, text)) for element in option
    )
    return held / sum(element.weight for element in option)


def _kinship(element: _Element, text: str) -> float:
    """Half, where the text names the next broader disease, or one that ends in the same word."""
    if not element.concept or element.kind == "drug":
        return 0.0
    for term in terms.find_terms(text):
        if term.kind == element.kind:
            name = text[term.start : term.end]
            if len(element.stems) > 1 and _telling(name)[-1:] == element.stems[-1:]:
                return 0.5
            if covers(term.concept, element.concept) and not _PATTERNS.catch_all.search(term.concept):
                return 0.5
    return 0.0


@cache
def _measures(outcome: str) -> list[re.Pattern[str]]:
    names = [name.removeprefix("asks_") for name in _PATTERNS.names("asks_")]
    return [_PATTERNS[f"tells_{name}"] for name in names if _PATTERNS[f"asks_{name}"].search(outcome)]
