"""The answer that users get: it shows itself, is saved, and opens again."""

import json
import os
import re
from pathlib import Path

from evidenceqa.answer.model import Evidence
from evidenceqa.display import formats, html, text
from evidenceqa.display.page import Page
from evidenceqa.errors import EvidenceError


class Answer(Evidence):
    """The answer to a question. It shows itself in a notebook, and ``print`` gives it as text."""

    def save(self, path: str | os.PathLike[str], *, exclusions: bool = False) -> Path:
        """Write the answer as .docx, .html, .md, .csv, .ris or .json.

        A document counts the records that were left out. With ``exclusions`` it lists them too.
        """
        return formats.save(self, path, exclusions=exclusions)

    def _repr_html_(self) -> str:
        return html.render(self)

    def __str__(self) -> str:
        return text.render(Page(self, whole=False))


def load_answer(path: str | os.PathLike[str]) -> Answer:
    """Open an answer that was saved as JSON. Nothing is searched or read again."""
    try:
        content = Path(path).expanduser().read_bytes()
    except OSError as error:
        raise EvidenceError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    return read_answer(content, str(path))


def is_answer(content: bytes | bytearray | memoryview) -> bool:
    """Whether a file opens as a saved answer does."""
    return bool(
        re.match(rb'(?:\xef\xbb\xbf)?\s*\{\s*"format":\s*\d+,\s*"(?:about|question)":', content[:200])
    )


def read_answer(content: bytes, name: str) -> Answer:
    """The answer that a JSON file of this name holds."""
    try:
        values = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise EvidenceError(
            f"{name} is not whole JSON. Only an answer that was saved as .json opens again."
        ) from error
    return Answer.from_dict(values)
