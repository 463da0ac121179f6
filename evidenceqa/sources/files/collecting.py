"""Reading files, uploads and pasted text: into one merged collection, or a record at a time."""

import glob
import io
import os
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from evidenceqa.errors import EvidenceError, remedy
from evidenceqa.records import Record
from evidenceqa.sources.files.entries import Deletion, Entry, Flaw, Unreadable
from evidenceqa.sources.files.formats import open_bytes, open_text
from evidenceqa.sources.files.merging import merge
from evidenceqa.sources.files.objects import Frame, read_frame
from evidenceqa.sources.files.own_exports import is_saved_answer
from evidenceqa.sources.files.report import FileRead, Note, Records, Report, note_missing_abstracts
from evidenceqa.sources.files.retractions import mark_retracted

PathName = str | os.PathLike[str]

# What lies beside exports and is no export: hidden files, Office's locks, PubMed's checksums, a read-me.
_NO_EXPORT = re.compile(r"\.|~\$|__MACOSX$|thumbs\.db$|desktop\.ini$|(?:readme|licen[cs]e)\b|.*\.md5$", re.I)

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


def stream(path: PathName) -> Iterator[Record | Deletion | Note]:
    """Read one file a record at a time, in order and in constant memory. Nothing is merged.

    Parameters
    ----------
    path : str or path

    Yields
    ------
    Record, Deletion or Note
        Each record; the ``pmid`` of each that PubMed has withdrawn; and a note on each flaw.

    Raises
    ------
    EvidenceError
        If the file cannot be read at all.
    """
    name = Path(path).name
    with refusing(os.fspath(path)), open_file(Path(path).expanduser()) as data:
        for place, item in open_bytes(data, name)[1]:
            yield note_on(item, f"{name}, {place}") if isinstance(item, Flaw) else item


def list_files(path: PathName, skip: Callable[[Note], object] = lambda note: None) -> list[Path]:
    """The file at a path, or those in a folder and its subfolders or under a pattern, sorted by name.

    A saved answer among them is no evidence, so it is left out, and ``skip`` is told.
    """
    if not os.fspath(path).strip():
        raise EvidenceError("The path is empty. Name a file of records, or a folder.")
    with refusing(os.fspath(path)):
        found = Path(path).expanduser()
        if found.is_dir():
            files = list(_walk(found))
            if not files:
                raise Unreadable("the folder holds no files")
            return _less_answers(files, skip)
        # The shell on Windows, and a notebook anywhere, leave "*.ris" as it is.
        matches = [] if found.exists() else sorted(map(Path, glob.glob(str(found))))  # noqa: PTH207
        files = [match for match in matches if match.is_file()]
        return _less_answers(files, skip) if files else [found]


def _less_answers(files: list[Path], skip: Callable[[Note], object]) -> list[Path]:
    answers = set(filter(is_saved_answer, files))
    if len(answers) == len(files):
        raise Unreadable("it holds only answers that evidenceqa saved, which are not evidence")
    for answer in sorted(answers):
        skip(Note("skipped", answer.name, "it is an answer that evidenceqa saved, which is not evidence"))
    return [file for file in files if file not in answers]


def open_file(path: Path) -> BinaryIO:
    if path.exists() and not path.is_file():
        raise Unreadable("it is not an ordinary file. Save the records in a file")
    return path.open("rb")


def note_on(flaw: Flaw, where: str) -> Note:
    return Note("skipped" if flaw.lost else "warning", where, flaw.reason)


@contextmanager
def refusing(name: str) -> Iterator[None]:
    """Turn each reason why a file cannot be read into one line that names it."""
    if "\0" in name:
        raise EvidenceError(f"Cannot read {name!r}: that is not a path.")
    try:
        yield
    except Unreadable as reason:
        raise EvidenceError(f"Cannot read {name}: {reason}.") from reason
    except FileNotFoundError as error:
        raise EvidenceError(f"Cannot read {name}: there is no such file. Check the path.") from error
    except OSError as error:
        raise EvidenceError(
            f"Cannot read {name[:200]}: {error.strerror or error}. Check the path."
        ) from error


def _walk(folder: Path) -> Iterable[Path]:
    for child in sorted(folder.iterdir()):
        if _NO_EXPORT.match(child.name):
            continue
        if not child.is_dir():
            yield child
        elif not child.is_symlink():
            yield from _walk(child)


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
