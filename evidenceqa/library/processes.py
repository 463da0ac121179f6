"""joblib's processes, made to stop quietly at Ctrl-C."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from multiprocessing import resource_tracker
from typing import Any

from joblib.parallel import LokyBackend

_HANDOVER_SECONDS = 5


class Processes(LokyBackend):
    """A terminal sends Ctrl-C to the workers too. They never hear it, and this process alone ends them."""

    def __init__(self) -> None:
        super().__init__(nesting_level=0)
        self._submitted: list[Future] = []

    def configure(self, *arguments: Any, **options: Any) -> int:
        with _undisturbed():
            return super().configure(
                *arguments, **options, initializer=_follow_parent, initargs=(os.getpid(),)
            )

    def submit(self, *arguments: Any, **options: Any) -> Future:
        with _undisturbed():
            self._submitted.append(super().submit(*arguments, **options))
        return self._submitted[-1]

    def abort_everything(self, ensure_ready: bool = True) -> None:
        # loky's manager thread dies of a KeyError if it is stopped before it has taken up every job.
        with _undisturbed():
            deadline = time.monotonic() + _HANDOVER_SECONDS
            while time.monotonic() < deadline and not all(f.running() or f.done() for f in self._submitted):
                time.sleep(0.005)
            super().abort_everything(ensure_ready)

    def terminate(self) -> None:
        self._submitted.clear()  # each holds its result
        super().terminate()


@contextmanager
def _undisturbed() -> Iterator[None]:
    """Put off Ctrl-C to the end of the block. A process that starts in it is deaf to Ctrl-C from birth."""
    heard: list[int] = []
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread() and signal.getsignal(signal.SIGINT):
            handler = signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
            stack.callback(signal.signal, signal.SIGINT, handler)
        if os.name == "posix":
            resource_tracker.ensure_running()  # starting it would lift the block
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield
    if heard:
        signal.raise_signal(signal.SIGINT)


def _follow_parent(parent: int) -> None:
    """A worker whose parent was killed would otherwise wait for it, holding its memory and its terminal."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":  # elsewhere, an orphan keeps its parent's id
        threading.Thread(target=watch, daemon=True).start()
