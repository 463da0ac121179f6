"""Telling a file's format by what it holds, also where several files were joined into one."""

import io
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from evidenceqa.errors import remedy
from evidenceqa.records import Record
from evidenceqa.sources.files import headers
from evidenceqa.sources.files.entries import Entry, Flaw, Unpacked, Unreadable, as_text, head_of, plain_spaces
from evidenceqa.sources.files.own_exports import holds_no_records
from evidenceqa.sources.files.pubmed_page import has_page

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

_HEAD_CHARACTERS = 1 << 16
_FEWEST_WORDS_IN_FILE = 20
_LONGEST_MARK = 400
_MOST_WORDS_ABOVE = 60
_SKIP_TEXT_ABOVE = ("MEDLINE", "RIS", "Web of Science", "EndNote tagged", "RefWorks tagged")
# A text may have a stray control character, but a binary file has many.
_CONTROLS = "\0\1\2\3\4\5\6\7"
_CHARACTERS_FOR_EACH_CONTROL = 100
_NOT_TEXT = "it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8"
_GARBLED = Flaw("some of its characters could not be read, and show as \ufffd", lost=False)
_OTHER_FILES = {
    b"%PDF": "it is a PDF. Paste the abstract's text, or export the citation",
    b"\xd0\xcf\x11\xe0": "it is an old Excel or Word file. Save it as .xlsx or CSV",
    b"SQLite format": f"it is a database. {remedy('open_library')}",
    b"{\\rtf": "it is rich text. Save it as plain text",
}
_REMEDY = (
    "Export the records as MEDLINE, PubMed XML, RIS, EndNote XML, BibTeX, Web of Science text, "
    "CSV, TSV, XLSX or JSON Lines"
)


class JoinedText(io.TextIOBase):
    """Files that were joined into one. A reader sees each end where the next begins; ``begin`` goes on."""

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


@dataclass(frozen=True, slots=True)
class InputFormat:
    """A format's name, its reader as "module.function" (loaded on first use), and its patterns."""

    name: str
    reader: str
    mark: str = ""
    opening: str = ""
    closing: str = ""
    holds: str = ""

    def read(self, source: TextIO | BinaryIO) -> Iterator[Entry]:
        module, function = self.reader.split(".")
        return getattr(import_module(f"{__package__}.{module}"), function)(source)


_FORMATS = {
    name: InputFormat(name, **marks)
    for name, marks in tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")).items()
}
_PUBMED_TEXT, _WORKBOOK, _TABLE, _PROSE = map(
    _FORMATS.__getitem__, ("PubMed text", "Excel", "table", "plain text")
)
_MARKED = [found for found in _FORMATS.values() if found.mark and found is not _PUBMED_TEXT]
_XML = [found for found in _MARKED if found.name.endswith("XML")]


def open_bytes(data: BinaryIO, name: str) -> tuple[str, Iterator[Entry]]:
    """The name of the format that a seekable stream holds, and its entries. Either may raise Unreadable."""
    unpacked = Unpacked(data) if head_of(data).startswith(b"\x1f\x8b") else None
    if unpacked:
        data = cast(BinaryIO, io.BufferedReader(unpacked, 1 << 18))
    head = head_of(data)
    if head.startswith(b"PK\x03\x04"):
        return _WORKBOOK.name, _WORKBOOK.read(data)
    for mark, reason in _OTHER_FILES.items():
        if head.startswith(mark):
            raise Unreadable(reason)
    found, entries = open_text(as_text(data), name.lower().removesuffix(".gz"))
    return found, _noting_a_cut(entries, unpacked) if unpacked else entries


def open_text(text: TextIO, name: str | None = None) -> tuple[str, Iterator[Entry]]:
    """As ``open_bytes``, for the text of the file ``name``, or for pasted text."""
    parts = JoinedText(text)
    head = plain_spaces(parts.head())
    start = head[:_HEAD_CHARACTERS]
    if sum(map(start.count, _CONTROLS)) * _CHARACTERS_FOR_EACH_CONTROL > len(start):
        raise Unreadable(_NOT_TEXT)
    if not head.strip():
        raise Unreadable("it is empty")
    found = _recognise(head, name)
    return found.name, _entries(parts, found)


def _entries(parts: JoinedText, found: InputFormat) -> Iterator[Entry]:
    """The entries of each file that was joined to make this one."""
    yield from _part(parts, found)
    for number in count(2):
        if not (head := plain_spaces(parts.head())).strip():
            return
        try:
            found = _recognise(head, "")
        except Unreadable as reason:
            yield f"part {number}", Flaw(f"the rest of the file was not read, since {reason}")
            return
        yield from ((f"part {number}, {place}", item) for place, item in _part(parts, found))


def _part(parts: JoinedText, found: InputFormat) -> Iterator[Entry]:
    head = plain_spaces(parts.head()[:_HEAD_CHARACTERS])
    mark = re.search(found.mark, head, re.M)
    above = head[: mark.start() if mark else 0]
    if found.name in _SKIP_TEXT_ABOVE and len(above.split()) > _MOST_WORDS_ABOVE and "  - " not in above:
        yield "line 1", Flaw(f"the text above the first {found.name} record was not read", lost=False)
    others = [
        other.opening
        for other in _FORMATS.values()
        if other.opening and other.name not in (found.name, found.holds)
    ]
    separator = (headers.find_separator(head) or ",") if found is _TABLE else ""
    parts.begin(len(above), others, found.closing, separator)
    for place, item in found.read(cast(TextIO, parts)):
        if isinstance(item, Record) and "\ufffd" in item.abstract:
            yield place, _GARBLED
        yield place, item


def _noting_a_cut(entries: Iterator[Entry], unpacked: Unpacked) -> Iterator[Entry]:
    yield from entries
    if unpacked.is_cut:
        yield "at its end", Flaw("the gzip data is cut short, so records are missing", lost=False)


def _recognise(head: str, name: str | None) -> InputFormat:
    if holds_no_records(head):
        raise Unreadable(
            f"it is an answer that evidenceqa saved, which is not evidence. {remedy('open_answer')}"
        )
    head = head[:_HEAD_CHARACTERS]
    is_markup = bool(re.match(r"\s*<(?!\d)", head))
    start, first = _first_mark(head, _XML if is_markup else _MARKED)
    if is_markup and (first or name is not None or head.lstrip().startswith("<?xml")):
        if first:
            return first
        root = "".join(re.findall(r"<([A-Za-z][\w:.-]{0,40})", head)[:1])
        raise Unreadable(f"it is a web page, or XML of another kind (<{root}>). {_REMEDY}")
    above = head[:start]
    if re.match(_PUBMED_TEXT.opening, head.lstrip()) and not has_page(above):
        return _PUBMED_TEXT
    if (not first or headers.find_separator(above)) and headers.is_plainly_a_table(head):
        return _TABLE
    if has_page(above):
        return _PROSE
    if re.search(r"\nPMID: \d", above) and re.search(_PUBMED_TEXT.mark, above.lstrip(), re.M):
        return _PUBMED_TEXT
    return first or _unmarked(head, name)


def _first_mark(head: str, formats: list[InputFormat]) -> tuple[int, InputFormat | None]:
    """The first mark wins, since an abstract or a note may quote another format."""
    start, first = len(head), None
    # Those that may match at once go first, which spares the others a search of the whole head.
    for found in sorted(formats, key=lambda found: not re.search(found.mark, head[:_LONGEST_MARK], re.M)):
        end = start + _LONGEST_MARK if first else len(head)
        if (match := re.search(found.mark, head[:end], re.M)) and match.start() < start:
            start, first = match.start(), found
    return start, first


def _unmarked(head: str, name: str | None) -> InputFormat:
    """Prose and a table of one column look alike, so only here does the file's name count."""
    may_be_prose = name is None or name.endswith((".txt", ".text", ".md"))
    if not may_be_prose and headers.find_separator(head):
        return _TABLE
    if header := headers.unknown_header(head, may_be_prose):
        raise headers.unknown_columns(header)
    if name is not None and name.endswith((".csv", ".tsv")):
        raise headers.unknown_columns(re.split("[,;\t]", head.strip().partition("\n")[0]))
    if name is None or (may_be_prose and len(head.split()) >= _FEWEST_WORDS_IN_FILE and "." in head):
        return _PROSE
    raise Unreadable(f"it holds no records in a known format. {_REMEDY}")
