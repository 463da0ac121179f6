"""Telling that several papers report one study."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from evidenceqa.reading.standing import read_standing
from evidenceqa.reading.study import Study
from evidenceqa.records import Record

# Numbers that two unrelated abstracts seldom share: not doses, years, weeks or the usual p-values.
_FIGURE = re.compile(r"(?<![\d.])(?!0\.0+[15]\b|(?:19|20)\d\d\b)(?:\d+\.\d+|\d{2,}[1-9])(?![\d.]*\d| ?mg)")
_THOUSANDS = re.compile(r"(?<=\d)[, ](?=\d{3}\b)")


class _Marks(NamedTuple):
    record: Record
    review: bool
    registry_ids: frozenset[str]
    authors: frozenset[str]
    size: int
    studies: int
    figures: frozenset[str]
    title: str


def group_reports(studies: Sequence[Study]) -> list[list[int]]:
    """The records' places, grouped by study. Each group, and the list, keeps the order given."""
    groups: list[list[int]] = []
    marks = list(map(_marks, studies))
    for place, own in enumerate(marks):
        same = (group for group in groups if any(_one_study(own, marks[other]) for other in group))
        if (group := next(same, None)) is None:
            groups.append([place])
        else:
            group.append(place)
    return groups


def _one_study(one: _Marks, other: _Marks) -> bool:
    """Whether two records share a PMID or a registry id, or else their authors, size and figures."""
    first, second = one.record, other.record
    if first.abstract == second.abstract or (first.pmid and first.pmid == second.pmid):
        return True
    if second.pmid in first.update_in or first.pmid in second.update_in:
        return True
    # A review cites its trials' ids and figures, and is none of them.
    if one.review != other.review:
        return False
    if one.registry_ids and other.registry_ids:
        return one.registry_ids == other.registry_ids or (
            not one.review
            and (one.registry_ids <= other.registry_ids or other.registry_ids <= one.registry_ids)
        )
    shared = len(one.figures & other.figures)
    overlap = shared / max(1, min(len(one.figures), len(other.figures)))
    same_size = one.size > 0 and one.size == other.size
    if not one.authors & other.authors:
        return not (one.authors and other.authors) and same_size and shared >= 4 and overlap >= 0.6
    if one.review and (
        one.title == other.title != "" or (one.studies >= 10 and one.studies == other.studies)
    ):
        return True
    return (same_size and (shared >= 2 or one.size > 500)) or (shared >= 5 and overlap >= 0.6)


def _marks(study: Study) -> _Marks:
    record = study.record
    return _Marks(
        record=record,
        review=study.review,
        registry_ids=frozenset(read_standing(record).registry_ids),
        authors=frozenset(re.split(r"[ ,]", name.lower())[0] for name in record.authors),
        size=study.size or 0,
        studies=study.studies or 0,
        figures=frozenset(_FIGURE.findall(_THOUSANDS.sub("", record.abstract))),
        title=record.title.lower().strip(" ."),
    )
