"""PubMed's "Abstract (text)" format: paragraphs with no tags, told apart by their order and first words."""

import re
from collections.abc import Iterator
from typing import TextIO

from evidenceqa.records import Record
from evidenceqa.sources.files.entries import CUT_SHORT, Entry, Flaw, pieces
from evidenceqa.sources.files.fields import LAYOUTS, Found, drop_unfinished, make_record

# A wrapped line may also begin with a number, but it follows no blank line and cites no year.
_CITATION = r"[^\n]{0,200}?(?:\n[^\n]{1,200}?)?[.\]]\s{1,3}(?:1[89]|20)\d\d\b"
OPENING = re.compile(rf"(?:\A\s{{0,9}}|\n[ \t]{{0,9}}\n)(?:\d{{1,6}}[.:] )(?={_CITATION})")
IDENTIFIERS = re.compile(r"^PMID: (\d+)", re.M)

_NUMBERED = re.compile(r"\n[ \t]{0,9}\n\d{1,6}[.:] (?=\S)")
_NUMBER = re.compile(r"\s*\d{1,6}[.:] ")
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
_DOI = re.compile(r"^DOI: (\S+)|\bdoi:\s+(\S+)", re.M)
_JOURNAL_AND_YEAR = re.compile(r"(.{1,200}?)\. ((?:1[89]|20)\d\d)\b")
_LABELLED_LINE = re.compile(r"(?<=[.)\]?]) ?\n(?=[A-Z][A-Z ,&/-]{2,60}: )")
_LINKS = {
    "Retraction in": "RIN",
    "Retraction of": "ROF",
    "Erratum in": "EIN",
    "Expression of concern in": "ECI",
    "Update in": "UIN",
}
_LINK = re.compile(r"[A-Z][a-z]+(?: [A-Za-z]+){0,4} (?:in|of|on|for|from) *\n +(?=\S)")
_ASIDE = re.compile(
    r"Author information:|Collaborators:|\[Article in |Publisher:|Plain Language Summary:|Conflict of interest"
    r"|(?:DOI|PMCID|PMID): |Copyright\b|\(c\) ?\d|©|Published by |This article is protected by copyright"
    r"|.{0,150}(?:©|All rights reserved\.$)",
    re.I,
)
_LONGEST_NOTICE = 700


def read_abstract_text(text: TextIO) -> Iterator[Entry]:
    line, held = 0, ""
    for piece in pieces(text, _NUMBERED):
        # A numbered paragraph inside an abstract opens no record: the PMID closes one.
        if OPENING.match(piece[:500]) or IDENTIFIERS.search(held[-5000:]) or not _NUMBER.match(held):
            yield from _entries(line, held)
            line, held = line + held.count("\n"), ""
        held += piece
    yield from _entries(line, held)


def _entries(line: int, block: str) -> Iterator[Entry]:
    pmid = IDENTIFIERS.search(block)
    if pmid or _NUMBER.match(block):
        place = f"line {line + block[: len(block) - len(block.lstrip())].count(chr(10))}"
        if not pmid:
            yield place, CUT_SHORT
        yield place, _record(block, pmid)


def _record(block: str, pmid: re.Match[str] | None) -> Record | Flaw:
    number = _NUMBER.match(block)
    body = block[number.end() if number else 0 : pmid.start() if pmid else None]
    paragraphs = [paragraph.strip() for paragraph in _BLANK_LINE.split(body) if paragraph.strip()]
    found: Found = {"PMID": [pmid[1]] if pmid else [], "AID": []}
    if paragraphs and paragraphs[0].startswith("RETRACTED ARTICLE"):
        found["PT"] = ["Retracted Publication"]
        paragraphs[0] = paragraphs[0].removeprefix("RETRACTED ARTICLE").strip()
        paragraphs = list(filter(None, paragraphs))
    if len(paragraphs) < 2:
        return Flaw("it has no title")
    citation, title, *rest = paragraphs
    if source := _JOURNAL_AND_YEAR.match(" ".join(citation.split())):
        found["TA"], found["DP"] = [source[1]], [source[2]]
    else:
        # A book chapter opens with its title and authors, and cites the book after them.
        book = next((paragraph for paragraph in rest if paragraph.startswith("In: ")), "")
        title, rest = citation, [title, *(paragraph for paragraph in rest if paragraph != book)]
        found["DP"] = [book or rest[0]]
    found["TI"] = [title]
    found["AID"] = ["".join(doi) for doi in _DOI.findall(f"{paragraphs[-1]}\n{citation}") if pmid]
    _add_body(found, rest)
    if not pmid and found["AB"]:
        drop_unfinished(found, "AB", LAYOUTS["medline"])
    return make_record(found, LAYOUTS["medline"])


def _add_body(found: Found, paragraphs: list[str]) -> None:
    found["AB"] = []
    is_past_abstract = False
    for paragraph in paragraphs:
        line = " ".join(paragraph.split())
        if link := _LINK.match(paragraph):
            if tag := _LINKS.get(link[0].strip()):
                found[tag] = [paragraph[link.end() :]]
        elif (aside := _ASIDE.match(line)) and ("©" not in aside[0][1:] or len(line) < _LONGEST_NOTICE):
            is_past_abstract |= line.startswith(("Publisher:", "Plain Language Summary:"))
        elif "AU" not in found:
            names = re.sub(r"\(\d+\)|\(#\)|\[No authors listed\]", "", line)
            found["AU"] = re.split("[,;] ", names)
        elif not is_past_abstract:
            found["AB"].append(_LABELLED_LINE.sub("\n\n", paragraph))
