"""The controls over an answer: its length, wording, filters and exports, and how its question is read."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets

from evidenceqa.answer.naming import capitalised
from evidenceqa.answer.settings import DEFAULT_WORDS
from evidenceqa.display.answer import Answer
from evidenceqa.display.formats import FORMATS
from evidenceqa.question import KINDS, PARTS, Question, read_question
from evidenceqa.widgets.panel import classed, opener, reveal, row

_STRONGEST = ("systematic review", "randomised trial")


class Toolbar(ipywidgets.VBox):
    """Calls ``edit(change)`` with a function from the answer to a new one, and ``export(suffix)``."""

    def __init__(
        self, edit: Callable[[Callable[[Answer], Answer]], object], export: Callable[[str], object]
    ) -> None:
        self.words = ipywidgets.IntSlider(
            DEFAULT_WORDS, min=50, max=1500, step=25, description="Words, at most"
        )
        self.ratio = ipywidgets.FloatSlider(
            0.25, min=0.05, max=1, step=0.05, readout_format=".0%", description="Share of sentences, at most"
        )
        self.unit = ipywidgets.ToggleButtons(options=("Words", "Ratio"), description="Length in")
        self.wording = ipywidgets.ToggleButtons(
            options=[(name.capitalize(), name) for name in ("all", "hedged", "factual")],
            tooltips=("Every quote", "Only quotes that the authors hedged", "Only those without a hedge"),
            description="Wording",
        )
        self.group_by = ipywidgets.ToggleButtons(
            options=(("Study", "study"), ("Finding", "finding")), description="Group by"
        )
        self.design = ipywidgets.Dropdown(description="Design")
        self.years = ipywidgets.IntRangeSlider(description="Years", readout_format="d")
        self.undo = classed(ipywidgets.Button(description="Undo"), "eq-quiet", "eq-hidden")
        self.whats_new = ipywidgets.Button(
            description="What is new?", tooltip="Search again, and keep my edits"
        )
        self.exports = {
            suffix: ipywidgets.Button(description=kind.name, tooltip=kind.purpose)
            for suffix, kind in FORMATS.items()
        }
        for suffix, button in self.exports.items():
            button.on_click(lambda _, suffix=suffix: export(suffix))
        filters = row(classed(self.design, "eq-grow"), classed(self.years, "eq-years"), self.unit)
        self.exclusions = ipywidgets.Checkbox(description="List every record that was left out", indent=False)
        files = classed(row(self.exclusions, *self.exports.values()), "eq-exports")
        lengths = classed(self.words, "eq-grow"), classed(self.ratio, "eq-grow", "eq-hidden")
        openers = self.undo, self.whats_new, opener("Filters", filters), opener("Export", files)
        super().__init__([row(*lengths, self.wording, self.group_by, *openers), filters, files])
        classed(self, "eq-column", "eq-toolbar")

        self._edit, self._showing = edit, False
        self._watch(lambda answer: answer.with_length(**self.length), self.words, self.ratio, self.unit)
        self._watch(lambda answer: answer.with_wording(self.wording.value), self.wording)
        self._watch(lambda answer: answer.with_grouping(self.group_by.value), self.group_by)
        self._watch(lambda answer: answer.with_designs(self.design.value), self.design)
        self._watch(lambda answer: answer.with_years(*self._chosen_years), self.years)

    @property
    def length(self) -> dict[str, Any]:
        if self.unit.value == "Ratio":
            return {"ratio": round(self.ratio.value, 4)}
        return {"words": self.words.value}

    def shaped(self, answer: Answer) -> Answer:
        """The answer with the length, the wording and the grouping that the controls show."""
        return (
            answer.with_length(**self.length)
            .with_wording(self.wording.value)
            .with_grouping(self.group_by.value)
        )

    def show(self, answer: Answer) -> None:
        """Set each control from the answer, which may have been made or edited in Python."""
        settings = answer.settings
        self._showing = True
        try:
            slider = self.ratio if settings.ratio else self.words
            value = settings.ratio or settings.words or 0
            slider.min, slider.max = min(slider.min, value), max(slider.max, value)
            slider.value, self.unit.value = value, "Ratio" if settings.ratio else "Words"
            reveal(self.ratio, settings.ratio)
            reveal(self.words, not settings.ratio)
            self.wording.value, self.group_by.value = settings.wording, settings.group_by
            self._show_designs(answer)
            self._show_years(answer)
        finally:
            self._showing = False

    def enable(self, enabled: bool) -> None:
        """Only the length and the wording apply to an answer that is yet to come."""
        for control in (self.design, self.years, *self.exports.values()):
            control.disabled = not enabled

    @property
    def _chosen_years(self) -> tuple[int | None, int | None]:
        first, last = self.years.value
        return first if first > self.years.min else None, last if last < self.years.max else None

    def _show_designs(self, answer: Answer) -> None:
        present = sorted({(card.design,) for card in answer.studies if card.design})
        choices = dict.fromkeys([(), _STRONGEST, *present, answer.settings.designs])
        self.design.options = tuple(
            (capitalised(" or ".join(each) or "any design"), each) for each in choices
        )
        self.design.value = answer.settings.designs

    def _show_years(self, answer: Answer) -> None:
        first, last = answer.settings.years
        known = [year for year in (first, last, *(card.record.year for card in answer.studies)) if year]
        earliest, latest = min(known, default=0), max(known, default=0)
        reveal(self.years, earliest < latest)
        if earliest < latest:
            # In this order, the lower limit never passes the upper.
            self.years.max = max(latest, self.years.max)
            self.years.min, self.years.max = earliest, latest
            self.years.value = first or earliest, last or latest

    def _watch(self, change: Callable[[Answer], Answer], *controls: ipywidgets.Widget) -> None:
        for control in controls:
            control.observe(partial(self._changed, change), "value")

    def _changed(self, change: Callable[[Answer], Answer], _: object) -> None:
        if not self._showing:
            self._edit(change)


class Corrections(ipywidgets.VBox):
    """A box for each part of the question. Only what the user changes overrides the reader."""

    def __init__(self) -> None:
        self.boxes = {part: ipywidgets.Text(description=part.capitalize()) for part in PARTS}
        kinds = [(f"{kind.capitalize()}{'?' * (' ' in kind)}", kind) for kind in KINDS]
        self.boxes["kind"] = ipywidgets.Dropdown(options=kinds, description="Kind of question")
        self.apply = ipywidgets.Button(description="Ask again")
        boxes = (classed(box, "eq-third") for box in self.boxes.values())
        super().__init__([row(*boxes, self.apply)])
        classed(self, "eq-tray", "eq-corrections", "eq-hidden")
        self._shown: Question | None = None

    def show(self, question: Question | None) -> None:
        self._shown = None
        for part, box in self.boxes.items():
            box.value = getattr(question or Question(text=""), part)
        self._shown = question

    @property
    def question(self) -> Question | None:
        """The question that is shown, with the user's changes."""
        if self._shown is None:
            return None
        values: dict[str, Any] = {part: box.value for part, box in self.boxes.items()}
        changed = {part: value for part, value in values.items() if value != getattr(self._shown, part)}
        return read_question(self._shown, **changed)
