"""The records that were read, and the account of reading them."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, overload

from evidenceqa.errors import remedy
from evidenceqa.records import Record

NoteKind = Literal["skipped", "warning", "merged", "deleted", "without abstract"]
_MOST_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Note:
    """What happened at one place in a file.

    Attributes
    ----------
    kind : {"skipped", "warning", "merged", "deleted", "without abstract"}
    where, detail : str
        The place, such as "embase.ris, line 120", and what happened there.
    """

    kind: NoteKind
    where: str
    detail: str

    def __str__(self) -> str:
        return f"{self.where}: {self.detail}"


@dataclass(frozen=True, slots=True)
class FileRead:
    """A file, the format that it held, and how many records it gave."""

    name: str
    format: str
    records: int


@dataclass(frozen=True, repr=False)
class Report:
    """What was read, merged, without an abstract and skipped.

    Attributes
    ----------
    files : tuple
        Each has its ``name``, its ``format`` and its number of ``records``.
    notes : tuple of Note
    read, merged, without_abstract, skipped : int
        Counts of records. ``skipped`` counts skipped files too.
    fetchable : int
        How many records have no abstract, but have a PMID to fetch one by.
    checked : datetime.date or None
        The day on which PubMed gave their retraction status. An export is a snapshot, and has none.
    paths : tuple of Path
        The files on disk that gave the records.
    """

    files: tuple[FileRead, ...] = ()
    notes: tuple[Note, ...] = ()
    fetchable: int = 0
    checked: datetime.date | None = None
    paths: tuple[Path, ...] = ()

    @property
    def read(self) -> int:
        return sum(file.records for file in self.files)

    @property
    def merged(self) -> int:
        return len(self.of_kind("merged"))

    @property
    def without_abstract(self) -> int:
        return len(self.of_kind("without abstract"))

    @property
    def skipped(self) -> int:
        return len(self.of_kind("skipped"))

    def of_kind(self, kind: NoteKind) -> tuple[Note, ...]:
        return tuple(note for note in self.notes if note.kind == kind)

    @property
    def summary(self) -> str:
        """The counts, in one line."""
        source = self.files[0].name if len(self.files) == 1 else f"{len(self.files):,} files"
        return (
            f"Read {self.read:,} record{'s' * (self.read != 1)} from {source}: {self.merged:,} merged, "
            f"{self.without_abstract:,} without an abstract, {self.skipped:,} skipped."
        )

    @property
    def warnings(self) -> tuple[str, ...]:
        """What a user should know before relying on these records: losses, and abstracts left to fetch."""
        lines = [*self._lines("skipped"), *self._lines("warning")]
        if self.fetchable:
            lines.append(f"PubMed may have {self.fetchable:,} of the missing abstracts. {remedy('fetch')}")
        return tuple(lines)

    def _lines(self, kind: NoteKind) -> list[str]:
        notes = self.of_kind(kind)
        lines = [f"{kind.capitalize()}: {note}." for note in notes[:_MOST_SHOWN]]
        if len(notes) > _MOST_SHOWN:
            lines.append(f"{kind.capitalize()}: {len(notes) - _MOST_SHOWN:,} {remedy('more_notes')}")
        return lines

    def __repr__(self) -> str:
        files = [f"{file.name}: {file.records:,} ({file.format})" for file in self.files[: 4 * _MOST_SHOWN]]
        details = self._lines("merged") + self._lines("deleted") + self._lines("without abstract")
        status = f"Retraction status: {f'checked on {self.checked}' if self.checked else 'not checked'}."
        return "\n  ".join([self.summary, *files, *details, *self.warnings, status])


def note_missing_abstracts(placed: Iterable[tuple[str, Record]]) -> list[Note]:
    return [
        Note("without abstract", place, record.title[:80].rstrip(". ") or record.doi or f"PMID {record.pmid}")
        for place, record in placed
        if not record.abstract
    ]


class Records(Sequence[Record]):
    """A sequence of ``Record``.

    Attributes
    ----------
    report : Report
        How they were read.
    """

    def __init__(self, records: Iterable[Record], report: Report) -> None:
        self._records = list(records)
        self.report = report

    @overload
    def __getitem__(self, index: int) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> list[Record]: ...
    def __getitem__(self, index: int | slice) -> Record | list[Record]:
        return self._records[index]

    def __iter__(self) -> Iterator[Record]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Records | list | tuple) and self._records == list(other)

    def __add__(self, other: Iterable[Record]) -> list[Record]:
        return [*self, *other]

    def __radd__(self, other: Iterable[Record]) -> list[Record]:
        return [*other, *self]

    def __repr__(self) -> str:
        return f"{len(self):,} record{'s' * (len(self) != 1)}. {self.report}"
