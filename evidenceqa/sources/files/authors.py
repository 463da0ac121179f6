"""Parting a list of authors, and writing each name as PubMed does."""

import re
from functools import lru_cache

from evidenceqa.sources.files.values import TABLES, items_in

_GROUP = re.compile(TABLES["patterns"]["group"], re.I)
_ASIDE = re.compile(r" ?[(\[][^()\[\]]*[)\]]")
_SUFFIX = re.compile(r",? (?:Jr|Sr|II|III|2nd|3rd)\.?$")
_DOTTED_INITIALS = re.compile(r"(.{1,80}?) ((?:\w\.[ -]?){1,4})")
_GIVEN_NAME = re.compile(r"[^\W\d]+")
_INITIALS = re.compile(r"(?:\w\.[ -]?){1,4}|[A-Z]{1,3}")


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
