"""Reading a question into its parts."""

from dataclasses import replace
from typing import Any

from evidenceqa import terms
from evidenceqa.errors import EvidenceError
from evidenceqa.patterns import Patterns
from evidenceqa.question.frames import Slots, cut_disease, fit, keywords, set_apart
from evidenceqa.question.model import KINDS, Among, Kind, Question

LONGEST = 500
_PATTERNS = Patterns("question", ignore_case=True)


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
    """Read a question. An argument corrects that part of the reading, and "" clears it.

    >>> question = read_question("Is aspirin better than placebo for preventing stroke in diabetes?")
    >>> question.kind, question.treatment, question.comparator, question.outcome, question.condition
    ('which is better', 'aspirin', 'placebo', 'stroke', 'diabetes')
    """
    question = text if isinstance(text, Question) else _read(_checked("question", text))
    if not any(map(str.isalpha, question.text)):
        raise EvidenceError('The question is empty. Ask one such as "Does aspirin prevent stroke?"')
    if kind is not None and kind not in KINDS:
        raise EvidenceError(f"A question's kind must be one of {', '.join(KINDS)}; {kind!r} is not.")
    parts = {
        "treatment": treatment,
        "comparator": comparator,
        "condition": condition,
        "outcome": outcome,
        "population": population,
    }
    given: dict[str, Any] = {name: _checked(name, part) for name, part in parts.items() if part is not None}
    corrected = replace(question, **given)
    return replace(corrected, kind=kind or _kind_after(question, corrected))


def _checked(name: str, text: object) -> str:
    if not isinstance(text, str):
        raise EvidenceError(f"The {name} must be text, not {type(text).__name__}.")
    if len(text) > LONGEST:
        raise EvidenceError(f"The {name} is over {LONGEST} characters long. Ask one thing at a time.")
    return " ".join(text.split())


def _kind_after(read: Question, corrected: Question) -> Kind:
    """The kind that fits the parts, once the user has changed who is compared."""
    same = (read.treatment, read.comparator) == (corrected.treatment, corrected.comparator)
    if same or read.kind == "is it safe":
        return read.kind
    if not corrected.treatment:
        return "what works"
    return "which is better" if corrected.comparator else "does it work"


def _read(text: str) -> Question:
    core, setting = set_apart(text)
    for other in ("diagnosis", "prognosis"):
        if _PATTERNS[other].search(core):
            return Question(text=text, kind=other, condition=keywords(f"{core} {setting}"))
    kind, slots = fit(core)
    verb, tail = slots.get("verb", ""), slots.get("tail", "")
    treatment, comparator, implied = _treatments(slots)
    subjects, people = _subjects(slots.get("early", ""), tail, implied, setting)
    if not subjects and not comparator:
        # "Do gout drugs work?" has its condition within its treatment.
        rest, disease = cut_disease(treatment)
        if disease and treatment.startswith(disease) and not terms.lookup(treatment):
            treatment, subjects = rest, [disease]
    among = slots.get("among", "")
    if not _specific(treatment):
        among, treatment = among or treatment, ""
    harmful = _PATTERNS.harm_verb.fullmatch(verb) or (
        _PATTERNS.rise_verb.fullmatch(verb)
        and _PATTERNS.bad_thing.search(_PATTERNS.tail_break.split(tail)[0])
    )
    if harmful or kind == "is it safe" or _PATTERNS.about_safety.match(core):
        kind = "is it safe"
    elif not treatment:
        kind = "what works"
    elif comparator or among:
        kind = "which is better"
    acted_on = len(subjects) > 1 and (verb or _PATTERNS.acts.match(tail))
    has_outcome = subjects and (
        harmful or "acts" in slots or acted_on or _PATTERNS.outcome.match(subjects[0])
    )
    outcome = subjects.pop(0) if has_outcome else ""
    return Question(
        text=text,
        kind=kind,
        treatment=treatment,
        comparator=comparator,
        condition=subjects[0] if subjects else "",
        outcome=outcome,
        population=", ".join([*subjects[1:], *people]),
        among="" if treatment else _among(among),
    )


def _treatments(slots: Slots) -> tuple[str, str, str]:
    """The treatment, the comparator, and any condition that stood with them: "surgery for hernia"."""
    if among := slots.get("among"):
        disease = cut_disease(among)[1]
        return _specific(among.partition(disease)[2] if disease else among), "", disease
    treatment, implied, *_ = (*_PATTERNS.treatment_end.split(slots.get("treatment", ""), maxsplit=1), "")
    treatment, comparator = _treatment(treatment), _treatment(slots.get("comparator", ""))
    if treatment.endswith("-") and "-" in comparator:  # "first- or second-generation antihistamines"
        treatment += comparator.partition("-")[2]
    return treatment, comparator, implied


def _treatment(phrase: str) -> str:
    phrase = _PATTERNS.treatment_filler.sub("", phrase.strip(" ,"))
    if combined := _PATTERNS.combining.match(phrase):
        return " plus ".join(filter(None, combined.groups()))
    return phrase


def _specific(phrase: str) -> str:
    """The words that name a kind of treatment: "antifungal" of "the best antifungal drug"."""
    return " ".join(_PATTERNS.among_filler.sub("", phrase).split()).removeprefix("and ")


def _among(words: str) -> Among:
    if _PATTERNS.not_drug.search(words):
        return "other than drugs"
    return "drugs" if _PATTERNS.drug.search(words) else ""


def _subjects(*phrases: str) -> tuple[list[str], list[str]]:
    """The conditions and outcomes that the phrases name, in order, and the kinds of people."""
    subjects, people = [], []
    for phrase in phrases:
        phrase = _PATTERNS.tail_filler.sub("", _PATTERNS.proviso.sub("", phrase).strip(" ,"))
        for piece in _PATTERNS.tail_break.split(_PATTERNS.of_condition.sub(" in ", phrase)):
            piece = _PATTERNS.tail_filler.sub("", piece.strip())
            if _PATTERNS.population.match(piece):
                people += [] if _PATTERNS.anyone.match(piece) else [piece]
            elif (piece := _PATTERNS.tail_end.sub("", piece)) and not _PATTERNS.vague.match(piece):
                subjects.append(piece)
    # "Hypertensive patients" names a condition, where nothing else does.
    return subjects or [found for kind in people if (found := cut_disease(kind)[1])], people
