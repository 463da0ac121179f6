"""Merging the copies of one publication: by PMID, then DOI, then title and year. Libraries merge so too."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from typing import Any, NamedTuple

from evidenceqa.publication_status import is_notice, unmarked, with_status_of
from evidenceqa.records import LINKS, Record
from evidenceqa.sources.files.values import doi_in
from evidenceqa.text.authors import count_shared, plain_words, read_names
from evidenceqa.text.sentences import split_sentences

_FIELDS = tuple(field.name for field in fields(Record))
# Whichever copy says that a paper was retracted, or is a trial, the merged record says so too.
_POOLED = frozenset({"publication_types", "registry_ids", "keywords", *LINKS})
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum())
_POINTER = re.compile(r"\b(?:see|full[ -]text|abstract)\b", re.I)
_NUMBER = re.compile(r"\d+")
# Vendors differ on "1,200" and "10^5".
_WITHIN_NUMBER = re.compile(r"(?<=\d)[, ](?=\d{3}\b)|\^")
# Thousands of unrelated papers are titled "Reply", so each is compared with only so many of its namesakes.
_MOST_NAMESAKES = 20
_LONGEST_STUB, _LONGEST_LINE, _LONGEST_POINTER = 200, 80, 40
_SAME_ABSTRACT, _SAME_TITLE = 0.8, 0.85
_FEWEST_SENTENCES = 3
# A revision with no new figure keeps this share of the length, and mends words more than it drops them.
_SHORTEST_REVISION, _MOST_DROPPED, _MOST_ADDED_BY_A_CUT = 2 / 3, 3, 0.1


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
            for into in namesakes[-_MOST_NAMESAKES:]:
                if kept[into] == record or are_one(kept[into], record):
                    kept[into] = combine(kept[into], kept.pop(index))
                    shared = reason if record.title or key_of is not _text else "text"
                    merges.append(Merge(index, into, shared))
                    break
            else:
                namesakes.append(index)
    return kept, merges


def merge_last(records: Sequence[Record]) -> tuple[Record, list[int]]:
    """The last record as ``merge`` leaves it, and the indexes of the others that are part of it."""
    kept, merges = merge(records)
    home = list(range(len(records)))
    for copy, into, _ in merges:
        home = [into if place == copy else place for place in home]
    return kept[home[-1]], [index for index, place in enumerate(home[:-1]) if place == home[-1]]


def are_copies(first: Record, second: Record) -> bool:
    """Whether ``merge`` would make one record of these two."""
    return len(merge([first, second])[0]) == 1


def combine(earlier: Record, later: Record) -> Record:
    """One record with all that two copies know.

    Under one PMID the later copy is a revision, and its values win unless they are thinner. Otherwise those
    of the copy with the longer abstract win.
    """
    if earlier == later:
        return earlier
    revised = bool(earlier.pmid) and earlier.pmid == later.pmid
    chosen, other = (later, earlier) if revised or _fullness(later) > _fullness(earlier) else (earlier, later)
    changes: dict[str, Any] = {}
    for name in _FIELDS:
        own, offered = getattr(chosen, name), getattr(other, name)
        if not offered or offered == own:
            continue
        if name in _POOLED:
            changes[name] = tuple(dict.fromkeys(getattr(earlier, name) + getattr(later, name)))
        elif not own or (name in _THINNER and _THINNER[name](own, offered)):
            changes[name] = offered
    merged = replace(chosen, **changes) if changes else chosen
    return with_status_of(with_status_of(merged, earlier), later)


def identity_keys(record: Record) -> tuple[str, str]:
    """What copies have in common besides a PMID: the DOI, and the title and year or else the abstract."""
    return doi_key(record), _text(record)


def doi_key(record: Record) -> str:
    return record.doi and (doi_in(record.doi) or record.doi).lower()


def title_key(title: str) -> str:
    """The letters and digits of a title, less any mark of retraction."""
    return _letters(unmarked(title))


def titles_agree(first: Record, second: Record) -> bool:
    """Whether half the words of the shorter title, if there is one, are in the other."""
    return _title_overlap(first, second) >= 0.5


def authors_agree(first: Record, second: Record) -> bool:
    """Whether they have an author in common, or one names none."""
    if first.authors == second.authors:
        return True
    names, others = read_names(first.authors), read_names(second.authors)
    return not names or not others or any(count_shared([name], others) for name in names)


def share_doi(first: Record, second: Record) -> bool:
    """Whether two records with one DOI are one paper. A conference's abstracts may all have the same."""
    if _differ(first.pmid, second.pmid):
        return False
    shorter, longer = sorted((title_key(first.title), title_key(second.title)), key=len)
    if shorter and shorter in longer:
        return authors_agree(first, second) or _abstracts_agree(first, second)
    if not authors_agree(first, second):
        return False
    short, long = sorted((first.abstract, second.abstract), key=len)
    if _title_overlap(first, second) >= _SAME_TITLE:
        return _is_stub(short, long) or _abstracts_agree(first, second)
    # A title may be translated. One team may also show several posters, so more must speak for a copy.
    if not short:
        return bool(long and count_shared(read_names(first.authors[:1]), read_names(second.authors[:1])))
    return _letters(short) in _letters(long) or (len(short) < _LONGEST_POINTER and _is_stub(short, long))


def _share_pmid(first: Record, second: Record) -> bool:
    # An export may hold another database's number where the PMID belongs.
    return (
        first.title == second.title
        or not (_differ(doi_key(first), doi_key(second)) or not authors_agree(first, second))
        or _title_overlap(first, second) >= _SAME_TITLE
        or bool(first.abstract and second.abstract and _abstracts_agree(first, second))
    )


def _share_text(first: Record, second: Record) -> bool:
    if _differ(first.pmid, second.pmid) or _differ(doi_key(first), doi_key(second)):
        return False
    # A notice may bear the very title of the paper that it is about.
    if not authors_agree(first, second) or is_notice(first) != is_notice(second):
        return False
    # Two rows titled "Study" are two studies. But one copy of a paper may hold only a line of its abstract.
    is_telling = first.year and " " in unmarked(first.title)
    short, long = sorted((first.abstract, second.abstract), key=len)
    return bool(is_telling and _is_stub(short, long)) or _abstracts_agree(first, second)


def _abstracts_agree(first: Record, second: Record) -> bool:
    one, other = first.abstract, second.abstract
    return (
        one == other
        or other.startswith(one)
        or one.startswith(other)
        or (
            _overlap(plain_words(one), plain_words(other)) >= _SAME_ABSTRACT
            and _overlap(_NUMBER.findall(one), _NUMBER.findall(other)) >= _SAME_ABSTRACT
        )
    )


def _title_overlap(first: Record, second: Record) -> float:
    return _overlap(plain_words(unmarked(first.title)), plain_words(unmarked(second.title)))


def _overlap(first: list[str], second: list[str]) -> float:
    """The share of the shorter list's words that the other has. An empty list agrees with any."""
    words, others = set(first), set(second)
    return len(words & others) / min(len(words), len(others)) if words and others else 1.0


def _is_stub(short: str, long: str) -> bool:
    return len(short) < _LONGEST_STUB and 2 * len(short) <= len(long)


def _is_part(text: str, whole: str) -> bool:
    return len(text) < len(whole) and _letters(text) in _letters(whole)


def _is_thinner(abstract: str, other: str) -> bool:
    """Whether an abstract is a stub or a cut-short copy of another, and no revision of it."""
    if len(abstract) >= len(other):
        # An ellipsis or a vendor's note can make up for the length of what was cut.
        return abstract.endswith(("...", "…")) and _is_part(abstract.rstrip(".… "), other.rstrip(".… "))
    # Where there was only a line, length says nothing.
    if len(other) <= _LONGEST_LINE:
        return _is_part(abstract, other) or bool(_POINTER.search(abstract))
    if _corrects(abstract, other):
        return False
    if len(abstract) < _SHORTEST_REVISION * len(other):
        return True
    words, others = plain_words(abstract), plain_words(other)
    if "".join(words) in "".join(others):
        return True
    added = len(set(words).difference(others))
    return len(others) - len(words) > _MOST_DROPPED and added <= max(5, _MOST_ADDED_BY_A_CUT * len(words))


def _corrects(abstract: str, other: str) -> bool:
    """Whether an abstract stands on its own and has a figure that the other lacks, as no stub or cut does."""
    sentences = [abstract[span.start : span.end] for span in split_sentences(abstract)]
    if len(sentences) < _FEWEST_SENTENCES or abstract.endswith("...") or abstract[-1] not in ".)]":
        return False
    # A vendor's note on a cut is in the last sentence.
    return not _figures(" ".join(sentences[:-1])) <= _figures(other)


def _figures(text: str) -> set[str]:
    return set(_NUMBER.findall(_WITHIN_NUMBER.sub("", unicodedata.normalize("NFKC", text))))


def _fullness(record: Record) -> tuple[int, int]:
    return len(record.abstract), len(record.to_dict())


def _letters(text: str) -> str:
    if text.isascii():  # the same, several times as fast
        return text.encode().lower().translate(None, _NOT_LETTERS).decode()
    return "".join(plain_words(text))


def _text(record: Record) -> str:
    title = title_key(record.title) or _letters(record.title)
    return f"{title} {record.year}" if title else record.abstract


def _differ(first: str, second: str) -> bool:
    return bool(first and second and first != second)


_THINNER: dict[str, Callable[[Any, Any], bool]] = {
    "abstract": _is_thinner,
    "title": _is_part,
    "authors": lambda authors, others: len(authors) < len(others),
}
_PASSES: tuple[tuple[str, Callable[[Record], str], Callable[[Record, Record], bool]], ...] = (
    ("PMID", lambda record: record.pmid, _share_pmid),
    ("DOI", doi_key, share_doi),
    ("title and year", _text, _share_text),
)
