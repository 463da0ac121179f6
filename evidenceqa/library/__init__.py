"""A local library: the store, bound to the reader."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from evidenceqa.errors import EvidenceError
from evidenceqa.library import batches, rows
from evidenceqa.library.database import FORMAT, connect, create_if_absent, snapshot, writing
from evidenceqa.library.loading import Added, Loader, Progress
from evidenceqa.library.rows import namesakes, select_records, to_record, to_row, with_retractions
from evidenceqa.library.segments import StoredIndex
from evidenceqa.library.workers import Workers, start_workers
from evidenceqa.question.model import Question
from evidenceqa.reader.reading import Reading
from evidenceqa.reading import stored
from evidenceqa.reading.analysis import read_studies, reading_of
from evidenceqa.reading.sentence import Sentence
from evidenceqa.records import Record
from evidenceqa.sources.files.merging import merge
from evidenceqa.sources.retrieval.ranking import rank

_ABSTRACTS_A_JOB = 40
_RECORDS_A_PAGE = 1000
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LibraryInfo:
    """What a library holds.

    Attributes
    ----------
    path : Path
    format, bytes : int
        The file's format version and size.
    records, with_abstract, analyzed : int
        The number of records, of those with an abstract, and of those that today's models have read.
    """

    path: Path
    format: int
    records: int
    with_abstract: int
    analyzed: int
    bytes: int

    def __str__(self) -> str:
        return (
            f"{self.path}: {self.records:,} record{'s' * (self.records != 1)}, {self.with_abstract:,} with "
            f"an abstract, {self.analyzed:,} analysed. {self.bytes / 1e6:,.1f} MB, format {self.format}."
        )


class Library:
    """Records in one SQLite file, with a search index and what was read in them.

    ``len`` counts the records, and a loop gives them. The file is open only during a call, so there is
    nothing to close, and threads and processes can share it.

    Parameters
    ----------
    path : str or path
    create : bool, default True
        Whether to make the file if it is absent.

    Raises
    ------
    EvidenceError
        If the file cannot be made or opened, is damaged, or is no library. Any method raises it then too.
    """

    def __init__(self, path: str | os.PathLike[str], *, create: bool = True) -> None:
        if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in os.fspath(path):
            raise EvidenceError(f'A library needs the path of a file, such as "trials.db", not {path!r:.60}.')
        self.path = Path(path).expanduser().absolute()
        if os.path.isdir(self.path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
            raise EvidenceError(f'{self.path} is a folder. Name a file in it, such as "trials.db".')
        if create and (not os.path.lexists(self.path) or os.access(self.path.parent, os.W_OK)):
            create_if_absent(self.path)
        with connect(self.path):
            pass

    def add(
        self,
        *sources: object,
        analyze: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> Added:
        """Add records in order. Adding again changes nothing, and resumes what was interrupted.

        Parameters
        ----------
        *sources
            Whatever ``read`` takes. Copies merge as they do there, and PubMed's deletions are applied.
        analyze : bool, default False
            Whether also to read every unread record of the library.
        jobs : int, optional
            The number of processes. The default is one for each core.
        scheduler : str, optional
            The address of a Dask cluster to work on instead.
        progress : callable, optional
            As for ``ask``. The total is 0 where it is unknown.

        Returns
        -------
        Added

        Raises
        ------
        EvidenceError
            If a named file cannot be read, ``jobs`` is under 1, or the workers cannot be used.
        """
        with start_workers(jobs, scheduler) as workers:
            with connect(self.path) as connection:
                added = Loader(connection, self.path, workers, progress).load(sources)
            return replace(added, analyzed=self._read_all(workers, progress)) if analyze else added

    def remove(
        self, *which: str | int | Record | Iterable[str | int | Record], forget_retractions: bool = False
    ) -> int:
        """Remove records.

        Parameters
        ----------
        *which : Record, str, int or iterable of these
            Records or PMIDs.
        forget_retractions : bool, default False
            Whether the library also forgets which of them were retracted.

        Returns
        -------
        int
            How many of them were there.
        """
        items = [
            item
            for one in which
            for item in (one if isinstance(one, Iterable) and not isinstance(one, str) else [one])
        ]
        pmids = [Record(pmid=item).pmid for item in items if not isinstance(item, Record)]  # type: ignore[arg-type]
        records = [item for item in items if isinstance(item, Record)]
        with connect(self.path) as connection, writing(connection):
            return batches.remove(connection, pmids, records, forget_retractions)

    def search(self, question: str | Question, limit: int = 50, *, rerank: bool = True) -> list[Record]:
        """Find the records that match a question.

        Parameters
        ----------
        question : str or Question
            Plain words, with no search syntax.
        limit : int, default 50
            The most records to give.
        rerank : bool, default True
            False skips the encoder, which only puts the first 16 in a better order.

        Returns
        -------
        list of Record
            Best first.

        Raises
        ------
        EvidenceError
            If the question is not text or is too long, or ``limit`` is not a number of records.
        """
        with snapshot(self.path) as connection:
            return rank(question, StoredIndex(connection), limit, rerank=rerank)

    def get(self, pmid: str | int) -> Record | None:
        """Look up one record.

        Parameters
        ----------
        pmid : str or int

        Returns
        -------
        Record or None
            None if the library does not hold it.
        """
        with connect(self.path) as connection:
            return next(iter(select_records(connection, "pmid = ?", str(pmid).strip()).values()), None)

    def complete(self, records: Sequence[Record]) -> list[Record]:
        """These records, each merged with the library's copy and marked if it is known to be retracted."""
        merged = []
        with snapshot(self.path) as connection:
            for record in records:
                held = [to_record(copy) for _, _, copy in namesakes(connection, to_row(record))]
                merged.append(merge([record, *held])[0][0])
            return with_retractions(connection, merged)

    def analyze(self, records: Sequence[Record]) -> list[list[Sentence]]:
        """Do as ``evidenceqa.analyze``, from stored readings where there are any. New ones are stored.

        Parameters
        ----------
        records : sequence of Record

        Returns
        -------
        list of list of Sentence
            The sentences of each record.
        """
        return [list(study.sentences) for study in read_studies(records, stores=[self])]

    def recall(self, records: Sequence[Record]) -> dict[Record, Reading]:
        """The stored readings of these records, by today's models."""
        with snapshot(self.path) as connection:
            found = {r: rows.find_reading(connection, r.abstract, stored.signature()) for r in records}
        return {r: reading for r, value in found.items() if value and (reading := stored.load(r, value))}

    def keep(self, read: Mapping[Record, Reading]) -> None:
        """Store the readings of those records that the library holds."""
        try:
            with connect(self.path) as connection, writing(connection, wait=False):
                held = (record for record in read if rows.holds_abstract(connection, record))
                values = [(record.abstract, stored.dump(record, read[record])) for record in held]
                rows.keep_readings(connection, values, stored.signature())
        except EvidenceError as error:
            # A question must not wait for a bulk load, or fail on a read-only library.
            _log.info("The readings were not stored. %s", error)

    def info(self) -> LibraryInfo:
        """Count what the library holds.

        Returns
        -------
        LibraryInfo
        """
        with snapshot(self.path) as connection:
            records, with_abstract = connection.execute(
                "SELECT count(*), count(abstract) FROM records"
            ).fetchone()
            analyzed = with_abstract - rows.count_unread(connection, stored.signature())
        return LibraryInfo(self.path, FORMAT, records, with_abstract, analyzed, self.path.stat().st_size)

    def __len__(self) -> int:
        with connect(self.path) as connection:
            return connection.execute("SELECT count(*) FROM records").fetchone()[0]

    def __bool__(self) -> bool:
        # An empty library is still a source: ``source or PubMed()`` must not go to the network.
        return True

    def __iter__(self) -> Iterator[Record]:
        last = -1
        while True:
            with connect(self.path) as connection:
                page = select_records(connection, "slot > ? ORDER BY slot LIMIT ?", last, _RECORDS_A_PAGE)
            if not page:
                return
            yield from page.values()
            last = max(page)

    def __repr__(self) -> str:
        return f"Library({str(self.path)!r})"

    def _read_all(self, workers: Workers, progress: Progress | None) -> int:
        done, signature = 0, stored.signature()
        with connect(self.path) as connection:
            total = rows.count_unread(connection, signature)
            jobs = rows.unread_records(connection, signature, _ABSTRACTS_A_JOB)
            with closing(workers.map(_read, jobs, lambda _: total <= _ABSTRACTS_A_JOB)) as results:
                for used, read in results:
                    if used != signature:
                        raise EvidenceError(
                            "A worker has other models than this machine. Install one evidenceqa on all."
                        )
                    with writing(connection):
                        rows.keep_readings(connection, read, signature)
                    done += len(read)
                    if progress:
                        progress("Analysing", done, total)
        return done


def _read(records: list[Record]) -> tuple[str, list[tuple[str, bytes]]]:
    return stored.signature(), [
        (r.abstract, stored.dump(r, reading_of(r.title, r.abstract))) for r in records
    ]
