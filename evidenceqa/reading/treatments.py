"""Which of a study's arms are a named treatment. Nothing else decides that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from evidenceqa.locations import word_list
from evidenceqa.patterns import Patterns
from evidenceqa.reading.names import (
    PLUS,
    STOP,
    Name,
    contrast,
    is_member,
    partners,
    read_name,
    share,
    together,
)
from evidenceqa.reading.study import Arm, Study
from evidenceqa.text.numbers import to_float

Use = Literal["tested", "added", "in a combination", "stopped", "in every arm", "in no arm"]
Wordings = dict[Arm, list[Name]]  # an arm's own name comes first

_PATTERNS = Patterns("common", ignore_case=True)
_CONTROLS = dict(line.partition(": ")[::2] for line in word_list("controls"))
_MILLIGRAMS = {"g": 1000, "mg": 1, "mcg": 0.001, "µg": 0.001, "μg": 0.001, "microg": 0.001}
_ENOUGH = 0.6


@dataclass(frozen=True, slots=True)
class ArmMatch:
    """The arms that are the treatment, and what use the study made of it.

    ``additions`` pairs each arm that got it as an addition with one that got the same but for it. Where it
    was "in every arm", ``arms`` are those that got it alone. ``other_regimen`` says that the dose or route
    which was named is not the one that was given.
    """

    use: Use
    arms: tuple[Arm, ...] = ()
    additions: tuple[tuple[Arm, Arm], ...] = ()
    other_regimen: bool = False


def match_arms(treatment: str, study: Study) -> ArmMatch:
    """Find a treatment among the arms, by any of their wordings, and by its brands, synonyms and members.

    >>> from evidenceqa import Record
    >>> arms = Arm(name="atenolol plus aspirin"), Arm(name="aspirin"), Arm(name="placebo", kind="placebo")
    >>> match = match_arms("beta-blockers", Study(record=Record(), arms=arms))
    >>> match.use, [(one.name, other.name) for one, other in match.additions]
    ('added', [('atenolol plus aspirin', 'aspirin')])
    """
    if kinds := _CONTROLS.get(treatment.strip().lower()):
        controls = (tuple(arm for arm in study.arms if arm.kind == kind) for kind in kinds.split(", "))
        if found := next(filter(None, controls), ()):
            return ArmMatch("tested", found)
    asked, wordings = read_name(treatment, study.glossary), _wordings(study)
    match, options = _match(asked, wordings, study), _PATTERNS.either.split(treatment)
    if match.use == "in no arm" and len(options) > 1:
        matches = (_match(read_name(option, study.glossary), wordings, study) for option in options)
        arms = tuple(dict.fromkeys(arm for each in matches if each.use == "tested" for arm in each.arms))
        match = ArmMatch("tested", arms) if arms else match
    # A review sets a class's members side by side, and whoever says "alone" asks about that very arm.
    if match.use == "in every arm" and match.arms and (study.is_review or _PATTERNS.alone.search(treatment)):
        match = replace(match, use="tested")
    given = together(name for arm in match.arms for name in wordings[arm])
    return replace(match, other_regimen=_contrasts(asked, given) or _is_other_dose(treatment, match.arms))


def fit_arms(description: str, study: Study) -> dict[Arm, float]:
    """How well a description fits each arm, from 0 to 1, for telling which of two descriptions is whose."""
    asked, fits = read_name(description, study.glossary), {}
    for arm, names in _wordings(study).items():
        closest = max(share(asked, name) * share(name, asked) for name in names) ** 0.5
        fits[arm] = (share(asked, together(names)) + closest) / 2
    return fits


def _wordings(study: Study) -> Wordings:
    return {
        arm: [read_name(each, study.glossary) for each in (arm.name, *arm.wordings)] for arm in study.arms
    }


def _match(asked: Name, wordings: Wordings, study: Study) -> ArmMatch:
    given = tuple(thing for thing in asked if thing != STOP)
    stopped = tuple(arm for arm, names in wordings.items() if _is_stopped(given, arm, names[0]))
    named = together(name for names in wordings.values() for name in names)
    if STOP in asked and stopped and (not given or share(given, named) >= _ENOUGH):
        return ArmMatch("tested", stopped)
    fits = {arm: fit for arm in wordings if arm not in stopped and (fit := _fit(asked, arm, wordings[arm]))}
    best = [arm for arm, fit in fits.items() if fit == max(fits.values())]
    # A member of the class is not "depot antipsychotics" where another arm is the one that is depot.
    rest = together(n for arm in wordings if arm not in best and arm.kind != "placebo" for n in wordings[arm])
    best = [arm for arm in best if not _lacks_what_another_has(asked, wordings[arm], rest)]
    if best:
        return _use_among(asked, best, wordings, study)
    was_stopped = tuple(arm for arm in stopped if share(asked, together(wordings[arm])) >= _ENOUGH)
    return ArmMatch("stopped" if was_stopped else "in no arm", was_stopped)


def _use_among(asked: Name, best: list[Arm], wordings: Wordings, study: Study) -> ArmMatch:
    """Of the arms that got the treatment, those that got it alone, or else as an addition."""
    beside = {arm: partners(asked, together(wordings[arm])) for arm in best}
    # Authors who report an arm's results under one drug's name gave the others as a background.
    reported = {arm: [read_name(each, study.glossary) for each in arm.reported_as] for arm in best}
    bare = {
        arm: [not partners(asked, name) for name in reported[arm] if share(asked, name) == 1] for arm in best
    }
    # An arm that goes by exactly this name is meant, and "internet CBT" beside it is another treatment.
    exact = [a for a in best if share(wordings[a][0], asked, exactly=True) == 1 and any(bare[a] or [True])]
    members = [arm for arm in best if not beside[arm] and is_member(asked, wordings[arm][0])]
    alone = [arm for arm in best if (arm in exact + members if exact else not beside[arm])]
    with_placebo = [
        a for a, (name, *_) in wordings.items() if a.control and PLUS in name and share(asked, name) == 1
    ]
    if len(wordings) > 1 and all(arm in alone + with_placebo or beside.get(arm) for arm in wordings):
        return (
            ArmMatch("tested", tuple(exact)) if exact and members else ArmMatch("in every arm", tuple(alone))
        )
    others = [arm for arm in wordings if arm not in best + with_placebo]
    combined = [arm for arm in best if arm not in alone]
    additions = tuple(
        (a, o) for a in combined for o in others if share(beside[a], together(wordings[o])) == 1
    )
    if alone:
        return ArmMatch("tested", tuple(alone), additions)
    if additions:
        return ArmMatch("added", tuple(dict.fromkeys(arm for arm, _ in additions)), additions)
    plain = [arm for arm in best if any(bare[arm])]
    return ArmMatch("tested", tuple(plain)) if plain else ArmMatch("in a combination", tuple(best))


def _is_stopped(treatment: Name, arm: Arm, name: Name) -> bool:
    """Whether the reader took the arm for one of stopping, or a word for that stands beside the treatment."""
    neighbours = [thing for pair in pairwise(name) if STOP in pair for thing in pair if thing != STOP]
    return arm.kind == "stopping" or (share(treatment, name) == 1 and share(treatment, neighbours) > 0)


def _fit(asked: Name, arm: Arm, names: list[Name]) -> float:
    """How much of what was asked the arm's wordings hold, or 0 where that is too little."""
    things = together(names)
    held = share(asked, things)
    essential = [thing for thing in asked if thing.drug or thing == STOP]
    # A drug by another route is still that drug, but a high-fat diet is no low-fat one.
    if share(essential, things) < 1 if essential else _contrasts(asked, things):
        return 0
    # "Sham acupuncture" holds a treatment's name, and is not it.
    if arm.kind != "active":
        return held if held >= _ENOUGH and share(names[0], asked) == 1 else 0
    within = any(share(name, asked) == 1 and share(asked, name) >= _ENOUGH / 2 for name in names)
    return held if essential or held >= _ENOUGH or within else 0


def _contrasts(asked: Name, things: Name) -> bool:
    return contrast(*({each for thing in name for each in thing.stems} for name in (asked, things)))


def _lacks_what_another_has(asked: Name, names: list[Name], others: Name) -> bool:
    missing = [thing for thing in asked if not share([thing], together(names))]
    return is_member(asked, names[0]) and share(missing, others) > 0


def _is_other_dose(treatment: str, arms: Sequence[Arm]) -> bool:
    asked, given = _amounts(treatment), {each for arm in arms for each in _amounts(f"{arm.name}; {arm.dose}")}
    return bool(asked and given) and asked.isdisjoint(given)


def _amounts(text: str) -> set[float]:
    """The doses in a text, in milligrams where they are weights."""
    return {
        round(to_float(number) * _MILLIGRAMS.get(dose["unit"].lower(), 1), 6)
        for dose in _PATTERNS.amounts.finditer(text)
        for number in _PATTERNS.decimal.findall(dose["amounts"])
        if number.count(".") < 2
    }
