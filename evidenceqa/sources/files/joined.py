"""Parting a text where one file was joined to another, so that each is read as what it is."""

import io
import re
from typing import TextIO

from evidenceqa.sources.files import headers

_CHUNK = 1 << 18
_LOOKAHEAD = 1 << 15
# A file that lacks its last line break runs into the first line of the next.
_RUN_IN = {
    "PMID-": re.compile(r"PMID- (?<=[^\n]PMID- )(?=\d+\n[A-Z][A-Z ]{3}- )"),
    "TY  -": re.compile(r"TY  - (?<=[^\nA-Z]TY  - )(?= ?[A-Z]{3,6}\n[A-Z][A-Z0-9]  - )"),
}
# Most lines are indented or have a tag that opens nothing, and are passed over at once.
_ORDINARY_LINE = r" |....- (?<!TY  - |PMID- )"
_RIS_BOUNDARY = re.compile(r"\n(TY|ER)  -")


class Parts(io.TextIOBase):
    """A text that ends, for its reader, where another format begins. ``begin`` goes on from there."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._held = ""
        self._has_ended = False
        self.begin(0, [], "", "")

    def head(self) -> str:
        """The start of the text that is not yet read."""
        while len(self._held) < _CHUNK + _LOOKAHEAD and (chunk := self._text.read(_CHUNK)):
            self._held += chunk.replace("\ufeff", "") if "\ufeff" in chunk else chunk
        return self._held

    def begin(self, start: int, openings: list[str], closing: str, separator: str) -> None:
        """Read up to the ``closing``, or else to one of the ``openings`` or to a table's header.

        Neither is sought before ``start``. ``separator`` is given for a table, whose reader itself follows
        a header that has the same one.
        """
        marks = re.escape(headers.SEPARATORS.replace(separator, ""))
        header = rf'(?P<header>"?[A-Za-z_][A-Za-z0-9_ .()/#]{{0,40}}+"?[{marks}]"?[A-Za-z].*)'
        self._opening = re.compile(rf"\n(?!{_ORDINARY_LINE})(?:{'|'.join([*openings, header])})")
        self._closing, self._is_table = closing, bool(separator)
        self._start, self._quotes, self._has_ended = start, 0, False

    def read(self, size: int | None = -1) -> str:
        """The next stretch of this part, of whatever size suits."""
        if self._has_ended or not self.head():
            return ""
        if not self._closing and not self._is_table:
            for tag, run_in in _RUN_IN.items():
                if tag in self._held:  # several times as fast as the pattern
                    self._held = run_in.sub(r"\n\g<0>", self._held)
        most = len(self._held) - _LOOKAHEAD if len(self._held) > _CHUNK else len(self._held)
        end = self._end(most)
        self._start, self._has_ended = 0, end is not None
        text, self._held = self._held[: end or most], self._held[end or most :]
        if self._is_table:
            self._quotes += text.count('"')
        return text

    def _end(self, most: int) -> int | None:
        held = self._held
        if self._closing:
            start = held.find(self._closing, 0, most + len(self._closing))
            return start + len(self._closing) if start >= 0 else None
        for match in self._opening.finditer(held, self._start):
            if match.start() >= most:
                break
            if (not match["header"] or headers.separator_of(match["header"])) and not self._is_quoted(match):
                return match.start() + 1
        return None

    def _is_quoted(self, match: re.Match[str]) -> bool:
        """Whether an opening lies inside a table's cell or a RIS record, where it is only text."""
        if self._is_table:
            return (self._quotes + self._held.count('"', 0, match.start())) % 2 == 1
        boundary = _RIS_BOUNDARY.search(self._held, match.start(), match.start() + _LOOKAHEAD)
        return boundary is not None and boundary[1] == "ER"
