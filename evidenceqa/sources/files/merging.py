"""Merging the copies of one publication: by PMID, then DOI, then title and year."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from typing import Any, NamedTuple

from evidenceqa.records import Record
from evidenceqa.sources.files.fields import LINKS
from evidenceqa.sources.files.values import doi_in

# Whichever copy says that a paper was retracted, or is a trial, the merged record says so too.
_POOLED = ("publication_types", "registry_ids", "keywords", *LINKS)
_NOT_WORD = re.compile(r"[\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")
# Thousands of unrelated papers are titled "Reply", so each is compared with only so many of its namesakes.
_MOST_NAMESAKES = 20
_LONGEST_STUB = 200
_SAME_ABSTRACT = 0.8


class Merge(NamedTuple):
    """The record at ``copy`` went into the one at ``into``, as they have the same ``reason``."""

    copy: int
    into: int
    reason: str


def merge(records: Sequence[Record]) -> tuple[dict[int, Record], list[Merge]]:
    """Each publication under the index of its first copy, and the merges that were made."""
    kept = dict(enumerate(records))
    merges = []
    for reason, key_of, are_one in _PASSES:
        seen: dict[tuple[str, bool], list[int]] = {}
        for index, record in list(kept.items()):
            if not (key := key_of(record)):
                continue
            namesakes = seen.setdefault((key, record.paraphrase), [])
            into = next(
                (other for other in namesakes[-_MOST_NAMESAKES:] if are_one(kept[other], record)), None
            )
            if into is None:
                namesakes.append(index)
            else:
                kept[into] = combine(kept[into], kept.pop(index))
                merges.append(Merge(index, into, reason if record.title or key_of is not _text else "text"))
    return kept, merges


def identity_keys(record: Record) -> tuple[str, str]:
    """What copies have in common besides a PMID: the DOI, and the title and year or else the abstract."""
    return _doi(record), _text(record)


def are_copies(first: Record, second: Record) -> bool:
    """Whether ``merge`` would make one record of these two."""
    return len(merge([first, second])[0]) == 1


def combine(first: Record, second: Record) -> Record:
    """The fuller of two copies, with its gaps filled from the other."""
    if first == second:
        return first
    fuller, other = sorted((first, second), key=_fullness, reverse=True)
    changes: dict[str, Any] = {}
    for field in fields(Record):
        own, offered = getattr(fuller, field.name), getattr(other, field.name)
        if offered and field.name in _POOLED:
            changes[field.name] = tuple(dict.fromkeys(own + offered))
        elif offered and not own:
            changes[field.name] = offered
    return replace(fuller, **changes)


def titles_agree(first: Record, second: Record) -> bool:
    """Whether half the words of the shorter title, if there is one, are in the other."""
    return _overlap(first.title, second.title) >= 0.5


def _overlap(first: str, second: str) -> float:
    """The share of the shorter text's words that the other has. An empty text agrees with any."""
    words, others = set(_words(first)), set(_words(second))
    return len(words & others) / min(len(words), len(others)) if words and others else 1.0


def _fullness(record: Record) -> tuple[int, int]:
    return len(record.abstract), len(record.to_dict())


def _words(text: str) -> list[str]:
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return _NOT_WORD.sub(" ", text.casefold()).split()


def _doi(record: Record) -> str:
    return (doi_in(record.doi) or record.doi).lower()


def _text(record: Record) -> str:
    title = "".join(_words(record.title))
    return f"{title} {record.year}" if title else record.abstract


def _differ(first: str, second: str) -> bool:
    return bool(first and second and first != second)


def _authors_agree(first: Record, second: Record) -> bool:
    names, others = (
        {word for name in record.authors[:10] for word in _words(name) if len(word) > 1}
        for record in (first, second)
    )
    return not names or not others or not names.isdisjoint(others)


def _share_doi(first: Record, second: Record) -> bool:
    # All the abstracts of a conference may carry the DOI of its supplement.
    return not _differ(first.pmid, second.pmid) and (
        _authors_agree(first, second) or titles_agree(first, second)
    )


def _share_text(first: Record, second: Record) -> bool:
    if _differ(first.pmid, second.pmid) or _differ(_doi(first), _doi(second)):
        return False
    # Two rows titled "Study" are two studies. But one copy of a paper may hold only a line of its abstract.
    is_telling = first.year and " " in first.title
    has_stub = min(len(first.abstract), len(second.abstract)) < _LONGEST_STUB
    return _authors_agree(first, second) and bool(
        (is_telling and has_stub) or _overlap(first.abstract, second.abstract) >= _SAME_ABSTRACT
    )


_PASSES: tuple[tuple[str, Callable[[Record], str], Callable[[Record, Record], bool]], ...] = (
    ("PMID", lambda record: record.pmid, lambda first, second: True),
    ("DOI", _doi, _share_doi),
    ("title and year", _text, _share_text),
)
