"""Turning a study's findings to the asked treatment's side, and marking a sentence by them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from evidenceqa.answer.card import Detail, Section
from evidenceqa.question import Question
from evidenceqa.reading.study import WITHIN_ONE_ARM, Finding, Study
from evidenceqa.screening.bearing import Bearing
from evidenceqa.screening.phrases import seek

_SECTIONS: dict[str, Section] = {
    "better": "benefits",
    "worse": "harms",
    "no clear difference": "no clear difference",
    "improved": "benefits",
    "worsened": "harms",
}
_SIDE_EFFECTS: dict[str, Detail] = {"better": "fewer", "worse": "more", "no clear difference": "similar"}
_COMPARED = ("better", "worse", "no clear difference", "mixed")


class Side(NamedTuple):
    """How a sentence is marked, and the findings that decide it."""

    section: Section
    detail: Detail = ""
    findings: Sequence[Finding] = ()


def asked_findings(question: Question, bearing: Bearing) -> Iterator[Finding]:
    """The study's findings for the asked treatment, from its side.

    A result that cannot be put down to it, as that of a combination cannot, has the verdict "unclear".
    """
    own, beside = ({arm.name for arm in arms} for arms in (bearing.asked.arms, bearing.asked.beside))
    for found in bearing.study.findings:
        finding = found if found.arm in own else found.mirrored()
        # One member of an asked class against another says nothing of the class.
        if finding.arm in own and (question.open or finding.comparator not in own):
            credited = bearing.credited and (not beside or finding.comparator in beside)
            yield finding if credited else replace(finding, verdict="unclear", non_inferior=False)


def take_side(question: Question, study: Study, findings: Sequence[Finding]) -> Side:
    """The mark of a sentence with these findings. Where they disagree, it claims no direction."""
    target = seek("" if question.kind == "is it safe" else question.outcome)
    compared = [finding for finding in findings if finding.verdict in _COMPARED]
    changes = [finding for finding in findings if finding.verdict in ("improved", "worsened")]
    deciding = compared or changes or findings
    verdicts = {finding.verdict for finding in deciding}
    verdict = deciding[0].verdict if len(verdicts) == 1 else "mixed"
    # No sentence is marked as good news while it may also hold a harm.
    warnings = [f for f in findings if f not in deciding and f.guess in ("worse", "worsened")]
    if warnings and verdict not in ("worse", "worsened"):
        verdict, deciding = "mixed", [*deciding, *warnings]
    # Vomiting is no side effect in a question on what stops vomiting.
    if all(finding.adverse and not target.reported(finding.outcome) for finding in deciding):
        return Side("side effects", _SIDE_EFFECTS.get(verdict, "listed"), deciding)
    if verdict == "evidence lacking":
        return Side("context", "", deciding)
    if verdicts <= {*WITHIN_ONE_ARM}:
        # A change within one arm never speaks for a controlled trial.
        section = _SECTIONS.get(verdict) if len(study.arms) == 1 else None
        return Side(section or "direction unclear", "within one arm", deciding)
    # That A is not inferior to B does not make B not inferior to A.
    tested = verdict == "no clear difference" and all(f.non_inferior and not f.turned for f in deciding)
    return Side(_SECTIONS.get(verdict, "direction unclear"), "non-inferior" if tested else "", deciding)
