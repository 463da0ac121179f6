"""Text with no format: abstracts as they were copied from a page, or a list of PMIDs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TextIO

from evidenceqa.locations import word_list
from evidenceqa.records import Record
from evidenceqa.sources.files import values
from evidenceqa.sources.files.entries import Entry, Flaw, lines, whole
from evidenceqa.text.markup import PARAGRAPH, normalise
from evidenceqa.text.sentences import Span, split_sentences

_RULE = re.compile(r"[-=*_]{3,}")
_FIELD = re.compile(r"(title|pmid|doi|year|keywords|authors?) ?: *(.*)", re.I)
_ABSTRACT = re.compile(r"abstract(?: ?: *|$)", re.I)
_STOPS = (".", "!", ":", ";", ",", ".)", '."', ".”")
_LONGEST_HEADING = 60
_LONGEST_TITLE = 300
_LATE_PARTS = ("results", "conclusions")


@dataclass
class _Draft:
    """An abstract as far as it has been read. ``part`` is its last labelled section, if it has labels."""

    line: int = 0
    fields: dict[str, str] = field(default_factory=dict)
    paragraphs: list[str] = field(default_factory=list)
    part: str = ""

    def goes_on_with(self, part: str) -> bool:
        if not self.paragraphs or part == "other":
            return True
        if not part:
            return self.part not in ("", "conclusions")
        return part in _LATE_PARTS or (self.part not in _LATE_PARTS and bool(self.part or part == "methods"))

    def entries(self) -> Iterator[Entry]:
        if self.line:
            record = Record(
                title=self.fields.get("title", ""),
                abstract=values.abstract_in(PARAGRAPH.join(self.paragraphs)),
                pmid=values.pmid_in(self.fields.get("pmid", "").partition(" ")[0]),
                doi=values.doi_in(self.fields.get("doi", "")),
                year=values.year_in(self.fields.get("year", "")),
            )
            yield f"line {self.line}", record if record.to_dict() else Flaw("it holds no abstract")


def read_pmids(text: TextIO) -> Iterator[Entry]:
    for number, line in enumerate(lines(text), 1):
        for word in re.findall(r"[^\s,;]+", re.sub(r"(?i)PMID:?", " ", line)):
            pmid = values.pmid_in(word)
            yield f"line {number}", Record(pmid=pmid) if pmid else Flaw(f"{word[:40]!r} is not a PMID")


def read_prose(text: TextIO) -> Iterator[Entry]:
    """A blank line or a rule parts two abstracts, unless section labels show that the first goes on."""
    draft = _Draft()
    for line, name, value in _blocks(whole(text)):
        parts = [span.part for span in _spans(value)] if name == "abstract" else []
        if name == "abstract":
            goes_on = not parts or draft.goes_on_with(parts[0])
        else:
            goes_on = (
                name != "rule" and name not in draft.fields and not (name == "title" and draft.paragraphs)
            )
        if not goes_on:
            yield from draft.entries()
            draft = _Draft()
        if name == "abstract":
            draft.paragraphs.append(value)
            draft.part = next((part for part in reversed(parts) if part not in ("", "other")), draft.part)
        elif name != "rule":
            draft.fields[name] = value
        draft.line = draft.line or (0 if name == "rule" else line)
    yield from draft.entries()


def _blocks(text: str) -> Iterator[tuple[int, str, str]]:
    """Each title, paragraph ("abstract"), rule and labelled field, with its first line's number."""
    rows = [row.strip() for row in text.split("\n")]
    filled = [(number, row) for number, row in enumerate(rows, 1) if row]
    held: list[str] = []
    start, under_heading = 0, False
    for (number, row), (_, following) in zip(filled, [*filled[1:], (0, "")], strict=True):
        name, value = _kind(row, following, opens=not held or not rows[number - 2])
        if held and not under_heading and (name != "text" or not rows[number - 2]):
            yield start, "abstract", " ".join(held)
            held = []
        if name in ("text", "heading") or (under_heading and name == "title"):
            start = start if held else number
            held.append(value)
            under_heading = name == "heading" or (under_heading and not value)
        else:
            under_heading = False
            yield number, name, value
    if any(held):
        yield start, "abstract", " ".join(held)


def _kind(row: str, following: str, opens: bool) -> tuple[str, str]:
    if _RULE.fullmatch(row):
        return "rule", ""
    if labelled := _FIELD.match(row):
        return labelled[1].lower(), labelled[2]
    if label := _ABSTRACT.match(row):
        return ("text", row[label.end() :]) if row[label.end() :] else ("heading", "")
    heading = row.rstrip(":")
    if len(row) < _LONGEST_HEADING and row[0].isupper() and not heading.endswith(_STOPS):
        span = _spans(f"{heading}: Text.")[-1]
        if span.heading == heading and (span.part != "other" or row != heading):
            return "heading", f"{heading}:"
    # A wrapped line also lacks a stop, but the line after it seldom opens a sentence.
    is_title = opens and len(row) < _LONGEST_TITLE and not row.endswith(_STOPS) and ". " not in row
    opens_sentence = following[:1].isupper() and not _runs_on(row)
    return ("title", row) if is_title and opens_sentence else ("text", row)


def _runs_on(row: str) -> bool:
    return row.rpartition(" ")[2] in word_list("function-words") or any(span.heading for span in _spans(row))


def _spans(text: str) -> tuple[Span, ...]:
    return split_sentences(normalise(text))
