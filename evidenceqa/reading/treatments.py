"""Which of a study's arms are a named treatment. Nothing else decides that."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

from evidenceqa import terms
from evidenceqa.locations import word_list
from evidenceqa.patterns import Patterns
from evidenceqa.reading.study import Arm, Study
from evidenceqa.terms.words import WORD
from evidenceqa.text.stems import stem

Use = Literal["tested", "added", "in a combination", "stopped", "in every arm", "in no arm"]

_PATTERNS = Patterns("common", ignore_case=True)
_FILLERS = frozenset(map(stem, " ".join(word_list("arm-fillers")).split()))
_STOPPING = frozenset(map(stem, word_list("stopping")))
_CONTROLS = dict(line.partition(": ")[::2] for line in word_list("controls"))
_covers = lru_cache(maxsize=1 << 14)(terms.covers)
_ENOUGH = 0.6


@dataclass(frozen=True, slots=True)
class Match:
    """The arms that are the treatment, and what use the study made of it.

    Where it was "added", ``beside`` are the arms that got the same but for it: only against those was it
    tested. Where it was "in every arm", ``arms`` are those that got it alone. ``other_dose`` says that the
    dose which was named is not the one that was given.
    """

    use: Use
    arms: tuple[Arm, ...] = ()
    beside: tuple[Arm, ...] = ()
    other_dose: bool = False


class _Thing(NamedTuple):
    """A drug or a procedure that the term table knows, or else a word or a number."""

    stems: frozenset[str]
    concept: str = ""
    drug: bool = False

    @property
    def weight(self) -> float:
        return 3 if self.drug else len(self.stems) if not "".join(self.stems)[:1].isdigit() else 0.5


Name = tuple[_Thing, ...]
_STOP, _PLUS = _Thing(frozenset({"stop"})), _Thing(frozenset({"plus"}))


def match_arms(treatment: str, study: Study) -> Match:
    """Find a treatment among the arms, by any of their wordings, and by its brands, synonyms and members.

    >>> from evidenceqa import Record
    >>> arms = Arm(name="atenolol plus aspirin"), Arm(name="aspirin"), Arm(name="placebo", kind="placebo")
    >>> match = match_arms("beta-blockers", Study(record=Record(), arms=arms))
    >>> match.use, match.arms[0].name, match.beside[0].name
    ('added', 'atenolol plus aspirin', 'aspirin')
    """
    if kinds := _CONTROLS.get(treatment.strip().lower()):
        controls = (tuple(arm for arm in study.arms if arm.kind == kind) for kind in kinds.split(", "))
        if found := next(filter(None, controls), ()):
            return Match("tested", found)
    wordings = {
        arm: [_name(each, study.glossary) for each in (arm.name, *arm.wordings)] for arm in study.arms
    }
    match = _match(_name(treatment, study.glossary), wordings)
    options = _PATTERNS.either.split(treatment)
    if match.use == "in no arm" and len(options) > 1:
        matches = (_match(_name(option, study.glossary), wordings) for option in options)
        arms = tuple(dict.fromkeys(arm for each in matches if each.use == "tested" for arm in each.arms))
        match = Match("tested", arms) if arms else match
    # A review sets a class's members side by side, and whoever says "alone" asks about that very arm.
    if match.use == "in every arm" and match.arms and (study.review or _PATTERNS.alone.search(treatment)):
        match = replace(match, use="tested")
    return replace(match, other_dose=_is_other_dose(treatment, match.arms))


def fit_arms(description: str, study: Study) -> dict[Arm, float]:
    """How well a description fits each arm, from 0 to 1, for telling which of two descriptions is whose."""
    asked, fits = _name(description, study.glossary), {}
    for arm in study.arms:
        names = [_name(each, study.glossary) for each in (arm.name, *arm.wordings)]
        closest = max(_share(asked, name) * _share(name, asked) for name in names) ** 0.5
        fits[arm] = (_share(asked, _things(names)) + closest) / 2
    return fits


def _match(asked: Name, wordings: dict[Arm, list[Name]]) -> Match:
    given = tuple(thing for thing in asked if thing != _STOP)
    stopped = tuple(arm for arm, names in wordings.items() if _is_stopped(given, arm, names[0]))
    named = _things(name for names in wordings.values() for name in names)
    if _STOP in asked and stopped and (not given or _share(given, named) >= _ENOUGH):
        return Match("tested", stopped)
    fits = {
        arm: fit for arm, names in wordings.items() if arm not in stopped and (fit := _fit(asked, arm, names))
    }
    best = [arm for arm, fit in fits.items() if fit == max(fits.values())]
    # A member of the class is not "depot antipsychotics" where another arm is the one that is depot.
    rest = _things(
        name for arm in wordings if arm not in best and arm.kind != "placebo" for name in wordings[arm]
    )
    best = [arm for arm in best if not _lacks_what_another_has(asked, wordings[arm], rest)]
    if best:
        return _use_among(asked, best, wordings)
    was_stopped = tuple(arm for arm in stopped if _share(asked, _things(wordings[arm])) >= _ENOUGH)
    return Match("stopped" if was_stopped else "in no arm", was_stopped)


def _use_among(asked: Name, best: list[Arm], wordings: dict[Arm, list[Name]]) -> Match:
    """Of the arms that got the treatment, those that got it alone, or else as an addition."""
    # An arm that goes by exactly this name is meant, and "internet CBT" beside it is another treatment.
    exact = [arm for arm in best if _share(wordings[arm][0], asked, exactly=True) == 1]
    partners = {arm: _partners(asked, _things(wordings[arm])) for arm in best}
    members = [arm for arm in best if not partners[arm] and _is_member(asked, wordings[arm][0])]
    alone = [arm for arm in best if (arm in exact + members if exact else not partners[arm])]
    with_placebo = [
        arm
        for arm, (name, *_) in wordings.items()
        if arm.control and _PLUS in name and _share(asked, name) == 1
    ]
    if len(wordings) > 1 and all(arm in alone + with_placebo or partners.get(arm) for arm in wordings):
        return Match("tested", tuple(exact)) if exact and members else Match("in every arm", tuple(alone))
    if alone:
        return Match("tested", tuple(alone))
    others = [arm for arm in wordings if arm not in best + with_placebo]
    beside = {arm: [o for o in others if _share(partners[arm], _things(wordings[o])) == 1] for arm in best}
    if added := [arm for arm in best if beside[arm]]:
        return Match("added", tuple(added), tuple(dict.fromkeys(o for arm in added for o in beside[arm])))
    # Authors who call an arm by one drug alone gave the others as a background.
    plain = [
        arm for arm in best if any(_share(asked, n) == 1 and not _partners(asked, n) for n in wordings[arm])
    ]
    return Match("tested", tuple(plain)) if plain else Match("in a combination", tuple(best))


def _is_stopped(treatment: Name, arm: Arm, name: Name) -> bool:
    """Whether the reader took the arm for one of stopping, or its name is just that and the treatment."""
    rest = [thing for thing in name if thing != _STOP]
    return arm.kind == "stopping" or (
        _STOP in name and _share(rest, treatment) == 1 == _share(treatment, rest)
    )


def _fit(asked: Name, arm: Arm, names: list[Name]) -> float:
    """How much of what was asked the arm's wordings hold, or 0 where that is too little."""
    things = _things(names)
    held = _share(asked, things)
    within = any(_share(name, asked) == 1 and _share(asked, name) >= _ENOUGH / 2 for name in names)
    essential = [thing for thing in asked if thing.drug or thing == _STOP]
    if essential and _share(essential, things) < 1:
        return 0
    # "Sham acupuncture" and "statins were stopped" hold a treatment's name, and are not it.
    if arm.kind != "active":
        return held if held >= _ENOUGH and _share(names[0], asked) == 1 else 0
    return held if essential or held >= _ENOUGH or within else 0


def _share(asked: Sequence[_Thing], things: Sequence[_Thing], *, exactly: bool = False) -> float:
    """How much of ``asked`` the things name. Unless ``exactly``, a member or a narrower kind will do."""
    total = sum(thing.weight for thing in asked)
    return sum(thing.weight * _held(thing, things, exactly) for thing in asked) / total if total else 0


def _held(thing: _Thing, things: Sequence[_Thing], exactly: bool) -> float:
    known = [other.concept for other in things if thing.concept and other.concept]
    if thing.concept in known or (not exactly and any(_covers(thing.concept, other) for other in known)):
        return 1
    # The words of one drug may lie within the name of another: "calcium" in "calcium channel blocker".
    stems = {each for other in things if not _is_another_drug(thing, other) for each in other.stems}
    share = len(thing.stems & stems) / len(thing.stems)
    return float(share == 1) if thing.drug else share


def _is_another_drug(thing: _Thing, other: _Thing) -> bool:
    """A drug's salt, as "metoprolol succinate" is, has its name first and is no class."""
    if not (thing.drug and other.drug):
        return False
    return bool(terms.members(other.concept)) or not other.concept.startswith(thing.concept)


def _partners(asked: Name, things: Sequence[_Thing]) -> list[_Thing]:
    """The other treatments that an arm got. A word for the class of its own drug is none."""
    own = [thing for thing in things if any(_held(each, [thing], False) == 1 for each in asked)]
    rest = [thing for thing in things if thing not in own]
    return [
        thing
        for thing in rest
        if (thing.drug or (_PLUS in rest and thing != _PLUS and thing.weight >= 1))
        and not any(_covers(thing.concept, each.concept) for each in own if each.concept and thing.concept)
    ]


def _lacks_what_another_has(asked: Name, names: list[Name], others: list[_Thing]) -> bool:
    missing = (thing for thing in asked if not _held(thing, _things(names), False))
    return _is_member(asked, names[0]) and any(_held(thing, others, False) for thing in missing)


def _is_member(asked: Name, name: Name) -> bool:
    return any(
        thing.concept in terms.members(each.concept) for each in asked if each.concept for thing in name
    )


def _things(names: Iterable[Name]) -> list[_Thing]:
    return list(dict.fromkeys(thing for name in names for thing in name))


@lru_cache(maxsize=4096)
def _name(text: str, glossary: tuple[tuple[str, str], ...]) -> Name:
    """What a wording names, with the study's own abbreviations spelled out, and less what it denies."""
    for short, long in glossary:
        if short in text and " " not in short:
            text = re.sub(rf"(?<!\w){re.escape(short)}s?(?!\w)", long.replace("\\", " "), text)
    text = _PATTERNS.joining.sub(" plus ", terms.with_ingredients(text))
    found = [term for term in terms.find_terms(text) if term.kind in ("drug", "procedure")]
    things = [
        _Thing(stems, term.concept, term.kind == "drug")
        for term in found
        if (stems := _stems(text[term.start : term.end]) - _FILLERS)
        and not _is_denied(text, term.start, term.end)
    ]
    things += [
        _Thing(frozenset({f"no {each}" if _is_denied(text, *word.span()) else each}))
        for word in WORD.finditer(text)
        if not any(t.start <= word.start() < t.end and not _is_denied(text, t.start, t.end) for t in found)
        for each in _stems(word[0]) - _FILLERS
    ]
    return tuple(dict.fromkeys(things)) or tuple(_Thing(frozenset({each})) for each in sorted(_stems(text)))


def _stems(text: str) -> frozenset[str]:
    """A capital "A" is a letter, as in "vitamin A" and "drug A", and no article."""
    stems = ("A" if word == "A" else stem(terms.fold(word)) for word in WORD.findall(text))
    return frozenset("stop" if each in _STOPPING else each for each in stems)


def _is_denied(text: str, start: int, end: int) -> bool:
    return bool(_PATTERNS.denial.search(text, max(0, start - 9), start)) or text.startswith("-free", end)


def _is_other_dose(treatment: str, arms: Sequence[Arm]) -> bool:
    def amounts(text: str) -> set[str]:
        return {
            amount for dose in _PATTERNS.dose.findall(text) for amount in re.findall(r"\d+(?:\.\d+)?", dose)
        }

    asked, given = (
        amounts(treatment),
        {amount for arm in arms for amount in amounts(f"{arm.name} {arm.dose}")},
    )
    return bool(asked and given) and asked.isdisjoint(given)
