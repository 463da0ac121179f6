"""The formats with a tag at the start of each line: MEDLINE, RIS and Web of Science."""

import re
from collections.abc import Iterator
from typing import TextIO

from evidenceqa.sources.files.entries import CUT_SHORT, Entry, pieces
from evidenceqa.sources.files.fields import LAYOUTS, Found, Layout, drop_unfinished, make_record, tags_of

_MEDLINE, _RIS, _WEB_OF_SCIENCE = LAYOUTS["medline"], LAYOUTS["ris"], LAYOUTS["web_of_science"]

_MEDLINE_OPENING = re.compile(r"\n(?i:PMID) ?[-–] ")
_MEDLINE_TAG = r"(?:[A-Z]{4}|[A-Z]{3} |[A-Z]{2}  ?)[-–](?!\S)"
# A value runs on over indented lines, and over lines whose indent was lost in pasting.
_MEDLINE_FIELD = re.compile(
    rf"\n({'|'.join(sorted(tags_of(_MEDLINE)))}) {{0,2}}[-–] (.*(?:\n++[ \t].*|\n(?!{_MEDLINE_TAG}).+)*+)"
)

_RIS_DASH = r"(?:  -|[ \t]{1,3}[-–](?!\S))"
_RIS_BOUNDARY = re.compile(rf"\n(?i:TY|ER){_RIS_DASH}")
_RIS_FIELD = re.compile(
    rf"\n({'|'.join(sorted(tags_of(_RIS)))}){_RIS_DASH} *(.*(?:\n(?![A-Z][A-Z0-9]{_RIS_DASH}).*)*+)"
)
_BETWEEN_RIS_RECORDS = re.compile(r"\n(?:Record #\d+ of \d+|Link to the Ovid|\d+\.\s*(?:\n|$))")

_WEB_OF_SCIENCE_OPENING = re.compile(r"\n(?i:PT) [A-Za-z]")
_WEB_OF_SCIENCE_FIELD = re.compile(rf"\n({'|'.join(sorted(tags_of(_WEB_OF_SCIENCE)))}) (.*(?:\n++[ \t].*)*+)")
_WEB_OF_SCIENCE_END = re.compile(r"\nER\b")

_DASHED_TAG = re.compile(r"\n(?:[a-z]{4}|[a-z]{3} |[a-z][a-z0-9] {1,3})(?=-(?!\S))", re.I)
_BARE_TAG = re.compile(r"\n[a-z]{2}\b", re.I)


def read_medline(text: TextIO) -> Iterator[Entry]:
    for line, piece, is_last in _numbered(text, _MEDLINE_OPENING):
        if _MEDLINE_OPENING.match(piece):
            # Unwrapping comes first, since a line break left in a value would part it in two.
            fields = _MEDLINE_FIELD.findall(" ".join(map(str.rstrip, piece.split("\n      "))))
            # Nothing closes a record, but one from PubMed has OWN as its second field and SO as its last.
            is_cut = is_last and "\nOWN" in piece and "\nSO" not in piece and "\nBTI" not in piece
            yield from _entries(line, fields, _MEDLINE, piece if is_cut else "")


def read_ris(text: TextIO) -> Iterator[Entry]:
    fields: list[tuple[str, str]] = []
    start, is_open, piece = 1, False, ""
    for line, piece, _ in _numbered(text, _RIS_BOUNDARY):
        tag = piece[1:3]
        if tag == "ER" or (tag == "TY" and is_open):
            if fields and tag == "TY":
                # With no ER, the vendor's lines before the next record have run into the last value.
                fields[-1] = (fields[-1][0], _BETWEEN_RIS_RECORDS.split(fields[-1][1])[0])
            if fields or is_open:
                yield from _entries(start, fields, _RIS)
            fields = []
        is_open = tag == "TY"
        if not fields:
            start = line
        more = _RIS_FIELD.findall(piece)
        # Between records stand vendors' own lines, or the fields of a record that does not open with TY.
        if is_open or any(name in _RIS["title"] or name in _RIS["abstract"] for name, _ in more):
            fields += more
    if fields or is_open:
        yield from _entries(start, fields, _RIS, piece)


def read_web_of_science(text: TextIO) -> Iterator[Entry]:
    for line, piece, is_last in _numbered(text, _WEB_OF_SCIENCE_OPENING, _BARE_TAG):
        if _WEB_OF_SCIENCE_OPENING.match(piece):
            fields = [
                (tag, value if tag in _WEB_OF_SCIENCE["authors"] else " ".join(value.split()))
                for tag, value in _WEB_OF_SCIENCE_FIELD.findall(piece)
            ]
            is_cut = is_last and not _WEB_OF_SCIENCE_END.search(piece)
            yield from _entries(line, fields, _WEB_OF_SCIENCE, piece if is_cut else "")


def _numbered(
    text: TextIO, opening: re.Pattern[str], tags: re.Pattern[str] = _DASHED_TAG
) -> Iterator[tuple[int, str, bool]]:
    """Each piece, with its tags in capitals, its first line's number, and whether it is the last."""
    line, stream = 1, pieces(text, opening)
    piece: str | None = next(stream)
    while piece is not None:
        following = next(stream, None)
        if piece[2:3].islower() and opening.match(piece):
            piece = tags.sub(lambda tag: tag[0].upper(), piece)
        yield line, piece, following is None
        line += piece.count("\n")
        piece = following


def _entries(
    line: int, fields: list[tuple[str, str]], layout: Layout, cut_piece: str = ""
) -> Iterator[Entry]:
    found: Found = {}
    for tag, value in fields:
        if tag in found:
            found[tag].append(value)
        else:
            found[tag] = [value]
    if cut_piece:
        yield f"line {line}", CUT_SHORT
        if fields and _breaks_off_in(fields[-1], cut_piece, layout):
            drop_unfinished(found, fields[-1][0], layout)
    yield f"line {line}", make_record(found, layout)


def _breaks_off_in(field: tuple[str, str], piece: str, layout: Layout) -> bool:
    """Whether the piece ends in this field. A line's end closes any field but an abstract."""
    tag, value = field
    ending = piece.rstrip() if tag in layout["abstract"] else piece
    return bool(value.strip()) and ending.endswith(value.split()[-1])
