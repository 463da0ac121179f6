"""Correcting how a question is read."""

from typing import Any

import ipywidgets

from evidenceqa.question import KINDS, PARTS, Question, read_question
from evidenceqa.widgets.panel import classed, row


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
