"""From a file's bytes to its text."""

import gzip
import io
import logging
import zlib
from typing import Any, BinaryIO

from evidenceqa.sources.files.entries import MOST_RECORD_CHARACTERS, Unreadable

# Exports shrink about tenfold. Only one byte repeated without end shrinks a thousandfold.
MOST_EXPANSION = 500
_BLOCK = 1 << 16
_NOT_ASCII = bytes(range(128, 256))

# It logs text that it cannot decode, for which the user gets an error of ours.
logging.getLogger("bs4").addHandler(logging.NullHandler())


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
