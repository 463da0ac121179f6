"""The outcome table in words and in places on an axis, which every view and export shares."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from evidenceqa.answer.absolute import read_shares
from evidenceqa.answer.card import OUTRUNS, Card, Line
from evidenceqa.answer.naming import capitalised, counted, listed, shortened, study_name
from evidenceqa.answer.table import Outcome, StudyLine, first_screen
from evidenceqa.display.wording import MARKS, Mark, trust_words
from evidenceqa.patterns import Patterns
from evidenceqa.reading.study import WITHIN_ONE_ARM, Finding
from evidenceqa.records import Record
from evidenceqa.terms.words import name_key
from evidenceqa.text.effects import RATIOS, Effect
from evidenceqa.text.numbers import find_numbers

TITLE = "What the studies found"
COLUMNS = ("Study", "Result", "Each arm", "Effect")
TICKS = (0.2, 0.5, 1, 2, 5)
CAPTION = (
    "A line for each result, the strongest study first. Nothing is pooled, and lines are not votes. "
    "Figures are as printed, with 95% intervals; those marked † are worked out from the two shares. "
    "Words on how a study was run are its abstract's: where none are shown, it may not have said."
)
AXIS_CAPTION = (
    "Ratios lie on a log axis, and a hollow mark is a difference on its own scale. "
    "Left is lower, which is not always better."
)
_LONGEST_NAME, _HARMS_NAMED = 160, 4
_PATTERNS = Patterns("common", ignore_case=True)
_VERDICTS = {
    "better": ("benefits", "Better"),
    "worse": ("harms", "Worse"),
    "no clear difference": ("no clear difference", "No clear difference"),
    "mixed": ("direction unclear", "Mixed results"),
    "differs": ("direction unclear", "Differs; no better side named"),
    "figures only": ("direction unclear", "Figures, with no verdict"),
    "evidence lacking": ("direction unclear", "Evidence lacking"),
    "unclear": ("direction unclear", "Unclear: read the sentence"),
    "improved": ("within one arm", "Improved within one arm"),
    "worsened": ("within one arm", "Worsened within one arm"),
    "reported": ("within one arm", "Reported"),
}


class ArmFigure(NamedTuple):
    """``share`` is the length of its bar, from 0 to 100, where the figure is a share of patients."""

    arm: str
    figure: str
    share: float | None


class Whisker(NamedTuple):
    """An estimate and its bounds on an axis from 0 to 100, where 50 is no difference."""

    low: float
    estimate: float
    high: float
    ratio: bool


class Cells(NamedTuple):
    """A line of the table, ready to be shown. ``folded`` says that the first screen has no room for it."""

    line: Line
    card: Card
    record: Record
    folded: bool
    study: str
    facts: str
    trust: tuple[str, ...]
    mark: Mark
    verdict: str
    remarks: tuple[str, ...]
    arms: tuple[ArmFigure, ...]
    effect: str
    absolute: str
    whisker: Whisker | None

    @property
    def texts(self) -> tuple[list[str], ...]:
        """The lines of text in each of ``COLUMNS``."""
        arms = [": ".join(filter(None, arm[:2])) for arm in self.arms]
        result = [f"{self.mark.sign} {self.verdict}", " · ".join(self.remarks)]
        cells = [self.study, self.facts, *self.trust], result, arms, [self.effect, self.absolute]
        return tuple(list(filter(None, cell)) for cell in cells)


class Row(NamedTuple):
    name: str
    lines: tuple[Cells, ...]

    @property
    def folded(self) -> bool:
        return all(cells.folded for cells in self.lines)


class Block(NamedTuple):
    """The rows under one heading."""

    heading: str
    rows: tuple[Row, ...]

    @property
    def folded(self) -> bool:
        return all(row.folded for row in self.rows)


class OutcomeTable(NamedTuple):
    """``rest`` says what the first screen leaves out, and is empty if it leaves out nothing."""

    blocks: tuple[Block, ...]
    rest: str

    @property
    def lines(self) -> list[Cells]:
        return [cells for block in self.blocks for row in block.rows for cells in row.lines]

    @property
    def caption(self) -> str:
        return f"{CAPTION} {AXIS_CAPTION}" if any(cells.whisker for cells in self.lines) else CAPTION


def lay_out(outcomes: Sequence[Outcome], *, whole: bool = True) -> OutcomeTable:
    """The whole table, or only its first screen."""
    first = first_screen(outcomes)
    blocks = []
    for heading, group in groupby(outcomes, lambda outcome: outcome.heading):
        rows = [
            Row(capitalised(shortened(outcome.name, _LONGEST_NAME)), lines)
            for outcome in group
            if (
                lines := tuple(
                    _cells(e, outcome, e.line.key not in first)
                    for e in outcome.entries
                    if whole or e.line.key in first
                )
            )
        ]
        blocks += [Block(heading, tuple(rows))] * bool(rows)
    folded = [entry for outcome in outcomes for entry in outcome.entries if entry.line.key not in first]
    return OutcomeTable(tuple(blocks), _rest(folded))


def place_of(ratio: float) -> float:
    """Where a ratio lies on the axis. One that is off it lies at its end."""
    return round(50 + 50 * math.log(min(max(ratio, TICKS[0]), TICKS[-1]), TICKS[-1]), 1)


def effect_words(finding: Finding) -> str:
    """Such as "HR 0.83 (0.74 to 0.93)", with each number in the digits that were printed."""
    effect, text = finding.estimate, finding.effect or ""
    if not effect or not effect.consistent or (effect.measure == "OTHER" and effect.low is None):
        return ""

    def printed(value: float) -> str:
        number = next((n for n in find_numbers(text) if abs(n.value) == abs(value)), None)
        digits = text[number.start : number.end].lstrip("minus−–‐‑‒+- ") if number else f"{abs(value):g}"
        return (
            "−" * (value < 0)
            + digits
            + "%" * bool(number and text[number.end :].lstrip().startswith(("%", "per")))
        )

    words = f"{effect.measure.replace('OTHER', 'Estimate')} {printed(effect.estimate)}"
    if effect.low is not None and effect.high is not None:
        level = f"{effect.level:g}% CI " if effect.level not in (None, 95) else ""
        words += f" ({level}{printed(effect.low)} to {printed(effect.high)})"
    return (
        f"{words}, for {finding.comparator} against {finding.arm}" if _is_reversed(effect, finding) else words
    )


def absolute_words(line: Line) -> str:
    """Such as "3.2 fewer in 100†; NNT 32† (median of 4 years)"."""
    if not (difference := line.difference):
        return ""
    points = difference.points
    size = f"{abs(points):.{1 if abs(points) >= 1 else 2}f}".rstrip("0").rstrip(".")
    words = f"{size} {'more' if points > 0 else 'fewer'} in 100†" if points else "The same in 100†"
    words = f"“{line.words}”: {words}" if _is_opposite(line) else words
    if line.needed:
        span = difference.span or "time span unclear"
        words += f"; {'NNT' if line.finding.verdict == 'better' else 'NNH'} {line.needed:,}† ({span})"
    return words


def _cells(entry: StudyLine, outcome: Outcome, folded: bool) -> Cells:
    card, line, finding = entry.card, entry.line, entry.line.finding
    section, verdict = _VERDICTS[finding.verdict]
    shares = read_shares(finding) if finding.shares else None
    arms = [ArmFigure(line.treatment.name, finding.value or "", shares and shares[0])]
    if finding.comparator:
        arms.append(ArmFigure(line.against.name, finding.comparator_value or "", shares and shares[1]))
    elif finding.comparator_value:
        arms.append(ArmFigure("control", finding.comparator_value, shares and shares[1]))
    if _is_opposite(line):
        arms = [
            arm._replace(figure=f"{arm.figure} ({shortened(line.words, 24)})") if arm.figure else arm
            for arm in arms
        ]
    return Cells(
        line=line,
        card=card,
        record=finding.record,
        folded=folded,
        study=study_name(finding.record, *card.said("acronym")),
        facts=_facts(entry),
        trust=tuple(trust_words(card) if entry.main else ()),
        mark=MARKS[section],
        verdict="Non-inferior" if finding.non_inferior and not finding.turned else verdict,
        remarks=tuple(_remarks(entry, outcome)),
        arms=tuple(arms),
        effect=effect_words(finding),
        absolute=absolute_words(line),
        whisker=None if finding.verdict in WITHIN_ONE_ARM else _whisker(finding.estimate),
    )


def _facts(entry: StudyLine) -> str:
    """The doses are all that the study names, so they stand with it and not with a result."""
    card, line = entry.card, entry.line
    design = capitalised(card.design) if card.design != "other" else "Design unclear"
    size = (
        counted(card.studies, "study", "studies") if card.studies else "",
        card.size and f"n = {card.size:,}",
    )
    facts = ", ".join(str(each) for each in (design, *size, *card.said("duration")) if each)
    doses = [
        f"{shortened(side.name, 30)} {side.dose}" for side in (line.treatment, line.against) if side.dose
    ]
    people = f"in {shortened(card.population, 70)}" * bool(card.population and (entry.main or card.indirect))
    return "; ".join(
        filter(None, [facts, people, f"doses named: {' and '.join(doses)}" * bool(doses and entry.main)])
    )


def _remarks(entry: StudyLine, outcome: Outcome) -> Iterator[str]:
    card, line, finding = entry.card, entry.line, entry.line.finding
    words = shortened(line.words, _LONGEST_NAME)
    times = [
        time
        for time in finding.times[:1]
        if len(finding.times) == 1 and time not in (words, *card.said("duration"))
    ]
    said = {
        f"“{words}”": name_key(line.words) != name_key(outcome.name),
        "".join(times): times and times[0] not in words,
        "primary": finding.primary,
        "subgroup or post hoc": finding.subgroup,
        "hedged": finding.hedged,
        f"“{finding.certainty}”": finding.certainty,
        "from a further report": line.report,
        f"indirect: {card.indirect}": card.indirect,
        "set by the user": line.set_by == "user",
        "its conclusion is more favourable": entry.main and OUTRUNS in card.cautions,
        "expression of concern": any("of concern" in caution for caution in card.cautions),
    }
    return (remark for remark, holds in said.items() if holds)


def _is_opposite(line: Line) -> bool:
    """Whether its figures count the absence of its row's outcome, as survival does in the row for death."""
    return bool(_PATTERNS.absence.search(line.words)) != bool(_PATTERNS.absence.search(line.outcome))


def _is_reversed(effect: Effect, finding: Finding) -> bool:
    """Whether it was printed for the comparator against the treatment."""
    # A hazard ratio is of the event, so it runs against an outcome such as "survival".
    counts_events = finding.shares and not _PATTERNS.absence.search(finding.outcome)
    follows_level = effect.measure in ("RR", "OR") or (effect.measure == "HR" and counts_events)
    if follows_level and finding.level and finding.verdict in ("better", "worse"):
        return bool(finding.comparator) and (effect.estimate > 1) != (finding.level == "higher")
    return finding.turned


def _whisker(effect: Effect | None) -> Whisker | None:
    if not effect or effect.low is None or effect.high is None or not effect.consistent:
        return None
    values = effect.low, effect.estimate, effect.high
    if effect.measure in RATIOS:
        low, estimate, high = map(place_of, values)
    elif effect.measure in ("MD", "SMD", "RD"):
        low, estimate, high = (round(50 + 40 * value / (max(map(abs, values)) or 1), 1) for value in values)
    elif effect.measure in ("RRR", "RRI") and effect.high > 1:
        sign = 1 if effect.measure == "RRI" else -1
        low, estimate, high = sorted(place_of(1 + sign * value / 100) for value in values)
    else:
        return None
    return Whisker(low, estimate, high, effect.measure not in ("MD", "SMD", "RD"))


def _rest(folded: Sequence[StudyLine]) -> str:
    if not folded:
        return ""
    ranked = sorted(folded, key=lambda entry: entry.rank)
    worse = list(
        dict.fromkeys(shortened(e.line.outcome, 40) for e in ranked if e.line.finding.verdict == "worse")
    )
    harms = listed([*worse[:_HARMS_NAMED], *["others"] * (len(worse) > _HARMS_NAMED)])
    studies = counted(len({entry.rank for entry in folded}), "study", "studies")
    return f"{counted(len(folded), 'more line')} from {studies}" + f", with worse results for {harms}" * bool(
        worse
    )
