"""One spelling for the values that each vendor writes in its own way."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

TABLES = tomllib.loads(Path(__file__).with_name("fields.toml").read_text(encoding="utf-8"))

_PLACEHOLDER = re.compile(TABLES["patterns"]["placeholder"], re.I)
_LONGEST_PLACEHOLDER = 100
_REGISTRY_ID = re.compile(TABLES["patterns"]["registry_id"])
_PMID = re.compile(
    r"(?:pmid|pubmed|medline|nlm|"
    r"(?:https?://)?(?:pubmed\.ncbi\.nlm\.nih\.gov|www\.ncbi\.nlm\.nih\.gov/pubmed)/(?:\?term=)?)?"
    r"[:\s]{0,9}([1-9]\d{0,8})(?:\.0+)?/?(?: ?\[(?:pmid|http\S+)\])?",
    re.I | re.A,
)
_LINKED_PMID = re.compile(TABLES["patterns"]["linked_pmid"])
_TRUE = re.compile(TABLES["patterns"]["true"], re.I)
_GROUPED_DIGITS = re.compile(r"\d{1,3}(?:[,.'’\s]\d{3}){1,2}(?:[.,]00?)?")
_DOI = re.compile(r"\b10\.\d{4,9}/\S+")
_YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?=(?:\d{4})?(?!\d))")


RETRACTED = "Retracted Publication"


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """A name with only its letters and digits, in lower case."""
    return "".join(filter(str.isalnum, name)).lower()


_LINK_FIELDS = {plain_name(label): field for label, field in TABLES["links"].items()}
_TYPES = {
    plain_name(name): usual
    for usual, names in TABLES["publication_types"].items()
    for name in (usual, *names)
}


def link_field(label: str) -> str:
    """The record's field for a link such as "RetractionIn" or "Erratum in", if it has one."""
    return _LINK_FIELDS.get(plain_name(label), "")


@lru_cache(maxsize=1024)
def known_type(name: str) -> str:
    """PubMed's name for a publication type that vendors spell in several ways, if this is one."""
    is_retracted = re.search(r"(?i)(?:^|[,/|] ?)retracted\b(?! and)", name)
    return RETRACTED if is_retracted else _TYPES.get(plain_name(name), "")


def is_true(value: str) -> bool:
    return bool(_TRUE.fullmatch(value.strip()))


def abstract_in(value: str) -> str:
    """The text, unless it is a vendor's placeholder such as "[No abstract available]"."""
    if len(value) < _LONGEST_PLACEHOLDER:
        words = value.partition("©")[0].strip(" \t\n[](){}.:-–—*?\"'")
        return "" if _PLACEHOLDER.fullmatch(words) else value
    return value


def pmid_in(value: str) -> str:
    """The PMID, if the value is one: bare, labelled, as an address, or as a spreadsheet shows a number."""
    if value.isdecimal() and value.isascii() and len(value) < 10 and value[0] != "0":
        return value
    value = (value if value.isascii() else unicodedata.normalize("NFKC", value)).strip()
    if not value.isdecimal() and _GROUPED_DIGITS.fullmatch(value):
        value = re.sub(r"[.,]00?$|\D", "", value)
    match = _PMID.fullmatch(value)
    return match[1] if match else ""


def pmid_in_address(address: str) -> str:
    """The PMID in a link to PubMed or to a vendor's copy of it."""
    if "ncbi.nlm.nih.gov" in address and (pmid := pmid_in(address)):
        return pmid
    match = _LINKED_PMID.search(address)
    return pmid_in("".join(match.groups(""))) if match else ""


def doi_in(value: str) -> str:
    """The DOI in a value, less any address or label before it.

    >>> doi_in("https://doi.org/10.1000%2FAB1.")
    '10.1000/AB1'
    """
    match = _DOI.search(unquote(value) if "%" in value else value)
    return match[0].rstrip(".,;") if match else ""


def year_in(value: str) -> int | None:
    """The first year in a date, however it is written."""
    if len(value) == 4 and value.isascii() and value.isdecimal() and "1600" <= value < "2100":
        return int(value)
    match = _YEAR.search(value)
    return int(match[0]) if match else None


def registry_ids_in(value: str) -> tuple[str, ...]:
    """The trial registrations in a value, without the data sets and gene banks listed beside them."""
    return tuple(dict.fromkeys(_REGISTRY_ID.findall(value)))


def language_code(value: str) -> str:
    name = value.strip().lower()
    return TABLES["languages"].get(name, name)


def items_in(texts: list[str]) -> list[str]:
    """The items of lists that are parted by semicolons or line breaks."""
    return list(filter(None, map(str.strip, "\n".join(texts).replace(";", "\n").split("\n"))))
