"""Telling a file's format by what it holds."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import BinaryIO, TextIO, cast

from evidenceqa.sources.files import headers
from evidenceqa.sources.files.entries import Entry, Flaw, Unreadable, plain_spaces
from evidenceqa.sources.files.opening import NOT_TEXT, Unpacked, as_text, head_of

_HEAD_CHARACTERS = 1 << 16
_FEWEST_WORDS_IN_FILE = 20
# A text may have a stray NUL, but a binary file has many.
_CHARACTERS_FOR_EACH_NUL = 100
_OTHER_FILES = {
    b"%PDF": "it is a PDF. Paste the abstract's text, or export the citation",
    b"\xd0\xcf\x11\xe0": "it is an old Excel or Word file. Save it as .xlsx or CSV",
    b"SQLite format": "it is a database. Open a library with evidenceqa.Library",
    b"{\\rtf": "it is rich text. Save it as plain text",
}
_REMEDY = (
    "Export the records as MEDLINE, PubMed XML, RIS, EndNote XML, BibTeX, Web of Science text, "
    "CSV, TSV, XLSX or JSON Lines"
)


@dataclass(frozen=True, slots=True)
class Format:
    """A format's name, its reader as "module.function" (loaded on first use), and the mark that tells it."""

    name: str
    reader: str
    mark: str = ""

    def read(self, source: TextIO | BinaryIO) -> Iterator[Entry]:
        module, function = self.reader.split(".")
        return getattr(import_module(f"{__package__}.{module}"), function)(source)


_XML = (
    Format(
        "PubMed XML", "pubmed_xml.read_pubmed_xml", r"<Pubmed(?:Book)?Article(?:Set)?[\s/>]|<DeleteCitation"
    ),
    Format(
        "EndNote XML", "endnote_xml.read_endnote_xml", r"<xml>\s*+<records[\s/>]|<(?:ref-type|titles)[ >]"
    ),
)
_MARKED = (
    Format("MEDLINE", "tagged.read_medline", r"^(?i:PMID) ?[-–] +\d"),
    Format("RIS", "tagged.read_ris", r"^(?i:TY[ \t]{1,3}[-–] *+\w)|^ER  -"),
    Format(
        "Web of Science", "tagged.read_web_of_science", r"^(?i:PT \w++ *+\n++(?:AU|AF|TI|CA|BA|BE|GP|AN|UT) )"
    ),
    Format("BibTeX", "bibtex.read_bibtex", r"^ {0,9}@[A-Za-z]{3,20} ?[{(]"),
    Format("JSON Lines", "json_lines.read_json_lines", r'^ {0,9}\{ *+"'),
    Format("JSON", "json_lines.read_json_list", r"\A\s*+(?:\[\s*+[{\[\]]|\{ *+[\n}])"),
    Format(
        "list of PMIDs", "pasted.read_pmids", r"\A[\s,;]*+(?:(?i:PMID:? ?)?[1-9]\d{0,8}+(?:[\s,;]++|\Z))++\Z"
    ),
)
_PUBMED_TEXT = Format(
    "PubMed text",
    "abstract_text.read_abstract_text",
    r"^(?:\d{1,6}[.:] |RETRACTED|\A).{0,200}?\.\s(?:1[89]|20)\d\d\b",
)
_WORKBOOK = Format("Excel", "workbook.read_workbook")
_TABLE = Format("table", "tables.read_separated")
_PROSE = Format("plain text", "pasted.read_prose")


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
    head = plain_spaces(text.read(_HEAD_CHARACTERS))
    text.seek(0)
    if head.count("\0") * _CHARACTERS_FOR_EACH_NUL > len(head):
        raise Unreadable(NOT_TEXT)
    if not head.strip():
        raise Unreadable("it is empty")
    found = _recognise(head, name)
    return found.name, found.read(text)


def _noting_a_cut(entries: Iterator[Entry], unpacked: Unpacked) -> Iterator[Entry]:
    yield from entries
    if unpacked.is_cut:
        yield "at its end", Flaw("the gzip data is cut short, so records are missing", lost=False)


def _recognise(head: str, name: str | None) -> Format:
    is_markup = head.lstrip().startswith("<")
    # The first mark wins, since an abstract or a note may quote another format.
    marks = [
        (match.start(), found)
        for found in (_XML if is_markup else _XML + _MARKED)
        if (match := re.search(found.mark, head, re.M))
    ]
    if marks:
        start, found = min(marks, key=lambda mark: mark[0])
        is_in_cell = (
            not is_markup and headers.find_separator(head[:start]) and headers.is_plainly_a_table(head)
        )
        return _TABLE if is_in_cell else found
    if is_markup and (name is not None or head.lstrip().startswith("<?xml")):
        root = "".join(re.findall(r"<([A-Za-z][\w:.-]{0,40})", head)[:1])
        raise Unreadable(f"it is a web page, or XML of another kind (<{root}>). {_REMEDY}")
    if headers.is_plainly_a_table(head):
        return _TABLE
    if re.search(_PUBMED_TEXT.mark, head.lstrip(), re.M) and re.search(r"\nPMID: \d", head):
        return _PUBMED_TEXT
    return _unmarked(head, name)


def _unmarked(head: str, name: str | None) -> Format:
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
