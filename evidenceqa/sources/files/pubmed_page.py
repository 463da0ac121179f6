"""Text copied from PubMed's page for a paper: citation, title, authors, PMID, "Abstract", and the rest."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from evidenceqa.locations import word_list
from evidenceqa.sources.files import values
from evidenceqa.sources.files.fields import add_noted_links
from evidenceqa.sources.files.values import read_full_names

Rows = list[tuple[int, str]]

_PMID = re.compile(r"(?:[•*-] )?PMID: ?(\d{1,9})\b")
_IDENTIFIER = re.compile(r"(?:[•*-] )?(?:PMCID|DOI|Bookshelf ID):|PMC\d+$|10\.\d{4,9}/\S+$")
_ABSTRACT = re.compile(r"(?:Abstract|Excerpt|No abstract available)\.?$|Abstract(?:: | in English)", re.I)
_AFFILIATIONS = re.compile(
    r"(?:Collaborators,? ?)?(?:Affiliations?|Collaborators) ?\+?(?i: ?expand| ?collapse)?$"
)
_CITATION = re.compile(
    r"((?:[A-Z][^.]{0,150})?)\. ?((?:1[89]|20)\d\d)(?: [A-Z][a-z]{2,5}[\w -]{0,12})?"
    r"(?:[;:] ?\w[\w ().-]{0,40}(?:[:;][\w ,;.-]{1,40})?)?"
    r"\.?(?: (?:doi|Epub|eCollection|Online ahead|Print)\b.*)?"
)
_TYPE = re.compile(rf"({values.TABLES['patterns']['noted_type']})(?: |$)")
_MARKS = re.compile(r"[\d#*†]+")
_RULE = re.compile(r"[-=*_]{3,}")
_MOST_HEAD_ROWS = 6


def has_page(text: str) -> bool:
    return "PMID:" in text and bool(_anchors([row for row in map(str.strip, text.split("\n")) if row]))


def read_citation(row: str) -> dict[str, Any]:
    """The fields in a line such as "J Sprains. 2020 Apr;27(4):463. doi: 10.1000/a.", if it is one."""
    match = _CITATION.fullmatch(row) if len(row) < 500 else None
    return {"journal": match[1], "year": int(match[2]), "doi": values.doi_in(row)} if match else {}


def cut_pages(lines: list[str]) -> Iterator[tuple[int, dict[str, Any], Rows]]:
    """Each page's first line, its fields and the numbered rows of its abstract. Other text has no fields."""
    rows = [(number, row) for number, row in enumerate(lines, 1) if row]
    texts = [row for _, row in rows]
    pages, floor = [], 0
    for pmid, heading in _anchors(texts):
        start, fields = _head(texts, floor, pmid, heading)
        pages.append((start, heading, fields))
        floor = heading + 1 + bool(re.fullmatch("(?i)abstract|excerpt", texts[heading]))
    yield 0, {}, _less_furniture(rows[: pages[0][0]]) if pages else rows
    for (start, heading, fields), (end, _, _) in pairwise([*pages, (len(rows), 0, {})]):
        # A heading such as "Abstract: Pain fell." holds the first of the text.
        body = rows[heading + (": " not in texts[heading]) : end]
        rule = next((index for index, (_, row) in enumerate(body) if _RULE.fullmatch(row)), len(body))
        yield rows[start][0], fields, _less_furniture(_before_sections(body[:rule], fields))
        yield 0, {}, body[rule:]


def _anchors(rows: list[str]) -> list[tuple[int, int]]:
    """Each page's PMID and the heading of its abstract. PubMed's other text has the PMID last."""
    anchors = []
    for index, row in enumerate(rows):
        if _PMID.match(row):
            below = range(index + 1, min(len(rows), index + 2 * _MOST_HEAD_ROWS))
            heading = next(
                (at for at in below if not _IDENTIFIER.match(rows[at]) and not _is_furniture(rows[at])), 0
            )
            above = rows[max(0, index - _MOST_HEAD_ROWS) : index]
            is_page = any(_AFFILIATIONS.match(row) or read_citation(row) or row[0].isdigit() for row in above)
            if heading and is_page and _ABSTRACT.match(rows[heading]):
                anchors.append((index, heading))
    return anchors


def _head(rows: list[str], floor: int, pmid: int, heading: int) -> tuple[int, dict[str, Any]]:
    """Where a page begins, which is not above ``floor``, and the fields above its abstract."""
    floor = min(floor, pmid)
    end = next((at for at in range(floor, pmid) if _AFFILIATIONS.match(rows[at])), pmid)
    near = range(end - 1, max(floor, end - _MOST_HEAD_ROWS) - 1, -1)
    cited = next((at for at in near if read_citation(rows[at])), None)
    start = max(floor, end - 2) if cited is None else cited
    fields = {} if cited is None else read_citation(rows[cited])
    named = [row for row in rows[start + (cited is not None) : end] if not re.match("Epub |doi: ", row)]
    named = [row for row in named if not _is_furniture(row) and not row.startswith("[Article in ")]
    if cited is not None and not named and start - 2 >= floor:
        # Some pages put the citation under the title and the authors.
        start -= 2
        named = rows[start:cited]
    if fields and not fields["journal"] and start > floor:
        start -= 1
        fields["journal"] = rows[start]
    types = []
    if (badge := _TYPE.match(fields.get("journal", ""))) and badge[0] != fields["journal"]:
        types, fields["journal"] = [badge[1]], fields["journal"][badge.end() :]
    while start > floor and (
        _TYPE.fullmatch(row := rows[start - 1]) or row.lower() in word_list("pubmed-page-banners")
    ):
        start -= 1
        types += [values.RETRACTED] if row.lower() == "retracted article" else _TYPE.findall(row)
    authors = _MARKS.sub("", " ".join(named[1:])).replace(",", ";").rstrip(".")
    return start, fields | {
        "pmid": "".join(_PMID.findall(rows[pmid])[:1]),
        "doi": values.doi_in(" ".join(rows[pmid:heading])) or fields.get("doi", ""),
        "title": "".join(named[:1]).removeprefix("Title: "),
        "authors": () if authors == "No authors listed" else read_full_names([authors]),
        "publication_types": tuple(types),
    }


def _before_sections(rows: Rows, fields: dict[str, Any]) -> Rows:
    """The rows above the page's other sections. Those give links to notices, types and MeSH terms."""
    end, section = len(rows), ""
    for index, (_, row) in enumerate(rows):
        if row.lower() in word_list("pubmed-page-sections") or values.link_field(row[:40]):
            end, section = min(end, index), row
        elif values.link_field(section):
            add_noted_links(fields, f"{section}: {row}")
            section = "other"
        elif section.startswith("Publication type") and not _is_furniture(row):
            fields["publication_types"] = tuple(dict.fromkeys([*fields["publication_types"], row]))
        elif section == "MeSH terms" and not _is_furniture(row):
            fields["keywords"] = (*fields.get("keywords", ()), row.partition(" / ")[0].rstrip("*"))
    return rows[:end]


def _less_furniture(rows: Rows) -> Rows:
    return [(number, row) for number, row in rows if not _is_furniture(row)]


def _is_furniture(row: str) -> bool:
    return row.lower().rstrip(".") in word_list("pubmed-page-controls")
