"""The answer on the page, and the abstract that opens over it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from evidenceqa.answer.card import SECTIONS, record_key
from evidenceqa.answer.correcting import VERDICTS
from evidenceqa.answer.overview import UNREAD
from evidenceqa.display import html
from evidenceqa.display.answer import Answer
from evidenceqa.display.look import fill
from evidenceqa.display.page import Page
from evidenceqa.widgets.panel import static

_STILL_READING = '<p class="eq-notice">These are the first studies. The rest are still being read.</p>'
_TEMPLATES = Path(__file__).with_name("templates")


class Listing(anywidget.AnyWidget):
    """A list that is drawn by a template. It passes each click to ``act(name, key, value)``."""

    _esm = static("answer_view.js")
    page = traitlets.Unicode().tag(sync=True)

    def __init__(self, template: str, act: Callable[[str, str, str], object]) -> None:
        super().__init__()
        self._template = _TEMPLATES / template
        self.on_msg(lambda _, message, __: act(message["act"], message["key"], message.get("value", "")))

    def show(self, **values: object) -> None:
        self.page = fill(self._template, **values).strip()


class AnswerView(anywidget.AnyWidget):
    """Shows an answer. It opens abstracts itself, and passes any other click to ``act(name, key, value)``."""

    _esm = static("answer_view.js")
    page = traitlets.Unicode().tag(sync=True)
    abstract = traitlets.Unicode().tag(sync=True)

    def __init__(self, act: Callable[[str, str, str], object]) -> None:
        super().__init__()
        self._act = act
        self._answer: Answer | None = None
        self._opened, self._whole = "", False
        self.on_msg(self._hear)

    def show(self, answer: Answer | None) -> None:
        self._answer = answer
        with self.hold_sync():
            self.page = (
                html.render_body(Page(answer, whole=self._whole, interface="page"), editable=True)
                if answer
                else ""
            )
            self.open_abstract(self._opened)

    def preview(self, answer: Answer) -> None:
        """Show the first studies, with nothing to edit, while the rest are read."""
        self.page = _STILL_READING + html.render_body(Page(answer, interface="page"))

    def open_abstract(self, key: str) -> None:
        """Open an abstract by its record's key, or at a quote's or a line's sentence. "" closes it."""
        self.abstract = _abstract(self._answer, key) if self._answer and key else ""
        self._opened = key if self.abstract else ""

    def _hear(self, _: object, message: dict[str, Any], __: object) -> None:
        act, key = message["act"], message["key"]
        if act in ("open", "close") or (act in ("drop", "restore") and ":" not in key):
            self.open_abstract(key if act == "open" else "")
        if act == "whole":
            self._whole = not self._whole
            self.show(self._answer)
        elif act not in ("open", "close"):
            self._act(act, key, message.get("value", ""))


def _abstract(answer: Answer, key: str) -> str:
    owners = {record: card for card in answer.studies for record in (card.record, *card.reports)}
    reasons = dict.fromkeys(answer.unread, UNREAD) | dict(answer.excluded)
    record = next((each for each in (*owners, *reasons) if record_key(each) == key.partition(":")[0]), None)
    if record is None:
        return ""
    card = owners.get(record)
    reason = reasons.get(card.record if card else record, "")
    lines = card.lines if card and not reason else ()
    key = next((line.quote_key for line in lines if line.key == key), key)
    return fill(
        _TEMPLATES / "abstract.html",
        answer=answer,
        record=record,
        key=record_key(record),
        card=card,
        reason=reason,
        quote=next((quote for quote in card.quotes if quote.key == key), None)
        if card and not reason
        else None,
        blocks=html.paragraphs(record, card),
        sections=SECTIONS,
        lines=[line for line in lines if line.quote_key == key],
        verdicts=VERDICTS,
    )
