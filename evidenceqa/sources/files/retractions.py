"""Carrying a retraction from a notice, or from a marked copy, to every record of the paper."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from evidenceqa.publication_status import (
    ELSEWHERE,
    is_notice,
    is_retracted,
    is_retraction,
    speaks_of_retraction,
    subject_of,
    unmarked,
)
from evidenceqa.records import Record
from evidenceqa.sources.files.merging import authors_agree, doi_key, share_doi, title_key
from evidenceqa.sources.files.values import doi_in
from evidenceqa.text.folding import blank_brackets

_PMID = re.compile(r"^(\d+)$|PMID:? ?(\d+)")
_QUOTED = re.compile(r"^(.+?)[\"”’'](?=\W*$|\W+(?:by\b|[(\[]|published\b))")
_BRACKET = re.compile(r" [(\[]")
_SENTENCE_END = re.compile(r"(?<=[.?])[,:]? ")
# A title of fewer words may be another paper's too, so the authors must agree as well.
_TELLING_WORDS = 6
_MOST_TITLES = 6


def mark_retracted(records: Iterable[Record]) -> list[Record]:
    """The records in their order, with ``retraction_in`` set on each that another says was retracted."""
    records = list(records)
    papers = list(retracted_papers(records))
    keys = list(map(lookup_keys, records)) if papers else []
    # A record that is marked by its PMID may be the only one to give the DOI of another copy.
    while papers:
        index: dict[str, list[Record]] = {}
        for paper in papers:
            for key in lookup_keys(paper):
                index.setdefault(key, []).append(paper)
        before, records = records, [marked(one, own, index) for one, own in zip(records, keys, strict=True)]
        papers = list(
            retracted_papers(new for old, new in zip(before, records, strict=True) if new is not old)
        )
    return records


def retracted_papers(records: Iterable[Record]) -> Iterator[Record]:
    """An outline of each paper that these records say was retracted: its names, and who says so."""
    for record in filter(speaks_of_retraction, records):
        if record.paraphrase:
            continue
        if is_retraction(record):
            yield from _named_by(record)
        elif is_retracted(record) and not is_notice(record):
            yield _outline(record, unmarked(record.title), record.retraction_in or (ELSEWHERE,))


def lookup_keys(record: Record) -> list[str]:
    """The keys under which an outline of this paper would be filed. A PMID is its own key."""
    doi, title = doi_key(record), title_key(record.title)
    return [key for key in (record.pmid, doi and f"doi:{doi}", title and f"title:{title}") if key]


def marked(record: Record, keys: Iterable[str], index: Mapping[str, Sequence[Record]]) -> Record:
    """The record, with the retraction of the first outline under its keys that describes it."""
    for key in keys:
        for paper in index.get(key, ()):
            if describes(paper, record):
                is_settled = record.paraphrase or is_retracted(record) or is_notice(record)
                return record if is_settled else replace(record, retraction_in=paper.retraction_in)
    return record


def describes(paper: Record, record: Record) -> bool:
    """The best name that both have decides, so a paper that was published anew under its title stands."""
    if paper.pmid and record.pmid:
        return paper.pmid == record.pmid
    if paper.doi and record.doi:
        return paper.doi == doi_key(record) and share_doi(paper, record)
    is_later = paper.year and record.year and record.year > paper.year
    is_telling = paper.title.count(" ") >= (1 if paper.authors and record.authors else 2)
    return (
        is_telling
        and title_key(paper.title) == title_key(record.title)
        and not is_later
        and authors_agree(paper, record)
    )


def _outline(record: Record, title: str, says: tuple[str, ...]) -> Record:
    return Record(
        pmid=record.pmid,
        doi=doi_key(record),
        title=title,
        year=record.year,
        authors=record.authors[:10],
        retraction_in=says,
    )


def _named_by(notice: Record) -> Iterator[Record]:
    subject, citations = subject_of(notice)
    says = (notice.pmid or notice.title or notice.doi or "a retraction notice",)
    pmids = list(dict.fromkeys("".join(found) for text in citations for found in _PMID.findall(text)))
    dois = list(dict.fromkeys(filter(None, map(_cited_doi, [*citations, subject]))))
    # A publisher may put the notice in the paper's place, under the paper's own PMID and DOI.
    yield _outline(notice, subject, says)
    yield from (Record(pmid=pmid, retraction_in=says) for pmid in pmids)
    yield from (Record(doi=doi, retraction_in=says) for doi in dois)
    for title in _titles(subject):
        # A notice is often signed by the editors.
        authors = () if title.count(" ") + 1 >= _TELLING_WORDS else notice.authors[:10]
        pmid, doi = next(iter(pmids), ""), next(iter(dois), "")
        yield Record(pmid=pmid, doi=doi, title=title, year=notice.year, authors=authors, retraction_in=says)


def _cited_doi(citation: str) -> str:
    """Less the brackets and the stop that close the citation."""
    doi = doi_in(citation).lower().partition("]")[0].rstrip(".")
    while doi.endswith(")") and doi.count(")") > doi.count("("):
        doi = doi[:-1].rstrip(".")
    return doi


def _titles(subject: str) -> list[str]:
    """What the paper's title may be, as a notice adds quotation marks, authors or a citation to it."""
    titles = [subject, *_QUOTED.findall(subject)]
    titles += [
        subject[: bracket.start()]
        for bracket in _BRACKET.finditer(subject)
        if not blank_brackets(subject[bracket.start() :]).strip(" .")
    ]
    if "et al" in subject:
        titles += _SENTENCE_END.split(subject.partition("et al")[2])
    return list(dict.fromkeys(title for title in titles if title_key(title)))[:_MOST_TITLES]
