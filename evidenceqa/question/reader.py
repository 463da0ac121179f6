"""Reading a question into its parts."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import Any, cast

from evidenceqa import terms
from evidenceqa.errors import EvidenceError
from evidenceqa.locations import word_list
from evidenceqa.patterns import Patterns
from evidenceqa.question.fitting import PartSpan
from evidenceqa.question.marking import mark_parts
from evidenceqa.question.model import KINDS, PARTS, Among, Kind, Question
from evidenceqa.terms.spelling import Mend, find_misspellings, nearest_terms, unknown_words
from evidenceqa.terms.words import WORD, name_key

LONGEST = 2000
_BRIEF = 80  # characters
_PATTERNS = Patterns("common", ignore_case=True)
_TWO_LETTERS = re.compile(r"(?<![\w'’/-])(?<!\d )[a-z]{2}(?![\w'’/-])")
_KINDS: dict[str, Kind] = {
    "works": "does it work",
    "better": "which is better",
    "what": "what works",
    "safe": "is it safe",
    "diagnosis": "diagnosis",
    "prognosis": "prognosis",
}


def read_question(
    text: str | Question,
    *,
    treatment: str | None = None,
    comparator: str | None = None,
    condition: str | None = None,
    outcome: str | None = None,
    population: str | None = None,
    kind: Kind | None = None,
) -> Question:
    """Read a question. An argument corrects that part of the reading, exactly as given, and "" clears it.

    >>> question = read_question("Is asprin better than placebo for preventing stroke in diabetes?")
    >>> question.kind, question.treatment, question.comparator, question.outcome, question.corrections
    ('which is better', 'aspirin', 'placebo', 'stroke', (('asprin', 'aspirin'),))
    """
    typed = text.text if isinstance(text, Question) else _checked("question", text)
    if not any(map(str.isalpha, typed)):
        raise EvidenceError('The question is empty. Ask one such as "Does aspirin prevent stroke?"')
    if kind is not None and kind not in KINDS:
        raise EvidenceError(f"A question's kind must be one of {', '.join(KINDS)}; {kind!r} is not.")
    parts = zip(PARTS, (treatment, comparator, condition, outcome, population), strict=True)
    given: dict[str, Any] = {name: _checked(name, part) for name, part in parts if part is not None}
    question = text if isinstance(text, Question) else _read(typed)
    corrected = replace(question, **given)
    words = ", ".join(corrected.parts)
    unknown = tuple(dict.fromkeys(word[0] for word in unknown_words(words)))
    return replace(
        corrected,
        kind=kind or _kind_after(question, corrected),
        doubtful=question.doubtful and not kind and not given,
        corrections=tuple(pair for pair in question.corrections if pair[1] in words),
        unknown=unknown,
        nearest=tuple(map(nearest_terms, unknown)),
    )


def _checked(name: str, text: object) -> str:
    if not isinstance(text, str):
        raise EvidenceError(f"The {name} must be text, not {type(text).__name__}.")
    if len(text) > LONGEST:
        raise EvidenceError(f"The {name} is over {LONGEST:,} characters long. Ask one thing at a time.")
    return " ".join(text.split())


def _kind_after(read: Question, corrected: Question) -> Kind:
    """The kind that fits the parts, once the user has changed who is compared."""
    if (read.treatment, read.comparator) == (corrected.treatment, corrected.comparator):
        return read.kind
    if not corrected.treatment:
        return "what works"
    if read.kind == "is it safe":
        return read.kind
    return "which is better" if corrected.comparator else "does it work"


@lru_cache(maxsize=64)
def _read(typed: str) -> Question:
    short = (word for word in _TWO_LETTERS.finditer(typed) if _is_abbreviation_in_lower_case(word[0]))
    mends = sorted([*find_misspellings(typed), *(Mend(*word.span(), word[0].upper()) for word in short)])
    text = _mended(typed, mends)
    marks, chances = mark_parts(text)
    marks = _with_unknown_treatment(text, marks, chances)
    parts = {name: _joined(text, [mark for mark in marks if mark.part == name]) for name in PARTS}
    capitals = {part: part.upper() for part in parts.values() if _is_abbreviation_in_lower_case(part)}
    parts = {name: capitals.get(part, part) for name, part in parts.items()}
    sorts = _sorts(_mended(text, [Mend(mark.start, mark.end, "it") for mark in marks]))
    for name in PARTS[:2]:
        parts[name] = _as_combination(parts[name], "combining" in sorts and not parts["comparator"])
    kind = _fitting_kind(chances, parts["treatment"], parts["comparator"])
    among = next((sort for sort in sorts if sort in ("other than drugs", "drugs")), "")
    return Question(
        text=typed,
        kind="is it safe"
        if kind == "which is better" and parts["comparator"] and "safety" in sorts
        else kind,
        among=cast(Among, among if kind == "what works" else ""),
        doubtful=chances["other"] > 0.5,
        corrections=(*{typed[start:end]: meant for start, end, meant in mends}.items(), *capitals.items()),
        **cast(dict[str, Any], parts),
    )


def _with_unknown_treatment(text: str, marks: list[PartSpan], chances: dict[str, float]) -> list[PartSpan]:
    """Where none is marked, a lone unknown word is taken for the treatment, and not passed over."""
    loose = [word for word in unknown_words(text) if not any(m.start <= word.start() < m.end for m in marks)]
    if len(loose) != 1 or len(text) > _BRIEF or any(mark.part == "treatment" for mark in marks):
        return marks
    more = sorted([*marks, PartSpan("treatment", *loose[0].span(), 0.5)], key=lambda mark: mark.start)
    # Other words may ask something else, as in "pls list treatments for piles".
    frame = _mended(text, [Mend(mark.start, mark.end, "") for mark in more])
    bare = set(WORD.findall(frame.lower())) <= set(word_list("function-words"))
    return more if bare or chances["what"] + chances["diagnosis"] + chances["prognosis"] < 0.5 else marks


def _mended(text: str, mends: list[Mend]) -> str:
    for start, end, meant in reversed(mends):
        text = text[:start] + meant + text[end:]
    return text


def _joined(text: str, marks: list[PartSpan]) -> str:
    """A part's spans, with the "or" or the "and" that stood between them. A repeated span is given once."""
    joined, seen, last = "", set(), 0
    for part, start, end, _ in marks:
        if (key := name_key(text[start:end])) not in seen:
            between = text[last:start].lower().strip(" ,")
            link = f" {between} " if between in ("or", "and", "plus", "+") else ", "
            if part in PARTS[:2] and text[last:start].isspace():
                link = " "
            joined += link * bool(joined) + text[start:end]
            seen.add(key)
        last = end
    return joined


def _is_abbreviation_in_lower_case(part: str) -> bool:
    """In an abstract "af" and "cap" are no terms, but typed alone in a question they are."""
    if not (part.isalpha() and part.islower() and len(part) <= 4) or terms.lookup(part):
        return False
    concept = terms.lookup(part.upper())
    return bool(
        concept and concept.kind in ("disease", "drug", "procedure") and part.upper() in concept.names
    )


def _sorts(frame: str) -> list[str]:
    """The sorts of data/words/question-sorts.txt that the words around the parts name."""
    said = f" {name_key(frame)} "
    lines = (line.partition(": ") for line in word_list("question-sorts"))
    return [sort for sort, _, names in lines if any(f" {name_key(n)} " in said for n in names.split(", "))]


def _as_combination(part: str, announced: bool) -> str:
    """ "A plus B" for "A + B" or "A added to B", and for "A and B" where the question speaks of combining."""
    if opening := re.match(r"(?:combining|combination of) ", part, re.IGNORECASE):
        part, announced = part[opening.end() :], True
    if announced:
        part = re.sub(r" (?:and|with) ", " plus ", part)
    pieces = [piece.strip() for piece in _PATTERNS.joining.split(part)]
    return " plus ".join(pieces) if all(pieces) else part


def _fitting_kind(chances: dict[str, float], treatment: str, comparator: str) -> Kind:
    """The likeliest kind of those that the parts allow."""
    concept = terms.lookup(treatment)
    if not treatment:
        fitting = ["what", "diagnosis", "prognosis"]
    elif comparator:
        fitting = ["better", "safe"]
    elif (concept.kind == "drug" and not concept.members) if concept else unknown_words(treatment):
        fitting = ["works", "safe"]  # only a class has a best member
    else:
        fitting = ["works", "safe", "better"]
    # A test is sometimes marked as the treatment, which a known drug cannot be.
    if treatment and not any(term.kind == "drug" for term in terms.find_terms(treatment)):
        fitting += [name for name in ("diagnosis", "prognosis") if chances[name] > 0.8]
    # Whether it works, asked of two treatments, is which is better; asked of none, what works.
    pooled = chances | {fitting[0]: chances[fitting[0]] + chances["works"] * (fitting[0] != "works")}
    return _KINDS[max(fitting, key=pooled.__getitem__)]
