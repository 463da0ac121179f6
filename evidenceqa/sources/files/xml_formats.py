"""The XML formats: PubMed's, JATS and EndNote's.

A stream is cut into records, and each is parsed alone. So memory stays flat, a damaged record costs only
itself, and the parser never sees the document's DOCTYPE: it has no entity to expand and no address to fetch.
"""

import html
import re
from collections.abc import Callable, Iterator
from typing import Any, TextIO, TypeAlias

from lxml import etree

from evidenceqa.records import Record
from evidenceqa.sources.files import values
from evidenceqa.sources.files.entries import Deletion, Entry, Flaw, Unreadable, pieces
from evidenceqa.sources.files.fields import LAYOUTS, NAMED, FieldValues, make_record
from evidenceqa.text.markup import PARAGRAPH, normalise

Element: TypeAlias = etree._Element

_MATHML = "{http://www.w3.org/1998/Math/MathML}"
_MATH_LAYOUTS = {"msup": "{}^{}", "mfrac": "{}/{}", "msubsup": "{}{}^{}", "mover": "{}"}
_ROOT = re.compile(r"<[A-Za-z]")
_CLOSING = re.compile(r"</[\w:-]{1,40}>|/>")

_PUBMED_RECORDS = ("PubmedArticle", "PubmedBookArticle", "DeleteCitation", "DeleteDocument")
_SINGLE = (
    *("PMID", "ArticleTitle", "VernacularTitle", "BookTitle", "Abstract", "PubDate", "ContributionDate"),
    *("MedlineTA", "ISOAbbreviation", "Title", "Language"),
)
_REPEATED = (
    *("AuthorList", "DescriptorName", "Keyword", "PublicationType", "ArticleId", "ELocationID"),
    *("AccessionNumber", "CommentsCorrections"),
)
_TAGS = (*_SINGLE, *_REPEATED)

_JATS_PATHS = {
    "pmid": "article-id[@pub-id-type='pmid']",
    "doi": "article-id[@pub-id-type='doi']",
    "year": "pub-date/year",
    "journal": "../journal-meta/journal-id[@journal-id-type='nlm-ta']",
    "journaltitle": "../journal-meta//journal-title",
    "keywords": "kwd-group/kwd",
}
_JATS_LINKS = {
    "retraction-forward": "retractionin",
    "retracted-article": "retractionof",
    "correction-forward": "erratumin",
    "expression-of-concern": "concernin",
}
_MAIN_ABSTRACTS = (None, "structured", "abstract", "main")
# Prefixes and named characters may be declared outside the article, or only in its DTD, which is never read.
_PREFIX = re.compile(r""" xmlns(?::\w+)?=(?:"[^"]*"|'[^']*')|(?<=[<\s/])(?:xlink|xsi|ali|oasis):(?=\w)""")
_NAMED_CHARACTER = re.compile(r"&[A-Za-z]\w{1,30};")


def safe_parser() -> etree.XMLParser:
    return etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, collect_ids=False
    )


def elements(
    text: TextIO, tags: tuple[str, ...], trim: Callable[[str], str] = str
) -> Iterator[tuple[str, Element | Flaw]]:
    """Each element with one of these tags, and its place. ``trim`` cuts out what need not be parsed."""
    parser = safe_parser()
    opening = re.compile(rf"<({'|'.join(tags)})(?=[\s>])")
    number, outside, in_comment, has_root = 0, "", False, False
    for piece in pieces(text, opening):
        if not (match := opening.match(piece)):
            if "<!ENTITY" in piece:
                raise Unreadable("it declares XML entities, which are never expanded. Export the file again")
            outside, has_root = piece, bool(_ROOT.search(piece))
        else:
            record, closing, outside = piece.rpartition(f"</{match[1]}>")
            if not in_comment:
                number += 1
                found = _parse(trim(record) + closing, parser) if closing else Flaw("it is cut short")
                yield f"record {number}", found
        if "--" in outside:
            in_comment = outside.rfind("<!--") > outside.rfind("-->")
    if has_root and not _CLOSING.search(outside) and not opening.match(outside):
        yield f"after record {number}", Flaw("the file is cut short, so records may be missing", lost=False)


def _parse(record: str, parser: etree.XMLParser) -> Element | Flaw:
    try:
        return etree.fromstring(record.encode(), parser)
    except etree.XMLSyntaxError as error:
        if "<mml:" in record and "xmlns:mml" not in record.partition(">")[0]:
            # The prefix may be declared on the document's root, or only in its DTD.
            return _parse(record.replace(">", f' xmlns:mml="{_MATHML[1:-1]}">', 1), parser)
        if "depth" in error.msg:
            return Flaw("its XML is nested deeper than the limit of 256 levels")
        return Flaw(f"its XML is damaged ({error.msg.partition(', line')[0].strip()})")


def text_of(element: Element) -> str:
    """An element's whole text. A superscript keeps its tag, so that 10<sup>5</sup> never reads 105."""
    if not len(element):
        return element.text or ""
    parts = [element.text or ""]
    for child in element:
        tag = str(child.tag)
        inner = _formula(child) if tag.startswith(_MATHML) else text_of(child)
        is_raised = tag == "sup" or "superscript" in child.get("face", "")
        parts += (f"<sup>{inner}</sup>" if is_raised else inner, child.tail or "")
    return "".join(parts)


def _formula(element: Element) -> str:
    name = str(element.tag).removeprefix(_MATHML)
    if name.startswith("annotation"):
        return ""
    if not len(element):
        return " " if name == "mspace" else element.text or ""
    parts = list(map(_formula, element))
    layout = _MATH_LAYOUTS.get(name)
    if layout and len(parts) >= layout.count("{}"):
        return layout.format(*parts)
    return f"√({''.join(parts)})" if name == "msqrt" else "".join(parts)


def read_pubmed_xml(text: TextIO) -> Iterator[Entry]:
    """PubMed's articles, book chapters and deletions."""
    for place, element in elements(text, _PUBMED_RECORDS, _trim_pubmed):
        if isinstance(element, Flaw):
            yield place, element
        elif str(element.tag).startswith("Delete"):
            yield from ((place, Deletion(text_of(pmid).strip())) for pmid in element.iter("PMID"))
        else:
            yield place, _pubmed_record(element)


def _trim_pubmed(record: str) -> str:
    """Cut out the dates of processing and the references, which are most of a record and are never read."""
    # References come last, which spares the many records without them a search.
    for tag, first in (("ReferenceList", -200), ("History", 0)):
        if (end := record.rfind(f"</{tag}>", first)) > 0 and (start := record.find(f"<{tag}>", 0, end)) > 0:
            record = record[:start] + record[end + len(tag) + 3 :]
    return record


def _pubmed_record(article: Element) -> Record | Flaw:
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
                authors = _pubmed_authors(element)
        elif tag == "AccessionNumber":
            accessions += f" {element.text}"
        elif field := values.link_field(element.get("RefType", "")):
            cited = element.findtext("PMID") or element.findtext("RefSource") or "no citation given"
            links.setdefault(field, []).append(cited.strip())
    record = Record(
        pmid=_first_text(first, "PMID"),
        title=_first_text(first, "ArticleTitle", "VernacularTitle", "BookTitle"),
        abstract=_pubmed_abstract(first["Abstract"]) if "Abstract" in first else "",
        doi=doi,
        year=_year(first.get("ContributionDate", first.get("PubDate"))),
        authors=authors,
        journal=normalise(_first_text(first, "MedlineTA", "ISOAbbreviation", "BookTitle", "Title")),
        language=_first_text(first, "Language"),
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


def _first_text(first: dict[Any, Element], *tags: str) -> str:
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


def _pubmed_abstract(abstract: Element) -> str:
    sections = []
    for section in abstract.iterchildren("AbstractText"):
        label, text = section.get("Label", "").strip(" :"), text_of(section).strip()
        if text:
            sections.append(f"{label}: {text}" if label and label != "UNLABELLED" else text)
    return values.abstract_in(PARAGRAPH.join(sections))


def _pubmed_authors(authors: Element) -> tuple[str, ...]:
    names: list[str] = []
    for part in authors.iter("LastName", "Initials", "CollectiveName"):
        if part.tag != "Initials":
            names.append(normalise(text_of(part)) if len(part) else (part.text or "").strip())
        elif names and part.text:
            names[-1] += f" {part.text}"
    return tuple(names)


def read_jats(text: TextIO) -> Iterator[Entry]:
    """PubMed Central's JATS: each article's citation and abstract, and nothing of its body."""
    for place, element in elements(text, ("article",), _jats_front):
        yield place, element if isinstance(element, Flaw) else _jats_record(element)


def _jats_front(article: str) -> str:
    front = _PREFIX.sub("", "".join(article.partition("</front>")[:2]))
    return _NAMED_CHARACTER.sub(lambda name: html.escape(html.unescape(name[0])), front)


def _jats_record(article: Element) -> Record | Flaw:
    meta = article.find("front/article-meta")
    if meta is None:
        return Flaw("it has no article-meta")
    # A footnote's or a reference's mark would run into the word or the number before it.
    for mark in meta.iterfind(".//xref"):
        if mark.get("ref-type") in ("bibr", "fn"):
            mark.clear(keep_tail=True)
    etree.strip_elements(meta, "fn", "fig", "table-wrap", "tex-math", with_tail=False)
    found: FieldValues = {name: _texts(meta, path) for name, path in _JATS_PATHS.items()}
    found["title"] = [
        ": ".join(_texts(meta, "title-group/article-title") + _texts(meta, "title-group/subtitle"))
    ]
    found["authors"] = list(map(_jats_author, meta.iterfind("contrib-group/contrib[@contrib-type='author']")))
    found["type"] = [article.get("article-type", "")]
    abstracts = meta.findall("abstract")
    main = [abstract for abstract in abstracts if abstract.get("abstract-type") in _MAIN_ABSTRACTS]
    found["abstract"] = [_jats_section(abstract, "") for abstract in (main or abstracts)[:1]]
    for link in meta.iterfind("related-article"):
        if name := _JATS_LINKS.get(link.get("related-article-type", "")):
            cited = link.findtext(".//pub-id[@pub-id-type='pmid']") or link.get("href") or "no citation given"
            found.setdefault(name, []).append(cited)
    return make_record(found, NAMED)


def _texts(element: Element, path: str) -> list[str]:
    return list(filter(None, (normalise(text_of(part)) for part in element.iterfind(path))))


def _jats_author(contributor: Element) -> str:
    if (group := contributor.find("collab")) is not None:
        etree.strip_elements(group, "contrib-group", with_tail=False)
        return f"{' '.join(text_of(group).split())},"
    return values.author_name(
        ", ".join(_texts(contributor, ".//surname")[:1] + _texts(contributor, ".//given-names")[:1])
    )


def _jats_section(section: Element, label: str) -> str:
    """Its paragraphs, the first of them after the label, as in PubMed's abstracts."""
    paragraphs = [
        _jats_section(part, "".join(_texts(part, "title")).strip(" :."))
        if part.tag == "sec"
        else " ".join(" ".join(_texts(part, ".//p") if part.tag == "list" else [text_of(part)]).split())
        for part in section.iterchildren("p", "sec", "list")
    ]
    text = PARAGRAPH.join(filter(None, paragraphs)) or (section.text or "").strip()
    return f"{label}: {text}" if label and text else text


def read_endnote_xml(text: TextIO) -> Iterator[Entry]:
    """EndNote's XML, which Zotero and Mendeley also write."""
    for place, element in elements(text, ("record",)):
        if isinstance(element, Flaw):
            yield place, element
            continue
        found = {
            tag: [text_of(part).replace("\r", "\n") for part in parts]
            for path, tag in values.TABLES["endnote_paths"].items()
            if (parts := element.findall(path))
        }
        yield place, make_record(found, LAYOUTS["ris"])
