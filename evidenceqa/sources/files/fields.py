"""Making a record from the tagged or named values that a file holds, by the layouts in fields.toml."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from evidenceqa.records import Record
from evidenceqa.sources.files import values
from evidenceqa.sources.files.entries import Flaw
from evidenceqa.text.markup import PARAGRAPH

Found = dict[str, list[str]]
Layout = Mapping[str, list[str]]

LINKS = ("retraction_in", "retraction_of", "erratum_in", "concern_in", "update_in")
_NOTED_TYPE = re.compile(rf"^(?:{values.TABLES['patterns']['noted_type']})(?= *$)", re.M)
_NOTED_PMID = re.compile(r"^(?:PMID|PubMed(?: ID)?): ?(\d{1,9})\b", re.M)
_NOTED_RETRACTION = re.compile(r"\bRetraction (in|of)\b ?(?:\(\w+\))?:? *(.{0,200})")
_LINKED_PMID = re.compile(r"PMID:?\s+(\d+)")
_NAMES_PUBMED = re.compile(r"nlm|pubmed|medline|pmid", re.I)
# A MeSH heading is cut down to its descriptor: "Pain/drug therapy" is "Pain".
_QUALIFIERS = re.compile(r"/[a-z][^\n;]*")
# Other fields come from the first of their tags that gives a value.
_FROM_EVERY_TAG = frozenset({"publication_types", "keywords", "registry_ids"})
_INITIALS = re.compile(r"(?:\w\.[ -]?){1,4}|[A-Z]{1,3}")
_LAST_STOP = re.compile(r"(?s:.*)[.?!](?=\s+[A-Z]|$)")


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """A column's name with only its letters and digits, in lower case."""
    return "".join(filter(str.isalnum, name)).lower()


LAYOUTS: dict[str, Layout] = values.TABLES["layouts"]
NAMED: Layout = {field: list(map(plain_name, names)) for field, names in LAYOUTS["named"].items()}


def tags_of(layout: Layout) -> frozenset[str]:
    return frozenset(tag for tags in layout.values() for tag in tags)


def make_record(found: Found, layout: Layout) -> Record | Flaw:
    """The record that these values describe, or a flaw if they describe no publication."""
    fields: dict[str, Any] = {}
    for field, tags in layout.items():
        for tag in tags:
            if tag in found and field in _READERS:
                texts = _gathered(found, tags) if field in _FROM_EVERY_TAG else found[tag]
                if value := _READERS[field](texts):
                    fields[field] = value
                    break
    if "notes" in layout:
        _add_from_other_fields(fields, found, layout)
    if not any(map(fields.get, ("title", "abstract", "pmid", "doi"))):
        return Flaw("it has no title, abstract, PMID or DOI")
    return Record(**fields)


def drop_unfinished(found: Found, tag: str, layout: Layout) -> None:
    """Mend a value that breaks off: half a PMID names another paper, and half a sentence misleads."""
    last = found[tag][-1]
    if tag in layout["abstract"]:
        if finished := _LAST_STOP.match(last.rstrip()):
            found[tag][-1] = finished[0]
    elif any(tag in layout.get(field, ()) for field in ("pmid", "doi", "accession", "links")):
        found[tag].pop()


def _add_from_other_fields(fields: dict[str, Any], found: Found, layout: Layout) -> None:
    note = "\n".join(_gathered(found, layout["notes"]))
    links = " ".join(_gathered(found, layout["links"])).split()
    if "pmid" not in fields:
        fields["pmid"] = (
            _first_pmid(_accessions(found) if "accession" in layout else ())
            or _first_pmid([link for link in links if "ncbi.nlm.nih.gov" in link])
            or _first_pmid(_NOTED_PMID.findall(note))
        )
    if "doi" not in fields:
        fields["doi"] = _first_doi([link for link in links if "doi.org/" in link])
    if not note:
        return
    if types := _NOTED_TYPE.findall(note):
        fields["publication_types"] = tuple(dict.fromkeys([*fields.get("publication_types", ()), *types]))
    # An export of the sample's digests says so, and must not come back as real evidence.
    if "model-written paraphrase" in note.lower():
        fields["paraphrase"] = True
    if "Retraction " in note:
        for direction, citation in _NOTED_RETRACTION.findall(note):
            fields.setdefault(
                f"retraction_{direction}", linked_papers([citation]) or ("noted in the export",)
            )


def _accessions(found: Found) -> Iterator[str]:
    """The values of RIS's general-purpose tags that may be PMIDs, given the database that wrote them."""
    trusted = _tags_with_pmids(" ".join(found.get("DB", []) + found.get("DP", []))[:200].lower())
    for tag in LAYOUTS["ris"]["accession"]:
        for text in found.get(tag, ()):
            for part in text.replace("\n", ",").split(","):
                # Embase, CINAHL and ProQuest number their records with nine digits or more.
                if (tag in trusted and len(part.strip()) < 9) or _NAMES_PUBMED.search(part):
                    yield part


@lru_cache(maxsize=64)
def _tags_with_pmids(database: str) -> frozenset[str]:
    is_embase = "embase" in database
    is_pubmed = bool(_NAMES_PUBMED.search(database)) and not is_embase
    holds_pmids = {
        "AN": is_pubmed or not database,
        "C5": is_pubmed or is_embase or not database,
        "C2": "scopus" in database or not database,
        "ID": is_pubmed and "ovid" in database,
    }
    return frozenset(tag for tag, holds in holds_pmids.items() if holds)


def _gathered(found: Found, tags: list[str]) -> list[str]:
    return [text for tag in tags if tag in found for text in found[tag]]


def _first(read: Callable[[str], Any]) -> Callable[[Iterable[str]], Any]:
    def first(texts: Iterable[str]) -> Any:
        for text in texts:
            if value := read(text):
                return value
        return ""

    return first


_first_pmid, _first_doi = _first(values.pmid_in), _first(values.doi_in)


def _line(texts: list[str]) -> str:
    return " ".join(texts[0].split()) if texts else ""


def _items(texts: list[str]) -> list[str]:
    return list(filter(None, map(str.strip, "\n".join(texts).replace(";", "\n").split("\n"))))


def _authors(texts: list[str]) -> tuple[str, ...]:
    names = _items(texts)
    if len(names) == 1 and "," in names[0]:
        # One cell may list "Author A, Author B" or "Author, A., Author, B.", or hold one "Author, Ann".
        parts = list(filter(None, map(str.strip, names[0].split(","))))
        if parts and " " in parts[0] and _INITIALS.fullmatch(parts[0].rpartition(" ")[2]):
            names = parts
        elif len(parts) > 2 and len(parts) % 2 == 0 and all(map(_INITIALS.fullmatch, parts[1::2])):
            names = list(map(", ".join, zip(parts[::2], parts[1::2], strict=True)))
        elif len(parts) > 2 and all(" " in part for part in parts):
            names = parts
    return tuple(map(values.author_name, names))


def _keywords(texts: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_items([_QUALIFIERS.sub("", "\n".join(texts).replace("*", ""))])))


def linked_papers(texts: list[str]) -> tuple[str, ...]:
    """Each cited paper's PMID, or its citation where it has none."""
    cited = [" ".join(text.split()) for text in texts]
    return tuple(match[1] if (match := _LINKED_PMID.search(text)) else text for text in cited if text)


_READERS: dict[str, Callable[[list[str]], Any]] = {
    "pmid": _first_pmid,
    "title": _first(str.strip),
    "abstract": lambda texts: PARAGRAPH.join(dict.fromkeys(filter(values.abstract_in, texts))),
    "doi": _first_doi,
    "year": _first(values.year_in),
    "authors": _authors,
    "journal": _line,
    "language": _first(values.language_code),
    "paraphrase": lambda texts: _line(texts).lower() in ("true", "yes", "1"),
    "publication_types": lambda texts: tuple([item for item in _items(texts) if "10." not in item]),
    "keywords": _keywords,
    "registry_ids": lambda texts: values.registry_ids_in(" ".join(texts)),
    **dict.fromkeys(LINKS, linked_papers),
}
