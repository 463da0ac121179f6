"""Running jobs through joblib, on this machine's cores or on a Dask cluster, with results in order."""

import logging
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeVar

from evidenceqa.errors import EvidenceError

Job = TypeVar("Job")
Result = TypeVar("Result")

_ATTEMPTS = 3
_CONNECT_SECONDS = 10
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Workers:
    """``count`` workers. ``losses`` are the errors which mean that one of them died."""

    count: int
    losses: tuple[type[BaseException], ...] = (BrokenExecutor,)
    remote: bool = False

    def map(
        self, work: Callable[[Job], Result], jobs: Iterable[Job], is_light: Callable[[Job], bool]
    ) -> Generator[Result, None, None]:
        """Each job's result, in order. Starting processes takes a second, so light jobs start none."""
        jobs = iter(jobs)
        if not self.remote:
            for job in jobs:
                if self.count > 1 and not is_light(job):
                    jobs = chain([job], jobs)
                    break
                yield work(job)
        yield from self._in_rounds(work, jobs)

    def _in_rounds(self, work: Callable[[Job], Result], jobs: Iterator[Job]) -> Iterator[Result]:
        """Left to itself, joblib runs ahead of a slower consumer and fills the memory.

        While one round runs, the last round's results are consumed and the next round's jobs are drawn.
        """
        results: list[Result] = []
        current = list(islice(jobs, self.count))
        if len(current) == 1 and not self.remote:
            results.append(work(current.pop()))
        while current:
            running = self._start(work, current)
            try:
                while results:
                    yield results.pop(0)
                following = list(islice(jobs, self.count))
                results, current = self._finish(work, current, running), following
            finally:
                with warnings.catch_warnings(action="ignore"):  # joblib warns of the jobs that this cancels
                    running.close()
        yield from results

    def _start(self, work: Callable[[Job], Result], jobs: list[Job]) -> Generator[Result, None, None]:
        from joblib import Parallel, delayed

        from evidenceqa.library.processes import Processes

        parallel = Parallel(
            max(2, self.count),  # given 1, joblib would work here and not on the cluster
            backend=None if self.remote else Processes(),
            return_as="generator",
            batch_size=1,
            max_nbytes=None,
        )
        return parallel([delayed(work)(job) for job in jobs])

    def _finish(
        self, work: Callable[[Job], Result], jobs: list[Job], running: Iterator[Result]
    ) -> list[Result]:
        for attempt in range(_ATTEMPTS):
            try:
                return list(self._start(work, jobs) if attempt else running)
            except self.losses as error:
                _log.warning("A worker was lost (%s).", type(error).__name__)
        raise EvidenceError(
            "The workers keep dying, perhaps for lack of memory. The library is whole: "
            "run this again with fewer jobs, and it will go on from here."
        )


@contextmanager
def start_workers(jobs: int | None, scheduler: str | None) -> Iterator[Workers]:
    """``jobs`` processes here (None for every core), or the workers of the Dask scheduler at an address."""
    import joblib

    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise EvidenceError(f"The number of jobs must be 1 or more, not {jobs!r}.")
    if scheduler is None:
        yield Workers(jobs or joblib.cpu_count())
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise EvidenceError("A scheduler needs Dask: pip install 'evidenceqa[dask]'") from error
    with ExitStack() as stack:
        try:
            client = stack.enter_context(Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False))
            client.wait_for_workers(1, timeout=6 * _CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise EvidenceError(
                f"Cannot use the Dask scheduler at {scheduler}: {error}. "
                "Check the address, and that it has workers."
            ) from error
        stack.enter_context(joblib.parallel_config(backend="dask", client=client))
        # A job's records travel with it, which Dask takes for a mistake.
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", "Sending large graph")
        yield Workers(jobs or sum(client.nthreads().values()), (KilledWorker,), remote=True)
