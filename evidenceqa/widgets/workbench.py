"""The workbench: a question, a source, and an answer that the user can shape, edit and export."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import ipywidgets
import traitlets

from evidenceqa.answer.asking import ask
from evidenceqa.answer.model import Answer
from evidenceqa.errors import EvidenceError
from evidenceqa.exports import export, saved
from evidenceqa.question import Question, read_question
from evidenceqa.reading.study import Study
from evidenceqa.sources.files import Upload
from evidenceqa.sources.pubmed import PubMed
from evidenceqa.sources.sample import load_sample
from evidenceqa.views import html
from evidenceqa.views.page import Page
from evidenceqa.widgets.corrections import Corrections
from evidenceqa.widgets.panel import Panel, classed, on_enter, reveal, row
from evidenceqa.widgets.sheet import Sheet
from evidenceqa.widgets.sources import SourcePicker
from evidenceqa.widgets.status import Status
from evidenceqa.widgets.toolbar import Toolbar
from evidenceqa.widgets.transfer import Downloader

_MOST_UNDONE = 50
_WORDS_IN_NAME = 8


class Workbench(Panel):
    """Opens on ``answer``, or on an example from the sample library, with no use of the network.

    ``workbench.answer`` is always what the page shows, with the user's edits, and can be assigned. It is
    None while a question is being answered, and after a failure. ``pubmed`` replaces ``PubMed()``.
    """

    answer = traitlets.Instance(Answer, allow_none=True)

    def __init__(self, answer: Answer | None = None, *, pubmed: PubMed | None = None) -> None:
        self.question = ipywidgets.Text(description="Question", placeholder="Does aspirin prevent stroke?")
        self.ask_button = ipywidgets.Button(description="Ask", button_style="primary")
        self.source = SourcePicker(cache(lambda: pubmed or PubMed()), self.open_saved)
        self.corrections = Corrections()
        self.status = Status()
        self.toolbar = Toolbar(self._shape, self._export)
        self.sheet = Sheet(self._act)
        self._downloader = Downloader()
        self._earlier: list[Answer] = []
        self._asked: Question | None = None
        super().__init__(
            classed(row(classed(self.question, "eq-grow"), self.ask_button), "eq-asking"),
            self.source,
            self.corrections,
            self.status,
            self.toolbar,
            self.sheet,
            self._downloader,
        )
        self._connect()
        self.answer = answer or ask(load_sample().questions[0], load_sample())

    def ask(self, *_: object) -> None:
        """Answer the question in the box, in the background. ``status.wait()`` waits for it."""
        self.status.cancel()
        # An old answer must never stand under a new question, even if the new one fails.
        self._replace(None)
        with self.status.reporting():
            question = self.corrections.question or read_question(self.question.value)
            open_source, options = self.source.chosen()
            options |= self.toolbar.length | {"wording": self.toolbar.wording.value}
            options["preview"] = self.status.if_wanted(self.sheet.preview)
            self._asked = question
            self.status.run(
                lambda progress: ask(question, open_source(progress), progress=progress, **options),
                lambda answer: self._replace(answer.with_grouping(self.toolbar.group_by.value)),
                [self.ask_button, self.corrections.apply],
                undone=self._draw,
            )

    def undo(self, *_: object) -> None:
        """Go back to the answer as it was before the last edit or question."""
        if self._earlier:
            self.status.cancel()
            self._asked = None
            self.answer = self._earlier.pop()

    def open_saved(self, uploads: list[Upload]) -> None:
        """Show an answer that was exported as JSON."""
        self.status.cancel()
        with self.status.reporting():
            self._asked = None
            self._replace(saved.read(bytes(uploads[0].data), uploads[0].name))

    def plain(self) -> str:
        return html.render_body(Page(self.answer)) if self.answer else ""

    def _connect(self) -> None:
        self.observe(self._show, "answer")
        self.toolbar.undo.on_click(self.undo)
        self.question.observe(self._reread, "value")
        for button in (self.ask_button, self.corrections.apply):
            button.on_click(self.ask)
        for box in (self.question, self.source.path, self.source.library, *self.corrections.boxes.values()):
            on_enter(box, self.ask)
        for control in (self.source.choice, *self.corrections.boxes.values()):
            control.observe(lambda _: self._rebuild_query(keep_edit=True), "value")
        self.source.examples.observe(self._ask_example, "value")
        self.source.to_pubmed.on_click(self._ask_pubmed)

    def _reread(self, _: object) -> None:
        """As the user types. A question that cannot be read yet is reported when it is asked."""
        question = None
        with suppress(EvidenceError):
            question = read_question(self.question.value)
        self.corrections.show(question)
        self._rebuild_query(keep_edit=False)

    def _rebuild_query(self, *, keep_edit: bool) -> None:
        with suppress(EvidenceError):
            self.source.follow(self.corrections.question, keep_edit=keep_edit)

    def _ask_example(self, change: dict[str, Any]) -> None:
        if change["new"]:
            self.question.value, self.source.examples.value = change["new"], ""
            self.ask()

    def _ask_pubmed(self, _: object) -> None:
        self.source.choice.value = "PubMed"
        self.ask()

    def _show(self, change: dict[str, Any]) -> None:
        answer, old = change["new"], change["old"]
        if answer and answer.question != (old.question if old else self._asked):
            self.question.value = answer.question.text
            self.corrections.show(answer.question)
            self._rebuild_query(keep_edit=False)
        if answer:
            self.toolbar.show(answer)
        self.toolbar.enable(answer is not None)
        reveal(self.toolbar.undo, self._earlier)
        self._draw()

    def _draw(self) -> None:
        self.sheet.show(self.answer)

    def _replace(self, answer: Answer | None) -> None:
        """Show another answer, and keep this one for Undo."""
        if self.answer and self.answer != answer:
            self._earlier = [*self._earlier, self.answer][-_MOST_UNDONE:]
        self.answer = answer

    def _shape(self, change: Callable[[Answer], Answer]) -> None:
        if self.answer:
            with self.status.reporting():
                self.answer = change(self.answer)

    def _act(self, name: str, key: str, value: Any) -> None:
        if name == "correct":
            reveal(self.corrections, True)
            self.corrections.boxes["treatment"].focus()
        elif name == "more":
            self._read_more()
        elif answer := self.answer:
            edits = {
                "drop": lambda: answer.drop(key),
                "restore": lambda: answer.restore(key),
                "pin": lambda: answer.pin(key, bool(value)),
                "relabel": lambda: answer.relabel(key, value),
                "verdict": lambda: answer.correct(key, value),
            }
            with self.status.reporting():
                self._replace(edits[name]())

    def _read_more(self) -> None:
        """The studies join the answer as it stands once they are read, so no edit meanwhile is lost."""

        def add(studies: list[Study]) -> None:
            if self.answer:
                self._replace(self.answer.with_studies(studies))

        if answer := self.answer:
            self.status.run(lambda progress: answer.read_next(progress=progress), add, [self.ask_button])

    def _export(self, suffix: str) -> None:
        if self.answer:
            with self.status.reporting():
                words = re.findall(r"\w{1,20}", self.answer.question.text.lower())[:_WORDS_IN_NAME]
                name = "-".join(words) + suffix
                self._downloader.offer(
                    name, export(self.answer, name, exclusions=self.toolbar.exclusions.value)
                )
