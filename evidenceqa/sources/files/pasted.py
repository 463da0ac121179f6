"""Text with no format: abstracts as they were copied from a page, or a list of PMIDs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, TextIO

from evidenceqa.locations import word_list
from evidenceqa.records import Record
from evidenceqa.sources.files import values
from evidenceqa.sources.files.entries import Entry, Flaw, lines, whole
from evidenceqa.sources.files.pubmed_page import cut_pages, read_citation
from evidenceqa.sources.files.values import read_authors
from evidenceqa.text.markup import PARAGRAPH, normalise
from evidenceqa.text.sentences import Span, split_sentences

_RULE = re.compile(r"[-=*_]{3,}")
_FIELD = re.compile(r"(title|pmid|doi|year|keywords|authors?) ?: *(.*)", re.I)
_ABSTRACT = re.compile(r"abstract(?: ?: *|$)", re.I)
_NAME = r"(?:[a-z]{2,3} ){0,2}[A-ZÀ-Ž][\w'’-]+(?: [A-ZÀ-Ž][\w'’-]+)?,? (?:[A-Z]\.?){1,3}(?:\(\d+\))*"
_AUTHORS = re.compile(rf"{_NAME}(?:[,;] (?:and )?{_NAME})*?(?:[,;] (?:and )?{_NAME}|,? et al)\.?")
# No title speaks as its authors do, or prints a result.
_REPORTS = re.compile(
    r"\b[Ww]e\b|\b(?:was|were)\b|(?:\b(?:by|in|of|to|from) |\()[\d.]+ ?%|\b[Pp] ?[<=>]|\bCI\b"
)
_SUBTITLE = re.compile(r"\. (?=(?:An?|The|Results (?:of|from)) )")
_ANY_LABEL = re.compile(r"[A-Z][\w ,/&'-]{2,50}: ")
_STOPS = (".", "!", ":", ";", ",", ".)", '."', ".”")
_LONGEST_HEADING = 60
_LONGEST_TITLE = 300
_LONGEST_WRAPPED = 130
_LATE_PARTS = ("results", "conclusions")


@dataclass
class _Draft:
    """An abstract as far as it has been read. ``part`` is its last labelled section, if it has labels."""

    line: int = 0
    fields: dict[str, Any] = field(default_factory=dict)
    paragraphs: list[str] = field(default_factory=list)
    part: str = ""
    is_page: bool = False
    # Its last paragraph holds several sections, as an abstract does that was copied with no breaks.
    is_unbroken: bool = False

    def goes_on_with(self, part: str) -> bool:
        if not self.paragraphs or part == "other":
            return True
        if self.is_unbroken and part in ("", "background"):
            return False
        if not part:
            return self.part not in ("", "conclusions")
        return part in _LATE_PARTS or (self.part not in _LATE_PARTS and bool(self.part or part == "methods"))

    def entries(self) -> Iterator[Entry]:
        if self.line:
            record = Record(abstract=values.abstract_in(PARAGRAPH.join(self.paragraphs)), **self.fields)
            yield f"line {self.line}", record if record.to_dict() else Flaw("it holds no abstract")


def read_pmids(text: TextIO) -> Iterator[Entry]:
    for number, line in enumerate(lines(text), 1):
        for word in re.findall(r"[^\s,;]+", re.sub(r"(?i)PMID:?", " ", line)):
            pmid = values.pmid_in(word)
            yield f"line {number}", Record(pmid=pmid) if pmid else Flaw(f"{word[:40]!r} is not a PMID")


def read_prose(text: TextIO) -> Iterator[Entry]:
    """A blank line or a rule parts two abstracts, unless section labels show that the first goes on."""
    for line, citation, rows in cut_pages([row.strip() for row in whole(text).split("\n")]):
        yield from _abstracts(_Draft(line, citation, is_page=True) if citation else _Draft(), rows)


def _abstracts(draft: _Draft, rows: list[tuple[int, str]]) -> Iterator[Entry]:
    for (line, name, value), (_, next_name, next_value) in pairwise([*_blocks(rows), (0, "", "")]):
        parts = [span.part for span in _spans(value)] if name == "abstract" else []
        if name == "abstract":
            goes_on = not parts or draft.goes_on_with(parts[0])
            # On PubMed's page, a label that is not known still opens a section of the same abstract.
            goes_on = goes_on or (draft.is_page and not parts[0] and bool(_ANY_LABEL.match(value)))
            is_first = not draft.paragraphs and "title" not in draft.fields
            if (is_first or not goes_on) and _is_title(value, next_name, next_value):
                name = "title"
        fields = _fields(name, value)
        if name != "abstract":
            opens = name == "title" and bool(draft.paragraphs)
            is_repeated = name not in ("keywords", "citation") and name in draft.fields
            is_repeated = is_repeated and draft.fields[name] != fields.get(name)
            opens = opens or (name == "citation" and bool(draft.paragraphs) and next_name == "title")
            goes_on = name != "rule" and not is_repeated and not opens
        if not goes_on:
            yield from draft.entries()
            draft = _Draft()
        if name == "abstract":
            draft.paragraphs.append(value)
            draft.is_unbroken = len({span.heading for span in _spans(value)}) > 1
            draft.part = next((part for part in reversed(parts) if part not in ("", "other")), draft.part)
        draft.fields = {name: value for name, value in fields.items() if value} | draft.fields
        draft.line = draft.line or (0 if name == "rule" else line)
    yield from draft.entries()


def _fields(name: str, value: str) -> dict[str, Any]:
    match name:
        case "title":
            return {name: value}
        case "pmid":
            return {name: values.pmid_in(value.partition(" ")[0].rstrip(".;")), "doi": values.doi_in(value)}
        case "doi":
            return {name: values.doi_in(value)}
        case "year":
            return {name: values.year_in(value)}
        case "authors":
            return {name: read_authors([re.sub(r"\(\d+\)|,? et al\.?", "", value)])}
        case "keywords":
            return {name: tuple(filter(None, map(str.strip, value.rstrip(".").split(";"))))}
        case "citation":
            return read_citation(value)
    return {}


def _is_title(text: str, next_name: str, next_text: str) -> bool:
    """Whether a short paragraph, for all its full stop, is the title of what follows it."""
    if len(text) >= _LONGEST_TITLE or _REPORTS.search(text):
        return False
    spans = _spans(_SUBTITLE.sub(": ", text))
    if len(spans) != 1 or spans[0].heading:
        return False
    if next_name != "abstract":
        return next_name in ("authors", "citation")
    below = _spans(next_text)
    if below and below[0].part:
        return below[0].part in ("background", "methods")
    is_abstract = len(below) > 1 or len(next_text) >= _LONGEST_TITLE or bool(_REPORTS.search(next_text))
    return is_abstract and len(next_text) > len(text)


def _blocks(rows: list[tuple[int, str]]) -> Iterator[tuple[int, str, str]]:
    """Each title, paragraph ("abstract"), rule and labelled field, with its first line's number."""
    filled = [(number, row) for number, row in rows if row]
    held: list[str] = []
    start, under_heading, before = 0, False, 0
    for (number, row), (below, following) in pairwise([*filled, (0, "")]):
        is_parted, before = number > before + 1, number
        name, value = _kind(row, following, opens=not held or is_parted, adjoins=below == number + 1)
        if held and not under_heading and (name != "text" or is_parted):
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


def _kind(row: str, following: str, opens: bool, adjoins: bool) -> tuple[str, str]:
    if _RULE.fullmatch(row):
        return "rule", ""
    if labelled := _FIELD.match(row):
        return {"author": "authors"}.get(labelled[1].lower(), labelled[1].lower()), labelled[2]
    if opens and read_citation(row):
        return "citation", row
    if len(row) < 2000 and _AUTHORS.fullmatch(row) and (opens or not following[:1].islower()):
        return "authors", row
    if label := _ABSTRACT.match(row):
        return ("text", row[label.end() :]) if row[label.end() :] else ("heading", "")
    heading = row.rstrip(":")
    if len(row) < _LONGEST_HEADING and row[0].isupper() and not heading.endswith(_STOPS):
        span = _spans(f"{heading}: Text.")[-1]
        if span.heading == heading and (span.part != "other" or row != heading):
            return "heading", f"{heading}:"
    if opens and _stands_over(row, following, adjoins):
        return "title", row
    # A wrapped line also lacks a stop, but the line after it seldom opens a sentence.
    is_title = opens and len(row) < _LONGEST_TITLE and not row.endswith(_STOPS) and ". " not in row
    opens_sentence = following[:1].isupper() and not _runs_on(row)
    return ("title", row) if is_title and opens_sentence else ("text", row)


def _stands_over(row: str, following: str, adjoins: bool) -> bool:
    """Whether a line is the title of the next, which no blank line need part from it."""
    if label := _ABSTRACT.match(following):
        return len(row) < _LONGEST_TITLE and _is_title(row, "authors", following[label.end() :])
    if not adjoins or not row.endswith("."):
        return False
    if len(following) < 2000 and _AUTHORS.fullmatch(following):
        return _is_title(row, "authors", following)
    is_labelled = bool(_ANY_LABEL.match(following))
    return (is_labelled or len(following) > _LONGEST_WRAPPED) and _is_title(row, "abstract", following)


def _runs_on(row: str) -> bool:
    return row.rpartition(" ")[2] in word_list("function-words") or any(span.heading for span in _spans(row))


def _spans(text: str) -> tuple[Span, ...]:
    return split_sentences(normalise(text))
