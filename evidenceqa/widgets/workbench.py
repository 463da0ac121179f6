"""The workbench: a question, a source, and an answer that the user can shape, edit, keep and export."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import ipywidgets
import traitlets

from evidenceqa.answer.naming import listed
from evidenceqa.asking import ask
from evidenceqa.asking.updating import ask_within, own_source, update, with_edits_of
from evidenceqa.display import html, origins
from evidenceqa.display.answer import Answer, read_answer
from evidenceqa.display.formats import export
from evidenceqa.display.keeping import Kept
from evidenceqa.display.page import Page
from evidenceqa.errors import EvidenceError
from evidenceqa.progress import Progress
from evidenceqa.question import Question, read_question
from evidenceqa.reading.study import Study
from evidenceqa.sources.files import Upload
from evidenceqa.sources.pubmed import PubMed
from evidenceqa.sources.sample import load_sample
from evidenceqa.widgets.answer_view import AnswerView
from evidenceqa.widgets.panel import Downloader, Panel, classed, on_enter, opener, reveal, row
from evidenceqa.widgets.questions import MyQuestions
from evidenceqa.widgets.sources import SAVED, Chosen, SourcePicker
from evidenceqa.widgets.status import Status
from evidenceqa.widgets.toolbar import Corrections, Toolbar

_MOST_UNDONE = 50
_WORDS_IN_NAME = 8


class _Step(NamedTuple):
    """An answer that was on the page, with its source and its place among the kept questions."""

    answer: Answer
    chosen: Chosen
    kept: Kept | None


class Workbench(Panel):
    """Ask questions, and shape, edit and export the answers, in a notebook or the app.

    Parameters
    ----------
    answer : Answer, optional
        What to open on. By default it is an example from the sample library, which needs no network.
    pubmed : PubMed, optional
        Replaces ``PubMed()``.
    keep : bool
        Whether answers may be kept in the user's data folder, under "My questions".

    Attributes
    ----------
    answer : Answer or None
        What the page shows, with the user's edits. It can be assigned. It is None while a question is being
        answered, and after a failure.
    """

    answer = traitlets.Instance(Answer, allow_none=True)

    def __init__(
        self, answer: Answer | None = None, *, pubmed: PubMed | None = None, keep: bool = True
    ) -> None:
        self._pubmed = cache(lambda: pubmed or PubMed())
        self.question = ipywidgets.Text(description="Question", placeholder="Does aspirin prevent stroke?")
        self.ask_button = ipywidgets.Button(description="Ask", button_style="primary")
        self.status = Status()
        self.source = SourcePicker(self._pubmed, self.status, self.open_saved)
        self.questions = MyQuestions(self.status, self.reopen, allowed=keep)
        self.corrections = Corrections()
        self.toolbar = Toolbar(self._shape, self._export)
        self.view = AnswerView(self._act)
        self._downloader = Downloader()
        self._earlier: list[_Step] = []
        self._chosen, self._own_change = Chosen(kind="Sample"), False
        self.list_button = opener("My questions", self.questions)
        super().__init__(
            classed(row(classed(self.question, "eq-grow"), self.ask_button, self.list_button), "eq-asking"),
            self.questions,
            self.source,
            self.corrections,
            self.status,
            self.toolbar,
            self.view,
            self._downloader,
            tab=self.questions.tab,
        )
        self._start(answer)
        self._connect()

    def ask(self, *_: object, afresh: bool = False) -> None:
        """Answer the question in the box, in the background. ``status.wait()`` waits for it.

        The same question keeps its edits and filters, unless it is asked ``afresh``.
        """
        self.status.cancel()
        chosen, last = self.source.chosen, self._step or next(reversed(self._earlier), None)
        if chosen.kind == "Files" and (file := self.source.files.saved_answer()):
            self.source.files.path.value = self.source.files.pasted.value = ""
            return self.open_saved([file])
        # An old answer must never stand under a new question, even if the new one fails.
        self._show_step(None)
        with self.status.reporting():
            question = self.corrections.question or read_question(self.question.value)
            chosen.check()
            if chosen.kind == SAVED and not last:
                raise EvidenceError("Open a saved answer, or choose another source to ask.")
            again = last if last and not afresh and last.answer.question.text == question.text else None
            options = self._options(again)

            def work(progress: Progress) -> tuple[Answer, list[str]]:
                if chosen.kind == SAVED and last:
                    answer = ask_within(last.answer, question, progress=progress, **options)
                else:
                    source = self._open(chosen, progress)
                    own: dict[str, Any] = {"query": chosen.query or None, "limit": chosen.limit}
                    answer = ask(question, source, progress=progress, **options | own)
                return with_edits_of(again.answer, answer) if again else (answer, [])

            def done(result: tuple[Answer, list[str]]) -> None:
                # A kept answer is replaced only by one with all its edits, from the same kind of source.
                replaces = again and not result[1] and again.chosen.kind == chosen.kind
                self._show_new(result[0], chosen, again.kept if again and replaces else None)
                if result[1]:
                    self.status.say(
                        f"Your edits to {listed(result[1])} do not fit this answer. The earlier one has them."
                    )
                elif last and not again and (last.answer.settings.designs or any(last.answer.settings.years)):
                    self.status.say("The last question's filters on design and years are now off.")

            self.status.run(work, done, self._asking_buttons, undone=self._draw)
        return None

    def whats_new(self, *_: object) -> None:
        """Ask the open question again of its source, or of another that is chosen, and show what changed."""
        self.status.cancel()
        if not (before := self.answer):
            return
        chosen = self.source.chosen

        def work(progress: Progress) -> Answer:
            if chosen.kind != SAVED:
                source = self._open(chosen, progress)
                return update(before, source, query=chosen.query, limit=chosen.limit, progress=progress)
            sources = [self._pubmed() if isinstance(each, PubMed) else each for each in own_source(before)]
            return update(before, sources, progress=progress)

        def done(answer: Answer) -> None:
            # She may have gone on editing meanwhile.
            if (now := self.answer) and now is not before:
                answer = replace(with_edits_of(now, answer)[0], settings=now.settings)
            self._show_new(answer, chosen, self.questions.current)

        with self.status.reporting():
            chosen.check()
            self.status.run(work, done, self._asking_buttons)

    def undo(self, *_: object) -> None:
        """Take back the last edit or question. The length, the wording and the grouping stay as they are."""
        if self._earlier:
            self.status.cancel()
            step, now = self._earlier.pop(), self.answer
            same = now and now.search is step.answer.search
            answer = (
                replace(step.answer, settings=now.settings)
                if now and same
                else self.toolbar.shaped(step.answer)
            )
            if not same:
                self.questions.finish()
                self.questions.current = step.kept
            self._show_step(step._replace(answer=answer), remember=False, with_source=not same)
            if self.questions.current:
                self.questions.keep(answer, step.chosen)

    def reopen(self, name: str) -> None:
        """Show a kept question, by its id."""
        self.status.cancel()
        before = self._step
        answer, chosen = self.questions.load(name)
        # The file may be newer than this page's earlier steps, which Undo would write over it.
        steps = [*self._earlier, *[before] * bool(before)]
        self._earlier = [step for step in steps if step and not (step.kept and step.kept.id == name)]
        self._show_step(_Step(answer, chosen, None), remember=False, with_source=True)

    def open_saved(self, uploads: list[Upload]) -> None:
        """Show an answer that was exported as JSON."""
        self.status.cancel()
        with self.status.reporting():
            answer = read_answer(bytes(uploads[0].data), uploads[0].name)
            self._show_step(_Step(answer, Chosen(), None), with_source=True)
            self.questions.begin(answer, Chosen())
            self._keep_tab()

    def plain(self) -> str:
        return html.render_body(Page(self.answer)) if self.answer else ""

    @property
    def _step(self) -> _Step | None:
        return _Step(self.answer, self._chosen, self.questions.current) if self.answer else None

    @property
    def _asking_buttons(self) -> list[ipywidgets.Button]:
        return [self.ask_button, self.corrections.apply, self.toolbar.whats_new]

    def _start(self, answer: Answer | None) -> None:
        name, chosen = ("", None) if answer else self.questions.left_open()
        with self.status.reporting():
            if name:
                self.reopen(name)
        if not self.answer:
            own = Chosen() if answer else self._chosen
            answer = answer or ask(load_sample().questions[0], load_sample())
            self._show_step(_Step(answer, own, None), with_source=True)
        if chosen:
            self.source.show(chosen, self.corrections.question)

    def _connect(self) -> None:
        source, files = self.source, self.source.files
        self.observe(self._assigned, "answer")
        self.toolbar.undo.on_click(self.undo)
        self.toolbar.whats_new.on_click(self.whats_new)
        self.question.observe(self._reread, "value")
        self.list_button.observe(lambda _: self.questions.draw(), "value")
        self.questions.switch.observe(self._keep_open_answer, "value")
        for button in (self.ask_button, self.corrections.apply):
            button.on_click(self.ask)
        for box in (self.question, files.path, source.library, *self.corrections.boxes.values()):
            on_enter(box, self.ask)
        for box in self.corrections.boxes.values():
            box.observe(self._follow_reading, "value")
        for control in (source.choice, source.query, source.library, files.update):
            control.observe(self._keep_tab, "value")
        files.listing.observe(self._keep_tab, "page")
        source.examples.observe(self._ask_example, "value")
        source.to_pubmed.on_click(self._ask_pubmed)

    def _options(self, again: _Step | None) -> dict[str, Any]:
        options = self.toolbar.length | {"preview": self.status.if_wanted(self.view.preview)}
        if again:
            settings = again.answer.settings
            options |= {"designs": settings.designs, "years": settings.years, "method": again.answer.method}
        return options

    def _open(self, chosen: Chosen, progress: Progress) -> Any:
        tell = self.status.if_wanted(lambda words: setattr(self.source.files.summary, "value", words))
        return chosen.open(self._pubmed, progress, tell)

    def _reread(self, _: object = None) -> None:
        """As the user types. A question that cannot be read yet is reported when it is asked."""
        question = None
        with suppress(EvidenceError):
            question = read_question(self.question.value)
        self.corrections.show(question)
        self._follow_reading()

    def _follow_reading(self, _: object = None) -> None:
        with suppress(EvidenceError):
            self.source.follow(self.corrections.question)

    def _ask_example(self, change: dict[str, Any]) -> None:
        if change["new"]:
            self.question.value, self.source.examples.value = change["new"], ""
            self.source.choice.value = "Sample"
            self._reread()
            self.ask(afresh=True)

    def _ask_pubmed(self, _: object) -> None:
        self.source.choice.value = "PubMed"
        self.ask(afresh=True)

    def _assigned(self, change: dict[str, Any]) -> None:
        """An answer that is set from Python is an edit of the open one, or else stands alone."""
        if not self._own_change:
            new, old = change["new"], change["old"]
            if new and old and (new.search, new.question) == (old.search, old.question):
                self._show_step(self._step, remember=False)
                self.questions.keep(new, self._chosen, soon=True)
            else:
                self.questions.finish()
                self.questions.current = None
                self._show_step(new and _Step(new, Chosen(), None), remember=False, with_source=True)

    def _show_new(self, answer: Answer, chosen: Chosen, kept: Kept | None) -> None:
        """With the length and the wording as they are now, which she may have set while she waited."""
        answer = self.toolbar.shaped(answer)
        self._show_step(_Step(answer, chosen, kept))
        self.questions.begin(answer, chosen, kept)
        self._keep_tab()

    def _show_step(self, step: _Step | None, *, remember: bool = True, with_source: bool = False) -> None:
        """Put an answer on the page, or none. ``remember`` keeps the present one for Undo."""
        answer = step.answer if step else None
        if remember and self._step and self.answer != answer:
            self._earlier = [*self._earlier, self._step][-_MOST_UNDONE:]
        self._own_change = True
        try:
            self.answer = answer
        finally:
            self._own_change = False
        if step:
            self._chosen = step.chosen
            self.toolbar.show(step.answer)
            if with_source:
                self._show_question(step.answer.question, step.chosen)
        self.toolbar.enable(answer is not None)
        reveal(self.toolbar.undo, self._earlier)
        self._draw()

    def _show_question(self, question: Question, chosen: Chosen) -> None:
        self.question.value = question.text
        self.corrections.show(question)
        self.source.show(chosen, question)
        self._keep_tab()

    def _keep_tab(self, _: object = None) -> None:
        self.questions.keep_tab(self.source.chosen)

    def _keep_open_answer(self, _: object) -> None:
        if self.answer:
            self.questions.keep(self.answer, self._chosen)
            self._keep_tab()

    def _draw(self) -> None:
        self.view.show(self.answer)

    def _edit(self, answer: Answer, *, undoable: bool = True) -> None:
        self._show_step(_Step(answer, self._chosen, None), remember=undoable)
        self.questions.keep(answer, self._chosen, soon=not undoable)
        self._keep_tab()

    def _shape(self, change: Callable[[Answer], Answer]) -> None:
        if self.answer:
            with self.status.reporting():
                self._edit(change(self.answer), undoable=False)

    def _act(self, name: str, key: str, value: Any) -> None:
        if name == "correct":
            reveal(self.corrections, True)
            self.corrections.boxes["treatment"].focus()
        elif name == "more":
            self._read_more()
        elif name == "fetch" and self.answer:
            self._show_question(self.answer.question, replace(self._chosen, update=True))
            self.ask()
        elif answer := self.answer:
            edits = {
                "drop": lambda: answer.drop(key),
                "restore": lambda: answer.restore(key),
                "pin": lambda: answer.pin(key, bool(value)),
                "relabel": lambda: answer.relabel(key, value),
                "verdict": lambda: answer.correct(key, value),
            }
            with self.status.reporting():
                self._edit(edits[name]())

    def _read_more(self) -> None:
        """The studies join the answer as it stands once they are read, so no edit meanwhile is lost."""

        def add(studies: list[Study]) -> None:
            if self.answer:
                self._edit(self.answer.with_studies(studies))

        if answer := self.answer:
            self.status.run(lambda progress: answer.read_next(progress=progress), add, self._asking_buttons)

    def _export(self, suffix: str) -> None:
        if self.answer:
            with self.status.reporting():
                words = re.findall(r"\w{1,20}", self.answer.question.text.lower())[:_WORDS_IN_NAME]
                name = "-".join(words) + suffix
                self._downloader.offer(
                    name, export(self.answer, name, exclusions=self.toolbar.exclusions.value)
                )
                origins.remember(self.answer.search.paths * (suffix == ".json"))
