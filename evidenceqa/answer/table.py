"""The outcome table: the studies' lines by comparator and outcome, and which of them its first screen shows.

Nothing in it is pooled, or counted by result.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import chain
from typing import NamedTuple

from evidenceqa.answer.card import Card, Line
from evidenceqa.answer.lines import is_sure
from evidenceqa.answer.naming import capitalised
from evidenceqa.question import Question
from evidenceqa.reading.outcomes import DEATH
from evidenceqa.reading.study import COMPARED, WITHIN_ONE_ARM, Finding
from evidenceqa.screening.bearing import OTHER_PATIENTS

_FIRST_SCREEN, _STRONGEST, _FIRST_SIDE_EFFECTS = 8, 5, 2
_ENOUGH_DIRECT, _LARGEST_TRIALS = 3, 2
_IMPORTANCE = {"major": 0, "felt": 1, "unnamed": 2, "surrogate": 3}


class StudyLine(NamedTuple):
    """A line with its study. ``rank`` is 0 for the strongest study, and ``main`` marks its main result.

    A study is ``central`` if it is direct, or outweighs nearly all that are.
    """

    card: Card
    line: Line
    rank: int
    main: bool
    central: bool


@dataclass(frozen=True, repr=False)
class Outcome:
    """A row of the outcome table: one outcome under one heading.

    Attributes
    ----------
    heading, name : str
        Such as "Compared with placebo", and "death from any cause".
    side_effect : bool
    """

    heading: str
    name: str
    side_effect: bool
    entries: tuple[StudyLine, ...]

    @property
    def lines(self) -> list[Line]:
        """A line for each result, the strongest study's first."""
        return [entry.line for entry in self.entries]

    @property
    def findings(self) -> list[Finding]:
        """The finding of each line."""
        return [entry.line.finding for entry in self.entries]

    def __repr__(self) -> str:
        return f"Outcome({self.name!r}, heading={self.heading!r}, lines={len(self.entries)})"


def make_table(question: Question, cards: Sequence[Card]) -> list[Outcome]:
    """The rows in the order of the page."""
    blocks: dict[tuple[int, str], list[StudyLine]] = {}
    for entry in _entries(question, cards):
        blocks.setdefault(_block(question, entry.line), []).append(entry)

    def order(block: tuple[int, str]) -> tuple[object, ...]:
        first = next((entry for entry in blocks[block] if entry.main), blocks[block][0])
        against = first.line.against
        return (
            block[0],
            not (question.open or against.asked),
            not first.central,
            not (question.open or against.control or (not against.key and first.main)),
            not first.main,
            first.rank,
        )

    return [row for block in sorted(blocks, key=order) for row in _rows(question, blocks[block])]


def first_screen(rows: Sequence[Outcome]) -> frozenset[str]:
    """The keys of the lines to show at first: the strongest studies' main results, and both sides."""
    entries = sorted((entry for row in rows for entry in row.entries), key=lambda entry: entry.rank)
    if len(entries) <= _FIRST_SCREEN + 2:
        return frozenset(entry.line.key for entry in entries)
    wanted = [entry for entry in entries if entry.central] or entries
    told = [entry for entry in wanted if entry.line.finding.verdict in COMPARED]
    whole = [entry for entry in told if not entry.line.finding.subgroup]
    mains = sorted((entry for entry in wanted if entry.main), key=lambda entry: entry.line.asked == 0)
    trials = [entry for entry in mains if entry.card.direct and entry.card.design == "randomised trial"]
    # The trial that settles a question is most often its largest, however well its words fit.
    mains[:0] = nlargest(_LARGEST_TRIALS, trials, key=lambda entry: entry.card.size or 0)
    mains = list({entry.line.key: entry for entry in mains}.values())
    shown = dict.fromkeys(
        entry.line.key for main in mains[:_STRONGEST] for entry in _with_dissent(main, whole)
    )
    for verdict in ("worse", "better"):
        sided = [e for e in whole if e.line.finding.verdict == verdict and not e.line.side_effect]
        sided.sort(key=lambda entry: (not entry.line.asked, entry.line.importance == "surrogate"))
        if not any(entry.line.key in shown for entry in sided):
            shown |= {entry.line.key: None for entry in sided[:1]}
    adverse = [entry for entry in whole if entry.line.side_effect]
    adverse.sort(key=lambda e: (e.line.finding.verdict != "worse", e.line.importance != "major"))
    shown |= {entry.line.key: None for entry in adverse[:_FIRST_SIDE_EFFECTS]}
    deaths = [entry for entry in whole if entry.line.outcome_key == DEATH][:1]
    major = [entry for entry in whole if entry.line.asked or entry.line.importance == "major"]
    leading = [entry for entry in whole if entry.line.importance == "felt" and entry.rank < _STRONGEST // 2]
    for entry in chain(deaths, mains, major, leading):
        if len(shown) < _FIRST_SCREEN:
            shown[entry.line.key] = None
    return frozenset(shown)


def _entries(question: Question, cards: Sequence[Card]) -> Iterator[StudyLine]:
    """Strongest first. A narrative review, or a study that is not central, has only its main lines."""

    def speaks_to_it(card: Card, weightier: int) -> bool:
        compared = [line for line in card.lines if line.against.asked or not question.comparator]
        on_outcome = any(line.asked or not (question.outcome and weightier) for line in compared)
        return on_outcome and not question.open

    def must_wait(card: Card) -> bool:
        """An indirect study leads only if it is the largest, and is of the asked patients and outcome."""
        off_outcome = bool(question.outcome) and not any(line.asked for line in card.lines)
        return not card.direct and (
            card.indirect in OTHER_PATIENTS or off_outcome or (card.size or 0) < largest
        )

    largest = max((card.size or 0 for card in cards if card.direct), default=0)
    any_direct = any(card.direct and card.lines for card in cards)
    central, others, direct = list[Card](), list[Card](), 0
    for card in sorted(cards, key=lambda card: -card.weight):
        room = direct < _ENOUGH_DIRECT and len(central) - direct < _ENOUGH_DIRECT
        if card.lines:
            is_central = (
                card.direct or card.restored or (room and (not any_direct or speaks_to_it(card, direct)))
            )
            (central if is_central else others).append(card)
            direct += card.direct
    central.sort(key=must_wait)
    for rank, card in enumerate([*central, *others]):
        for place, line in enumerate(line for line in card.lines if not line.dropped):
            needed = place == 0 or line.asked == 2 or line.finding.verdict == "worse" or line.set_by == "user"
            needed = needed and (rank < len(central) or is_sure(line))
            if needed or (rank < len(central) and card.design != "narrative review"):
                yield StudyLine(
                    card, line, rank, place == 0 and not line.finding.subgroup, rank < len(central)
                )


def _with_dissent(main: StudyLine, entries: Sequence[StudyLine]) -> Iterator[StudyLine]:
    """A benefit at six weeks does not stand without the same study's harm at a year."""
    own = main.rank, main.line.outcome_key, main.line.against.key
    yield main
    for entry in entries if main.line.finding.verdict != "worse" else ():
        line = entry.line
        if (entry.rank, line.outcome_key, line.against.key) == own and line.finding.verdict == "worse":
            yield entry


def _block(question: Question, line: Line) -> tuple[int, str]:
    """The part of the table, in order, and the comparator or treatment within it."""
    within = line.finding.verdict in WITHIN_ONE_ARM
    part = 2 * line.side_effect + within
    if question.kind == "is it safe":
        part = within if line.asked else 2 + within if line.side_effect else 4 + within
    return part, line.treatment.key if question.open else "" if within else line.against.key


def _heading(question: Question, line: Line) -> str:
    if question.open:
        heading = line.treatment.heading + ", within one arm" * (line.finding.verdict in WITHIN_ONE_ARM)
    elif line.finding.verdict in WITHIN_ONE_ARM:
        heading = "within one arm, with no comparison"
    else:
        heading = f"compared with {line.against.heading}" if line.against.key else "comparator not named"
    if line.side_effect and not line.asked:
        return f"Side effects{' of' if question.open else ','} {heading}"
    return capitalised(heading)


def _rows(question: Question, entries: list[StudyLine]) -> Iterator[Outcome]:
    rows: dict[str, list[StudyLine]] = {}
    for entry in entries:
        rows.setdefault(entry.line.outcome_key, []).append(entry)
    heading = _heading(question, entries[0].line)
    for key in _in_order(rows, entries):
        own = sorted(rows[key], key=lambda entry: (not entry.central, entry.line.finding.subgroup))
        yield Outcome(heading, own[0].line.outcome, own[0].line.side_effect, tuple(own))


def _in_order(rows: dict[str, list[StudyLine]], entries: list[StudyLine]) -> list[str]:
    """The asked outcome; primary outcomes and those that matter to patients; and then surrogates.

    A strong study's main result moves ahead of its others, unless that undoes the same for a stronger study.
    """

    def merit(key: str) -> tuple[object, ...]:
        own = [entry for entry in rows[key] if entry.central] or rows[key]
        line = own[0].line
        primary = [e.rank for e in own if e.line.finding.primary and not e.line.finding.subgroup]
        return (
            not own[0].central,
            -max(entry.line.asked for entry in own),
            all(entry.line.finding.subgroup for entry in own),
            not primary and line.importance in ("surrogate", "unnamed"),
            min(
                (e.rank for e in own if e.main and line.importance != "surrogate"), default=len(entries) ** 2
            ),
            line.outcome_key != DEATH,
            not primary,
            _IMPORTANCE[line.importance],
            own[0].rank,
        )

    earlier: dict[str, list[str]] = {key: [] for key in rows}

    def ahead(key: str, seen: dict[str, None]) -> dict[str, None]:
        """The rows that must come before this one, in order, and then itself."""
        if key not in seen:
            for other in earlier[key]:
                ahead(other, seen)
            seen[key] = None
        return seen

    for main in [entry for entry in entries if entry.main and entry.central][:_STRONGEST]:
        first = main.line.outcome_key
        for key in dict.fromkeys(entry.line.outcome_key for entry in entries if entry.rank == main.rank):
            if key not in ahead(first, {}) and not any(entry.line.asked == 2 for entry in rows[key]):
                earlier[key].append(first)
    ordered: dict[str, None] = {}
    for key in sorted(rows, key=merit):
        ahead(key, ordered)
    return list(ordered)
