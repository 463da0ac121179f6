"""Telling whether two lists of authors name the same people, however each database writes a name."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from evidenceqa.patterns import Patterns

_PATTERNS = Patterns("authors")
_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f'’]")
_MOST_AUTHORS = 30


class Name(NamedTuple):
    """The last word of a surname, which is never "van", and the first initial if there is one.

    ``turned`` is the other reading of a name in full, as "Wang Wei" may have the surname first.
    """

    family: str
    initial: str = ""
    turned: tuple[str, str] | None = None


def plain_words(text: str) -> list[str]:
    """The words in lower case, without accents or apostrophes."""
    text = text.replace("'", "") if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text.casefold())


def read_names(authors: Sequence[str]) -> list[Name]:
    """
    >>> {name[:2] for name in read_names(["van Author AB", "Author, A. van", "A. B. van Author", "et al."])}
    {('author', 'a')}
    """
    return [name for author in authors[:_MOST_AUTHORS] if (name := _name(author[:200]))]


def count_shared(names: Sequence[Name], others: Sequence[Name]) -> int:
    """How many of the names are among the others."""
    return sum(any(_is_same(name, other) for other in others) for name in names)


def _is_same(name: Name, other: Name) -> bool:
    if name.family == other.family:
        return name.initial == other.initial or not (name.initial and other.initial)
    return name.turned == other[:2] or other.turned == name[:2]


@lru_cache(maxsize=4096)
def _name(author: str) -> Name | None:
    author = _PATTERNS.suffix.sub("", author.strip())
    if not plain_words(author) or _PATTERNS.nobody.fullmatch(author.strip("[]., ")):
        return None
    if _PATTERNS.group.search(author):
        return Name(" ".join(word for word in plain_words(author) if word != "the"))
    surname, comma, given = author.partition(",")
    in_full = False
    if not comma:
        parts = author.split()
        end = len(parts)
        while end > 1 and _is_initials(parts[end - 1], author):
            end -= 1
        in_full = end == len(parts) > 1
        surname, given = (parts[-1], parts[0]) if in_full else (" ".join(parts[:end]), "".join(parts[end:]))
    # Some databases put the particle last: "Author van der AB".
    words = plain_words(" ".join(part for part in surname.split() if not part.islower()) or surname)
    if not words:
        return None
    first = next(iter(plain_words(given)), "")
    return Name(words[-1], first[:1], (first, words[-1][0]) if in_full and len(first) > 1 else None)


def _is_initials(part: str, author: str) -> bool:
    return bool(_PATTERNS.initials.fullmatch(part)) or (author.islower() and len(part) == 2)
