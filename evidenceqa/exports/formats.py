"""The formats that an answer is saved in."""

import os
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from evidenceqa.answer.model import Answer
from evidenceqa.errors import EvidenceError
from evidenceqa.views.wording import printable
from evidenceqa.writing import write_whole


class Format(NamedTuple):
    """``writer`` names a function, which loads on use: Word's needs python-docx and matplotlib."""

    name: str
    purpose: str
    writer: str


FORMATS = {
    ".docx": Format("Word", "A document to edit or print", "exports.word:write"),
    ".html": Format("HTML", "One page that needs no other file", "views.html:render_document"),
    ".md": Format("Markdown", "Text for notes and wikis", "exports.markdown:write"),
    ".csv": Format("CSV", "A row for each quote, for a spreadsheet", "exports.spreadsheet:write"),
    ".ris": Format("RIS", "The cited studies, for a reference manager", "exports.ris:write"),
    ".json": Format("JSON", "Everything, to open again with your edits", "exports.saved:write"),
}


def find_format(path: str | os.PathLike[str]) -> Format:
    """The format that a file's name ends in."""
    if found := FORMATS.get(Path(path).suffix.lower()):
        return found
    raise EvidenceError(f"Cannot tell a format from the name {path}. End it in {', '.join(FORMATS)}.")


def export(answer: Answer, name: str | os.PathLike[str]) -> bytes:
    """What a file of this name would hold."""
    module, function = find_format(name).writer.split(":")
    content = getattr(import_module(f"evidenceqa.{module}"), function)(answer)
    return content if isinstance(content, bytes) else printable(content).encode()


def save(answer: Answer, path: str | os.PathLike[str]) -> Path:
    """Write the answer in the format that ``path`` ends in. A failure leaves an existing file whole."""
    return write_whole(path, export(answer, path))
