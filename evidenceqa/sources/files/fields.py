"""Making a record from the tagged or named values that a file holds, by the layouts in fields.toml."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from evidenceqa.records import LINKS, Record
from evidenceqa.sources.files import values
from evidenceqa.sources.files.entries import Flaw
from evidenceqa.sources.files.own_exports import PARAPHRASE, QUOTED_FOR
from evidenceqa.sources.files.values import plain_name, read_authors, read_full_names
from evidenceqa.text.markup import PARAGRAPH

FieldValues = dict[str, list[str]]
Reader = Callable[[list[str]], Any]

_NOTED_TYPE = re.compile(rf"\n({values.TABLES['patterns']['noted_type']})(?= *$)", re.M)
# CINAHL puts "PMID: NLM123" anywhere in a note.
_NOTED_PMID = re.compile(r"(?:^(?:PMID|PubMed(?: ID)?): ?|PMID: NLM)(\d{1,9})\b", re.M)
_LINK_LABEL = "|".join(values.TABLES["links"])
_NOTED_LINK = re.compile(
    rf"({_LINK_LABEL})\b ?(?:\(\w+\))?:? *((?:(?!{_LINK_LABEL}|Comment (?:in|on)).){{0,400}})"
)
_LINKED_PMID = re.compile(r"PMID:?\s+(\d+)")
_NAMES_PUBMED = re.compile(r"nlm|pubmed|medline|pmid|\b(?:cmedm|mdc|mnh|mdl)\b", re.I)
# A MeSH heading is cut down to its descriptor: "Pain/drug therapy" is "Pain".
_QUALIFIERS = re.compile(r"/[a-z].*")
# Other fields come from the first of their tags that gives a value.
_FROM_EVERY_TAG = frozenset({"publication_types", "keywords", "registry_ids", "kinds", "retracted", *LINKS})
_LAST_STOP = re.compile(r"(?s:.*)[.?!](?=\s+[A-Z]|$)")


class Layout(dict[str, list[str]]):
    """The tags in which a format keeps each field, best first."""

    def __init__(self, tags: dict[str, list[str]]) -> None:
        super().__init__(tags)
        # The records of a file have few different sets of tags.
        self.sources = lru_cache(maxsize=1024)(self._sources)

    def _sources(self, present: tuple[str, ...]) -> list[tuple[str, Reader, list[str]]]:
        """Each field with its reader and the tags to give it, in the order in which to try them."""
        sources = []
        for field, tags in self.items():
            if field in _READERS and (held := [tag for tag in tags if tag in present]):
                groups = [held] if field in _FROM_EVERY_TAG else [[tag] for tag in held]
                sources += [(field, _READERS[field], group) for group in groups]
        return sources


LAYOUTS = {name: Layout(tags) for name, tags in values.TABLES["layouts"].items()}
NAMED = Layout(
    {field: list(dict.fromkeys(map(plain_name, names))) for field, names in LAYOUTS["named"].items()}
)


def tags_of(layout: Layout) -> frozenset[str]:
    return frozenset(tag for tags in layout.values() for tag in tags)


def make_record(found: FieldValues, layout: Layout) -> Record | Flaw:
    """The record that these values describe, or a flaw if they describe no publication."""
    fields: dict[str, Any] = {}
    for field, read, tags in layout.sources(tuple(found)):
        if field not in fields and (
            value := read(found[tags[0]] if len(tags) == 1 else _gathered(found, tags))
        ):
            fields[field] = value
    if "accession" in layout:
        _add_from_other_fields(fields, found, layout)
    if not any(map(fields.get, ("title", "abstract", "pmid", "doi"))):
        return Flaw("it has no title, abstract, PMID or DOI")
    return Record(**fields)


def drop_unfinished(found: FieldValues, tag: str, layout: Layout) -> None:
    """Mend a value that breaks off: half a PMID names another paper, and half a sentence misleads."""
    last = found[tag][-1]
    if tag in layout["abstract"]:
        if finished := _LAST_STOP.match(last.rstrip()):
            found[tag][-1] = finished[0]
    elif any(tag in layout.get(field, ()) for field in ("pmid", "doi", "accession", "links")):
        found[tag].pop()


def _add_from_other_fields(fields: dict[str, Any], found: FieldValues, layout: Layout) -> None:
    note = "\n".join(_gathered(found, layout.get("notes", [])))
    if QUOTED_FOR in note:
        # Our own notes speak of the answer and of other papers. Only the links are this record's.
        note = "\n".join(filter(_NOTED_LINK.match, note.split("\n")))
    if "pmid" not in fields:
        fields["pmid"] = (
            _accession(found, layout)
            or _first_linked_pmid(_addresses(found, layout))
            or _first_pmid(_NOTED_PMID.findall(note))
        )
    if "doi" not in fields:
        fields["doi"] = _first_doi(
            [at for at in _addresses(found, layout) if "doi.org/" in at or at[:3] == "10."]
        )
    if names := fields.pop("full_names", None):
        fields.setdefault("authors", names)
    if keywords := fields.pop("comma_keywords", None):
        fields["keywords"] = tuple(dict.fromkeys([*fields.get("keywords", ()), *keywords]))
    types = [*fields.pop("kinds", ()), *[values.RETRACTED] * fields.pop("retracted", False)]
    if note:
        types += _NOTED_TYPE.findall(f"\n{note}")
        add_noted_links(fields, note)
    if types:
        fields["publication_types"] = tuple(dict.fromkeys([*fields.get("publication_types", ()), *types]))
    # An export of the sample's digests says so, and must not come back as real evidence.
    if PARAPHRASE in note.lower() or fields.get("title", "").lower().endswith(f"[{PARAPHRASE}]"):
        fields["paraphrase"] = True


def add_noted_links(fields: dict[str, Any], note: str) -> None:
    """Add each link that a note holds in PubMed's words: "Retraction in: J Sprains. 2021. PMID: 9"."""
    if " in" in note or "Retraction of" in note:
        for label, citation in _NOTED_LINK.findall(note):
            # "Retraction of Publication" is a publication type.
            if not citation.startswith("Publication"):
                field = values.link_field(label)
                linked = linked_papers([citation.rstrip("; ")]) or ("noted in the export",)
                fields[field] = tuple(dict.fromkeys([*fields.get(field, ()), *linked]))


def _addresses(found: FieldValues, layout: Layout) -> list[str]:
    return " ".join(_gathered(found, layout.get("links", []))).split()


def _accession(found: FieldValues, layout: Layout) -> str:
    """The PMID among the values of general-purpose tags, given the database that wrote them."""
    fewest = _digits_of_pmids(" ".join(_gathered(found, layout.get("database", [])))[:200])
    for tag in layout["accession"]:
        for text in found.get(tag, ()):
            for part in text.replace("\n", ",").split(","):
                # Embase, CINAHL and ProQuest number their records with nine digits or more.
                may_be = fewest.get(tag, 9) <= len(part.strip()) < 9 or _NAMES_PUBMED.search(part)
                if may_be and (pmid := values.pmid_in(part)):
                    return pmid
    return ""


@lru_cache(maxsize=64)
def _digits_of_pmids(database: str) -> dict[str, int]:
    database = database.lower()
    if "embase" in database:
        vendor = "embase"
    elif _NAMES_PUBMED.search(database):
        vendor = "ovid_medline" if "ovid" in database else "pubmed"
    else:
        vendor = "scopus" if "scopus" in database else "other" if database else "unnamed"
    return values.TABLES["pmid_digits"][vendor]


def _gathered(found: FieldValues, tags: list[str]) -> list[str]:
    return [text for tag in tags if tag in found for text in found[tag]]


def _first(read: Callable[[str], Any]) -> Callable[[Iterable[str]], Any]:
    def first(texts: Iterable[str]) -> Any:
        for text in texts:
            if value := read(text):
                return value
        return ""

    return first


_first_pmid, _first_doi = _first(values.pmid_in), _first(values.doi_in)
_first_linked_pmid = _first(values.pmid_in_address)


def _line(texts: list[str]) -> str:
    return " ".join(texts[0].split()) if texts else ""


def _abstract(texts: list[str]) -> str:
    if len(texts) == 1:
        return values.abstract_in(texts[0].strip())
    return PARAGRAPH.join(dict.fromkeys(filter(values.abstract_in, texts)))


def _keywords(texts: list[str]) -> tuple[str, ...]:
    text = "\n".join(texts).replace("*", "").replace("|", "\n").replace(";", "\n")
    return tuple(dict.fromkeys(filter(None, map(str.strip, _QUALIFIERS.sub("", text).split("\n")))))


def _types(texts: list[str]) -> tuple[str, ...]:
    return _types_in(";".join(texts))


@lru_cache(maxsize=256)
def _types_in(text: str) -> tuple[str, ...]:
    # Some vendors keep the DOI in the same tag.
    return tuple(
        dict.fromkeys(
            values.known_type(item) or item for item in values.items_in([text]) if "10." not in item
        )
    )


def linked_papers(texts: list[str]) -> tuple[str, ...]:
    """Each cited paper's PMID, or its citation where it has none."""
    cited = [" ".join(text.split()) for text in texts]
    return tuple(match[1] if (match := _LINKED_PMID.search(text)) else text for text in cited if text)


_READERS: dict[str, Reader] = {
    "pmid": _first_pmid,
    "title": _first(str.strip),
    "abstract": _abstract,
    "doi": _first_doi,
    "year": _first(values.year_in),
    "authors": read_authors,
    "journal": _line,
    "language": _first(values.language_code),
    "paraphrase": _first(values.is_true),
    "retracted": _first(values.is_true),
    "full_names": read_full_names,
    "kinds": lambda texts: list(filter(None, map(values.known_type, values.items_in(texts)))),
    "publication_types": _types,
    "keywords": _keywords,
    "comma_keywords": lambda texts: _keywords([text.replace(",", ";") for text in texts]),
    "registry_ids": lambda texts: values.registry_ids_in(" ".join(texts)),
    **dict.fromkeys(LINKS, linked_papers),
}
