"""Short names for studies, and the small forms of words that every sentence about an answer needs."""

import re
from collections.abc import Iterable

from evidenceqa.records import Record
from evidenceqa.sources.files.values import is_group

_INITIALS = re.compile(r"(?<=\S),? [A-Z]{1,4}(?: Jr| \d\w\w)?$|^(?:[A-Z]\.? )+(?=\S+$)")


def study_name(record: Record, acronym: str = "") -> str:
    """Such as "Smith 2004" or "HOPE 2000", as reviews name a study."""
    if acronym or record.authors:
        name = acronym or shortened(surname(record.authors[0]), 40)
    else:
        name = shortened(record.title or record.abstract, 32) or "Untitled record"
    return f"{name} {record.year or ''}".strip()


def surname(author: str) -> str:
    """Of "Smith AB", "Smith, Anne" or "A B Smith". A group keeps its name."""
    family, comma, given = author.partition(", ")
    return family if comma and len(given.split()) <= 3 and not is_group(author) else _INITIALS.sub("", author)


def listed(names: Iterable[str]) -> str:
    """Such as "A, B and C", with each name once."""
    *first, last = dict.fromkeys(names) or [""]
    return " and ".join(filter(None, [", ".join(first), last]))


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or f'{one}s'}"


def capitalised(text: str) -> str:
    """With a capital first letter, unless the word has a case of its own, as "mRNA" and "β-blocker" do."""
    plain = text[:1].isascii() and not any(map(str.isupper, text[:3]))
    return text[:1].upper() + text[1:] if plain else text


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most].rsplit(' ', 1)[0].rstrip(',;:')}…"
