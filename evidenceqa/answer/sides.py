"""Turning a study's findings to the asked treatment's side, and marking a sentence by them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from evidenceqa.answer.card import Qualifier, Section
from evidenceqa.question import Question
from evidenceqa.reading.study import COMPARED, WITHIN_ONE_ARM, Finding, Study
from evidenceqa.screening.bearing import Bearing
from evidenceqa.screening.phrases import seek

SECTION_OF: dict[str, Section] = {
    "better": "benefits",
    "worse": "harms",
    "no clear difference": "no clear difference",
    "improved": "benefits",
    "worsened": "harms",
}
SIDE_EFFECTS: dict[str, Qualifier] = {"better": "fewer", "worse": "more", "no clear difference": "similar"}


class Marking(NamedTuple):
    """How a sentence is marked, and the findings that decide it."""

    section: Section
    detail: Qualifier = ""
    findings: Sequence[Finding] = ()


def asked_findings(question: Question, bearing: Bearing) -> Iterator[Finding]:
    """The study's findings for the asked treatment, from its side.

    A result that cannot be put down to it, as that of a combination cannot, has the verdict "unclear".
    """
    asked = bearing.asked
    own, additions = (
        {arm.name for arm in asked.arms},
        {(one.name, other.name) for one, other in asked.additions},
    )
    for found in bearing.study.findings:
        sides = [side for side in (found, found.mirrored()) if side.arm in own]
        # One member of an asked class against another says nothing of the class.
        if len(sides) == 1 or (sides and question.open):
            credited = asked.use != "added" or (sides[0].arm, sides[0].comparator) in additions
            yield (
                sides[0]
                if bearing.credited and credited
                else replace(sides[0], verdict="unclear", non_inferior=False)
            )
        elif not sides and bearing.credited:
            # Where it was also given alone, that arm speaks for it. But a harm of adding it is not kept back.
            sides = [found, found.mirrored()]
            yield from (s for s in sides if (s.arm, s.comparator) in additions and s.verdict == "worse")


def take_side(question: Question, study: Study, findings: Sequence[Finding]) -> Marking:
    """The mark of a sentence with these findings. Where they disagree, it claims no direction."""
    target = seek("" if question.kind == "is it safe" else question.outcome)
    compared = [finding for finding in findings if finding.verdict in COMPARED]
    changes = [finding for finding in findings if finding.verdict in ("improved", "worsened")]
    deciding = compared or changes or findings
    verdicts = {finding.verdict for finding in deciding}
    verdict = deciding[0].verdict if len(verdicts) == 1 else "mixed"
    # No sentence is marked as good news while it may also hold a harm.
    warnings = [f for f in findings if f not in deciding and f.guess in ("worse", "worsened")]
    if warnings and verdict not in ("worse", "worsened"):
        verdict, deciding = "mixed", [*deciding, *warnings]
    # A verdict against one comparator does not speak for another, against which the reader abstained.
    # But a null result or a harm is not hidden for a doubt that leans the same way.
    doubts = [f for f in findings if f.verdict == "unclear" and (f.guess != verdict or verdict == "better")]
    if any(f.comparator not in {d.comparator for d in deciding} for f in doubts):
        verdict = "mixed"
    # Vomiting is no side effect in a question on what stops vomiting.
    if all(finding.adverse and not target.reported(finding.outcome) for finding in deciding):
        return Marking("side effects", SIDE_EFFECTS.get(verdict, "listed"), deciding)
    # A review then lacks studies, but a trial has a result.
    if verdict == "evidence lacking" and study.is_review:
        return Marking("context", "", deciding)
    if verdicts <= {*WITHIN_ONE_ARM}:
        # A change within one arm never speaks for a controlled trial.
        section = SECTION_OF.get(verdict) if len(study.arms) == 1 else None
        return Marking(section or "direction unclear", "within one arm", deciding)
    # That A is not inferior to B does not make B not inferior to A.
    tested = verdict == "no clear difference" and all(f.non_inferior and not f.turned for f in deciding)
    return Marking(SECTION_OF.get(verdict, "direction unclear"), "non-inferior" if tested else "", deciding)
