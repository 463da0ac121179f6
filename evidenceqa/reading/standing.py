"""A paper's standing: retracted, corrected or questioned, its registry ids, and what it set out to show."""

from typing import NamedTuple

from evidenceqa.patterns import Patterns
from evidenceqa.records import Record
from evidenceqa.text.folding import fold

_PATTERNS = Patterns("standing")
_OPENING = 400  # publishers put their notices first or last


class Standing(NamedTuple):
    registry_ids: tuple[str, ...]
    non_inferiority: bool
    retracted: bool
    notice: bool
    concern: bool
    erratum: bool


def read_standing(record: Record) -> Standing:
    """What the metadata or the text says. Either is enough, because exports drop metadata."""
    title, text = fold(record.title[:1200]), fold(record.abstract[:12_000])
    types = "; ".join(record.publication_types).lower()
    opening = text[:_OPENING]
    retracted = bool(
        record.retraction_in
        or "retracted publication" in types
        or _PATTERNS.retracted_title.search(title)
        or _PATTERNS.retracted_text.search(opening)
        or _PATTERNS.retracted_later.search(text[-_OPENING:])
        or ("retraction in" in text and _PATTERNS.retraction_in.search(text))
    )
    notice = bool(
        record.retraction_of
        or _PATTERNS.notice_type.search(types)
        or _PATTERNS.notice_title.search(title)
        or _PATTERNS.notice_text.search(opening)
    )
    both = f"{title}. {text}"
    return Standing(
        registry_ids=_registry_ids(record),
        non_inferiority=("inferior" in both or "equivalen" in both)
        and bool(_PATTERNS.non_inferiority.search(both)),
        retracted=retracted,
        notice=notice,
        concern=bool(record.concern_in) or "expression of concern in" in both,
        erratum=bool(record.erratum_in) or any(mark in both for mark in _ERRATUM_MARKS),
    )


_ERRATUM_MARKS = ("erratum in", "erratum appears", "correction appears", "[corrected]")


def _registry_ids(record: Record) -> tuple[str, ...]:
    text = " ".join((*record.registry_ids, record.title, record.abstract[-12_000:])).upper()
    found = [match[0].replace(" ", "") for match in _PATTERNS.registry_id.finditer(text)]
    given = [name.upper() for name in record.registry_ids if not _PATTERNS.registry_id.search(name.upper())]
    return tuple(dict.fromkeys([*found, *given]))
