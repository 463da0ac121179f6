"""A trial's arms, from the first list of treatments that the rest of the record bears out."""

import re
from typing import NamedTuple

from evidenceqa.reading.patterns import Patterns, fold
from evidenceqa.reading.study.aliases import find_aliases, name_words
from evidenceqa.reading.study.allocation import Allocation, list_allocations, read_shared
from evidenceqa.reading.study.model import Arm, Phrase
from evidenceqa.reading.study.report import Report
from evidenceqa.reading.study.treatments import Treatment, read_treatment

_PATTERNS = Patterns("arms")
_MOST_ARMS = 6


class Arms(NamedTuple):
    arms: tuple[Arm, ...] = ()
    shared: tuple[Phrase, ...] = ()
    labels: tuple[tuple[str, str], ...] = ()


def read_arms(report: Report, glossary: dict[str, str]) -> Arms:
    """The arms, what all of them were given, and the meaning of labels such as "group B"."""
    for allocation in list_allocations(report):
        treatments = _treatments(allocation, glossary)
        if treatments and all(_borne_out(treatment, report) for treatment in treatments):
            break
    else:
        return Arms(shared=tuple(read_shared(report)))
    shared = [*filter(None, [allocation.shared]), *_in_every_arm(treatments), *read_shared(report)]
    tested = {part.lower() for one in treatments for part in one.parts} - {
        part.lower() for part in treatments[0].parts if all(_has(one, part) for one in treatments)
    }
    shared = [phrase for phrase in shared if not any(part in phrase.text.lower() for part in tested)]
    aliases = find_aliases(treatments, report, glossary)
    arms = tuple(
        Arm(one.name, names, tuple(dict.fromkeys(one.doses)), one.control, tuple(one.phrases))
        for one, names in zip(treatments, aliases, strict=True)
    )
    return Arms(arms, tuple({phrase.text.lower(): phrase for phrase in shared}.values()), _labels(treatments))


def _treatments(allocation: Allocation, glossary: dict[str, str]) -> list[Treatment]:
    if len(allocation.items) < 2:
        return []
    treatments: list[Treatment] = []
    waiting: list[Treatment] = []
    for item in allocation.items:
        if (treatment := read_treatment(item, glossary)) is None:
            return []
        if treatment.parts:
            for earlier in reversed(waiting):
                treatment.doses[:0] = earlier.doses
                treatment.labels[:0] = earlier.labels
            waiting = []
            treatments.append(treatment)
        elif treatments and not treatments[-1].control:
            _absorb(treatments[-1], treatment)
        else:
            waiting.append(treatment)
    treatments = _merge_doses(treatments)
    _mark_controls(treatments)
    doubtful = any(_PATTERNS.no_treatment.fullmatch(fold(one.name)) for one in treatments)
    if doubtful or not 2 <= len(treatments) <= _MOST_ARMS or all(one.control for one in treatments):
        return []
    return treatments


def _absorb(treatment: Treatment, other: Treatment) -> None:
    treatment.doses += other.doses
    treatment.phrases += other.phrases
    treatment.labels += other.labels
    treatment.aliases += other.aliases


def _merge_doses(treatments: list[Treatment]) -> list[Treatment]:
    """Doses of one drug become one arm. Its routes or forms stay apart, under their longer names."""
    merged: dict[str, Treatment] = {}
    for treatment in treatments:
        twins = [other for other in treatments if other.name.lower() == treatment.name.lower()]
        wordings = {frozenset(name_words(twin.wording)) for twin in twins}
        # "Oral A 5 mg or A 10 mg" differ by a word that was only left unsaid.
        apart = not any(one < other for one in wordings for other in wordings) and len(wordings) > 1
        key = (treatment.wording if apart else treatment.name).lower()
        if key in merged:
            _absorb(merged[key], treatment)
        else:
            merged[key] = treatment
    for key, treatment in merged.items():
        if key != treatment.name.lower():
            treatment.parts = treatment.wording.split(" plus ")
    return list(merged.values())


def _mark_controls(treatments: list[Treatment]) -> None:
    """An arm is a control if all that it has beyond the other arms is a placebo."""
    for treatment in treatments:
        own = [part for part in treatment.parts if not all(_has(other, part) for other in treatments)]
        if own and all(_PATTERNS.control_name.search(fold(part)) for part in own):
            treatment.control = True


def _has(treatment: Treatment, part: str) -> bool:
    return part.lower() in map(str.lower, treatment.parts)


def _in_every_arm(treatments: list[Treatment]) -> list[Phrase]:
    phrase = treatments[0].phrases[0]
    places = [
        (part, phrase.text.find(part))
        for part in treatments[0].parts
        if all(_has(other, part) for other in treatments)
    ]
    return [
        Phrase(part, phrase.start + at, phrase.start + at + len(part), phrase.in_title)
        for part, at in places
        if at >= 0
    ]


def _borne_out(treatment: Treatment, report: Report) -> bool:
    """Whether the name is a known drug's or a control's, or comes up again: a misread phrase seldom does."""
    if treatment.drug or treatment.control:
        return True
    text = f"{report.title.text} {report.text}"
    names = [*name_words(treatment.name), *map(fold, treatment.aliases), *map(fold, treatment.labels)]
    return any(len(re.findall(rf"\b{re.escape(name)}", text)) > 1 for name in names if text.count(name) > 1)


def _labels(treatments: list[Treatment]) -> tuple[tuple[str, str], ...]:
    """What each label stands for: the words beside it, where the arm has several doses, or else the arm."""
    meanings = []
    for treatment in treatments:
        for index, label in enumerate(treatment.labels):
            if _PATTERNS.opaque_label.fullmatch(fold(label)):
                own_dose = len(treatment.labels) == len(treatment.doses) > 1 and len(treatment.parts) == 1
                meanings.append(
                    (label, f"{treatment.name} {treatment.doses[index]}" if own_dose else treatment.name)
                )
    return tuple(meanings)
