"""How one study bears on a question: directly, indirectly, or not at all."""

import math
from dataclasses import dataclass

from evidenceqa import terms
from evidenceqa.question import Question
from evidenceqa.reading.study import Arm, read_study
from evidenceqa.records import Record
from evidenceqa.screening import setting
from evidenceqa.screening.arms import Cast, cast_arms
from evidenceqa.screening.phrases import seek

_NOT_TESTED = {
    "absent": "does not mention the treatment",
    "mentioned": "mentions the treatment, but does not test it",
    "in every arm": "the treatment was given in every arm, so it was not tested",
}
_NOT_ALONE = {
    "added": "given in a combination, as an addition",
    "in a combination": "given only in a combination",
    "stopped": "tests stopping or opposing the treatment, not giving it",
}
ASIDE = "the treatment is not its main subject"
OTHER_COMPARATOR = "not set against the asked comparator"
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
    """A record's bearing. ``left_out`` and ``indirect`` are reasons, and empty where they do not apply.

    ``credited`` says that its results can be put down to the asked treatment in the asked condition.
    ``weight`` orders the studies.
    """

    record: Record
    cast: Cast
    left_out: str = ""
    indirect: str = ""
    credited: bool = True
    weight: float = 0.0


def find_bearing(question: Question, record: Record) -> Bearing:
    """How a record bears on the question. It needs no reading of the outcomes, so it is quick."""
    if question.notice:
        share = seek(question.condition).share(f"{record.title}\n{record.abstract}")
        return Bearing(record, Cast("absent"), "" if share >= 0.5 else "about something else", weight=share)
    cast = cast_arms(question, record)
    if cast.part in _NOT_TESTED:
        return Bearing(record, cast, _NOT_TESTED[cast.part], credited=False)
    differs = setting.mismatch(question, record)
    if differs == setting.UNNAMED_CONDITION:
        differs = ""
    if not question.treatment:
        if differs == setting.OTHER_CONDITION:
            return Bearing(record, cast, differs)
        if not any(_is_among(question, arm) for arm in cast.asked):
            return Bearing(record, cast, "tests no treatment of the kind asked about")
    unmatched = OTHER_COMPARATOR if question.comparator and not cast.rivals else ""
    aside = (
        ASIDE if cast.among_many and not read_study(record).review and not setting.is_brief(record) else ""
    )
    return Bearing(
        record,
        cast,
        indirect=differs or _NOT_ALONE.get(cast.part, "") or unmatched or aside,
        credited=differs != setting.OTHER_CONDITION and cast.part not in ("in a combination", "stopped"),
        weight=_weight(question, record, cast) - (differs == setting.OTHER_CONDITION),
    )


def _is_among(question: Question, arm: Arm) -> bool:
    drug = any(term.kind == "drug" for term in terms.find_terms(arm.name)) or bool(arm.doses)
    procedure = any(term.kind == "procedure" for term in terms.find_terms(arm.name))
    return {"": True, "drugs": drug or not procedure, "other than drugs": not drug}[question.among]


def _weight(question: Question, record: Record, cast: Cast) -> float:
    study = read_study(record)
    size = math.log10(study.size.value + 1) if study.size else 2.5 if study.review else 1.5
    recency = (min(max(record.year, 1980), 2025) - 1980) / 45 if record.year else 0.5
    named = [arm.name for arm in (*cast.asked, *cast.rivals) if arm in cast.tested or study.review]
    # "Triptans" and "sumatriptan" are not two treatments.
    rivals = [
        name for name in named if not any(name != other and terms.covers(name, other) for other in named)
    ]
    head_to_head = question.kind == "which is better" and sum(" plus " not in name for name in rivals) > 1
    return (
        _DESIGN_WEIGHTS.get(study.design, 0.2)
        + setting.centrality(question, record)
        + 0.1 * min(size, 4)
        + 0.15 * recency
        + 0.9 * head_to_head
        + 0.5
        * (study.design == "systematic review" and "cochrane" in f"{record.journal} {record.title}".lower())
    )
