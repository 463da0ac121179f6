"""Adding records and files to a library, a batch to a transaction."""

import hashlib
import os
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from evidenceqa.errors import EvidenceError
from evidenceqa.library.batches import Batch, Chunk, File, apply_batch, chunks, file_chunks, prepare
from evidenceqa.library.database import writing
from evidenceqa.library.workers import Workers
from evidenceqa.progress import Progress
from evidenceqa.records import Record
from evidenceqa.sources.files import Deletion, Note, list_files, read
from evidenceqa.sources.files.collecting import open_file, refusing

# A worker hands back a whole file's batches at once, so a larger file is parsed here and sent out in chunks.
_MOST_FILE_BYTES = 100_000_000
_MOST_NOTES = 1000
# Part of each file's digest. Change it when reading or merging is mended, so that adding again repairs.
_EDITION = b"2"


@dataclass(frozen=True)
class Added:
    """What ``Library.add`` did. ``print`` gives it in one line.

    Attributes
    ----------
    added, updated, unchanged, deleted, without_abstract, skipped, analyzed : int
        Counts of records.
    files, known_files : int
        The number of files that were loaded, and of those that had been loaded before.
    notes : tuple of Note
        What was skipped, and where.
    """

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    deleted: int = 0
    without_abstract: int = 0
    skipped: int = 0
    files: int = 0
    known_files: int = 0
    analyzed: int = 0
    notes: tuple[Note, ...] = ()

    def __str__(self) -> str:
        counts = {
            "updated": self.updated,
            "already there": self.unchanged,
            "deleted": self.deleted,
            "without an abstract": self.without_abstract,
            "skipped": self.skipped,
            "analysed": self.analyzed,
            f"file{'s' * (self.known_files != 1)} loaded before": self.known_files,
        }
        parts = [f"{count:,} {name}" for name, count in counts.items() if count]
        return ", ".join([f"{self.added:,} record{'s' * (self.added != 1)} added", *parts]) + "."


class Loader:
    """One run of adding. Workers prepare the batches, and this alone writes them, in the order given."""

    def __init__(
        self, connection: sqlite3.Connection, path: Path, workers: Workers, progress: Progress | None
    ) -> None:
        self._connection = connection
        self._own_files = {Path(f"{path}{ending}").resolve() for ending in ("", "-wal", "-shm")}
        self._workers = workers
        self._progress = progress or (lambda *_: None)
        self._counts: Counter[str] = Counter()
        self._notes: list[Note] = []
        self._failures: list[str] = []
        self._files_due = 0

    def load(self, sources: Iterable[object]) -> Added:
        with closing(self._workers.map(prepare, self._jobs(sources), _is_light)) as prepared:
            for batches in prepared:
                while batches:
                    self._write(batches.pop(0))
        if self._failures and not self._counts["files"] and not self._counts["known_files"]:
            raise EvidenceError(f"No file can be read. {self._failures[0]}")
        return Added(**self._counts, notes=tuple(self._notes))

    def _jobs(self, sources: Iterable[object]) -> Iterator[File | Chunk]:
        for are_paths, run in groupby(_flatten(sources), lambda item: isinstance(item, str | os.PathLike)):
            if not are_paths:
                yield from chunks(item for item in run if isinstance(item, Record | Deletion))
                continue
            files = self._due([file for path in run for file in self._files_at(os.fspath(path))])
            self._files_due += len(files)
            for file in files:
                shared_out = len(files) > 1 and self._workers.count > 1
                small = file.digest and file.path.stat().st_size <= _MOST_FILE_BYTES
                yield from [file] if shared_out and small else file_chunks(file)

    def _files_at(self, path: str) -> Iterator[File]:
        found = list_files(path, lambda note: self._note([note]))
        named = found == [Path(path).expanduser()]
        for file in found:
            if file.resolve() in self._own_files:
                if named:
                    raise EvidenceError(f"{file} is the library itself. Name a file of records.")
                continue
            try:
                with refusing(str(file)), open_file(file) as data:
                    digest = hashlib.file_digest(data, partial(hashlib.sha256, _EDITION)).hexdigest()  # type: ignore[call-overload]
            except EvidenceError:
                if named:
                    raise
                digest = ""  # reading it fails in the same way, and that is reported
            yield File(file.absolute(), digest, named)

    def _due(self, files: list[File]) -> list[File]:
        """The files from the first new one on. Later ones may hold its updates, so they are applied again."""
        with writing(self._connection):
            known = {digest for (digest,) in self._connection.execute("SELECT digest FROM files")}
            start = next((place for place, file in enumerate(files) if file.digest not in known), len(files))
            self._connection.executemany(
                "DELETE FROM files WHERE digest = ?", [(f.digest,) for f in files[start:]]
            )
        self._counts["known_files"] += start
        return files[start:]

    def _write(self, batch: Batch) -> None:
        notes = batch.notes
        if batch.ends and batch.failure:
            if batch.ends.named:
                raise EvidenceError(batch.failure)
            self._failures.append(batch.failure)
            notes = [Note("skipped", batch.ends.path.name, batch.failure.partition(": ")[2].rstrip("."))]
        with writing(self._connection):
            self._counts += apply_batch(self._connection, batch)
            if batch.ends and not batch.failure:
                self._connection.execute("INSERT OR IGNORE INTO files VALUES (?)", (batch.ends.digest,))
                self._counts["files"] += 1
        self._note(notes)
        done = self._counts["files"] + len(self._failures)
        stage = f"Loading ({done:,} of {self._files_due:,} files done)" if self._files_due > 1 else "Loading"
        self._progress(stage, sum(self._counts[name] for name in ("added", "updated", "unchanged")), 0)

    def _note(self, notes: list[Note]) -> None:
        self._counts["skipped"] += sum(note.kind == "skipped" for note in notes)
        self._notes += notes[: _MOST_NOTES - len(self._notes)]


def _is_light(job: File | Chunk) -> bool:
    return job.path.stat().st_size < 1_000_000 if isinstance(job, File) else len(job.items) < 3000


def _flatten(sources: Iterable[object]) -> Iterator[Any]:
    """Paths, records and deletions, drawn lazily. Whatever else ``read`` takes is small, and read at once."""
    for source in sources:
        if isinstance(source, Record | Deletion | os.PathLike) or (
            isinstance(source, str) and "\n" not in source
        ):
            yield source
        elif isinstance(source, Note):
            continue
        elif (
            isinstance(source, Iterable)
            and not isinstance(source, str | bytes | dict)
            and not hasattr(source, "columns")
        ):
            yield from _flatten(source)
        else:
            yield from read(source)  # type: ignore[arg-type]
