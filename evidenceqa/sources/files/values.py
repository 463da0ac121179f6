"""One spelling for the values that each vendor writes in its own way: identifiers, types, authors."""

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

_GROUP = re.compile(TABLES["patterns"]["group"], re.I)
_ASIDE = re.compile(r" ?[(\[][^()\[\]]*[)\]]")
_SUFFIX = re.compile(r",? (?:Jr|Sr|II|III|2nd|3rd)\.?$")
_DOTTED_INITIALS = re.compile(r"(.{1,80}?) ((?:\w\.[ -]?){1,4})")
_GIVEN_NAME = re.compile(r"[^\W\d]+")
_INITIALS = re.compile(r"(?:\w\.[ -]?){1,4}|[A-Z]{1,3}")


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


def read_full_names(texts: list[str]) -> tuple[str, ...]:
    names = items_in([text.replace("|", ";") for text in texts])
    return tuple(author_name(surname_first(name)) for name in names)


def read_authors(texts: list[str]) -> tuple[str, ...]:
    names = items_in(texts)
    if "," not in (every := "".join(names)) and "." not in every and len(names) != 1:
        return tuple(names)  # They are as PubMed prints them.
    if len(names) == 1 and names[0][-1] != "," and ",," not in names[0]:  # Such commas mark a group.
        return _authors_in(names[0])
    return tuple(map(author_name, names))


def _authors_in(cell: str) -> tuple[str, ...]:
    if "|" in cell:  # OpenAlex
        return read_full_names([cell])
    if " and " in cell:
        # BibTeX's way, in Abstrackr's and Rayyan's tables. A group's name may also hold an "and".
        parts = [part.strip(", ") for part in cell.split(" and ")]
        if not is_group(cell) or len(parts) > 2 or _INITIALS.fullmatch(parts[0].rpartition(" ")[2]):
            return tuple(name for part in parts for name in read_authors([surname_first(part)]))
    names = [cell]
    if "," in cell:
        # One cell may list "Author A, Author B" or "Author, A., Author, B.", or hold one "Author, Ann".
        parts = list(filter(None, map(str.strip, cell.split(","))))
        if parts and " " in parts[0] and _INITIALS.fullmatch(parts[0].rpartition(" ")[2]):
            names = parts
        elif len(parts) > 2 and len(parts) % 2 == 0 and all(map(_INITIALS.fullmatch, parts[1::2])):
            names = list(map(", ".join, zip(parts[::2], parts[1::2], strict=True)))
        elif len(parts) > 2 and all(" " in part for part in parts):
            names = parts
    return tuple(map(author_name, names))


def author_name(value: str) -> str:
    """A name as PubMed prints it.

    >>> author_name("Author, Ann B."), author_name("Author A.B."), author_name("Author AB")
    ('Author AB', 'Author AB', 'Author AB')
    """
    if "," in value:
        # EndNote marks a group by a comma at the end of its name, or by doubling the first.
        if value[-1] == "," or ",," in value:
            return value.rstrip(",").replace(",,", ",")
        if len(value) > 24 and is_group(value):
            return value
        if "(" in value or "[" in value:  # an address, or a role
            return author_name(bare) if (bare := _ASIDE.sub("", value).strip()) != value else value
        surname, given = value.split(",", 2)[:2]
    elif "." in value and (match := _DOTTED_INITIALS.fullmatch(value)):
        surname, given = match.groups()
    else:
        return value.rstrip(".")
    return f"{surname} {_initials(given[:100])}".strip()


def is_group(name: str) -> bool:
    return bool(_GROUP.search(name))


def surname_first(name: str) -> str:
    """A name that opens with the given names, in the order that ``author_name`` takes.

    >>> surname_first("Ann B. van der Author"), surname_first("Author AB"), surname_first("The Rest Group")
    ('van der Author, Ann B.', 'Author AB', 'The Rest Group')
    """
    *given, surname = _SUFFIX.sub("", name).split() or [""]
    is_initials = surname.endswith(".") or (surname.isupper() and len(surname) < 4)
    if "," in name or is_initials or not given or is_group(name):
        return name
    while given and given[-1].islower():
        surname = f"{given.pop()} {surname}"
    return f"{surname}, {' '.join(given)}" if given else name


@lru_cache(maxsize=4096)
def _initials(given: str) -> str:
    return "".join(
        name if len(name) < 4 and name.isupper() else name[0] for name in _GIVEN_NAME.findall(given)
    )
