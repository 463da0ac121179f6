"""The formats that an answer is saved in."""

import os
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from evidenceqa.answer.model import Evidence
from evidenceqa.display import origins
from evidenceqa.display.page import Page
from evidenceqa.display.wording import printable
from evidenceqa.errors import EvidenceError
from evidenceqa.records import Record
from evidenceqa.sources.files import stream
from evidenceqa.writing import spare_sources, write_whole


class Format(NamedTuple):
    """``writer`` names a function, which loads on use: Word's needs python-docx."""

    name: str
    purpose: str
    writer: str


FORMATS = {
    ".docx": Format("Word", "A handout to edit or print", "display.word:write"),
    ".html": Format("HTML", "One page that needs no other file", "display.html:render_document"),
    ".md": Format("Markdown", "Text for notes and wikis", "display.markdown:write"),
    ".csv": Format("CSV", "A row for each finding and quote, for a spreadsheet", "display.spreadsheet:write"),
    ".ris": Format("RIS", "The cited studies, for a reference manager", "display.ris:write"),
    ".json": Format("JSON", "Everything, to open again with your edits", "display.saved:write"),
}


def find_format(path: str | os.PathLike[str]) -> Format:
    """The format that a file's name ends in."""
    if found := FORMATS.get(Path(path).suffix.lower()):
        return found
    raise EvidenceError(f"Cannot tell a format from the name {path}. End it in {', '.join(FORMATS)}.")


def export(answer: Evidence, name: str | os.PathLike[str], *, exclusions: bool = False) -> bytes:
    """What a file of this name would hold."""
    module, function = find_format(name).writer.split(":")
    content = getattr(import_module(f"evidenceqa.{module}"), function)(
        Page(answer, exclusions=exclusions, interface="document")
    )
    return content if isinstance(content, bytes) else printable(content).encode()


def save(answer: Evidence, path: str | os.PathLike[str], *, exclusions: bool = False) -> Path:
    """Write the answer in the format that ``path`` ends in, but never over a file that it came from.

    A failure leaves an existing file whole.
    """
    find_format(path)
    file = Path(path).expanduser()
    spare_sources(path, [file] if _holds_its_records(file, answer) else answer.search.paths)
    written = write_whole(path, export(answer, path, exclusions=exclusions))
    origins.remember(answer.search.paths * (written.suffix.lower() == ".json"))
    return written


def _holds_its_records(file: Path, answer: Evidence) -> bool:
    """Records that came in a plain list, or from a saved answer, no longer say which file was theirs."""
    if not os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        return False
    records = [*(card.record for card in answer.studies), *(record for record, _ in answer.screened_out)]
    names = {name for record in records for name in _names(record)}
    with suppress(EvidenceError, OSError):
        if any(isinstance(item, Record) and _names(item) & names for item in stream(file)):
            # Every export names the program in its methods, and may be saved again.
            with file.open("rb") as data:
                return not any(b"evidenceqa" in line for line in data)
    return False


def _names(record: Record) -> set[str]:
    """A source may have given only a notice, or a copy whose abstract gave way to a fuller one."""
    return {record.abstract, record.title, record.pmid, record.doi} - {""}
