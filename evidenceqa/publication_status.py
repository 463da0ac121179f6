"""A paper's status: retracted, corrected or questioned, its registry ids, and what it set out to show.

Only this module says what a record's marks mean. Metadata or text is enough, because exports drop metadata.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from evidenceqa.patterns import Patterns
from evidenceqa.records import Record
from evidenceqa.text.folding import fold

ELSEWHERE = "noted in another copy"

_PATTERNS = Patterns("publication_status", ignore_case=True)
_EDGE = 500  # publishers put their notices first or last
_LONGEST_TITLE = 1200
# Every mark in a title or an abstract has one of these.
_STEMS = ("retract", "withdraw", "errat", "corr", "of concern")
_ERRATUM_MARKS = ("erratum in", "erratum appears", "correction appears", "[corrected]")


class PublicationStatus(NamedTuple):
    registry_ids: tuple[str, ...]
    non_inferiority: bool
    retracted: bool
    notice: bool
    concern: bool
    erratum: bool


def read_status(record: Record) -> PublicationStatus:
    text = _text(record)
    return PublicationStatus(
        registry_ids=_registry_ids(record),
        non_inferiority=("inferior" in text or "equivalen" in text)
        and bool(_PATTERNS.non_inferiority.search(text)),
        retracted=is_retracted(record),
        notice=is_notice(record),
        concern=_has_concern(record, text),
        erratum=_has_erratum(record, text),
    )


def speaks_of_retraction(record: Record) -> bool:
    """A quick test that every retracted paper and retraction notice passes, and few others."""
    if record.retraction_in or record.retraction_of:
        return True
    return _has_word(" ".join((record.title, record.abstract, *record.publication_types, *record.keywords)))


def is_retracted(record: Record) -> bool:
    """Whether the paper was retracted or withdrawn.

    >>> is_retracted(Record(title="RETRACTED: Rest")), is_retracted(Record(title="Retracted eardrums"))
    (True, False)
    """
    if not speaks_of_retraction(record):
        return False
    text = fold(record.abstract)
    return bool(
        record.retraction_in
        or _any_is(_PATTERNS.retracted_type, record.publication_types)
        or _any_is(_PATTERNS.retracted_keyword, record.keywords)
        or _PATTERNS.retracted_title.search(record.title[:_LONGEST_TITLE])
        or _PATTERNS.retracted_text.search(text, 0, _EDGE)
        or _PATTERNS.retracted_text.search(text, max(0, len(text) - _EDGE))
        or _PATTERNS.retraction_in.search(text)
    )


def is_retraction(record: Record) -> bool:
    """Whether the record is a notice that retracts another."""
    return speaks_of_retraction(record) and bool(
        record.retraction_of
        or _any_is(_PATTERNS.retraction_type, record.publication_types)
        or _PATTERNS.retraction_title.search(record.title[:_LONGEST_TITLE])
        or _PATTERNS.retraction_text.search(record.abstract, 0, _EDGE)
    )


def is_notice(record: Record) -> bool:
    """Whether the record retracts, corrects or questions another paper, and so is no study."""
    return is_retraction(record) or bool(
        _any_is(_PATTERNS.notice_type, record.publication_types)
        or _PATTERNS.notice_title.search(record.title[:_LONGEST_TITLE])
        or _PATTERNS.notice_text.match(record.abstract)
    )


def unmarked(title: str) -> str:
    """The title as it was before a publisher marked it as retracted.

    >>> unmarked("RETRACTED: Rest for sprains (Retracted article. See vol. 2, pg. 3, 2021)")
    'Rest for sprains'
    """
    return _PATTERNS.retracted_title.sub("", title[:_LONGEST_TITLE]) if _has_word(title) else title


def subject_of(notice: Record) -> tuple[str, list[str]]:
    """What a retraction notice calls the paper: its own title less its name, and each citation."""
    title = _PATTERNS.retraction_title.sub("", unmarked(notice.title)[:_LONGEST_TITLE])
    return title, [*notice.retraction_of, *_PATTERNS.retracted_citation.findall(notice.abstract)]


def with_status_of(record: Record, copy: Record) -> Record:
    """The record, with metadata for whatever only the title or the abstract of a copy says of it."""
    if (copy.title, copy.abstract) == (record.title, record.abstract):
        return record
    text = _text(copy)
    if not any(word in text for word in _STEMS):
        return record
    marks = {
        "Retracted Publication": is_retracted,
        "Retraction Notice" if is_retraction(copy) else "Published Erratum": is_notice,
    }
    changes: dict[str, Any] = {}
    if types := [name for name, holds in marks.items() if holds(copy) and not holds(record)]:
        changes["publication_types"] = (*record.publication_types, *types)
    for field, has in (("concern_in", _has_concern), ("erratum_in", _has_erratum)):
        if has(copy, text) and not has(record, _text(record)):
            changes[field] = getattr(copy, field) or (ELSEWHERE,)
    return replace(record, **changes) if changes else record


def _has_word(text: str) -> bool:
    # Asked of every record that is read, where a pattern or a lower-case copy would take much longer.
    return "etract" in text or "ithdraw" in text or "ETRACT" in text or "ITHDRAW" in text


def _any_is(pattern: re.Pattern[str], names: Iterable[str]) -> bool:
    return any(pattern.fullmatch(part.strip(" .*")) for name in names for part in name[:300].split(";"))


def _text(record: Record) -> str:
    return fold(f"{record.title[:_LONGEST_TITLE]}. {record.abstract[:12_000]}")


def _has_concern(record: Record, text: str) -> bool:
    return bool(record.concern_in) or "expression of concern in" in text


def _has_erratum(record: Record, text: str) -> bool:
    return bool(record.erratum_in) or any(mark in text for mark in _ERRATUM_MARKS)


def _registry_ids(record: Record) -> tuple[str, ...]:
    text = " ".join((*record.registry_ids, record.title, record.abstract[-12_000:])).upper()
    found = [match[0].replace(" ", "") for match in _PATTERNS.registry_id.finditer(text)]
    given = [name.upper() for name in record.registry_ids if not _PATTERNS.registry_id.search(name.upper())]
    return tuple(dict.fromkeys([*found, *given]))
