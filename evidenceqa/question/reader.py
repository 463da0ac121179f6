"""Fitting a question to the frames of data/patterns/question.txt."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from evidenceqa.errors import EvidenceError
from evidenceqa.patterns import pattern, pattern_sources
from evidenceqa.question.model import KINDS, Kind, Question

LONGEST = 500
_FRAME_KINDS: dict[str, Kind] = {"works": "does it work", "safe": "is it safe", "open": "what works"}
_pattern = partial(pattern, "question")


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
    core, setting = _set_apart(text.replace("’", "'").strip(' ?.!"“”'))
    kind, parts = _fit(core)
    treatment, comparator = _treatment(parts.get("treatment", "")), _treatment(parts.get("comparator", ""))
    among = parts.get("among", "")
    if named := " ".join(_pattern("among-filler").sub("", among).split()):
        kind, treatment = "which is better", named
    elif comparator:
        kind = "which is better"
    verb, tail = parts.get("verb", ""), parts.get("tail", "")
    harmful = _pattern("harm-verb").fullmatch(verb) or (
        _pattern("rise-verb").fullmatch(verb) and _pattern("bad-thing").search(tail)
    )
    if harmful or _pattern("about-safety").match(core):
        kind = "is it safe"
    subjects, population = _subjects(parts.get("early", ""), tail, setting)
    outcome = ""
    if subjects and (
        harmful
        or _pattern("outcome").match(subjects[0])
        or "acts" in parts
        or (len(subjects) > 1 and (verb or _pattern("acts").match(tail)))
    ):
        outcome = subjects.pop(0)
    for other in ("diagnosis", "prognosis"):
        if _pattern(other).search(core):
            return Question(text=text, kind=other, condition=_keywords(f"{core} {setting}"))
    return Question(
        text=text,
        kind=kind,
        treatment=treatment,
        comparator=comparator,
        condition=subjects[0] if subjects else "",
        outcome=outcome,
        population=", ".join([*subjects[1:], *population]),
        among="" if treatment else _among(among),
    )


def _set_apart(text: str) -> tuple[str, str]:
    """The question proper, and the setting that stands before it: "In adults with gout, does…"."""
    text = _pattern("aside").sub("", text)
    if opening := _pattern("setting").match(text):
        return opening["rest"], opening["setting"]
    topic, _, rest = (part.strip() for part in re.sub(r"\? |\. (?=[A-Z])", ": ", text).partition(":"))
    if not rest or _pattern("which-of").match(text):
        return text, ""
    if " or " in topic and (tail := _pattern("open-which").match(rest)):
        return f"{topic}{tail['tail'] or ''}", ""
    if _pattern("question-word").match(rest):
        return rest, topic
    return (topic, "") if _pattern("question-word").match(topic) or " or " in rest else (rest, topic)


def _fit(core: str) -> tuple[Kind, dict[str, str]]:
    """The first frame that fits, with the text of each of its slots."""
    for name in ("which-of", "either"):
        if choice := _pattern(name).match(core):
            return "which is better", _slots(choice)
    compared = {}
    if versus := _pattern("comparison").match(core):
        compared = {"comparator": versus["comparator"]}
        # "Is A better than B for C" now reads "Is A for C", and "Does A cut pain more than B" as without B.
        core = f"{versus['before']}{(versus['after'] or '').removeprefix(',')}"
    for name in pattern_sources("question"):
        kind = _FRAME_KINDS.get(name.partition("-")[0])
        if name == "works-for" and not compared and (choice := _pattern("either-bare").match(core)):
            return "which is better", _slots(choice)
        if kind and (frame := _pattern(name).match(core)):
            return kind, _slots(frame) | compared
    if compared:
        return "which is better", {
            "treatment": re.sub(r"(?i)^(?:how )?(?:is|are|does|do) ", "", core)
        } | compared
    return _bare(core)


def _slots(frame: re.Match[str]) -> dict[str, str]:
    return {name: text for name, text in frame.groupdict().items() if text is not None}


def _bare(core: str) -> tuple[Kind, dict[str, str]]:
    """Keywords with no grammar, as in "aspirin migraine": the disease is the condition."""
    from evidenceqa.terms import find_terms

    words = _keywords(core)
    terms = find_terms(words)
    if disease := next((term for term in reversed(terms) if term.kind == "disease"), None):
        before, after = words[: disease.start].strip(), words[disease.end :].strip()
        if before and any(
            term.kind == "disease" or term.end > disease.start for term in terms if term.start == 0
        ):
            before, disease = "", disease._replace(start=0)
        rest = _pattern("among-filler").sub("", f"{before} {after}").strip()
        parts = {"treatment": rest, "tail": words[disease.start : disease.end]}
        return ("does it work" if rest else "what works"), parts
    if drug := next((term for term in terms if term.kind == "drug"), None):
        return "does it work", {"treatment": words[: drug.end], "tail": words[drug.end :]}
    return "what works", {"tail": words}


def _keywords(text: str) -> str:
    return " ".join(_pattern("not-keyword").sub(" ", text).split())


def _treatment(phrase: str) -> str:
    phrase = _pattern("treatment-filler").sub("", phrase.strip(" ,"))
    if combined := _pattern("combining").match(phrase):
        return " plus ".join(filter(None, combined.groups()))
    return phrase


def _among(words: str) -> Any:
    if _pattern("not-drug").search(words):
        return "other than drugs"
    return "drugs" if _pattern("drug").search(words) else ""


def _subjects(*phrases: str) -> tuple[list[str], list[str]]:
    """The conditions and outcomes that the phrases name, in order, and the kinds of people."""
    subjects, people = [], []
    for phrase in phrases:
        phrase = _pattern("of-condition").sub(" in ", _pattern("tail-filler").sub("", phrase.strip(" ,")))
        for piece in _pattern("tail-break").split(phrase):
            piece = _pattern("tail-filler").sub("", piece.strip())
            if _pattern("population").match(piece):
                people += [] if _pattern("anyone").match(piece) else [piece]
            elif (piece := _pattern("tail-end").sub("", piece)) and not _pattern("vague").match(piece):
                subjects.append(piece)
    return subjects, people
