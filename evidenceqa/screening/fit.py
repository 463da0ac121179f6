"""How a study, as it was read, fits each part of a question: the features that decide its bearing."""

import math
from collections.abc import Iterator

from evidenceqa import terms
from evidenceqa.patterns import Patterns
from evidenceqa.question import Question
from evidenceqa.reading.study import WITHIN_ONE_ARM, Finding, Study
from evidenceqa.reading.treatments import ArmMatch
from evidenceqa.screening.choosing import heading_of
from evidenceqa.screening.phrases import Sought, seek
from evidenceqa.screening.weights import Features
from evidenceqa.sources.retrieval.meaning import similarity

_PATTERNS = Patterns("screening", ignore_case=True)

_MISSED = ("comparator", "condition: not stated", "outcome: not a finding", "outcome: only", "treatment: no ")
_CLOSE = 0.75

Signs = Iterator[tuple[str, float]]


def describe_fit(question: Question, study: Study, asked: ArmMatch, rivals: ArmMatch) -> Features:
    """Each name begins with the part that it is about. All of them measure a misfit, but for the design.

    ``rivals`` holds no arms unless the study sets the treatment against the asked comparator. The two then
    count alike, so that swapping them changes nothing.
    """
    record, arms = study.record, (*asked.arms, *rivals.arms)
    findings = [f for f in study.findings if {f.arm, f.comparator} & {arm.name for arm in arms}]
    heading, text = heading_of(record), f"{record.title}\n{record.abstract}"
    parts = {
        "treatment": _treatment(question, study, asked, rivals, findings, heading),
        "comparator": iter([("missed", bool(question.comparator) and not rivals.arms)]),
        "condition": _condition(question, study, findings, heading, text),
        "outcome": _outcome(question, study, findings, heading, text),
        "population": _population(question, study, heading, text),
        "design": iter([(study.design, study.design != "randomised trial")]),
    }
    fit = {f"{part}: {name}": float(value) for part, signs in parts.items() for name, value in signs if value}
    # A title about other things says less of a study whose arms, people and outcomes are the asked ones.
    fits = asked.use in ("tested", "added") and not any(name.startswith(_MISSED) for name in fit)
    return fit | {
        f"subject: {name}{', yet it fits' * fits}": value
        for name, value in _subject(question, study)
        if value
    }


def _treatment(
    question: Question, study: Study, asked: ArmMatch, rivals: ArmMatch, findings: list[Finding], heading: str
) -> Signs:
    controls = {"", *(arm.name for arm in study.arms if arm.kind != "active")}
    compared = [finding for finding in findings if finding.verdict not in WITHIN_ONE_ARM]
    yield asked.use, asked.use != "tested" and not rivals.arms
    yield "no findings", not findings
    yield "no comparison", not compared
    sides = {question.treatment: asked} | ({question.comparator: rivals} if rivals.arms else {})
    named = {
        name: match.arms
        for name, match in sides.items()
        if name and not any(arm.control for arm in match.arms)
    }
    wordings = {
        name: "\n".join(each for arm in arms for each in arm.wordings) for name, arms in named.items()
    }
    routes, text = (
        [_PATTERNS[name] for name in _PATTERNS.names("route_")],
        f"{heading} {study.record.abstract}",
    )
    yield (
        "partly in the arms",
        max((1 - seek(name).share(own) for name, own in wordings.items() if own), default=0),
    )
    yield "not in the title", sum(1 - seek(name).share(heading) for name in named) / max(1, len(named))
    yield (
        "another route",
        any(route.search(name) and not route.search(text) for route in routes for name in named),
    )
    if question.kind == "does it work":
        yield (
            "only against other treatments",
            bool(compared) and all(f.comparator not in controls for f in compared),
        )
    if question.kind == "which is better" and not question.comparator:
        own = {arm.name for arm in asked.arms}
        yield "not head to head", not any({f.arm, f.comparator} <= own for f in findings)


def _condition(question: Question, study: Study, findings: list[Finding], heading: str, text: str) -> Signs:
    if not (sought := seek(question.condition)):
        return
    # What a question calls the condition may be what a trial of prevention counts.
    in_people, counted = sought.share(study.population), sought.share(_outcomes(findings))
    diseased, about = (
        any(term.kind == "disease" for term in terms.find_terms(study.population)),
        _about(study),
    )
    # Where the people have another disease, a mention in the abstract's opening is no sign of the subject.
    if diseased and not in_people:
        heading, about = study.record.title, f"{study.record.title} {study.population}"
    in_title = sought.share(heading)
    stated = max(in_people, in_title, counted)
    kind = "open" if question.open else "named"
    yield f"not named, {kind}", 1 - _told(sought, text)
    yield f"not stated, {kind}", 1 - stated
    yield f"not in the title, {kind}", 1 - in_title
    yield "the people have another", diseased and 1 - max(in_people, in_title)
    yield "far in meaning", stated < 1 and _far(question.condition, about)
    yield "opposed", sought.opposed(f"{heading}\n{study.population}")


def _outcome(question: Question, study: Study, findings: list[Finding], heading: str, text: str) -> Signs:
    if sought := seek(question.outcome):
        results = "\n".join(dict.fromkeys(finding.sentence.text for finding in findings))
        main = [finding for finding in findings if finding.primary] or findings[:2]
        yield "not named", 1 - _told(sought, text)
        yield "not in the results", 1 - _told(sought, results)
        yield "not a finding", (missed := 1 - _told(sought, _outcomes(findings)))
        yield (
            "far in meaning",
            missed and _far(question.outcome, _outcomes([*main, *findings]).replace("\n", ", ") or heading),
        )
        yield "not the main one", 1 - max(_told(sought, heading), _told(sought, _outcomes(main)))
    elif question.kind == "is it safe":
        yield "no side effects", not any(finding.adverse for finding in findings)
    else:
        counted, titled = _diseases(_outcomes(findings)), _diseases(study.record.title)
        condition = seek(question.condition)
        yield (
            f"another disease, {'open' if question.open else 'named'}",
            bool(condition) and any(not condition.share(name) for name in counted & titled),
        )
        yield (
            "only side effects or measures",
            bool(findings) and all(f.adverse or f.guess == "differs" for f in findings),
        )
    prevents = _PATTERNS.prevention.search(question.text) and question.open
    yield "not prevention", bool(prevents) and not _PATTERNS.preventive.search(text)


def _population(question: Question, study: Study, heading: str, text: str) -> Signs:
    stated, wanted = f"{heading}\n{study.population}", f"{question.population} {question.condition}"
    groups = [_PATTERNS[name] for name in _PATTERNS.names("people_")]
    named = [group for group in groups if group.search(wanted)]
    if named:
        yield "not the asked people", not any(group.search(stated) for group in named)
        yield "the asked people are not named", not any(group.search(text) for group in named)
    elif sought := seek(question.population):
        yield "not named", 1 - sought.share(text)
        yield "not stated", 1 - sought.share(stated)
    children = _PATTERNS.people_children
    if children not in named and children.search(stated) and not _PATTERNS.adults.search(stated):
        yield "children, for adults" if named or _PATTERNS.adults.search(wanted) else "children", 1
    yield "healthy volunteers", bool(_PATTERNS.healthy.search(stated)) and question.kind != "is it safe"


def _subject(question: Question, study: Study) -> Signs:
    """How far the study's subject is from the question's, and what else its title is about."""
    title, sides = study.record.title, sorted(filter(None, [question.treatment, question.comparator]))
    asked = ", ".join(filter(None, [*sides, question.outcome, question.condition, question.population]))
    yield "far in meaning", _far(asked, _about(study))
    taken = [place for part in question.parts if part for place in seek(part).places(title)]
    others = [t.kind for t in terms.find_terms(title) if not any(a < t.end and t.start < b for a, b in taken)]
    for kind in ("disease", "drug", "procedure", "test", "chemical", "function"):
        treats = question.open and kind in ("drug", "procedure")
        yield f"another {kind}", math.log1p(others.count(kind)) * (not treats)


def _about(study: Study) -> str:
    """Its title, and then its people if the title does not name them."""
    heading = heading_of(study.record)
    return heading if study.population.lower() in heading.lower() else f"{heading} {study.population}"


def _far(asked: str, text: str) -> float:
    """From 0, where two texts are close in meaning, to 1 or so where they have nothing in common."""
    # The encoder knows few brands and abbreviations.
    for term in reversed(terms.find_terms(asked)):
        asked = f"{asked[: term.start]}{term.concept}{asked[term.end :]}"
    return max(0.0, 1 - similarity(asked, text) / _CLOSE)


def _diseases(text: str) -> set[str]:
    """The diseases that a text names, but for mere symptoms, which MeSH files under C23."""
    return {t.concept for t in terms.find_terms(text) if t.kind == "disease" and "C23" not in t.categories}


def _told(sought: Sought, text: str) -> float:
    return 1.0 if sought.measured(text) else sought.share(text)


def _outcomes(findings: list[Finding]) -> str:
    return "\n".join(dict.fromkeys(finding.outcome for finding in findings))
