"""The queries for a question, from the most exact to the widest."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from evidenceqa import terms
from evidenceqa.errors import EvidenceError
from evidenceqa.question import PARTS, Question
from evidenceqa.sources.pubmed.clauses import any_of, clause

_FILTERS = tomllib.loads(Path(__file__).with_name("filters.toml").read_text(encoding="utf-8"))


class Step(NamedTuple):
    """A query, what it gave up in order to be wider than the one before, and the same for reviews alone."""

    query: str
    widening: str
    reviews: str


def build_steps(question: Question) -> list[Step]:
    """Each step asks for less. The treatment always stays, since other treatments' trials are no answer."""
    is_safety = question.kind == "is it safe"
    parts = {name: clause(getattr(question, name)) for name in PARTS}
    if not any(parts.values()):
        parts["condition"] = clause(question.text, essentials=True)
    if not any(parts.values()):
        raise EvidenceError("The question has no words to search for. Name a treatment or a condition.")
    # Beside the treatment, one part says what the question is about: the harm, if it asks about one.
    order = ("outcome", "condition") if is_safety else ("condition", "outcome")
    named = [name for name in order if terms.find_terms(getattr(question, name))]
    subject = next((name for name in (*named, *order, "population") if parts[name]), "")
    parts["focus"] = _focus(question, parts)
    parts["design"] = _design(question)
    steps = [_step(parts, "")]

    def widen(widening: str, **changes: str) -> None:
        if any(parts[name] != text for name, text in changes.items()):
            parts.update(changes)
            steps.append(_step(parts, widening))

    for name in ("population", *reversed(order)):
        if name != subject:
            widen(f"not asking for the {name}", **{name: ""})
    essentials = {
        name: clause(getattr(question, name), essentials=True)
        for name in ("treatment", "comparator", subject)
        if name and getattr(question, name)
    }
    widen("keeping only the medical terms", **essentials)
    if parts["treatment"]:
        widen("not asking for the comparator", comparator="")
    widen("taking studies of any design", design="", focus="")
    return steps


def _focus(question: Question, parts: dict[str, str]) -> str:
    if question.notice:
        return ""
    stand_ins = [
        "" if parts["treatment"] else _FILTERS["any_treatment"][question.among],
        "" if parts["outcome"] else _FILTERS["any_outcome"].get(question.kind),
    ]
    return " AND ".join(f"({text})" for text in stand_ins if text)


def _design(question: Question) -> str:
    if question.notice:
        return ""
    kinds = ("trials", "reviews", "observational") if question.kind == "is it safe" else ("trials", "reviews")
    return any_of(_FILTERS[kind] for kind in kinds)


def _step(parts: dict[str, str], widening: str) -> Step:
    def query(design: str) -> str:
        clauses = {**parts, "design": design}.values()
        return " AND ".join(dict.fromkeys(filter(None, [*clauses, _FILTERS["readable"]])))

    return Step(query(parts["design"]), widening, query(f"({_FILTERS['reviews']})"))
