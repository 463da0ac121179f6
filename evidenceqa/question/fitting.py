"""Checks on a question's marks: what it denies or says has failed, and what the term table knows."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from evidenceqa import terms
from evidenceqa.locations import word_list
from evidenceqa.patterns import Patterns
from evidenceqa.reader.tokens import Place
from evidenceqa.terms import Term
from evidenceqa.terms.words import name_key
from evidenceqa.text.sentences import split_sentences

_WORD = re.compile(r"[\w-]+")
_ITEM = r"[\w'’-]+(?: [\w'’-]+){0,2}"
# A list that runs to the end of a statement: "No falls, chest pain or fever."
_LIST = re.compile(rf"(?:{_ITEM}, ){{0,8}}{_ITEM},? (?:or|nor|and) {_ITEM}(?=[.;])")
_LINKS = (" or ", " nor ", "/")
_PATTERNS = Patterns("common", ignore_case=True)
_GIVEN = ("treatment", "comparator")
_SURE = 0.9


@cache
def _cues() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Those that stand before what they rule out, and those that stand after it."""
    cues = sorted((cue.replace("'", "['’]?") for cue in word_list("ruling-out")), key=len, reverse=True)
    before = "|".join(cue[:-1] for cue in cues if cue.endswith("…"))
    after = "|".join(cue[1:] for cue in cues if cue.startswith("…"))
    # "Failed" before a noun is about that noun, and not about what precedes it.
    return re.compile(rf"\b(?:{before})", re.I), re.compile(rf"[\w-]+(?:{after})(?= ?(?:[^\w ]|$))", re.I)


def ruled_out(text: str, named: Sequence[Term]) -> Iterator[Place]:
    """Each stretch of the text that is ruled out, with the words that say so.

    >>> from evidenceqa.terms import find_terms
    >>> text = "gout, no heart failure, naproxen failed"
    >>> [text[start:end] for start, end in ruled_out(text, find_terms(text))]
    ['no heart failure', 'naproxen failed']
    """
    before, after = _cues()
    for cue in before.finditer(text):
        if not any(term.start <= cue.start() < term.end for term in named):  # "failed back surgery syndrome"
            yield cue.start(), _reach(text, cue.end(), named)
    for cue in after.finditer(text):
        held = next((term for term in named if term.start <= cue.start() < term.end), None)
        if not held or held.kind != "disease" or cue[0].endswith(("ruled out", "excluded")):
            yield held.start if held else cue.start(), cue.end()


def _reach(text: str, start: int, named: Sequence[Term]) -> int:
    """Where the thing, or the list of like things, that starts here ends."""
    if (listed := _LIST.match(text, start)) and (
        len({term.kind == "drug" for term in named if start <= term.start < listed.end()}) < 2
    ):
        return listed.end()
    starting = {term.start: term for term in named}
    if not (first := starting.get(start)):
        word = _WORD.match(text, start)
        return word.end() if word else start
    end = first.end
    for term in named:
        if text[end : term.start] in _LINKS and term.kind == first.kind:
            end = term.end
    return end


class PartSpan(NamedTuple):
    """``text[start:end]`` is a span of the part with this name, and ``sure`` its mean probability."""

    part: str
    start: int
    end: int
    sure: float = 1.0

    def holds(self, term: Term) -> bool:
        return self.start <= term.start and term.end <= self.end


def fit_marks(
    text: str, marks: list[PartSpan], named: Sequence[Term], kinds: dict[str, float]
) -> list[PartSpan]:
    """``named`` are the terms that are not ruled out, and ``kinds`` the probabilities of the head's kinds."""
    marks = [mark for mark in marks if name_key(text[mark.start : mark.end]) not in word_list("vague-parts")]
    marks = [piece for mark in marks for piece in _less_disease(text, mark, named, kinds)]
    # Where it is surer that no treatment is named than that this is one, this is one that was tried.
    marks = [mark for mark in marks if mark.part not in _GIVEN or mark.sure >= kinds["what"]]
    drugs = [term for term in named if term.kind == "drug"]
    sentences = [PartSpan("", span.start, span.end) for span in split_sentences(text)] or [
        PartSpan("", 0, len(text))
    ]
    for part in _GIVEN:
        marks = _in_one_sentence(text, marks, part, sentences)
    marks = _less_history(marks, sentences)
    if not any(mark.part == "treatment" for mark in marks):
        marks = _with_treatment(marks, [drug for drug in drugs if sentences[-1].holds(drug)], kinds)
    if not any(mark.part == "comparator" for mark in marks):
        marks = _with_rival(text, marks, drugs, kinds)
    if kinds["safe"] < 0.5 and not any(mark.part in ("condition", "outcome") for mark in marks):
        marks = [_as_condition(mark, named) for mark in marks]
    return sorted((_with_dose(text, mark, marks) for mark in marks), key=lambda mark: mark.start)


def _less_disease(
    text: str, mark: PartSpan, named: Sequence[Term], kinds: dict[str, float]
) -> list[PartSpan]:
    """A disease is no treatment, and no end of a drug's name. It may be an exposure, as smoking is."""
    held = [term for term in named if mark.holds(term)]
    if mark.part not in _GIVEN or not held or held[-1].end != mark.end or held[-1].kind != "disease":
        return [mark]
    *others, disease = held
    if disease.start == mark.start and kinds["safe"] < 0.8 and "F01" not in disease.categories:
        return [mark._replace(part="condition")]
    if others and others[-1].kind in ("drug", "procedure") and text[others[-1].end : disease.start] == " ":
        return [mark._replace(end=others[-1].end), mark._replace(part="condition", start=disease.start)]
    return [mark]


def _in_one_sentence(
    text: str, marks: list[PartSpan], part: str, sentences: list[PartSpan]
) -> list[PartSpan]:
    """A vignette asks about its treatment in one sentence. The drugs of its other sentences are history."""
    own = {mark: _sentence_of(mark, sentences) for mark in marks if mark.part == part}
    best = max(own, key=lambda mark: mark.sure + 0.5 * (text[own[mark].end - 1] == "?"), default=None)
    return [mark for mark in marks if not best or own.get(mark, own[best]) == own[best]]


def _sentence_of(mark: PartSpan, sentences: list[PartSpan]) -> PartSpan:
    return next((sentence for sentence in sentences if mark.start < sentence.end), sentences[-1])


def _less_history(marks: list[PartSpan], sentences: list[PartSpan]) -> list[PartSpan]:
    """Away from the sentences that ask, a comparator or an outcome must be sure, or it is only history."""
    asking = {sentences[-1], *(_sentence_of(mark, sentences) for mark in marks if mark.part == "treatment")}
    return [
        mark
        for mark in marks
        if mark.part not in ("comparator", "outcome")
        or mark.sure >= _SURE
        or _sentence_of(mark, sentences) in asking
    ]


def _with_treatment(marks: list[PartSpan], drugs: list[Term], kinds: dict[str, float]) -> list[PartSpan]:
    """A comparator needs a treatment, and so does a question that seems to be about a drug that it names."""
    if first := next((mark for mark in marks if mark.part == "comparator"), None):
        return [mark._replace(part="treatment") if mark is first else mark for mark in marks]
    free = [drug for drug in drugs if not any(m.start < drug.end and drug.start < m.end for m in marks)]
    if free and kinds["works"] + kinds["safe"] + kinds["better"] > 0.25:
        return [*marks, PartSpan("treatment", free[-1].start, free[-1].end)]
    return marks


def _with_rival(
    text: str, marks: list[PartSpan], drugs: list[Term], kinds: dict[str, float]
) -> list[PartSpan]:
    """Two single drugs side by side are set against each other, as are "A or B" in a question of which."""
    asked = [mark for mark in marks if mark.part == "treatment"]
    for one, other in pairwise(drugs):
        between = text[one.end : other.start]
        single = one.concept != other.concept and not (
            terms.members(one.concept) or terms.members(other.concept)
        )
        rivals = (between == " " and single) or (between == " or " and kinds["better"] > 0.5)
        first = next((mark for mark in asked if mark.holds(one)), None)
        second = next((mark for mark in marks if mark.holds(other)), None)
        # A second drug that is marked as an outcome is one that is measured, as in "metformin B12".
        if rivals and first and second and second.part in ("treatment", "condition"):
            end = second.end if second.part == "treatment" else other.end
            if end == second.end:
                rest = [mark for mark in marks if mark not in (first, second)]
                return [*rest, first._replace(end=one.end), PartSpan("comparator", other.start, end)]
    return marks


def _as_condition(mark: PartSpan, named: Sequence[Term]) -> PartSpan:
    """With nothing else to treat, the patients' disease is the condition."""
    is_disease = any((term.start, term.end, term.kind) == (mark.start, mark.end, "disease") for term in named)
    return mark._replace(part="condition") if mark.part == "population" and is_disease else mark


def _with_dose(text: str, mark: PartSpan, marks: list[PartSpan]) -> PartSpan:
    dose = _PATTERNS.dose.match(text, mark.end + 1) if text.startswith(" ", mark.end) else None
    if mark.part in _GIVEN and dose and not any(mark.end < other.start < dose.end() for other in marks):
        return mark._replace(end=dose.end())
    return mark
