"""The part that the asked treatment plays among a study's arms."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from evidenceqa import terms
from evidenceqa.patterns import Patterns
from evidenceqa.question import Question
from evidenceqa.reading.comparison import find_mentions
from evidenceqa.reading.study import Arm, Study, read_study
from evidenceqa.records import Record
from evidenceqa.screening.phrases import Sought, seek
from evidenceqa.screening.subject import (
    against_itself,
    as_treatment,
    is_subject,
    manages,
    only_caused,
    only_stopped,
)
from evidenceqa.text.sentences import split_sentences

Part = Literal["tested", "added", "in a combination", "stopped", "in every arm", "mentioned", "absent"]
_PATTERNS = Patterns("screening", ignore_case=True)
_OFTEN = 4


@dataclass(frozen=True, slots=True)
class Cast:
    """The treatments that a record's sentences may name.

    ``asked`` are those that the question is about, and ``rivals`` those that it sets them against.
    ``tested`` are the study's own arms, with the asked treatment among them. ``among_many`` marks a record
    that is about other treatments too, so that a sentence which names none is not about the asked one.
    """

    part: Part
    arms: tuple[Arm, ...] = ()
    tested: tuple[Arm, ...] = ()
    asked: tuple[Arm, ...] = ()
    rivals: tuple[Arm, ...] = ()
    among_many: bool = False

    @property
    def others(self) -> tuple[Arm, ...]:
        """The study's arms that did not get the asked treatment."""
        return tuple(arm for arm in self.tested if arm not in self.asked)


def cast_arms(question: Question, record: Record) -> Cast:
    """Find the question's treatment and comparator among the arms, or else in the text."""
    study, sought = read_study(record), seek(question.treatment)
    text = f"{record.title}\n{record.abstract}"
    if sought and not sought.places(text):
        return Cast("absent")
    if sought and not question.open and any(sought.places(phrase.text) for phrase in study.shared):
        return Cast("in every arm")
    arms = _with_own_names(list(study.arms), text)
    asked = [arm for arm in arms if not arm.control and _holds(sought, arm)]
    in_arms = bool(asked or not sought)
    arms_read = in_arms and len(arms) > 1 and not study.review
    part: Part = "tested"
    if asked and not (question.open or study.review):
        part, asked = _part_among(question, record, arms, asked)
    elif sought and not asked and (only_caused(question, record) or not is_subject(sought, record, study)):
        return Cast("mentioned")
    if sought and not (study.arms or study.review or question.open) and against_itself(question, record):
        return Cast("in every arm")
    if part == "tested" and only_stopped(question, record, asked):
        part = "stopped"
    if not asked or question.open or study.review:
        more = _arms_named(sought, text, arms)
        arms, asked = arms + more, (asked + more) or _arms_around(sought, text, arms)
    rivals = _rivals(question, text, [arm for arm in arms if arm not in asked], arms)
    arms += [arm for arm in rivals if arm not in arms]
    tested = list(arms)
    titled = not (sought and record.title) or bool(as_treatment(sought, record.title))
    # A trial's other drugs are rescue drugs or outcomes, but a review may speak of any treatment.
    if not (arms_read and titled):
        # "Phototherapy" in a trial of blue light is a wider name for it, and no rival.
        arms += [arm for arm in _other_treatments(text, arms, study.glossary) if not _is_wider(arm, asked)]
    if not arms_read:
        tested += [arm for arm in _recurring(record, study, arms) if arm not in tested]
    if not sought:
        asked = _candidates(question, record, study, arms, arms_read)
    # A title may name the treatment as what the patients already had, while the arms test something else.
    among_many = (not titled and (study.review or not in_arms)) or (not in_arms and _tests_drugs(study))
    return Cast(part, tuple(arms), tuple(tested), tuple(asked), tuple(rivals), among_many)


def _candidates(question: Question, record: Record, study: Study, arms: list[Arm], read: bool) -> list[Arm]:
    """What a record may be credited with testing, where the question names no treatment."""
    condition = seek(question.condition)
    active = [arm for arm in arms if not arm.control and condition.share(arm.name) < 1]
    if read or study.review:
        return active
    # A trial names other treatments as outcomes and as background, but it puts its own in its title.
    named = [found.arm for found in find_mentions(record.title, arms)] or (
        () if record.title else _recurring(record, study, list(arms)) or arms
    )
    if not any(arm in named for arm in active) and condition.share(record.title) == 1:
        # "The management of gout" leaves its treatments to the abstract.
        named = [found.arm for found in find_mentions(record.abstract, arms)] if manages(record) else named
    return [arm for arm in active if arm in named]


def _recurring(record: Record, study: Study, arms: list[Arm]) -> list[Arm]:
    """What a record seems to test, where its arms were not read: what it names in its title, or often."""
    counts = Counter(found.arm for found in find_mentions(record.abstract, arms) if not found.arm.control)
    titled = [found.arm for found in find_mentions(record.title, arms) if not found.arm.control]
    recurring = [*titled, *(arm for arm, count in counts.items() if count >= _OFTEN)]
    if not study.review and not study.control and _PATTERNS.placebo.search(record.abstract):
        arms.append(Arm("placebo", control=True))
        recurring.append(arms[-1])
    return list(dict.fromkeys(recurring))


def _tests_drugs(study: Study) -> bool:
    active = [arm for arm in study.arms if not arm.control]
    return bool(active) and all((known := terms.lookup(arm.name)) and known.kind == "drug" for arm in active)


def _is_wider(arm: Arm, than: list[Arm]) -> bool:
    return any(terms.covers(arm.name, other.name) for other in than)


def _holds(sought: Sought, arm: Arm) -> bool:
    names = (*arm.names, *(phrase.text for phrase in arm.phrases if " plus " in sought.phrase))
    return any(sought.places(name) for name in names)


def _with_own_names(arms: list[Arm], text: str) -> list[Arm]:
    """The arms, each with the text's other names for its drug: "paracetamol" for "acetaminophen"."""
    written: dict[str, dict[str, None]] = {}
    for term in terms.find_terms(text):
        written.setdefault(term.concept, {})[text[term.start : term.end]] = None
    taken = {name.lower() for arm in arms for name in arm.names}
    for index, arm in enumerate(arms):
        if concept := terms.lookup(arm.name):
            more = [name for name in written.get(concept.name, ()) if name.lower() not in taken]
            arms[index] = replace(arm, aliases=(*arm.aliases, *more))
    return arms


def _part_among(
    question: Question, record: Record, arms: list[Arm], asked: list[Arm]
) -> tuple[Part, list[Arm]]:
    rival = seek(question.comparator)
    asked = [arm for arm in asked if not _holds(rival, arm)] or asked
    others = [arm for arm in arms if arm not in asked]
    if not others and len(asked) > 1:
        return "in every arm", asked
    if " plus " in question.treatment:
        return "tested", asked
    sought = seek(question.treatment)
    # Authors who test a combination say so in their title or their last words.
    closing = split_sentences(record.abstract)[-2:][0].start
    summary = f"{record.title} {record.abstract[closing:]}".lower()
    stated = bool(_PATTERNS.combination.search(summary))
    partners = {
        arm: [
            part
            for part in _ingredients(arm)
            if not sought.places(part) and (stated or part.lower() in summary)
        ]
        for arm in asked
    }
    partners = {
        arm: [part for part in found if not _PATTERNS.no_arm.fullmatch(part)]
        for arm, found in partners.items()
    }
    if alone := [arm for arm in asked if not partners[arm]]:
        return "tested", alone
    given = [{part.lower() for part in _ingredients(arm)} for arm in others]
    added = [arm for arm in asked if any({part.lower() for part in partners[arm]} <= held for held in given)]
    return ("added", added) if added else ("in a combination", asked)


def _ingredients(arm: Arm) -> list[str]:
    return [part.strip() for part in _PATTERNS.combined.split(arm.name)]


def _arms_named(sought: Sought, text: str, arms: list[Arm]) -> list[Arm]:
    """New arms for the words by which the text names a treatment, one for each member of a class."""
    taken = find_mentions(text, arms)
    known = {(term.start, term.end): term.concept for term in terms.find_terms(text)}
    names: dict[str, dict[str, None]] = {}
    for start, end in sought.places(text):
        denied = text.endswith(("non-", "Non-"), 0, start)
        if not denied and not any(found.start <= start and end <= found.end for found in taken):
            concept = known.get((start, end), "")
            member = concept if any(concept in terms.members(wide) for wide in sought.concepts) else ""
            names.setdefault(member, {})[text[start:end]] = None
    return [
        _arm(list(written)) if member else Arm(_usual(sought, written), tuple(written))
        for member, written in names.items()
    ]


def _usual(sought: Sought, written: Iterable[str]) -> str:
    """The text's own name for a treatment where that is a known one, and else the question's."""
    known = (name for name in written if terms.lookup(name) and not name.endswith(("al", "ally")))
    return _arm([*known, sought.phrase]).name


def _arms_around(sought: Sought, text: str, arms: list[Arm]) -> list[Arm]:
    places = sought.places(text)
    mentions = find_mentions(text, arms)
    around = (m.arm for m in mentions if any(m.start <= start and end <= m.end for start, end in places))
    return [arm for arm in dict.fromkeys(around) if arm in arms]


def _rivals(question: Question, text: str, others: list[Arm], arms: list[Arm]) -> list[Arm]:
    if _PATTERNS.no_treatment.search(question.comparator):
        return [arm for arm in others if arm.control] or [
            *{found.arm for found in find_mentions(text, arms) if found.arm.control}
        ]
    sought = seek(question.comparator)
    return [arm for arm in others if _holds(sought, arm)] or _arms_named(sought, text, arms)


def _other_treatments(text: str, arms: list[Arm], glossary: Iterable[tuple[str, str]]) -> list[Arm]:
    taken = find_mentions(text, arms)
    names: dict[str, dict[str, None]] = {}
    known = [term for term in terms.find_terms(text) if term.kind in ("drug", "procedure")]
    starts = {term.start for term in known if not _PATTERNS.no_arm.fullmatch(text[term.start : term.end])}
    for term in known:
        free = not any(found.start < term.end and term.start < found.end for found in taken)
        # Of "needle acupuncture", only the second word names the treatment.
        if (
            free
            and not _PATTERNS.describes.match(text, term.end)
            and term.start in starts
            and not (text[term.end : term.end + 1] == " " and term.end + 1 in starts)
        ):
            names.setdefault(term.concept, {})[text[term.start : term.end]] = None
    for short, long in glossary:
        for written in names.values():
            if long.lower() in map(str.lower, written) and not find_mentions(short, arms):
                written[short] = None
    return [_arm(list(written)) for written in names.values()]


def _arm(names: list[str]) -> Arm:
    def unusual(name: str) -> bool:
        brands = concept.brands if (concept := terms.lookup(name)) else ()
        return name.rstrip("s").isupper() or len(name) < 3 or name.lower() in brands

    name = min(names, key=unusual)
    shown = " ".join(word.lower() if word.istitle() and len(word) > 1 else word for word in name.split())
    return Arm(shown, tuple(other for other in names if other.lower() != shown.lower()))
