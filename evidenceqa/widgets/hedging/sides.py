"""A question's hedged and factual evidence, side by side."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import ipywidgets

from evidenceqa.asking import ask
from evidenceqa.display.answer import Answer
from evidenceqa.display.look import fill
from evidenceqa.sources.sample import load_sample
from evidenceqa.widgets.panel import classed, on_enter, reveal, row
from evidenceqa.widgets.research.frame import ResearchPanel, watch
from evidenceqa.widgets.status import Status

_TEMPLATE = Path(__file__).with_name("sides.html")


class SideBySide(ResearchPanel):
    """A question's hedged and factual quotes in two columns.

    Parameters
    ----------
    source : optional
        Any source that ``ask`` takes. The default is the sample.
    questions : str or iterable of str, optional
        One question, or several to choose from. The first is asked at once.

    Attributes
    ----------
    questions : list of str
        The questions on offer.
    answer : Answer or None
        The last answer.
    """

    def __init__(self, source: Any = None, questions: str | Iterable[str] = ()) -> None:
        self._source = load_sample() if source is None else source
        given = [questions] if isinstance(questions, str) else list(questions)
        questions = [*filter(None, given)] or list(getattr(self._source, "questions", ()))
        self.questions = questions
        self.answer: Answer | None = None
        self.question = ipywidgets.Text(questions[0] if questions else "", description="Question")
        self.examples = ipywidgets.Dropdown(options=questions, description="Examples")
        self.button = ipywidgets.Button(description="Compare", button_style="primary")
        self.method = ipywidgets.Dropdown(
            options={"Default": "default", "The papers' methods": "paper"}, description="Method"
        )
        self.words = ipywidgets.IntSlider(
            150, 50, 600, 50, description="Words a side", continuous_update=False
        )
        self.status, self.page = Status(), ipywidgets.HTML()
        reveal(self.examples, len(questions) > 1)
        super().__init__(
            row(classed(self.question, "eq-grow"), self.button),
            row(classed(self.examples, "eq-grow"), self.method, self.words),
            self.status,
            self.page,
            pages=[self.page],
        )
        compare = self.status.guard(self._compare, self._clear)
        self.button.on_click(compare)
        on_enter(self.question, compare)
        watch(lambda change: setattr(self.question, "value", change.new), self.examples)
        watch(compare, self.examples, self.method)
        watch(self.status.guard(self._show, self._clear), self.words)
        if questions:
            compare()

    def _compare(self) -> None:
        self.answer = ask(self.question.value, self._source, method=self.method.value)
        self._show()

    def _show(self) -> None:
        if self.answer is not None:
            answer = self.answer.with_length(self.words.value)
            sides = {
                "Stated without a hedge": answer.with_wording("factual"),
                "Hedged": answer.with_wording("hedged"),
            }
            self.page.value = fill(_TEMPLATE, answer=answer, sides=sides)

    def _clear(self) -> None:
        self.answer, self.page.value = None, ""
