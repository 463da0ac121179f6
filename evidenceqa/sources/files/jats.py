"""PubMed Central's JATS: each article's citation and abstract, and nothing of its body."""

import html
import re
from collections.abc import Iterator
from typing import TextIO

from lxml import etree

from evidenceqa.records import Record
from evidenceqa.sources.files.authors import author_name
from evidenceqa.sources.files.entries import Entry, Flaw
from evidenceqa.sources.files.fields import NAMED, FieldValues, make_record
from evidenceqa.sources.files.xml_records import Element, elements, text_of
from evidenceqa.text.markup import PARAGRAPH, normalise

_PATHS = {
    "pmid": "article-id[@pub-id-type='pmid']",
    "doi": "article-id[@pub-id-type='doi']",
    "year": "pub-date/year",
    "journal": "../journal-meta/journal-id[@journal-id-type='nlm-ta']",
    "journaltitle": "../journal-meta//journal-title",
    "keywords": "kwd-group/kwd",
}
_LINKS = {
    "retraction-forward": "retractionin",
    "retracted-article": "retractionof",
    "correction-forward": "erratumin",
    "expression-of-concern": "concernin",
}
_MAIN_ABSTRACTS = (None, "structured", "abstract", "main")
# Prefixes and named characters may be declared outside the article, or only in its DTD, which is never read.
_PREFIX = re.compile(r""" xmlns(?::\w+)?=(?:"[^"]*"|'[^']*')|(?<=[<\s/])(?:xlink|xsi|ali|oasis):(?=\w)""")
_NAMED_CHARACTER = re.compile(r"&[A-Za-z]\w{1,30};")


def read_jats(text: TextIO) -> Iterator[Entry]:
    for place, element in elements(text, ("article",), _front):
        yield place, element if isinstance(element, Flaw) else _record(element)


def _front(article: str) -> str:
    front = _PREFIX.sub("", "".join(article.partition("</front>")[:2]))
    return _NAMED_CHARACTER.sub(lambda name: html.escape(html.unescape(name[0])), front)


def _record(article: Element) -> Record | Flaw:
    meta = article.find("front/article-meta")
    if meta is None:
        return Flaw("it has no article-meta")
    # A footnote's or a reference's mark would run into the word or the number before it.
    for mark in meta.iterfind(".//xref"):
        if mark.get("ref-type") in ("bibr", "fn"):
            mark.clear(keep_tail=True)
    etree.strip_elements(meta, "fn", "fig", "table-wrap", "tex-math", with_tail=False)
    found: FieldValues = {name: _texts(meta, path) for name, path in _PATHS.items()}
    found["title"] = [
        ": ".join(_texts(meta, "title-group/article-title") + _texts(meta, "title-group/subtitle"))
    ]
    found["authors"] = list(map(_author, meta.iterfind("contrib-group/contrib[@contrib-type='author']")))
    found["type"] = [article.get("article-type", "")]
    abstracts = meta.findall("abstract")
    main = [abstract for abstract in abstracts if abstract.get("abstract-type") in _MAIN_ABSTRACTS]
    found["abstract"] = [_section(abstract, "") for abstract in (main or abstracts)[:1]]
    for link in meta.iterfind("related-article"):
        if name := _LINKS.get(link.get("related-article-type", "")):
            cited = link.findtext(".//pub-id[@pub-id-type='pmid']") or link.get("href") or "no citation given"
            found.setdefault(name, []).append(cited)
    return make_record(found, NAMED)


def _texts(element: Element, path: str) -> list[str]:
    return list(filter(None, (normalise(text_of(part)) for part in element.iterfind(path))))


def _author(contributor: Element) -> str:
    if (group := contributor.find("collab")) is not None:
        etree.strip_elements(group, "contrib-group", with_tail=False)
        return f"{' '.join(text_of(group).split())},"
    return author_name(
        ", ".join(_texts(contributor, ".//surname")[:1] + _texts(contributor, ".//given-names")[:1])
    )


def _section(section: Element, label: str) -> str:
    """Its paragraphs, the first of them after the label, as in PubMed's abstracts."""
    paragraphs = [
        _section(part, "".join(_texts(part, "title")).strip(" :."))
        if part.tag == "sec"
        else " ".join(" ".join(_texts(part, ".//p") if part.tag == "list" else [text_of(part)]).split())
        for part in section.iterchildren("p", "sec", "list")
    ]
    text = PARAGRAPH.join(filter(None, paragraphs)) or (section.text or "").strip()
    return f"{label}: {text}" if label and text else text
