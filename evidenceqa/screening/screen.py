"""Screening a search's records, before their outcomes are read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from evidenceqa.question import Question
from evidenceqa.records import Record
from evidenceqa.screening.bearing import Bearing, find_bearing
from evidenceqa.screening.fitness import unfit
from evidenceqa.screening.reports import group_reports

# A record far down the search's order loses this much weight.
_RANK_WEIGHT = 0.7
_INDIRECT_STUDIES = 8


@dataclass(frozen=True, slots=True)
class Screening:
    """The studies that pass, best first, each as its reports; and the other records, with reasons."""

    studies: list[list[Bearing]]
    left_out: list[tuple[Record, str]]


def screen(
    question: Question, records: Sequence[Record], limit: int, progress: Callable[[str, int, int], object]
) -> Screening:
    """Screen records, given best first, and keep at most ``limit`` studies."""
    passed, left_out = [], []
    for rank, record in enumerate(records):
        progress("Screening", rank, len(records))
        reason = unfit(record)
        if not reason:
            bearing = find_bearing(question, record)
            reason = bearing.left_out
        if reason:
            left_out.append((record, reason))
        else:
            passed.append(replace(bearing, weight=bearing.weight - _RANK_WEIGHT * rank / (rank + 15)))
    passed.sort(key=lambda bearing: (bool(bearing.indirect), -bearing.weight))
    studies = [
        [passed[place] for place in group] for group in group_reports([each.record for each in passed])
    ]
    kept = min(limit, sum(not reports[0].indirect for reports in studies) + _INDIRECT_STUDIES)
    left_out += [
        (bearing.record, bearing.indirect or f"beyond the {limit} best-matching studies")
        for reports in studies[kept:]
        for bearing in reports
    ]
    return Screening(studies[:kept], left_out)
