"""Reading files, uploads and pasted text into one merged collection."""

import io
import os
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from evidenceqa.errors import EvidenceError, remedy
from evidenceqa.records import Record
from evidenceqa.sources.files.entries import Deletion, Entry, Unreadable
from evidenceqa.sources.files.formats import open_bytes, open_text
from evidenceqa.sources.files.frames import Frame, read_frame
from evidenceqa.sources.files.merging import merge
from evidenceqa.sources.files.report import FileRead, Note, Records, Report, note_missing_abstracts
from evidenceqa.sources.files.retractions import mark_retracted
from evidenceqa.sources.files.streaming import PathName, list_files, note_on, open_file, refusing

MOST_RECORDS = 500_000
MOST_SKIPPED = 10_000
_FENCE = re.compile(r"^```\w*$", re.M)


@dataclass(frozen=True, slots=True)
class Upload:
    """A file that is held in memory, for ``read``.

    Parameters
    ----------
    name : str
    data : bytes, bytearray or memoryview
    """

    name: str
    data: bytes | bytearray | memoryview


@dataclass(frozen=True, slots=True)
class Pasted:
    """Text that was pasted, for ``read``.

    Parameters
    ----------
    text : str
        An export in any text format, plain abstracts, or a list of PMIDs.
    name : str, default "pasted text"
        What the report calls it.
    """

    text: str
    name: str = "pasted text"


Source = PathName | Upload | Pasted | Record | Frame


def read(*sources: Source | Iterable[Source], deduplicate: bool = True) -> Records:
    """Read files and folders, each by what it holds, and merge the copies of each publication.

    Parameters
    ----------
    *sources : str, path, Upload, Pasted, Record, DataFrame or iterable of these
        A path names a file, a folder, or a pattern such as ``"*.ris"``. A string with a line break is pasted
        text.
    deduplicate : bool, default True
        False keeps every copy, and does not apply PubMed's deletions.

    Returns
    -------
    Records
        A damaged record, or an unreadable file in a folder, is skipped, and ``report`` says so.

    Raises
    ------
    EvidenceError
        If there is no source, one that is named cannot be read, or there are over 500,000 records.

    Examples
    --------
    >>> records = read("PMID- 12\\nTI  - Rest for sprains.\\nAB  - Pain fell.\\n")
    >>> records[0].abstract, records.report.summary
    ('Pain fell.', 'Read 1 record from pasted text: 0 merged, 0 without an abstract, 0 skipped.')
    """
    if not sources:
        raise EvidenceError("There is nothing to read. Name a file of records, or a folder.")
    collection = _Collection(apply_deletions=deduplicate)
    for source in _each(sources):
        collection.add(source)
    return collection.finish(deduplicate)


def _each(sources: Iterable[object]) -> Iterator[Source | Records]:
    for source in sources:
        if isinstance(source, str | os.PathLike | Upload | Pasted | Record | Records | Frame):
            yield Pasted(source) if isinstance(source, str) and "\n" in source.strip() else source
        elif isinstance(source, Iterable) and not isinstance(source, bytes | bytearray | Mapping | io.IOBase):
            yield from _each(source)
        else:
            raise EvidenceError(f"Cannot read a value of type {type(source).__name__}. Give a file's path.")


class _Collection:
    def __init__(self, apply_deletions: bool) -> None:
        self._apply_deletions = apply_deletions
        self._found: list[tuple[str, Record | Deletion]] = []
        self._files: list[FileRead] = []
        self._notes: list[Note] = []
        self._paths: list[Path] = []
        self._given = 0

    def add(self, source: Source | Records) -> None:
        if isinstance(source, Records):
            self._paths += source.report.paths
            for record in source:
                self.add(record)
        elif isinstance(source, Record):
            self._given += 1
            self._found.append((f"given record {self._given}", source))
        elif isinstance(source, Pasted):
            with refusing(source.name):
                self._take(source.name, *open_text(io.StringIO(_as_copied(source.text))))
        elif isinstance(source, Upload):
            with refusing(source.name):
                self._take(source.name, *open_bytes(io.BytesIO(source.data), source.name))
        elif isinstance(source, Frame):
            with refusing("data frame"):
                self._take("data frame", "table", read_frame(source))
        else:
            self._add_path(source)
        if len(self._found) > MOST_RECORDS:
            raise _too_many()

    def _add_path(self, path: PathName) -> None:
        files, root = list_files(path, self._notes.append), Path(path).expanduser()
        if files == [root]:
            return self._add_file(root, root.name)
        refusals = []
        for file in files:
            name = file.relative_to(root).as_posix() if file.is_relative_to(root) else file.name
            try:
                self._add_file(file, name)
            except EvidenceError as error:
                if error.__cause__ is None:
                    raise
                refusals.append(error)
                reason = getattr(error.__cause__, "strerror", None) or error.__cause__
                self._notes.append(Note("skipped", name, str(reason)))
        if len(refusals) == len(files):
            raise EvidenceError(f"No file in {os.fspath(path)} can be read. {refusals[0]}")
        return None

    def _add_file(self, file: Path, name: str) -> None:
        with refusing(str(file)), open_file(file) as data:
            self._take(name, *open_bytes(data, name))
        if self._files[-1].records:
            self._paths.append(file.absolute())

    def _take(self, name: str, format_name: str, entries: Iterator[Entry]) -> None:
        found: list[tuple[str, Record | Deletion]] = []
        notes: list[Note] = []
        for place, item in entries:
            if isinstance(item, Record | Deletion):
                found.append((f"{name}, {place}", item))
            else:
                notes.append(note_on(item, f"{name}, {place}"))
            if len(self._found) + len(found) > MOST_RECORDS:
                raise _too_many()
            if len(notes) > MOST_SKIPPED + len(found):
                raise Unreadable(f"more than the limit of {MOST_SKIPPED:,} records are damaged ({notes[0]})")
        if not found and (
            lost := [note for note in notes if note.kind == "skipped" or "cut short" in note.detail]
        ):
            raise Unreadable(f"no record in it can be read ({lost[0]})")
        self._found += found
        self._notes += notes
        self._files.append(FileRead(name, format_name, sum(isinstance(item, Record) for _, item in found)))

    def finish(self, deduplicate: bool) -> Records:
        places, records = self._after_deletions()
        kept, merges = merge(records) if deduplicate else (dict(enumerate(records)), [])
        for copy, into, reason in merges:
            self._notes.append(Note("merged", places[copy], f"has the same {reason} as {places[into]}"))
        self._notes += note_missing_abstracts((places[index], record) for index, record in kept.items())
        if self._given:
            self._files.append(FileRead("given records", "Record", self._given))
        fetchable = sum(bool(record.pmid) and not record.abstract for record in kept.values())
        report = Report(tuple(self._files), tuple(self._notes), fetchable, paths=tuple(self._paths))
        return Records(mark_retracted(kept.values()), report)

    def _after_deletions(self) -> tuple[list[str], list[Record]]:
        """A deletion removes the copies that came before it."""
        deletions = {
            item.pmid: index for index, (_, item) in enumerate(self._found) if isinstance(item, Deletion)
        }
        places, records = [], []
        for index, (place, item) in enumerate(self._found):
            if isinstance(item, Deletion):
                continue
            if self._apply_deletions and item.pmid and deletions.get(item.pmid, -1) > index:
                by = self._found[deletions[item.pmid]][0]
                self._notes.append(Note("deleted", place, f"PubMed withdrew PMID {item.pmid} in {by}"))
            else:
                places.append(place)
                records.append(item)
        return places, records


def _as_copied(pasted: str) -> str:
    """Pasted text without the indent or the code fence that it stood in."""
    text = io.StringIO(pasted.encode(errors="ignore").decode(), newline=None).read()
    return textwrap.dedent(_FENCE.sub("", text))


def _too_many() -> EvidenceError:
    return EvidenceError(
        f"That is more than the limit of {MOST_RECORDS:,} records in memory. {remedy('too_many')}"
    )
