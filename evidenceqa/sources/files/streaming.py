"""Reading one file a record at a time, and finding the files that paths name."""

import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from evidenceqa.errors import EvidenceError
from evidenceqa.records import Record
from evidenceqa.sources.files.entries import Deletion, Flaw, Unreadable
from evidenceqa.sources.files.formats import open_bytes
from evidenceqa.sources.files.own_exports import is_saved_answer
from evidenceqa.sources.files.report import Note

PathName = str | os.PathLike[str]

# What lies beside exports and is no export: hidden files, Office's locks, PubMed's checksums, a read-me.
_NO_EXPORT = re.compile(r"\.|~\$|__MACOSX$|thumbs\.db$|desktop\.ini$|(?:readme|licen[cs]e)\b|.*\.md5$", re.I)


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
