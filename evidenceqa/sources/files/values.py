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
    r"(?:pmid|pubmed|medline|(?:https?://)?(?:pubmed\.ncbi\.nlm\.nih\.gov|www\.ncbi\.nlm\.nih\.gov/pubmed)/)?"
    r"[:\s]{0,9}([1-9]\d{0,8})(?:\.0+)?/?",
    re.I | re.A,
)
_GROUPED_DIGITS = re.compile(r"\d{1,3}(?:[,.'’\s]\d{3}){1,2}(?:[.,]00?)?")
_DOI = re.compile(r"\b10\.\d{4,9}/\S+")
_YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?=(?:\d{4})?(?!\d))")
_DOTTED_INITIALS = re.compile(r"(.{1,80}?) ((?:\w\.[ -]?){1,4})")
_GIVEN_NAME = re.compile(r"[^\W\d]+")


def abstract_in(value: str) -> str:
    """The text, unless it is a vendor's placeholder such as "[No abstract available]"."""
    if len(value) < _LONGEST_PLACEHOLDER:
        words = value.partition("©")[0].strip(" \t\n[](){}.:-–—*?\"'")
        return "" if _PLACEHOLDER.fullmatch(words) else value
    return value


def pmid_in(value: str) -> str:
    """The PMID, if the value is one: bare, labelled, as an address, or as a spreadsheet shows a number."""
    value = (value if value.isascii() else unicodedata.normalize("NFKC", value)).strip()
    if not value.isdecimal() and _GROUPED_DIGITS.fullmatch(value):
        value = re.sub(r"[.,]00?$|\D", "", value)
    match = _PMID.fullmatch(value)
    return match[1] if match else ""


def doi_in(value: str) -> str:
    """The DOI in a value, less any address or label before it.

    >>> doi_in("https://doi.org/10.1000%2FAB1.")
    '10.1000/AB1'
    """
    match = _DOI.search(unquote(value) if "%" in value else value)
    return match[0].rstrip(".,;") if match else ""


def year_in(value: str) -> int | None:
    """The first year in a date, however it is written."""
    match = _YEAR.search(value)
    return int(match[0]) if match else None


def registry_ids_in(value: str) -> tuple[str, ...]:
    """The trial registrations in a value, without the data sets and gene banks listed beside them."""
    return tuple(dict.fromkeys(_REGISTRY_ID.findall(value)))


def language_code(value: str) -> str:
    name = value.strip().lower()
    return TABLES["languages"].get(name, name)


def author_name(value: str) -> str:
    """A name as PubMed prints it.

    >>> author_name("Author, Ann B."), author_name("Author A.B."), author_name("Author AB")
    ('Author AB', 'Author AB', 'Author AB')
    """
    if "," in value:
        surname, given = value.split(",")[:2]
    elif "." in value and (match := _DOTTED_INITIALS.fullmatch(value)):
        surname, given = match.groups()
    else:
        return value.rstrip(".")
    return f"{surname} {_initials(given[:100])}".strip()


@lru_cache(maxsize=4096)
def _initials(given: str) -> str:
    return "".join(
        name if len(name) < 4 and name.isupper() else name[0] for name in _GIVEN_NAME.findall(given)
    )
