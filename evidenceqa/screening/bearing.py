"""How one study bears on a question: directly, indirectly, or not at all."""

import math
from dataclasses import dataclass, replace

from evidenceqa import terms
from evidenceqa.question import Question
from evidenceqa.reading.study import Arm, Study
from evidenceqa.reading.treatments import Match, match_arms
from evidenceqa.records import Record
from evidenceqa.screening import setting
from evidenceqa.screening.fitness import UNFIT_DESIGNS
from evidenceqa.screening.phrases import seek

ABSENT = "does not mention the treatment"
_MENTIONED = "mentions the treatment, but does not test it: it was given in no arm, or in every arm"
_IN_EVERY_ARM = "the treatment was given in every arm, so it was not tested"
_NOT_ALONE = {
    "added": "given in a combination, as an addition",
    "in a combination": "given only in a combination",
    "stopped": "tests stopping the treatment, not giving it",
    "in no arm": "no arm is plainly the treatment",
}
OTHER_COMPARATOR = "not set against the asked comparator"
OTHER_DOSE = "at another dose than the one asked about"
_NO_ARM = Match("in no arm")
# How far a design is preferred. It orders the cards, and is never shown as a grade.
_DESIGN_WEIGHTS = {
    "systematic review": 1.0,
    "randomised trial": 0.8,
    "pooled analysis": 0.7,
    "controlled trial": 0.55,
    "observational study": 0.35,
    "guideline": 0.35,
    "narrative review": 0.25,
    "case report": 0.0,
}


@dataclass(frozen=True, slots=True)
class Bearing:
    """A study's bearing. ``left_out`` and ``indirect`` are reasons, and empty where they do not apply.

    ``asked`` are the arms that the question is about, and ``rivals`` those that it sets them against.
    ``credited`` says that its results can be put down to the asked treatment in the asked condition.
    ``weight`` orders the studies.
    """

    study: Study
    asked: Match = _NO_ARM
    rivals: Match = _NO_ARM
    left_out: str = ""
    indirect: str = ""
    credited: bool = True
    weight: float = 0.0

    @property
    def record(self) -> Record:
        return self.study.record


def off_the_subject(question: Question, record: Record) -> str:
    """Why a record cannot bear on the question, by its words alone and so without being read; or ""."""
    text = f"{record.title}\n{record.abstract}"
    if question.notice:
        return "" if seek(question.condition).share(text) >= 0.5 else "about something else"
    if question.treatment:
        return "" if seek(question.treatment).places(text) else ABSENT
    sought = seek(question.condition)
    unnamed = sought and sought.share(text) < 0.5 and seek(question.outcome).share(record.title) < 1
    return setting.OTHER_CONDITION if unnamed else ""


def find_bearing(question: Question, study: Study, *, wanted: bool = False) -> Bearing:
    """How a study bears on the question. One that the user ``wanted`` counts as of the asked condition."""
    unfit = UNFIT_DESIGNS.get(study.design, "")
    if question.notice:
        share = seek(question.condition).share(f"{study.record.title}\n{study.record.abstract}")
        return Bearing(study, left_out=unfit or off_the_subject(question, study.record), weight=share)
    asked, rivals = _arms(question, study)
    differs = setting.mismatch(question, study)
    elsewhere = differs == setting.OTHER_CONDITION
    unmatched = OTHER_COMPARATOR if question.comparator and not rivals.arms else ""
    dose = OTHER_DOSE if asked.other_dose or rivals.other_dose else ""
    return Bearing(
        study,
        asked,
        rivals,
        left_out=unfit or _untested(question, study, asked, elsewhere),
        indirect=differs or _NOT_ALONE.get(asked.use, "") or unmatched or dose,
        credited=(wanted or not elsewhere) and asked.use not in ("in a combination", "stopped"),
        weight=_weight(question, study, asked) - elsewhere,
    )


def _arms(question: Question, study: Study) -> tuple[Match, Match]:
    if not question.treatment:
        arms = tuple(arm for arm in study.arms if not arm.control and _is_among(question, arm))
        return Match("tested", arms), _NO_ARM
    asked = match_arms(question.treatment, study)
    rivals = match_arms(question.comparator, study) if question.comparator else _NO_ARM
    # Of "triptans against sumatriptan", the one drug has its own side, and the class keeps the rest.
    own = tuple(arm for arm in asked.arms if arm not in rivals.arms) or asked.arms
    rivals = replace(rivals, arms=tuple(arm for arm in rivals.arms if arm not in own))
    compared = question.open or rivals.arms
    return replace(
        asked, arms=own, use="tested" if asked.use == "in every arm" and compared else asked.use
    ), rivals


def _untested(question: Question, study: Study, asked: Match, elsewhere: bool) -> str:
    if not question.treatment:
        return (
            setting.OTHER_CONDITION
            if elsewhere
            else ""
            if asked.arms
            else "tests no treatment of the kind asked about"
        )
    if asked.arms:
        return _IN_EVERY_ARM if asked.use == "in every arm" else ""
    # The reader may have missed the arm. A study that is about the treatment then stays, with no verdicts.
    record, sought = study.record, seek(question.treatment)
    results = " ".join(sentence.text for sentence in study.sentences if sentence.polarity != "none")
    active = sum(not arm.control for arm in study.arms)
    about = sought.places(record.title) if record.title and not study.review else sought.places(results)
    return "" if about and (study.review or not active) else off_the_subject(question, record) or _MENTIONED


def _is_among(question: Question, arm: Arm) -> bool:
    kinds = {term.kind for wording in arm.wordings for term in terms.find_terms(wording)}
    drug = "drug" in kinds or bool(arm.dose)
    return {"": True, "drugs": drug or "procedure" not in kinds, "other than drugs": not drug}[question.among]


def _weight(question: Question, study: Study, asked: Match) -> float:
    record = study.record
    size = math.log10(study.size + 1) if study.size else 2.5 if study.review else 1.5
    recency = (min(max(record.year, 1980), 2025) - 1980) / 45 if record.year else 0.5
    own = {arm.name for arm in asked.arms}
    head_to_head = question.kind == "which is better" and any(
        {f.arm, f.comparator} <= own for f in study.findings
    )
    return (
        _DESIGN_WEIGHTS.get(study.design, 0.2)
        + setting.centrality(question, record)
        + 0.1 * min(size, 4)
        + 0.15 * recency
        + 0.9 * head_to_head
        + 0.5
        * (study.design == "systematic review" and "cochrane" in f"{record.journal} {record.title}".lower())
    )
