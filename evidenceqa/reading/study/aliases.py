"""The other names by which a record calls its arms."""

from collections.abc import Sequence

from evidenceqa.patterns import Patterns
from evidenceqa.reading.study.report import Report
from evidenceqa.reading.study.treatments import Treatment, name_words
from evidenceqa.text.folding import fold

_PATTERNS = Patterns("arms")


def find_aliases(
    treatments: Sequence[Treatment], report: Report, glossary: dict[str, str]
) -> list[tuple[str, ...]]:
    """For each arm, the names that mean it and no other arm."""
    found = [[*one.aliases, *one.labels, *_by_parts(one, treatments, glossary)] for one in treatments]
    words = [
        {word for name in (one.wording, *names) for word in name_words(name)}
        for one, names in zip(treatments, found, strict=True)
    ]
    for group in _PATTERNS.named_group.finditer(report.text):
        label = report.record.abstract[slice(*group.span("label"))]
        owners = [index for index, own in enumerate(words) if own.issuperset(name_words(label))]
        if name_words(label) and len(owners) == 1:
            found[owners[0]].append(label)
    _add_parts_played(found, treatments, report)
    taken = [one.name.lower() for one in treatments]
    return [
        tuple({name.lower(): name for name in names if name.lower() not in taken}.values()) for names in found
    ]


def _add_parts_played(found: list[list[str]], treatments: Sequence[Treatment], report: Report) -> None:
    """Names such as "the control group" and "the combination", where only one arm can be meant."""
    active = [index for index, one in enumerate(treatments) if not one.control]
    called_control = [
        index for index in active if any(map(_PATTERNS.says_control.search, map(fold, found[index])))
    ]
    tested = [index for index in active if index not in called_control]
    for index in called_control:
        found[index] += ["control group", "control arm", "controls"]
    if len(tested) == 1:
        found[tested[0]] += _PATTERNS.tested_group.findall(report.text)
    combined = [index for index in active if len(treatments[index].parts) > 1]
    if len(combined) == 1 and "combin" in report.text:
        found[combined[0]] += _PATTERNS.combination.findall(report.text)


def _by_parts(treatment: Treatment, treatments: Sequence[Treatment], glossary: dict[str, str]) -> list[str]:
    """Short and long forms of the name, and those of a part that no other arm has."""
    others = [other for other in treatments if other is not treatment]
    elsewhere = {fold(part) for other in others for part in other.parts}
    elsewhere |= {
        fold(form) for pair in glossary.items() if elsewhere & set(map(fold, pair)) for form in pair
    }
    own = [part for part in treatment.parts if fold(part) not in elsewhere]
    names = [*own] if len(treatment.parts) > 1 else [treatment.wording]
    if len(treatment.parts) == 2:
        first, second = treatment.parts
        names += [f"{second} plus {first}", f"{first}-{second}"]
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
    heart = any(form in f" {fold(part)} " and f" of{form}" not in f" {fold(part)} " for form in forms)
    return heart and not any(form in f" {other} " for form in forms for other in elsewhere)
