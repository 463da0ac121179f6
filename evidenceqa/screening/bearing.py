"""How one study bears on a question: directly, indirectly, or not at all."""

from dataclasses import dataclass, field, replace

from evidenceqa import terms
from evidenceqa.question import Question
from evidenceqa.reading.study import WITHIN_ONE_ARM, Arm, Study
from evidenceqa.reading.treatments import ArmMatch, match_arms
from evidenceqa.records import Record
from evidenceqa.screening.choosing import worth
from evidenceqa.screening.fit import describe_fit
from evidenceqa.screening.fitness import UNFIT_DESIGNS
from evidenceqa.screening.phrases import seek
from evidenceqa.screening.weights import Features, chance, pulls

ABSENT = "does not mention the treatment"
MENTIONED = "mentions the treatment, but does not test it"
OTHER_CONDITION = "for another condition"
BESIDE_THE_POINT = "seems to answer another question"
_IN_EVERY_ARM = "the treatment was given in every arm, so it was not tested"
_NOT_ALONE = {
    "in a combination": "given only in a combination",
    "stopped": "tests stopping the treatment, not giving it",
    "in no arm": "no arm is plainly the treatment",
}
# Why a study is indirect, by the part of the question that it fits worst.
_MISFITS = {
    "condition": "for a related or broader condition",
    "outcome": "says little or nothing of the asked outcome",
    "population": "in other people than those asked about",
    "treatment": "the treatment, as it was asked about, is not its main subject",
}
OTHER_PATIENTS = (OTHER_CONDITION, _MISFITS["condition"], _MISFITS["population"])
# The chances of being of use and of answering the question that a direct study needs; and the chance of
# being of use under which one is left out.
_OF_USE, _ANSWERS, _NEARLY_NONE = 0.7, 0.15, 0.06
_UNRELATED = 0.6
_NO_ARM = ArmMatch("in no arm")


@dataclass(frozen=True, slots=True)
class Bearing:
    """A study's bearing. ``left_out`` and ``indirect`` are reasons, and empty where they do not apply.

    ``asked`` are the arms that the question is about, and ``rivals`` those that it sets them against.
    ``credited`` says that its results can be put down to the asked treatment in the asked condition.
    ``weight`` orders the studies.
    """

    study: Study
    asked: ArmMatch = _NO_ARM
    rivals: ArmMatch = _NO_ARM
    left_out: str = ""
    indirect: str = ""
    credited: bool = True
    weight: float = 0.0
    fit: Features = field(default_factory=dict)

    @property
    def record(self) -> Record:
        return self.study.record


def find_bearing(question: Question, study: Study, *, chosen: bool = False, wanted: bool = False) -> Bearing:
    """How a study bears on the question.

    One that the user has ``chosen`` is not left out as off the point. One that she ``wanted`` back is also
    taken to be of the asked condition.
    """
    unfit = UNFIT_DESIGNS.get(study.design, "")
    if question.notice:
        share = seek(question.condition or question.text).share(
            f"{study.record.title}\n{study.record.abstract}"
        )
        return Bearing(
            study, left_out=unfit or ("" if share >= 0.5 else "about something else"), weight=share
        )
    asked, rivals = _arms(question, study)
    compared = _set_against(study, asked, rivals)
    fit = describe_fit(question, study, asked, rivals if compared else _NO_ARM)
    # A weak design is no misfit: it counts in the order of the studies.
    on_point = {name: value for name, value in fit.items() if not name.startswith("design")}
    of_use, answers = chance("of use", on_point), chance("answers", on_point)
    misfit = "" if of_use >= _OF_USE and answers >= _ANSWERS else _misfit(on_point)
    off_point = (misfit == OTHER_CONDITION and not question.treatment) or (
        of_use < _NEARLY_NONE and not chosen
    )
    facts = {
        _NOT_ALONE.get(asked.use, ""): asked.use in _NOT_ALONE,
        "not set against the asked comparator": bool(question.comparator) and not compared,
        "at another dose or by another route than was asked about": asked.other_regimen
        or rivals.other_regimen,
        "about another problem of people with the condition": "outcome: another disease, open" in fit,
    }
    return Bearing(
        study,
        asked,
        rivals,
        left_out=unfit
        or _untested(question, study, asked)
        or off_point * (misfit if misfit == OTHER_CONDITION else BESIDE_THE_POINT),
        indirect=misfit if misfit == OTHER_CONDITION else next(filter(facts.get, facts), misfit),
        credited=(wanted or misfit != OTHER_CONDITION) and asked.use not in ("in a combination", "stopped"),
        weight=worth(chance("answers", fit), study.design, study.size) + _mainness(study),
        fit=fit,
    )


def _mainness(study: Study) -> float:
    """A trial's main report comes before its side analyses, which have the same size."""
    compared = [finding for finding in study.findings if finding.verdict not in WITHIN_ONE_ARM]
    primary = any(finding.primary and not finding.subgroup for finding in compared)
    return 0.3 * primary - sum(finding.subgroup for finding in compared) / max(1, len(compared))


def _misfit(fit: Features) -> str:
    unnamed = any(value > 0.5 for name, value in fit.items() if name.startswith("condition: not named"))
    if (unnamed or fit.get("condition: the people have another") == 1) and fit.get(
        "condition: far in meaning", 0
    ) > _UNRELATED:
        return OTHER_CONDITION
    held = pulls("answers", fit)
    by_part = {part: sum(pull for name, pull in held.items() if name.startswith(part)) for part in _MISFITS}
    worst = min(by_part, key=lambda part: by_part[part])
    return _MISFITS[worst] if by_part[worst] < -1 else "may answer a neighbouring question"


def _arms(question: Question, study: Study) -> tuple[ArmMatch, ArmMatch]:
    if not question.treatment:
        arms = tuple(arm for arm in study.arms if not arm.control and _is_among(question, arm))
        return ArmMatch("tested", arms), _NO_ARM
    asked = match_arms(question.treatment, study)
    rivals = match_arms(question.comparator, study) if question.comparator else _NO_ARM
    # Of "triptans against sumatriptan", the one drug has its own side, and the class keeps the rest.
    own = tuple(arm for arm in asked.arms if arm not in rivals.arms) or asked.arms
    rivals = replace(rivals, arms=tuple(arm for arm in rivals.arms if arm not in own))
    # Aspirin against aspirin plus clopidogrel does not set one of them against the other.
    if {asked.use, rivals.use} == {"added", "in every arm"}:
        return asked, _NO_ARM
    compared = asked.use == "in every arm" and own and (question.open or rivals.arms)
    return replace(asked, arms=own, use="tested" if compared else asked.use), rivals


def _set_against(study: Study, asked: ArmMatch, rivals: ArmMatch) -> bool:
    """Whether a finding compares the two, or they are both arms and no finding compares either with any."""
    own, other = ({arm.name for arm in match.arms} for match in (asked, rivals))
    pairs = [
        {f.arm, f.comparator}
        for f in study.findings
        if f.comparator and {f.arm, f.comparator} & (own | other)
    ]
    compared = any(pair & own and pair & other for pair in pairs) or not pairs
    return bool(other) and compared and rivals.use not in ("in a combination", "stopped")


def _untested(question: Question, study: Study, asked: ArmMatch) -> str:
    if not question.treatment:
        return "" if asked.arms else "tests no treatment of the kind asked about"
    if asked.use != "in no arm":
        return _IN_EVERY_ARM if asked.use == "in every arm" else ""
    # The reader may have missed the arm. A study that is about the treatment then stays, with no verdicts.
    record, sought = study.record, seek(question.treatment)
    results = " ".join(sentence.text for sentence in study.sentences if sentence.polarity != "none")
    about = sought.places(record.title) if record.title and not study.is_review else sought.places(results)
    if about and (study.is_review or all(arm.control for arm in study.arms)):
        return ""
    return MENTIONED if sought.places(f"{record.title}\n{record.abstract}") else ABSENT


def _is_among(question: Question, arm: Arm) -> bool:
    kinds = {term.kind for wording in arm.wordings for term in terms.find_terms(wording)}
    drug = "drug" in kinds or bool(arm.dose)
    return {"": True, "drugs": drug or "procedure" not in kinds, "other than drugs": not drug}[question.among]
