"""Screening a search's records."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from evidenceqa.question import Question
from evidenceqa.reading.study import Study
from evidenceqa.records import Record
from evidenceqa.screening.bearing import Bearing, find_bearing, off_the_subject
from evidenceqa.screening.fitness import unfit
from evidenceqa.screening.reports import group_reports
from evidenceqa.screening.setting import centrality
from evidenceqa.screening.topicality import chance

Read = Callable[[Sequence[Record]], list[Study]]

# A record far down the search's order loses this much weight.
_RANK_WEIGHT = 0.7
_INDIRECT_STUDIES = 8
# So few records were picked by the user, and are not second-guessed.
_CHOSEN_BY_HAND = 25
_LIKELY, _FAIR, _POSSIBLE = 0.6, 0.45, 0.2
# Given this many better studies, one that is this much less likely to be on the point adds only noise.
_BETTER_STUDIES, _FAR_BEHIND = 3, 0.2
# Among studies that are plainly on the point, design and size decide the order.
_CHANCE_WEIGHT, _PLAINLY = 2.0, 0.8
_BEYOND = "beyond the limit of best-matching studies"
_BESIDE_THE_POINT = "seems to answer another question"


@dataclass(frozen=True, slots=True)
class Screening:
    """The studies that pass, best first, each as its reports; and the other records, with reasons."""

    studies: list[list[Bearing]]
    left_out: list[tuple[Record, str]]


def screen(question: Question, records: Sequence[Record], limit: int, read: Read) -> Screening:
    """Screen records, given best first, and keep at most ``limit`` studies."""
    passed, left_out = apply_rules(question, records, read)
    if len(records) > _CHOSEN_BY_HAND and not question.notice:
        passed, aside = _on_the_point(question, passed, limit + _INDIRECT_STUDIES)
        left_out += aside
    passed.sort(key=_standing)
    studies = [[passed[place] for place in group] for group in group_reports([each.study for each in passed])]
    kept = min(limit, sum(not reports[0].indirect for reports in studies) + _INDIRECT_STUDIES)
    left_out += [
        (bearing.record, bearing.indirect or _BEYOND) for reports in studies[kept:] for bearing in reports
    ]
    return Screening(studies[:kept], left_out)


def apply_rules(
    question: Question, records: Sequence[Record], read: Read
) -> tuple[list[Bearing], list[tuple[Record, str]]]:
    """The records that no rule leaves out, in their order; and the others, with reasons."""
    few = len(records) <= _CHOSEN_BY_HAND
    reasons = {
        record: unfit(record) or ("" if few else off_the_subject(question, record)) for record in records
    }
    studies = read([record for record in records if not reasons[record]])
    bearings = {study.record: find_bearing(question, study) for study in studies}
    passed, left_out = [], []
    for rank, record in enumerate(records):
        if reason := reasons[record] or bearings[record].left_out:
            left_out.append((record, reason))
        else:
            bearing = bearings[record]
            passed.append(replace(bearing, weight=bearing.weight - _RANK_WEIGHT * rank / (rank + 15)))
    return passed, left_out


def _standing(bearing: Bearing) -> tuple[bool, float]:
    """Direct studies come first, and then the weightiest."""
    return bool(bearing.indirect), -bearing.weight


def _on_the_point(
    question: Question, passed: list[Bearing], most: int
) -> tuple[list[Bearing], list[tuple[Record, str]]]:
    """The studies that are likely to be of use, with that added to their weight; and the rest, with reasons.

    One whose title names the asked treatment and every other part always stays, so that its harms are seen.
    """
    ranked = sorted(enumerate(passed), key=lambda pair: _standing(pair[1]))
    chances = {place: chance(question, bearing, place) for place, bearing in ranked[:most]}
    best = sorted(chances.values(), reverse=True)
    enough = max(_LIKELY, best[_BETTER_STUDIES - 1] - _FAR_BEHIND if best[_BETTER_STUDIES:] else 0)
    # Where few are likely, the likeliest two that are possible still stand: one may report no result.
    enough = min(enough, max([_POSSIBLE, *best[:2][-1:]]))
    kept, aside = [], []
    for place, bearing in ranked:
        plain = not bearing.indirect and centrality(question, bearing.record) == 1
        if place not in chances:
            aside.append((bearing.record, bearing.indirect or _BEYOND))
        elif chances[place] >= (enough if not plain else min(enough, _FAIR) if question.open else 0):
            kept.append(
                replace(bearing, weight=bearing.weight + _CHANCE_WEIGHT * min(chances[place], _PLAINLY))
            )
        else:
            aside.append((bearing.record, bearing.indirect or _BESIDE_THE_POINT))
    return kept, aside
