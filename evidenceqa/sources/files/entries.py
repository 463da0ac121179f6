"""What every format's reader shares: what it yields, its limits, and a file's text in pieces."""

import gzip
import io
import logging
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO, TextIO

from evidenceqa.records import Record

MOST_RECORD_CHARACTERS = 20_000_000
_CHUNK = 1 << 18
_LONGEST_OPENING = 64

# Exports shrink about tenfold. Only one byte repeated without end shrinks a thousandfold.
MOST_EXPANSION = 500
_BLOCK = 1 << 16
_NOT_ASCII = bytes(range(128, 256))

# It logs text that it cannot decode, for which the user gets an error of ours.
logging.getLogger("bs4").addHandler(logging.NullHandler())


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


class Unpacked(io.RawIOBase):
    """What a gzip file holds, up to where it breaks off."""

    def __init__(self, packed: BinaryIO) -> None:
        self._packed = packed
        self._file = gzip.GzipFile(fileobj=packed)
        self.is_cut = False

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._file.read1(len(buffer))
        except EOFError:
            self.is_cut, data = True, b""
        except (gzip.BadGzipFile, zlib.error) as error:
            raise Unreadable("its gzip data is damaged. Download it again") from error
        if self._file.tell() > max(MOST_RECORD_CHARACTERS, MOST_EXPANSION * self._packed.tell()):
            raise Unreadable(f"it unpacks to more than the limit of {MOST_EXPANSION} times its size")
        buffer[: len(data)] = data
        return len(data)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._file.seek(offset, whence)


def head_of(data: BinaryIO) -> bytes:
    head = data.read(16)
    data.seek(0)
    return head


def as_text(data: BinaryIO) -> io.TextIOWrapper:
    """A byte that does not fit the file's encoding, such as half a character at a cut, becomes U+FFFD."""
    from bs4.dammit import UnicodeDammit

    encoding = UnicodeDammit(_sample(data), user_encodings=["utf-8", "windows-1252"]).original_encoding
    return io.TextIOWrapper(data, encoding or "utf-8", errors="replace")


def _sample(data: BinaryIO) -> bytes:
    """The first block that is not all ASCII, since a whole file may not fit in memory.

    PubMed's XML is always UTF-8, which spares its large files, all in ASCII, a second unpacking.
    """
    while (block := data.read(_BLOCK)) and block.isascii() and b"<PubmedArticleSet" not in block[:1000]:
        pass
    # A block may end in the middle of a character.
    sample = (block + data.read(64)).rstrip(_NOT_ASCII)
    data.seek(0)
    return sample or b" "  # or bs4 would log that it could not decode it
