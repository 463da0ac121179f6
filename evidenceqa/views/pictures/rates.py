"""Rates by arm."""

import textwrap
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from evidenceqa.answer.card import ArmRate, Quote
from evidenceqa.answer.model import Answer
from evidenceqa.views.figures import MUTED
from evidenceqa.views.pictures.results import quoted_studies_results
from evidenceqa.views.wording import capitalised


@dataclass(frozen=True)
class RateChart:
    """One outcome of one study, as the share of each arm that had it."""

    study: str
    outcome: str
    rates: tuple[ArmRate, ...]
    quote: Quote

    title = "Rates by arm"
    caption = (
        "Each arm's percentage, of patients or of change: read the words. A longer bar is more, not better."
    )

    @staticmethod
    def printed(rate: ArmRate) -> str:
        return f"{round(rate.percent, 1):g}% (from counts)" if rate.computed else f"{rate.percent:g}%"

    @property
    def figures(self) -> str:
        return "; ".join(f"{rate.arm} {self.printed(rate)}" for rate in self.rates)

    def plot(self, ax: Any) -> Any:
        """Draw on these matplotlib axes, and return them."""
        places = range(len(self.rates))
        bars = ax.barh(places, [rate.percent for rate in self.rates], height=0.55, color=MUTED)
        ax.bar_label(bars, [self.printed(rate) for rate in self.rates], padding=4)
        ax.set_yticks(places, [textwrap.fill(rate.arm, 40) for rate in self.rates], parse_math=False)
        ax.set(xlim=(0, 100), ylim=(len(self.rates) - 0.5, -0.5), xticks=[])
        ax.tick_params(axis="y", length=0)
        ax.spines[["top", "right", "bottom"]].set_visible(False)
        return ax


def rate_charts(answer: Answer) -> list[RateChart]:
    """A chart for each outcome whose rate a quoted study gives for two arms or more."""
    charts = []
    for study, quote in quoted_studies_results(answer):
        for outcome, group in groupby(quote.rates, lambda rate: rate.outcome):
            rates = tuple(group)
            if len(rates) > 1 and all(0 <= rate.percent <= 100 for rate in rates):
                # Two outcomes under one name cannot be told apart, and an unnamed one needs its sentence.
                clear = outcome and len({rate.arm for rate in rates}) == len(rates)
                charts.append(RateChart(study, capitalised(outcome) if clear else quote.text, rates, quote))
    return charts
