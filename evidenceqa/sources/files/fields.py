"""Making a record from the tagged or named values that a file holds, by the layouts in fields.toml."""

import re
from collections.abc import Callable, Iterable, Mapping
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
_PUBMED = re.compile(r"nlm|pubmed|medline", re.I)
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
        if read := _FIRST_THAT_READS.get(field):
            for tag in tags:
                if tag in found and (value := read(found[tag])):
                    fields[field] = value
                    break
        elif gather := _ALL_TOGETHER.get(field):
            texts = [text for tag in tags if tag in found for text in found[tag]]
            if texts:
                fields[field] = gather(texts)
    if "notes" in layout:
        _add_from_other_fields(fields, found, layout)
    if not fields.keys() & {"title", "abstract", "pmid", "doi"}:
        return Flaw("it has no title, abstract, PMID or DOI")
    return Record(**fields)


def drop_unfinished(found: Found, tag: str, layout: Layout) -> None:
    """Mend the value in which a file breaks off: half a PMID names another paper, half a sentence misleads."""
    last = found[tag][-1]
    if tag in layout["abstract"]:
        if finished := _LAST_STOP.match(last.rstrip()):
            found[tag][-1] = finished[0]
    elif any(tag in layout.get(field, ()) for field in ("pmid", "doi", "accession", "links")):
        found[tag].pop()


def _add_from_other_fields(fields: dict[str, Any], found: Found, layout: Layout) -> None:
    notes, links = (
        [text for tag in layout[name] for text in found.get(tag, ())] for name in ("notes", "links")
    )
    note = "\n".join(notes)
    if "pmid" not in fields:
        addresses = [link for text in links for link in text.split() if "ncbi.nlm.nih.gov" in link]
        candidates = [*(_accessions(found) if "accession" in layout else ()), *addresses]
        if pmid := _first(values.pmid_in)(candidates or _NOTED_PMID.findall(note)):
            fields["pmid"] = pmid
    if "doi" not in fields and (doi := _first(values.doi_in)(link for link in links if "doi.org/" in link)):
        fields["doi"] = doi
    if types := _NOTED_TYPE.findall(note):
        fields["publication_types"] = tuple(dict.fromkeys([*fields.get("publication_types", ()), *types]))
    if "Retraction " in note:
        for direction, citation in _NOTED_RETRACTION.findall(note):
            fields.setdefault(
                f"retraction_{direction}", linked_papers([citation]) or ("noted in the export",)
            )


def _accessions(found: Found) -> list[str]:
    """The values of RIS's general-purpose tags that are PMIDs, given the database that wrote them."""
    database = " ".join(found.get("DB", []) + found.get("DP", [])).lower()
    from_pubmed = _PUBMED.search(database) and "embase" not in database
    trusted = {
        "AN": from_pubmed or not database,
        "C5": "embase" in database or from_pubmed or not database,
        "C2": "scopus" in database or not database,
        "ID": "ovid medline" in database and "embase" not in database,
        "C3": False,
    }
    candidates = []
    for tag, is_trusted in trusted.items():
        for text in found.get(tag, ()):
            for part in text.replace("\n", ",").split(","):
                # Embase, CINAHL and ProQuest number their records with nine digits or more.
                if (is_trusted and len(part.strip()) < 9) or _PUBMED.search(part) or "PMID" in part:
                    candidates.append(part)
    return list(filter(values.pmid_in, candidates))


def _first(read: Callable[[str], Any]) -> Callable[[Iterable[str]], Any]:
    return lambda texts: next(filter(None, map(read, texts)), None)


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
    """Keywords, with a MeSH heading cut down to its descriptor: "*Pain/drug therapy" is "Pain"."""
    words = [word.replace("*", "") for word in _items(texts)]
    return tuple(dict.fromkeys([_descriptor(word) if "/" in word else word for word in words]))


def _descriptor(keyword: str) -> str:
    descriptor, _, qualifier = keyword.partition("/")
    return descriptor if qualifier[:1].islower() or not qualifier else keyword


def linked_papers(texts: list[str]) -> tuple[str, ...]:
    """Each cited paper's PMID, or its citation where it has none."""
    cited = [" ".join(text.split()) for text in texts]
    return tuple(match[1] if (match := _LINKED_PMID.search(text)) else text for text in cited if text)


_FIRST_THAT_READS: dict[str, Callable[[list[str]], Any]] = {
    "pmid": _first(values.pmid_in),
    "title": _line,
    "abstract": lambda texts: PARAGRAPH.join(dict.fromkeys(filter(values.abstract_in, texts))),
    "doi": _first(values.doi_in),
    "year": _first(values.year_in),
    "authors": _authors,
    "journal": _line,
    "language": _first(values.language_code),
    "paraphrase": lambda texts: _line(texts).lower() in ("true", "yes", "1"),
}
_ALL_TOGETHER: dict[str, Callable[[list[str]], tuple[str, ...]]] = {
    "publication_types": lambda texts: tuple(item for item in _items(texts) if not values.doi_in(item)),
    "keywords": _keywords,
    "registry_ids": lambda texts: values.registry_ids_in(" ".join(texts)),
    **dict.fromkeys(LINKS, linked_papers),
}
