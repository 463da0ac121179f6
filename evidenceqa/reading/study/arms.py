"""A trial's arms, from the first list of treatments that the rest of the record bears out."""

from collections.abc import Iterable
from typing import NamedTuple

from evidenceqa.patterns import Patterns
from evidenceqa.reading.study.aliases import find_aliases
from evidenceqa.reading.study.allocation import Allocation, Item, list_allocations, read_shared
from evidenceqa.reading.study.counts import count_value
from evidenceqa.reading.study.mentions import find_mentions
from evidenceqa.reading.study.model import Arm, Phrase
from evidenceqa.reading.study.report import Report
from evidenceqa.reading.study.treatments import Treatment, name_words, read_treatment
from evidenceqa.terms import lookup
from evidenceqa.text.folding import fold

_PATTERNS = Patterns("arms")
_MOST_ARMS = 6
_BRIEF = 4  # sentences, which leave no room to name a known treatment twice


class Arms(NamedTuple):
    arms: tuple[Arm, ...] = ()
    shared: tuple[Phrase, ...] = ()
    labels: tuple[tuple[str, str], ...] = ()


def read_arms(report: Report, glossary: dict[str, str]) -> Arms:
    """The arms, what all of them were given, and the meaning of labels such as "group B"."""
    for allocation in list_allocations(report):
        if not (treatments := _treatments(allocation, report, glossary)):
            continue
        arms = tuple(
            Arm(one.name, names, tuple(dict.fromkeys(one.doses)), one.control, tuple(one.phrases))
            for one, names in zip(treatments, find_aliases(treatments, report, glossary), strict=True)
        )
        if _complete(arms, report) and _borne_out(arms, report):
            return Arms(arms, _shared(allocation, treatments, report), _labels(treatments))
    return Arms(shared=_given(read_shared(report)))


def _treatments(allocation: Allocation, report: Report, glossary: dict[str, str]) -> list[Treatment]:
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
            treatments[-1].absorb(treatment)
        else:
            waiting.append(treatment)
    _share_noun(treatments)
    treatments = _merge_doses(treatments)
    for treatment in treatments:
        # "A plus placebo" is the control of "A plus B".
        own = [part for part in treatment.parts if not all(other.has(part) for other in treatments)]
        treatment.control |= bool(own) and all(_PATTERNS.control_name.search(fold(part)) for part in own)
    if treatments and not any("placebo" in one.wording.lower() or one.control for one in treatments):
        treatments += _placebo(report)
    if any(_PATTERNS.no_treatment.fullmatch(fold(part)) for one in treatments for part in one.parts):
        return []
    return (
        treatments
        if 2 <= len(treatments) <= _MOST_ARMS and not all(one.control for one in treatments)
        else []
    )


def _share_noun(treatments: list[Treatment]) -> None:
    """In "oral or intravenous morphine", the first arm's noun is left unsaid."""
    for treatment, following in zip(treatments[-2::-1], treatments[:0:-1], strict=True):
        adjective, _, noun = following.wording.partition(" ")
        if _PATTERNS.adjective.fullmatch(fold(treatment.wording)) and noun and len(following.parts) == 1:
            treatment.aliases.append(treatment.wording)
            following.aliases.append(adjective)
            treatment.wording = f"{treatment.wording} {noun}"
            treatment.parts, following.parts = [treatment.wording], [following.wording]


def _merge_doses(treatments: list[Treatment]) -> list[Treatment]:
    """Doses of one drug become one arm. Its routes or forms stay apart, under their longer names."""
    merged: dict[str, Treatment] = {}
    for treatment in treatments:
        twins = [other for other in treatments if other.name.lower() == treatment.name.lower()]
        wordings = {frozenset(name_words(twin.wording)) for twin in twins}
        # "Oral A 5 mg or A 10 mg" differ by a word that was only left unsaid.
        apart = not any(one < other for one in wordings for other in wordings) and len(wordings) > 1
        key = (treatment.wording if apart else treatment.name).lower()
        if treatment.control and "control" in (key, *merged):
            key = next((name for name, other in merged.items() if other.control), key)
        if key in merged:
            merged[key].absorb(treatment)
        else:
            merged[key] = treatment
    for key, treatment in merged.items():
        if key != treatment.name.lower() and not treatment.control:
            treatment.parts = treatment.wording.split(" plus ")
    return list(merged.values())


def _placebo(report: Report) -> list[Treatment]:
    """The placebo arm that a list left out, as "A versus B: a placebo-controlled trial" does."""
    for sentence in report.sentences[len(report.opening) :]:
        if "placebo" in sentence.text and (found := _PATTERNS.placebo_arm.search(sentence.text)):
            return [*filter(None, [read_treatment(Item(sentence, *found.span("name")), {})])]
    return []


def _complete(arms: tuple[Arm, ...], report: Report) -> bool:
    """Whether there are as many arms and doses as the record says that there were groups."""
    stated = _PATTERNS.arms_stated.search(report.text)
    several = any(_PATTERNS.several_doses.search(dose) for arm in arms for dose in arm.doses)
    return (
        not stated
        or several
        or sum(max(len(arm.phrases), len(arm.doses)) for arm in arms) >= count_value(stated["count"])
    )


def _borne_out(arms: tuple[Arm, ...], report: Report) -> bool:
    """Whether the record names every treatment again, away from the list: a misread phrase is not."""
    unseen = {arm for arm in arms if not arm.control}
    if len(report.sentences) <= _BRIEF and all(lookup(arm.name) for arm in unseen):
        return True
    listed = [phrase for arm in unseen for phrase in arm.phrases]
    for passage in (*reversed(report.sentences), report.title):
        for mention in find_mentions(passage.written, arms):
            at = passage.start + mention.start
            if not any(one.in_title == passage.in_title and one.start <= at < one.end for one in listed):
                unseen.discard(mention.arm)
        if not unseen:
            return True
    return False


def _shared(allocation: Allocation, treatments: list[Treatment], report: Report) -> tuple[Phrase, ...]:
    first = treatments[0].phrases[0]
    # Two regimens of one drug test that drug, though both arms have it.
    regimens = any(
        len(one.parts) == 1 and len(name_words(one.wording)) > len(name_words(one.name)) for one in treatments
    )
    common = [part for part in treatments[0].parts if all(other.has(part) for other in treatments)]
    tested = {part.lower() for one in treatments for part in one.parts} - {part.lower() for part in common}
    phrases = [
        Phrase(part, first.start + at, first.start + at + len(part), first.in_title)
        for part in common
        if not regimens and (at := first.text.find(part)) >= 0
    ]
    phrases += [
        phrase
        for phrase in (allocation.shared, *read_shared(report))
        if phrase and not any(part in phrase.text.lower() for part in tested)
    ]
    return _given(phrases)


def _given(phrases: Iterable[Phrase]) -> tuple[Phrase, ...]:
    distinct = {fold(phrase.text): phrase for phrase in phrases}
    return tuple(phrase for words, phrase in distinct.items() if not _PATTERNS.not_given.search(words))


def _labels(treatments: list[Treatment]) -> tuple[tuple[str, str], ...]:
    """What each label stands for: the arm, with its own dose where the arm has one for each label."""
    return tuple(
        (label, f"{one.name} {one.doses[index]}" if len(one.labels) == len(one.doses) > 1 else one.name)
        for one in treatments
        for index, label in enumerate(one.labels)
        if _PATTERNS.opaque_label.fullmatch(fold(label))
    )
