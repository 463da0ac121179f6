"""Forest plots: estimates with their intervals, like measures together, and nothing pooled."""

import math
import textwrap
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evidenceqa.answer.card import Quote
from evidenceqa.answer.model import Answer
from evidenceqa.text.effects import RATIOS, Effect
from evidenceqa.views.figures import INK, MUTED
from evidenceqa.views.pictures.outcomes import outcome_words
from evidenceqa.views.pictures.results import quoted_studies_results

# A number needed to treat has no line of no effect, and one arm's rate compares nothing.
_NAMES = {
    "RR": "Relative risk",
    "OR": "Odds ratio",
    "HR": "Hazard ratio",
    "SMD": "Standardised mean difference",
    "MD": "Mean difference",
    "RD": "Risk difference",
    "RRR": "Relative risk reduction",
    "RRI": "Relative risk increase",
}
_RATIO_AXES = ((0.5, 1, 2), (0.2, 0.5, 1, 2, 5), (0.1, 0.3, 1, 3, 10), (0.01, 0.1, 1, 10, 100))


@dataclass(frozen=True)
class ForestRow:
    """One estimate. ``outcome`` is the abstract's own words for what it measures."""

    study: str
    outcome: str
    effect: Effect
    low: float
    high: float
    quote: Quote

    @property
    def label(self) -> str:
        return "\n".join(textwrap.fill(part, 44) for part in (self.study, self.outcome))

    @property
    def figures(self) -> str:
        level = f"{self.effect.level:g}% CI " if self.effect.level not in (None, 95) else ""
        numbers = self.effect.estimate, self.low, self.high
        places = max(len(f"{number:.8f}".rstrip("0").partition(".")[2]) for number in numbers)
        estimate, low, high = (f"{number:.{places}f}".replace("-", "−") for number in numbers)
        return f"{estimate} ({level}{low} to {high})"


@dataclass(frozen=True)
class ForestPlot:
    """The estimates of one measure, about its line of no difference."""

    measure: str
    rows: tuple[ForestRow, ...]

    caption = (
        "Estimates and confidence intervals as the abstracts print them. Outcomes differ from row to row, "
        "and so does the side that is better: read the words. Nothing is pooled."
    )

    @property
    def log(self) -> bool:
        return self.measure in RATIOS

    @property
    def shares_scale(self) -> bool:
        """Whether the rows have one unit. Millimetres and days do not, nor 3% and 0.03."""
        return self.log or self.measure == "SMD"

    @property
    def name(self) -> str:
        return _NAMES[self.measure]

    @property
    def title(self) -> str:
        scale = "log scale" if self.log else "" if self.shares_scale else "each row on its own scale"
        return ", ".join(filter(None, [self.name, scale]))

    @cached_property
    def ticks(self) -> tuple[float, ...]:
        """From one end of the axis to the other, with no difference in the middle."""
        if self.log:
            low, high = min(row.low for row in self.rows), max(row.high for row in self.rows)
            return next(
                (axis for axis in _RATIO_AXES if axis[0] <= low and high <= axis[-1]), _RATIO_AXES[-1]
            )
        if not self.shares_scale:
            return (0,)
        reach = math.ceil(max(map(_extent, self.rows)))
        return (-reach, 0, reach)

    def points(self, row: ForestRow) -> tuple[float, ...]:
        """A row's lower bound, estimate and upper bound, in the axis's units and within its limits."""
        values = row.low, row.effect.estimate, row.high
        if not self.shares_scale:
            return tuple(value / _extent(row) for value in values)
        return tuple(min(max(value, self.ticks[0]), self.ticks[-1]) for value in values)

    def runs_off(self, row: ForestRow) -> tuple[bool, bool]:
        """Whether the interval goes beyond the left end of the axis, and beyond the right."""
        return self.log and row.low < self.ticks[0], self.log and row.high > self.ticks[-1]

    def place(self, point: float) -> float:
        """Where a point lies on the axis, from 0 to 100."""
        share = math.log(point, self.ticks[-1]) if self.log else point / (self.ticks[-1] or 1)
        return round(50 + 50 * share, 1)

    def places(self, row: ForestRow) -> tuple[float, ...]:
        return tuple(map(self.place, self.points(row)))

    def plot(self, ax: Any) -> Any:
        """Draw on these matplotlib axes, and return them."""
        for height, row in enumerate(self.rows):
            low, estimate, high = self.points(row)
            ax.plot([low, high], [height, height], color=INK, linewidth=1.2)
            ax.plot(estimate, height, "s", color=INK, markersize=5)
            for point, arrow, beyond in zip((low, high), "<>", self.runs_off(row), strict=True):
                if beyond:
                    ax.plot(point, height, arrow, color=INK, markersize=5)
            ax.text(1.04, height, row.figures, va="center", transform=ax.get_yaxis_transform())
        reach = (self.ticks[-1] or 1) * 1.1
        ax.set(xscale="log" if self.log else "linear", ylim=(len(self.rows) - 0.5, -0.5))
        ax.set_xlim(1 / reach if self.log else -reach, reach)
        ax.set_xticks(self.ticks, [f"{tick:g}" for tick in self.ticks])
        ax.minorticks_off()
        ax.axvline(1 if self.log else 0, color=MUTED, linewidth=0.7)
        ax.set_yticks(range(len(self.rows)), [row.label for row in self.rows], parse_math=False)
        ax.tick_params(axis="y", length=0)
        ax.spines[["top", "right", "left"]].set_visible(False)
        return ax


def forest_plots(answer: Answer) -> list[ForestPlot]:
    """A plot for each measure that the quoted studies give with an interval that holds its estimate."""
    rows = [
        ForestRow(study, outcome_words(quote, effect), effect, effect.low, effect.high, quote)
        for study, quote in quoted_studies_results(answer)
        for effect in quote.effects
        if effect.low is not None and effect.high is not None and effect.consistent
        if quote.detail != "within one arm"
    ]
    by_measure = {measure: tuple(row for row in rows if row.effect.measure == measure) for measure in _NAMES}
    return [ForestPlot(measure, found) for measure, found in by_measure.items() if found]


def _extent(row: ForestRow) -> float:
    return max(abs(row.low), abs(row.high)) or 1
