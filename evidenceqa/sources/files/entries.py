"""What a format's reader yields, the limits that it keeps, and how it cuts a stream into records."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TextIO

from evidenceqa.records import Record

MOST_RECORD_CHARACTERS = 20_000_000
_CHUNK = 1 << 18
_LONGEST_OPENING = 64


@dataclass(frozen=True, slots=True)
class Deletion:
    """PubMed's word that it has withdrawn a record (a PMID under ``DeleteCitation``)."""

    pmid: str


@dataclass(frozen=True, slots=True)
class Flaw:
    """Something wrong at one place in a file. ``lost`` says that it cost a record."""

    reason: str
    lost: bool = True


class Unreadable(Exception):
    """Why a whole file is refused, in words that follow "Cannot read NAME: "."""


# The place ("line 12", "row 3") and what was found there.
Entry = tuple[str, Record | Deletion | Flaw]

CUT_SHORT = Flaw("the file ends inside this record, so part of it may be missing", lost=False)
_TOO_LONG = (
    f"a record is longer than the limit of {MOST_RECORD_CHARACTERS:,} characters. Export the file again"
)


def plain_spaces(text: str) -> str:
    """Without what hides a tag: a web page's no-break spaces, and the byte-order marks of joined files."""
    for odd, plain in (("\ufeff", ""), ("\xa0", " ")):
        if odd in text:
            text = text.replace(odd, plain)
    return text


def pieces(text: TextIO, opening: re.Pattern[str]) -> Iterator[str]:
    """Cut a stream before each match of ``opening``. The first piece is what precedes the first match.

    A line break is put before the text, so that a pattern can find any line by its leading break.
    """
    held, searched = "\n", 0
    while chunk := text.read(_CHUNK):
        held += plain_spaces(chunk)
        start = 0
        for match in opening.finditer(held, searched):
            yield held[start : match.start()]
            start = match.start()
        held = held[start:]
        searched = max(1, len(held) - _LONGEST_OPENING)
        if len(held) > MOST_RECORD_CHARACTERS:
            raise Unreadable(_TOO_LONG)
    yield held


def lines(text: TextIO) -> Iterator[str]:
    """The lines of a stream, with their breaks."""
    held = ""
    while chunk := text.read(_CHUNK):
        finished, line_break, held = (held + chunk).rpartition("\n")
        if len(held) > MOST_RECORD_CHARACTERS:
            raise Unreadable(_TOO_LONG)
        if line_break:
            yield from [f"{line}\n" for line in finished.split("\n")]
    if held:
        yield held


def whole(text: TextIO) -> str:
    """All of a stream whose format cannot be read a record at a time."""
    content = ""
    while chunk := text.read(_CHUNK):
        content += chunk
        if len(content) > MOST_RECORD_CHARACTERS:
            raise Unreadable(
                f"this format is limited to {MOST_RECORD_CHARACTERS:,} characters. "
                "Split it, or export it as RIS"
            )
    return plain_spaces(content)
