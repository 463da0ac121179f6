"""The other names by which a record calls its arms."""

import re
from collections.abc import Sequence

from evidenceqa.reading.patterns import Patterns, fold
from evidenceqa.reading.study.report import Report
from evidenceqa.reading.study.treatments import Treatment

_PATTERNS = Patterns("arms")
_WORD = re.compile(r"[^\W_]+")


def name_words(name: str) -> list[str]:
    """The words of a name that could tell it from another."""
    return [word for word in _WORD.findall(fold(name)) if not _PATTERNS.plain_word.fullmatch(word)]


def find_aliases(
    treatments: Sequence[Treatment], report: Report, glossary: dict[str, str]
) -> list[tuple[str, ...]]:
    """For each arm, the names that mean it and no other arm."""
    found = [[*one.aliases, *one.labels, *_by_parts(one, treatments, glossary)] for one in treatments]
    words = [
        {word for name in (one.wording, *names) for word in name_words(name)}
        for one, names in zip(treatments, found, strict=True)
    ]
    for label in _group_labels(report):
        owners = [index for index, own in enumerate(words) if own.issuperset(name_words(label))]
        if name_words(label) and len(owners) == 1:
            found[owners[0]].append(label)
    active = [index for index, one in enumerate(treatments) if not one.control]
    # In a trial of two treatments, the one that is not called the control is the "intervention".
    called_control = [index for index in active if any("control" in fold(name) for name in found[index])]
    tested = [index for index in active if index not in called_control]
    for index in called_control:
        found[index] += ["control group", "control arm", "controls"]
    if len(tested) == 1:
        found[tested[0]] += [label[0] for label in _PATTERNS.tested_group.finditer(report.text)]
    combined = [index for index in active if len(treatments[index].parts) > 1]
    if len(combined) == 1 and "combin" in report.text:
        found[combined[0]] += [label[0] for label in _PATTERNS.combination.finditer(report.text)]
    taken = [one.name.lower() for one in treatments]
    return [
        tuple({name.lower(): name for name in names if name.lower() not in taken}.values()) for names in found
    ]


def _by_parts(treatment: Treatment, treatments: Sequence[Treatment], glossary: dict[str, str]) -> list[str]:
    """Short and long forms of the name, and those of a part that no other arm has."""
    elsewhere = {part.lower() for other in treatments if other is not treatment for part in other.parts}
    own = [part for part in treatment.parts if part.lower() not in elsewhere]
    names = [*own] if len(treatment.parts) > 1 else []
    if len(treatment.parts) == 2:
        first, second = treatment.parts
        names = [*names, f"{second} plus {first}", f"{first}-{second}"]
    names += [treatment.wording] if len(treatment.parts) == 1 else []
    for part in own or treatment.parts[: len(treatment.parts) == 1]:
        for short, long in glossary.items():
            if short == part:
                names.append(long)
            elif fold(long) in (fold(part), fold(treatment.wording)) or _names_only(
                short, long, part, elsewhere
            ):
                names.append(short)
    return names


def _names_only(short: str, long: str, part: str, elsewhere: set[str]) -> bool:
    """Whether an abbreviation stands for the heart of this name ("CBT" in "group CBT") and of no other."""
    forms = (f" {fold(long)} ", f" {fold(short)} ")
    return any(form in f" {fold(part)} " for form in forms) and not any(
        form in f" {other} " for form in forms for other in elsewhere
    )


def _group_labels(report: Report) -> set[str]:
    """The words between "the" and "group": "the low-dose group"."""
    abstract = report.record.abstract
    return {abstract[slice(*found.span("label"))] for found in _PATTERNS.named_group.finditer(report.text)}
