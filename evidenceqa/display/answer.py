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
    """The answer to a question. It shows itself in a notebook, and ``print`` gives it as text.

    It never changes: each edit returns a new answer.

    Attributes
    ----------
    question : Question
        As it was read.
    method : str
        As given to ``ask``.
    studies : tuple of Card
        Every study that passed screening, best first, with all its sentences.
    unread : tuple of Record
        The most promising of the matching records that were not read, 200 at most.
    news : News or None
        What the last ``update`` found.
    signature : str
        The method, the models and the version that read it.
    """

    def save(self, path: str | os.PathLike[str], *, exclusions: bool = False) -> Path:
        """Write the answer to a file. A failure leaves an existing file whole.

        Parameters
        ----------
        path : str or path
            Its ending chooses the format: .docx, .html, .md, .csv, .ris or .json.
        exclusions : bool, default False
            Whether a document lists the records that were left out, as well as counting them.

        Returns
        -------
        Path
            The file that was written.

        Raises
        ------
        EvidenceError
            If the ending is unknown, or the file cannot be written or is one of the answer's sources.
        """
        return formats.save(self, path, exclusions=exclusions)

    def _repr_html_(self) -> str:
        return html.render(self)

    def __str__(self) -> str:
        return text.render(Page(self, whole=False))


def load_answer(path: str | os.PathLike[str]) -> Answer:
    """Open an answer that was saved as JSON, with its edits. Nothing is searched again.

    Parameters
    ----------
    path : str or path

    Returns
    -------
    Answer

    Raises
    ------
    EvidenceError
        If the file cannot be read, is no saved answer, is damaged, or is of a newer format.
    """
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
