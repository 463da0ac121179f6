"""The formats with a tag at the start of each field: MEDLINE, RIS, Web of Science, EndNote, RefWorks, Ovid.

Bio.Medline is not used, since it misreads PubMed's own export: in PMIDs 33990610 and 31774829 it parts the
wrapped EIN line in two, so the citation loses its PMID, and RIN wraps alike. rispy reads the vendors' whole
files rightly, but holds all of a file in memory, and drops without a word a last record that lacks its ER, as
in any export whose download was cut short.
"""

import re
from collections.abc import Iterator
from typing import TextIO

from evidenceqa.sources.files.entries import CUT_SHORT, Entry, pieces
from evidenceqa.sources.files.fields import (
    LAYOUTS,
    FieldValues,
    Layout,
    drop_unfinished,
    make_record,
    tags_of,
)
from evidenceqa.sources.files.values import TABLES

_MEDLINE, _RIS, _WEB_OF_SCIENCE = LAYOUTS["medline"], LAYOUTS["ris"], LAYOUTS["web_of_science"]

_MEDLINE_OPENING = re.compile(r"\n[Pp][Mm][Ii][Dd] ?[-–] ")
_MEDLINE_TAG = r"(?:[A-Z]{4}|[A-Z]{3} |[A-Z]{2}  ?)[-–](?!\S)"
# A value runs on over indented lines, and over lines whose indent was lost in pasting.
_MEDLINE_VALUE = rf" {{0,2}}[-–] (.*(?:\n++[ \t].*|\n(?!{_MEDLINE_TAG}).+)*+)"
_MEDLINE_FIELD = re.compile(rf"\n({'|'.join(sorted(tags_of(_MEDLINE)))}){_MEDLINE_VALUE}")
# Full names are a fifth of the fields, and are needed only where there are no short ones.
_MEDLINE_SHORT_FIELD = re.compile(rf"\n({'|'.join(sorted(tags_of(_MEDLINE) - {'FAU'}))}){_MEDLINE_VALUE}")

_RIS_DASH = r"(?:  -|[ \t]{1,3}[-–](?!\S))"
_RIS_BOUNDARY = re.compile(rf"\n[TEte](?i:(?<=T)Y|(?<=E)R){_RIS_DASH}")
_RIS_FIELD = re.compile(
    rf"\n({'|'.join(sorted(tags_of(_RIS)))}){_RIS_DASH} *(.*(?:\n(?![A-Z][A-Z0-9]{_RIS_DASH}).*)*+)"
)
_BETWEEN_RIS_RECORDS = re.compile(r"\n(?:Record #\d+ of \d+|Link to the Ovid|\d+\.\s*(?:\n|$))")

_WEB_OF_SCIENCE_OPENING = re.compile(r"\n(?i:PT) [A-Za-z]")
_WEB_OF_SCIENCE_FIELD = re.compile(rf"\n({'|'.join(sorted(tags_of(_WEB_OF_SCIENCE)))}) (.*(?:\n++[ \t].*)*+)")
_WEB_OF_SCIENCE_END = re.compile(r"\nER\b")

_ENDNOTE_OPENING = re.compile(r"\n%0 ")
_ENDNOTE_FIELD = re.compile(r"\n%(\S) (.*(?:\n(?!%\S(?!\S)).*)*+)")

_REFWORKS_OPENING = re.compile(r"\nRT (?=[A-Z][a-z])")
_REFWORKS_TAG = TABLES["patterns"]["refworks_tag"]
_REFWORKS_FIELD = re.compile(rf"\n({_REFWORKS_TAG}) (.*(?:\n(?!(?:{_REFWORKS_TAG})(?!\S)).*)*+)")

_OVID_OPENING = re.compile(r"\n<\d{1,7}\.? ?>")
# A tag and a dash, or a name on a line of its own. Either way, the value's lines are indented.
_OVID_FIELD = re.compile(r"\n(?:([A-Z]{2,4}) {0,3}- |([A-Z][^\n:]{1,60}+):? ?)(.*(?:\n++[ \t].*)*+)")
_OVID_TAGS = {name: tag for tag, names in TABLES["ovid_fields"].items() for name in names}
_OVID_DATABASE = re.compile(r"\nDatabases?(?:\(s\))?: *(.+)")
_OVID_ITEM = re.compile(r"(?<=\.) {2,}|\n")

_DASHED_TAG = re.compile(r"\n(?:[a-z]{4}|[a-z]{3} |[a-z][a-z0-9] {1,3})(?=-(?!\S))", re.I)
_BARE_TAG = re.compile(r"\n[a-z]{2}\b", re.I)


def read_medline(text: TextIO) -> Iterator[Entry]:
    for line, piece, is_last in _numbered(text, _MEDLINE_OPENING):
        if _MEDLINE_OPENING.match(piece):
            # Unwrapping comes first, since a line break left in a value would part it in two.
            unwrapped = " ".join(map(str.rstrip, piece.split("\n      ")))
            fields = (_MEDLINE_SHORT_FIELD if "\nAU  - " in piece else _MEDLINE_FIELD).findall(unwrapped)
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
        if len(piece) < len("\nER  - \nTI  - "):
            continue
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


def read_endnote_tagged(text: TextIO) -> Iterator[Entry]:
    return _read_as_ris(text, _ENDNOTE_OPENING, _ENDNOTE_FIELD, TABLES["endnote_tags"])


def read_refworks(text: TextIO) -> Iterator[Entry]:
    return _read_as_ris(text, _REFWORKS_OPENING, _REFWORKS_FIELD, TABLES["refworks_tags"])


def _read_as_ris(
    text: TextIO, opening: re.Pattern[str], field: re.Pattern[str], tags: dict[str, str]
) -> Iterator[Entry]:
    for line, piece, is_last in _numbered(text, opening):
        if opening.match(piece):
            fields = [(tags[tag], value) for tag, value in field.findall(piece) if tag in tags]
            yield from _entries(line, fields, _RIS, piece if is_last and _breaks_off(fields, piece) else "")


def read_ovid(text: TextIO) -> Iterator[Entry]:
    """Ovid's text with named fields, and its "Reprint/Medlars", "EndNote" and "Citavi" text with tags."""
    database: list[tuple[str, str]] = []
    for line, piece, is_last in _numbered(text, _OVID_OPENING):
        if _OVID_OPENING.match(piece):
            fields = [
                field
                for tag, name, value in _OVID_FIELD.findall(piece)
                if (known := _OVID_TAGS.get(tag or name.strip()))
                for field in _ovid_fields(known, value.strip())
            ]
            fields = fields if any(tag == "DB" for tag, _ in fields) else database + fields
            yield from _entries(line, fields, _RIS, piece if is_last and _breaks_off(fields, piece) else "")
        # The search's history, above its records, names the database.
        if named := _OVID_DATABASE.search(piece):
            database = [("DB", named[1])]


def _ovid_fields(tag: str, value: str) -> list[tuple[str, str]]:
    if tag == "SO":
        # "Journal. 12(3):1999-2004, 2021 Mar." The pages may look like years.
        journal, _, rest = " ".join(value.split()).partition(". ")
        return [("JO", journal), ("DA", rest.rpartition(", ")[2])]
    if tag == "PT":
        return [(tag, item.strip(" .")) for item in _OVID_ITEM.split(value)]
    if tag in ("AU", "A1"):
        return [(tag, _OVID_ITEM.sub(";", value))]
    return [(tag, value.rstrip(".") if tag in ("LA", "AN") else value)]


def _breaks_off(fields: list[tuple[str, str]], piece: str) -> bool:
    """Where nothing closes a record, only an abstract that stops in mid-sentence shows a cut."""
    return (
        bool(fields)
        and fields[-1][0] == "AB"
        and piece[-1] not in "\n.?!)]"
        and _breaks_off_in(fields[-1], piece, _RIS)
    )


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
    found: FieldValues = {}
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
