"""PubMed's XML: articles, book chapters and deletions."""

from collections.abc import Iterator
from typing import Any, TextIO

from evidenceqa.records import Record
from evidenceqa.sources.files import values
from evidenceqa.sources.files.entries import Deletion, Entry, Flaw
from evidenceqa.sources.files.xml_records import Element, elements, text_of
from evidenceqa.text.markup import PARAGRAPH, normalise

_RECORDS = ("PubmedArticle", "PubmedBookArticle", "DeleteCitation", "DeleteDocument")
_SINGLE = (
    *("PMID", "ArticleTitle", "VernacularTitle", "BookTitle", "Abstract", "PubDate", "ContributionDate"),
    *("MedlineTA", "ISOAbbreviation", "Title", "Language"),
)
_REPEATED = (
    *("AuthorList", "DescriptorName", "Keyword", "PublicationType", "ArticleId", "ELocationID"),
    *("AccessionNumber", "CommentsCorrections"),
)
_TAGS = (*_SINGLE, *_REPEATED)


def read_pubmed_xml(text: TextIO) -> Iterator[Entry]:
    for place, element in elements(text, _RECORDS, _trim):
        if isinstance(element, Flaw):
            yield place, element
        elif str(element.tag).startswith("Delete"):
            yield from ((place, Deletion(text_of(pmid).strip())) for pmid in element.iter("PMID"))
        else:
            yield place, _record(element)


def _trim(record: str) -> str:
    """Cut out the dates of processing and the references, which are most of a record and are never read."""
    # References come last, which spares the many records without them a search.
    for tag, first in (("ReferenceList", -200), ("History", 0)):
        if (end := record.rfind(f"</{tag}>", first)) > 0 and (start := record.find(f"<{tag}>", 0, end)) > 0:
            record = record[:start] + record[end + len(tag) + 3 :]
    return record


def _record(article: Element) -> Record | Flaw:
    first: dict[Any, Element] = {}
    keywords, types, doi, invalid, accessions = [], [], "", "", ""
    authors: tuple[str, ...] = ()
    links: dict[str, Any] = {}
    for element in article.iter(_TAGS):
        tag = element.tag
        if tag == "DescriptorName":
            keywords.append(element.text or "")
        elif tag in _SINGLE:
            first.setdefault(tag, element)
        elif tag == "ArticleId" or tag == "ELocationID":
            if not doi and (element.get("IdType") or element.get("EIdType")) == "doi" and _is_own(element):
                doi = values.doi_in(element.text or "")
                # The list of identifiers may repeat an invalid one, without the mark.
                if element.get("ValidYN") == "N" or doi == invalid:
                    doi, invalid = "", doi
        elif tag == "PublicationType":
            types.append(element.text or "")
        elif tag == "Keyword":
            text = normalise(text_of(element)) if len(element) else element.text or ""
            keywords.append(" ".join(text.split()))
        elif tag == "AuthorList":
            if element.get("Type") != "editors":
                authors = _authors(element)
        elif tag == "AccessionNumber":
            accessions += f" {element.text}"
        elif field := values.link_field(element.get("RefType", "")):
            cited = element.findtext("PMID") or element.findtext("RefSource") or "no citation given"
            links.setdefault(field, []).append(cited.strip())
    record = Record(
        pmid=_text(first, "PMID"),
        title=_text(first, "ArticleTitle", "VernacularTitle", "BookTitle"),
        abstract=_abstract(first["Abstract"]) if "Abstract" in first else "",
        doi=doi,
        year=_year(first.get("ContributionDate", first.get("PubDate"))),
        authors=authors,
        journal=normalise(_text(first, "MedlineTA", "ISOAbbreviation", "BookTitle", "Title")),
        language=_text(first, "Language"),
        publication_types=tuple(types),
        keywords=tuple(dict.fromkeys(filter(None, keywords))),
        registry_ids=values.registry_ids_in(accessions) if accessions else (),
        **links,
    )
    return (
        record
        if record.pmid or record.title or record.abstract
        else Flaw("it has no PMID, title or abstract")
    )


def _is_own(identifier: Element) -> bool:
    return not any(ancestor.tag == "Reference" for ancestor in identifier.iterancestors())


def _text(first: dict[Any, Element], *tags: str) -> str:
    for tag in tags:
        if tag in first and (text := text_of(first[tag]).strip()):
            return text
    return ""


def _year(date: Element | None) -> int | None:
    """Its first child is the Year, or a MedlineDate such as "Winter 2016"."""
    for part in date if date is not None else ():
        if year := values.year_in(part.text or ""):
            return year
    return None


def _abstract(abstract: Element) -> str:
    sections = []
    for section in abstract.iterchildren("AbstractText"):
        label, text = section.get("Label", "").strip(" :"), text_of(section).strip()
        if text:
            sections.append(f"{label}: {text}" if label and label != "UNLABELLED" else text)
    return values.abstract_in(PARAGRAPH.join(sections))


def _authors(authors: Element) -> tuple[str, ...]:
    names: list[str] = []
    for part in authors.iter("LastName", "Initials", "CollectiveName"):
        if part.tag != "Initials":
            names.append(normalise(text_of(part)) if len(part) else (part.text or "").strip())
        elif names and part.text:
            names[-1] += f" {part.text}"
    return tuple(names)
