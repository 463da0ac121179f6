"""Whether a study is of the asked condition, people and outcome."""

import re

from evidenceqa import terms
from evidenceqa.patterns import Patterns
from evidenceqa.question import Question
from evidenceqa.reading.study import Study
from evidenceqa.records import Record
from evidenceqa.screening.phrases import Sought, seek
from evidenceqa.text.sentences import split_sentences

OTHER_CONDITION = "for another condition"
RELATED_CONDITION = "for a related or broader condition"
WITHIN_CONDITION = "for one problem of people with the condition"
OTHER_PEOPLE = "in other people than those asked about"
NOT_PREVENTION = "about treatment, not prevention"
OTHER_ROUTE = "given by another route"
OTHER_OUTCOME = "does not report the asked outcome"

_PATTERNS = Patterns("screening", ignore_case=True)


def mismatch(question: Question, study: Study) -> str:
    """How the study's setting differs from the question's, or "" where it does not."""
    text, stated = f"{study.record.title}\n{study.record.abstract}", focus(study)
    if reason := _condition(question, study, text, stated):
        return reason
    if _other_people(question, study, text):
        return OTHER_PEOPLE
    if any(route.search(question.treatment) and not route.search(text) for route in _family("route")):
        return OTHER_ROUTE
    if question.outcome and not seek(question.outcome).reported(text):
        return OTHER_OUTCOME
    if _PATTERNS.prevention.search(question.text) and " or treat" not in question.text:
        treats = _PATTERNS.acute_treatment.search(stated) and not _PATTERNS.prevention.search(stated)
        if question.open and (treats or not _PATTERNS.preventive.search(text)):
            return NOT_PREVENTION
    return ""


def centrality(question: Question, record: Record) -> float:
    """How much of the question the record's title, or else its opening, holds: from 0 to 1."""
    shares = [seek(part).share(heading_of(record)) for part in question.parts if part]
    return sum(shares) / len(shares) if shares else 0.0


def heading_of(record: Record) -> str:
    return record.title or record.abstract[:300]


def other_terms(text: str, asked: list[Sought]) -> list[terms.Term]:
    """The medical terms of a text that stand outside every place that names an asked thing."""
    taken = [place for part in asked for place in part.places(text)]
    found = terms.find_terms(text)
    return [term for term in found if not any(start < term.end and term.start < end for start, end in taken)]


def is_brief(record: Record) -> bool:
    return len(split_sentences(record.abstract)) < 6


def _family(prefix: str) -> list[re.Pattern[str]]:
    return [_PATTERNS[name] for name in _PATTERNS.names(f"{prefix}_")]


def focus(study: Study) -> str:
    """What a record says that it is about: its title, aim, population and last words."""
    record = study.record
    spans = split_sentences(record.abstract)
    aims = [span for span in spans if span.part == "background"][-1:] or spans[:2]
    stated = (record.abstract[span.start : span.end] for span in (*aims, *spans[-1:]))
    return "\n".join([record.title, study.population, *stated])


def _condition(question: Question, study: Study, text: str, focus: str) -> str:
    record, sought = study.record, seek(question.condition)
    if not sought:
        return ""
    held, stated = sought.share(text), sought.share(focus)
    subject = f"{record.title}\n{study.population}"
    # In a few sentences nothing is said in passing, and much is left unsaid.
    brief = is_brief(record)
    if held > 0.65:
        if brief and not record.title and _studies_another(question, study):
            return OTHER_CONDITION
        if question.open and record.title and (reason := _by_title(question, record)):
            return reason
        if (
            stated > (0.65 if question.open else 0.49)
            or (brief and not record.title)
            or len(sought.places(text)) > 2
        ):
            return RELATED_CONDITION if sought.opposed(subject if record.title else focus) else ""
        return RELATED_CONDITION if stated >= 0.5 else OTHER_CONDITION
    if (
        sought.share(subject if record.title else focus) >= 0.5
        or seek(question.outcome).share(record.title) == 1
    ):
        return RELATED_CONDITION
    if question.open:
        return OTHER_CONDITION
    # "Does it lower cholesterol?" has an outcome in the place of its condition.
    if not any(term.kind == "disease" for term in terms.find_terms(question.condition)) and sought.measured(
        focus
    ):
        return ""
    unnamed = brief and not _names_a_condition(text, subject) and not _PATTERNS.healthy.search(text)
    return "" if unnamed else OTHER_CONDITION


def _studies_another(question: Question, study: Study) -> bool:
    """Whether the people have another disease, and the asked one is only background or an exclusion."""
    record, population, sought = study.record, study.population, seek(question.condition)
    if not population or sought.share(population) or not _names_a_condition(population, ""):
        return False
    later = (
        span
        for span in split_sentences(record.abstract)
        if span.end > record.abstract.lower().find(population.lower())
    )
    texts = (record.abstract[span.start : span.end] for span in later)
    return all(sought.share(text) < 0.5 or _PATTERNS.barred.search(text) for text in texts)


def _by_title(question: Question, record: Record) -> str:
    """With no treatment to go by, a title that is about another disease makes a study indirect."""
    title, sought = record.title, seek(question.condition)
    asked = [sought, *(seek(part) for part in (question.outcome, question.population) if part)]
    others = [
        term
        for term in other_terms(title, asked)
        if term.kind == "disease" and not any(part.share(title[term.start : term.end]) for part in asked)
    ]
    if sought.share(title) < 0.5 and seek(question.outcome).share(title) < 1:
        return OTHER_CONDITION if others else RELATED_CONDITION
    if not others:
        return ""
    first = min((start for start, _ in sought.places(title)), default=len(title))
    as_setting = others[0].end < first and _PATTERNS.in_those_with.search(title, others[0].end, first)
    return WITHIN_CONDITION if as_setting else ""


def _names_a_condition(text: str, subject: str) -> bool:
    """Whether a text names a disease, beyond the symptoms and events that any trial may count."""
    diseases = (term for term in terms.find_terms(text) if term.kind == "disease")
    return bool(_PATTERNS.having.search(subject)) or any(
        not _PATTERNS.symptom.fullmatch(text[term.start : term.end]) for term in diseases
    )


def _other_people(question: Question, study: Study, text: str) -> bool:
    asked = [
        group for group in _family("people") if group.search(f"{question.population} {question.condition}")
    ]
    described = study.record.title or study.population
    stated = focus(study) if question.open else text
    if asked and described and not any(group.search(stated) for group in asked):
        return True
    adults = _PATTERNS.adults
    if not asked and adults.search(question.text) and not adults.search(text):
        return bool(_PATTERNS.people_children.search(study.record.title))
    named = [term for term in terms.find_terms(question.population) if term.kind == "disease"]
    return any(seek(question.population[term.start : term.end]).share(text) < 0.5 for term in named)
