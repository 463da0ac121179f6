"""My questions: keeping the open answer as the user works, and the list of those that are kept."""

import os
import secrets
import threading
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

import ipywidgets

from evidenceqa.display.answer import Answer
from evidenceqa.display.keeping import Kept, KeptAnswers
from evidenceqa.errors import EvidenceError, reword
from evidenceqa.widgets.answer_view import Listing
from evidenceqa.widgets.panel import classed, note
from evidenceqa.widgets.sources import Chosen
from evidenceqa.widgets.status import Status

_PAUSE = 0.3  # seconds after the last move of a slider, or the last keystroke


class MyQuestions(ipywidgets.VBox):
    """The list of kept questions. A click on one calls ``reopen(id)``.

    ``current`` is the open question, or None while the answer on the page is not kept. ``tab`` names this
    page in its address, by which a reload finds what it had open.
    """

    def __init__(self, status: Status, reopen: Callable[[str], object], *, allowed: bool) -> None:
        self._status, self._reopen, self._store = status, reopen, KeptAnswers()
        self._lock, self._due = threading.RLock(), dict[str, tuple[threading.Timer, Callable[[], object]]]()
        self._asking = "", ""
        self.current: Kept | None = None
        # Voilà gives each page's kernel the query of its address.
        given = "".join(parse_qs(os.environ.get("QUERY_STRING", "")).get("tab", [])[:1])
        self.tab = given if given.isascii() and given.isalnum() and len(given) < 40 else secrets.token_hex(6)
        self.listing = Listing("questions.html", self._act)
        self.switch = ipywidgets.Checkbox(
            allowed and self._store.on, description="Keep my questions", indent=False, disabled=not allowed
        )
        self.where = note("")
        super().__init__([self.listing, self.switch, self.where])
        classed(self, "eq-column")
        self.switch.observe(status.guard(self._switched), "value")
        self.draw()

    def begin(self, answer: Answer, chosen: Chosen, kept: Kept | None = None) -> None:
        """Keep an answer that was just made: in the place of ``kept``, or else as a new question."""
        self.finish()
        self.current = kept
        if self._is_on:
            with self._lock, self._status.noting():
                source = self._plain(chosen)
                self.current = replace(
                    kept or self._store.replaceable(answer.question.text, source), source=source
                )
                self._write(answer)

    def keep(self, answer: Answer, chosen: Chosen, *, soon: bool = False) -> None:
        """Keep the open answer as it now is. ``soon`` waits for a pause, so that a slider stays quick."""
        if not self.current:
            if not soon:
                self.begin(answer, chosen)
        elif self._is_on:
            self._later("answer", lambda: self._write(answer))
            if not soon:
                self.finish()

    def keep_tab(self, chosen: Chosen) -> None:
        def write() -> None:
            self._store.keep_tab(
                self.tab, {"open": self.current and self.current.id, "source": self._plain(chosen)}
            )

        if self._is_on and (self.current or chosen.uploads or chosen.pasted or self._store.tab(self.tab)):
            self._later("tab", write)

    def finish(self) -> None:
        """Write now whatever is waiting for a pause."""
        with self._lock:
            due, self._due = self._due, {}
            for timer, write in due.values():
                timer.cancel()
                with self._status.noting():
                    write()

    def load(self, name: str) -> tuple[Answer, Chosen]:
        self.finish()
        answer, kept = self._store.open(name), self._store.about(name)
        self.current = replace(kept, unseen=False)
        if kept.unseen:
            self._store.describe(self.current)
        self.draw()
        return answer, self._chosen(kept.source)

    def left_open(self) -> tuple[str, Chosen | None]:
        """The id of the question that this tab had open before a reload, and how its source was set."""
        state = self._store.tab(self.tab) if self._is_on else {}
        return state.get("open") or "", self._chosen(state["source"]) if "source" in state else None

    def draw(self) -> None:
        listed = list(self._store) if not self.switch.disabled else []
        self.listing.show(listed=listed, open=self.current and self.current.id, asking=self._asking)
        self.where.value = (
            f"Answers, edits and uploads are kept in {self._store.folder}, which only you can read."
            if self.switch.value
            else "Nothing more is kept, so a reload loses the answer and its edits."
        )

    @property
    def _is_on(self) -> bool:
        return self.switch.value and self._store.on

    def _later(self, name: str, write: Callable[[], object]) -> None:
        with self._lock:
            if name in self._due:
                self._due[name][0].cancel()
            self._due[name] = (timer := threading.Timer(_PAUSE, self.finish)), write
            timer.start()

    def _write(self, answer: Answer) -> None:
        if before := self.current:
            try:
                self.current = self._store.keep(before, answer)
            except EvidenceError as error:
                raise EvidenceError(f"This answer was not kept. {reword(str(error), 'page')}") from error
            if self.current.id != before.id:
                self._status.say(
                    f"This question was changed elsewhere, so yours is now “{self.current.name}”."
                )
                self._store.keep_tab(self.tab, self._store.tab(self.tab) | {"open": self.current.id})
            self.draw()

    def _switched(self) -> None:
        self.finish()
        self._store.on = self.switch.value
        self.draw()

    def _act(self, act: str, name: str, value: str) -> None:
        self._asking = (act, name) if act in ("rename", "delete") else ("", "")
        with self._status.reporting():
            if act == "reopen":
                self._reopen(name)
            elif act == "named" and value.strip():
                self._store.describe(replace(self._store.about(name), name=" ".join(value.split())[:200]))
            elif act == "deleted":
                self.finish()
                self._store.delete(name)
                self.current = None if self.current and self.current.id == name else self.current
        self.draw()

    def _plain(self, chosen: Chosen) -> dict[str, Any]:
        plain = {field.name: getattr(chosen, field.name) for field in fields(chosen)}
        # The app may be started in another folder next time.
        paths = {
            name: str(Path(plain[name]).expanduser().absolute())
            for name in ("path", "library")
            if plain[name]
        }
        return plain | paths | {"uploads": [self._store.store(upload) for upload in chosen.uploads]}

    def _chosen(self, plain: dict[str, Any]) -> Chosen:
        return replace(Chosen(**plain), uploads=self._store.fetch(plain.get("uploads", [])))
