"""From a file's bytes to its text."""

import codecs
import gzip
import io
import logging
import zlib
from typing import Any, BinaryIO

from evidenceqa.sources.files.entries import MOST_RECORD_CHARACTERS, Unreadable

# Exports shrink about tenfold. Only one byte repeated without end shrinks a thousandfold.
MOST_EXPANSION = 500
_HEAD_BYTES = 1 << 20
_NOT_ASCII = bytes(range(128, 256))
NOT_TEXT = "it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8"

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
    head = data.read(_HEAD_BYTES)
    data.seek(0)
    return head


def as_text(data: BinaryIO) -> io.TextIOWrapper:
    from bs4.dammit import UnicodeDammit

    # The head may end in the middle of a character.
    head = head_of(data).rstrip(_NOT_ASCII)
    encoding = UnicodeDammit(head, user_encodings=["utf-8", "windows-1252"]).original_encoding
    return io.TextIOWrapper(data, encoding or "utf-8", errors="evidenceqa.cut")


def _drop_cut_character(error: UnicodeError) -> tuple[str, int]:
    """A file that is cut short may end in half a character, which should not cost the records before it."""
    if isinstance(error, UnicodeDecodeError) and error.reason in ("unexpected end of data", "truncated data"):
        return "", error.end
    raise Unreadable(NOT_TEXT) from error


codecs.register_error("evidenceqa.cut", _drop_cut_character)
