"""A paper's standing: retracted, corrected or questioned, its registry ids, and what it set out to show."""

from typing import TypedDict

from evidenceqa.patterns import Patterns
from evidenceqa.reading.study.report import Report

_PATTERNS = Patterns("standing")
_OPENING = 400  # publishers put their notices first or last


class Standing(TypedDict):
    registry_ids: tuple[str, ...]
    non_inferiority: bool
    retracted: bool
    notice: bool
    concern: bool
    erratum: bool


def read_standing(report: Report) -> Standing:
    """What the metadata or the text says. Either is enough, because exports drop metadata."""
    record, title = report.record, report.title.text
    types = "; ".join(record.publication_types).lower()
    opening = report.text[:_OPENING]
    retracted = bool(
        record.retraction_in
        or "retracted publication" in types
        or _PATTERNS.retracted_title.search(title)
        or _PATTERNS.retracted_text.search(opening)
        or _PATTERNS.retracted_later.search(report.text[-_OPENING:])
        or ("retraction in" in report.text and _PATTERNS.retraction_in.search(report.text))
    )
    notice = bool(
        record.retraction_of
        or _PATTERNS.notice_type.search(types)
        or _PATTERNS.notice_title.search(title)
        or _PATTERNS.notice_text.search(opening)
    )
    both = f"{title}. {report.text}"
    return Standing(
        registry_ids=_registry_ids(report),
        non_inferiority=("inferior" in both or "equivalen" in both)
        and bool(_PATTERNS.non_inferiority.search(both)),
        retracted=retracted,
        notice=notice,
        concern=bool(record.concern_in) or "expression of concern in" in both,
        erratum=bool(record.erratum_in) or any(mark in both for mark in _ERRATUM_MARKS),
    )


_ERRATUM_MARKS = ("erratum in", "erratum appears", "correction appears", "[corrected]")


def _registry_ids(report: Report) -> tuple[str, ...]:
    text = " ".join(
        (*report.record.registry_ids, report.record.title, report.record.abstract[-12_000:])
    ).upper()
    found = [match[0].replace(" ", "") for match in _PATTERNS.registry_id.finditer(text)]
    given = [
        name.upper() for name in report.record.registry_ids if not _PATTERNS.registry_id.search(name.upper())
    ]
    return tuple(dict.fromkeys([*found, *given]))
