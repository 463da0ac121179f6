"""Putting a reading into the record's own words, as a study with its design and its findings' qualifiers.

Every place is a pair of offsets into the abstract. Where the owner is in doubt, a finding gets none.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from evidenceqa import terms
from evidenceqa.locations import word_list
from evidenceqa.patterns import Patterns
from evidenceqa.reader.reading import ReadArm, ReadFinding, Reading
from evidenceqa.reader.tokens import Place
from evidenceqa.reading.sentence import Sentence
from evidenceqa.reading.study import DESIGNS, Arm, ArmKind, Design, Detail, Finding, Level, Study, Verdict
from evidenceqa.records import Record
from evidenceqa.terms.words import WORD

_GUESSES: dict[str, Design] = {
    "rct": "randomised trial",
    "ct": "controlled trial",
    "unc": "uncontrolled trial",
    "obs": "observational study",
    "sr": "systematic review",
    "rev": "narrative review",
    "case": "case report",
    "lab": "animal or laboratory study",
}
_CLAUSE_OPENERS = frozenset(" ".join(word_list("clause-openers")).split())
_PATTERNS = Patterns("common", ignore_case=True)
_MOST_DOSES = 4


def choose_design(record: Record, guess: str) -> Design:
    """A publication type outranks the guess, unless the guess is one of the designs that it allows."""
    design = _GUESSES.get(guess) or cast(Design, guess)
    headings = {keyword.lower() for keyword in record.keywords}
    if "animals" in headings and headings.isdisjoint({"human", "humans"}):
        return "animal or laboratory study"
    types = {name.lower().replace("randomised", "randomized") for name in record.publication_types}
    for names, _, designs in (line.partition(": ") for line in word_list("publication-types")):
        if not types.isdisjoint(names.split(", ")):
            allowed = [DESIGNS[DESIGNS.index(name)] for name in designs.split(", ")]
            return design if design in allowed else allowed[0]
    return design


def is_in_hedge(outcome: Place, outcomes: Sequence[Place], sentence: Sentence) -> bool:
    """Whether the outcome lies in a cue's scope, or is the subject of its clause: "pain may be less"."""
    text = sentence.record.abstract
    for cue in sentence.cues:
        if outcome[0] < cue.scope_end and cue.scope_start < outcome[1]:
            return True
        end = outcome[1]
        for first, last in sorted(outcomes):
            if first >= end and text[end:first].strip(" ,") in ("", "and", "or"):
                end = last
        between = text[end : cue.scope_start].lower()
        unbroken = not {*",;:()"} & {*between} and _CLAUSE_OPENERS.isdisjoint(WORD.findall(between))
        if end <= cue.start and unbroken:
            return True
    return False


def times_of(outcome: Place, details: Sequence[Detail], abstract: str) -> tuple[str, ...]:
    """The time that the outcome's own words give, or else each that its sentence gives."""
    times = [detail for detail in details if detail.kind in ("time", "duration")]
    own = [time for time in times if outcome[0] <= time.start < outcome[1]]
    if not own and _PATTERNS.point_in_time.search(abstract, *outcome):
        return ()
    return tuple(dict.fromkeys(time.text for time in own or times))


def certainty_of(
    outcome: Place, outcomes: Sequence[Place], details: Sequence[Detail], sentence: Sentence
) -> str:
    """A grade in brackets is the last outcome's. One in the running text is for those that follow it."""
    grades = [detail for detail in details if detail.kind == "certainty"]

    def is_bracketed(grade: Detail) -> bool:
        before = sentence.record.abstract[sentence.start : grade.start]
        return before.count("(") + before.count("[") > before.count(")") + before.count("]")

    following = min((first for first, _ in outcomes if first > outcome[0]), default=sentence.end)
    after = [grade for grade in grades if outcome[1] <= grade.start < following]
    after = [grade for grade in after if is_bracketed(grade) or len({*outcomes}) == len(grades) == 1]
    before = [grade for grade in grades if grade.start < outcome[0]][-1:]
    own = {grade.text for grade in after or [grade for grade in before if not is_bracketed(grade)]}
    return own.pop() if len(own) == 1 else ""


def describe(record: Record, reading: Reading, sentences: Sequence[Sentence]) -> Study:
    text = f"{record.title}\n{record.abstract}"
    shift = len(record.title) + 1
    results = {(shift + (own := sentences[f.sentence]).start, shift + own.end) for f in reading.findings}
    arms = tuple(_arm(text, arm, results) for arm in reading.arms)
    labels = [(label, arm.name) for arm in arms for label in arm.wordings if _is_label(label, arm)]
    details = tuple(Detail(kind, _closed(text, place), place[0] - shift) for kind, place in reading.details)
    # "Hours" or "median follow-up" is a time that was cut short.
    details = tuple(
        d for d in details if d.kind not in ("time", "duration") or _PATTERNS.has_number.search(d.text)
    )
    findings = (
        _qualified(_finding(text, found, arms, sentences), found, reading, details)
        for found in reading.findings
    )
    return Study(
        record=record,
        design=choose_design(record, reading.design),
        size=reading.size,
        studies=reading.studies,
        population=_plain(text, reading.population) if reading.population else "",
        arms=arms,
        findings=tuple(dict.fromkeys(findings)),
        details=details,
        sentences=tuple(sentences),
        glossary=tuple((dict(labels) | terms.abbreviations(text)).items()) if reading.labels else (),
    )


def _finding(text: str, found: ReadFinding, arms: Sequence[Arm], sentences: Sequence[Sentence]) -> Finding:
    def printed(place: Place | None) -> str | None:
        return place and _closed(text, place)

    lacking = found.guess == "differs" and "e" in found.flags
    guess = cast(
        Verdict, "evidence lacking" if lacking else "reported" if found.guess == "doses" else found.guess
    )
    return Finding(
        sentence=sentences[found.sentence],
        outcome=_closed(text, found.outcome),
        arm=arms[found.arm].name,
        comparator="" if found.comparator is None else arms[found.comparator].name,
        verdict=guess if found.shown else "unclear",
        primary="1" in found.flags,
        adverse="!" in found.flags,
        subgroup="s" in found.flags,
        non_inferior="n" in found.flags and guess == "no clear difference",
        value=printed(found.value),
        comparator_value=printed(found.comparator_value),
        effect=printed(found.effect),
        level=cast(Level, found.level),
        general="g" in found.flags,
        refers_back="r" in found.flags,
        guess=guess,
        probability=found.probability,
    )


def _qualified(finding: Finding, found: ReadFinding, reading: Reading, details: Sequence[Detail]) -> Finding:
    """With what the rest of its sentence says of it."""
    sentence, shift = finding.sentence, len(finding.record.title) + 1
    own, *outcomes = (
        (each.outcome[0] - shift, each.outcome[1] - shift)
        for each in (found, *reading.findings)
        if each.sentence == found.sentence
    )
    beside = [detail for detail in details if sentence.start <= detail.start < sentence.end]
    values = found.value, found.comparator_value
    return replace(
        finding,
        start=own[0],
        hedged=is_in_hedge(own, outcomes, sentence),
        times=times_of(own, beside, sentence.record.abstract),
        certainty=certainty_of(own, outcomes, beside, sentence),
        shares=all(value and any(value[0] < end <= value[1] for end in reading.shares) for value in values),
    )


def _arm(text: str, arm: ReadArm, results: set[Place]) -> Arm:
    name = _plain(text, arm.name)
    wordings = {words.lower(): words for words in (*(_closed(text, place) for place in arm.mentions), name)}
    doses = {re.sub(r"\W", "", dose.lower()): dose for place in arm.mentions for dose in _doses(text, place)}
    # "10 mg" and "10 mg daily" are one dose.
    distinct = [
        dose
        for key, dose in doses.items()
        if not any(other.startswith(key) for other in doses.keys() - {key})
    ]
    dose = ", ".join(distinct[:_MOST_DOSES]) if arm.kind == "active" else ""
    reported = (
        _closed(text, at) for at in arm.mentions if any(start <= at[0] < end for start, end in results)
    )
    return Arm(
        name=name,
        dose=dose,
        kind=cast(ArmKind, arm.kind),
        wordings=tuple(wordings.values()),
        reported_as=tuple(dict.fromkeys(reported)),
    )


def _doses(text: str, mention: Place) -> Iterator[str]:
    """The dose that stands in a mention or straight after it, or else straight before it."""
    start, end = mention
    if len(inside := _PATTERNS.dose.findall(text, start, end)) > 1:
        return  # a combination's name says which dose is whose
    after = _PATTERNS.dose_after.match(text, end)
    before = _PATTERNS.dose_before.search(text, max(0, start - 60), start)
    if inside or after or before:
        yield inside[0] if inside else cast(re.Match[str], after or before)["dose"]


def _is_label(wording: str, arm: Arm) -> bool:
    """Whether it only stands for the arm, as "group B" does."""
    shared = {*re.findall(r"\w{3,}", wording.lower())} & {*re.findall(r"\w{3,}", arm.name.lower())}
    return not (shared or arm.control) and bool(_PATTERNS.arm_label.fullmatch(wording))


def _plain(text: str, place: Place) -> str:
    """A phrase without the capitals that it owes only to opening a sentence, or to a title."""

    def lowered(word: re.Match[str]) -> str:
        common = word[0].lower()
        known = (concept := terms.lookup(common)) and concept.kind == "drug" and common in concept.names
        return common if known or re.search(rf"\b{common}\b", text) else word[0]

    return re.sub(r"\b[A-Z][a-z]+\b", lowered, _closed(text, place))


def _closed(text: str, place: Place) -> str:
    """A span, with the bracket that closes it, or else without the part that opens one."""
    words, end = text[place[0] : place[1]], place[1]
    if words.count("(") + words.count("[") <= words.count(")") + words.count("]"):
        return words
    if text[end : end + 1] in (")", "]"):
        return words + text[end]
    return words if _PATTERNS.has_bounds.search(words) else re.sub(r" ?[(\[][^()\[\]]*$", "", words) or words
