"""Where a panel's work shows its progress and its failures."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any, TypeVar

import ipywidgets

from evidenceqa.errors import EvidenceError, reword
from evidenceqa.progress import Progress
from evidenceqa.widgets.panel import classed, reveal, row

Result = TypeVar("Result")

_log = logging.getLogger(__name__)


class _Cancelled(Exception):
    """Raised inside work that is no longer wanted."""


class Status(ipywidgets.VBox):
    """A progress bar with a Cancel button, and a message. A handler's failure never passes in silence."""

    def __init__(self) -> None:
        self.stage = ipywidgets.Label()
        self.bar = classed(ipywidgets.FloatProgress(min=0, max=1), "eq-grow")
        self.cancel_button = ipywidgets.Button(description="Cancel")
        self.message = classed(ipywidgets.HTML(), "eq-live")
        self._working = classed(row(self.stage, self.bar, self.cancel_button), "eq-working", "eq-hidden")
        super().__init__([self._working, self.message])
        classed(self, "eq-status")
        self.cancel_button.on_click(lambda _: self.cancel("Cancelled."))
        self._lock = threading.RLock()
        self._job: threading.Thread | None = None
        self._buttons: Sequence[ipywidgets.Button] = ()
        self._undone: Callable[[], object] = lambda: None

    def say(self, text: str = "", *, failure: bool = False) -> None:
        """Show a message in place of the last, or none."""
        kind = 'class="eq-failure" role="alert"' if failure else 'class="eq-notice"'
        self.message.value = f"<p {kind}>{escape(text)}</p>" if text else ""

    def guard(self, handler: Callable[[], object], on_failure: Callable[[], object] | None = None) -> Any:
        """A callback for ``on_click`` or ``observe`` that runs ``handler()``, and shows what it raises.

        ``on_failure`` should clear any result that no longer matches the controls.
        """

        def guarded(*_: object) -> None:
            with self.reporting(on_failure):
                handler()

        return guarded

    @contextmanager
    def reporting(self, on_failure: Callable[[], object] | None = None) -> Iterator[None]:
        """Clear the message, and show any failure of the block in its place."""
        self.say()
        with self.noting(on_failure):
            yield

    @contextmanager
    def noting(self, on_failure: Callable[[], object] | None = None) -> Iterator[None]:
        """Show any failure of the block, and otherwise leave the message as it is."""
        try:
            yield
        except Exception as error:
            self._report(error)
            if on_failure:
                on_failure()

    def run(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        buttons: Sequence[ipywidgets.Button] = (),
        *,
        undone: Callable[[], object] = lambda: None,
    ) -> None:
        """Run ``work(progress)`` in the background, with ``buttons`` disabled, then ``done(result)``.

        Work that is cancelled, or replaced by later work, stops at its next ``progress(stage, done, total)``,
        and its result is never shown. ``undone()`` then clears what it showed on the way, as after a failure.
        """
        with self._lock:
            self.cancel()
            self._job = threading.Thread(target=self._work, args=(work, done), daemon=True)
            self._buttons, self._undone = buttons, undone
            self.stage.value, self.bar.value = "Starting", 0
            self._set_busy(True)
            self._job.start()

    def if_wanted(self, show: Callable[[Result], object]) -> Callable[[Result], None]:
        """A callback by which work shows a first result, unless it has been cancelled."""

        def guarded(result: Result) -> None:
            with self._lock:
                self._stop_if_unwanted()
                show(result)

        return guarded

    def cancel(self, message: str = "") -> None:
        with self._lock:
            if self._job:
                self._undone()
            self._job = None
            self._set_busy(False)
            self.say(message)

    def wait(self, timeout: float | None = None) -> None:
        """Return when the work in the background has ended."""
        if job := self._job:
            job.join(timeout)

    def _work(self, work: Callable[[Progress], Result], done: Callable[[Result], object]) -> None:
        try:
            result = work(self._progress)
            with self._lock:
                self._stop_if_unwanted()
                done(result)
        except Exception as error:
            if self._wanted:
                self._undone()
                self._report(error)
        with self._lock:
            if self._wanted:
                self._set_busy(False)
                self._job = None

    @property
    def _wanted(self) -> bool:
        return self._job is threading.current_thread()

    def _stop_if_unwanted(self) -> None:
        if not self._wanted:
            raise _Cancelled

    def _progress(self, stage: str, done: int, total: int) -> None:
        self._stop_if_unwanted()
        self.stage.value = f"{stage}: {done:,} of {total:,}" if total > 1 else stage
        self.bar.value = done / total if total else 0

    def _set_busy(self, busy: bool) -> None:
        reveal(self._working, busy)
        for button in self._buttons:
            button.disabled = busy

    def _report(self, error: Exception) -> None:
        if isinstance(error, EvidenceError):
            self.say(reword(str(error), "page"), failure=True)
        else:
            _log.error("A panel's handler failed", exc_info=error)
            self.say(f"That failed unexpectedly ({type(error).__name__}: {error}).", failure=True)
