"""Screening a search's records before they are read: which are worth reading, and in what order."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from evidenceqa.question import Question
from evidenceqa.records import Record
from evidenceqa.screening.bearing import ABSENT, OTHER_CONDITION
from evidenceqa.screening.choosing import Prospect, survey
from evidenceqa.screening.fitness import unfit
from evidenceqa.screening.phrases import seek

# So few records were picked by the user: all are read, and none is second-guessed.
CHOSEN_BY_HAND = 25


class Queue(NamedTuple):
    """The records that are worth reading, in the order to read them; and the others, with reasons."""

    waiting: list[Record]
    left_out: list[tuple[Record, str]]


def queue_records(
    question: Question,
    records: Sequence[Record],
    designs: Collection[str],
    in_years: Callable[[Record], bool],
    *,
    whole: bool,
) -> Queue:
    """Those that the filters may keep come first. ``whole`` lists even the records that do not match."""

    def filtered(prospect: Prospect) -> tuple[bool, bool, bool]:
        other = bool(designs) and prospect.design not in designs
        return not in_years(prospect.record), other and prospect.design != "other", other

    queue = Queue([], [])
    for prospect in sorted(survey(question, records), key=filtered):
        record = prospect.record
        matches = prospect.matches or len(records) <= CHOSEN_BY_HAND
        if (matches or whole) and (
            reason := unfit(record) or ("" if matches else _unmatched(question, record))
        ):
            queue.left_out.append((record, reason))
        elif matches:
            queue.waiting.append(record)
    return queue


def _unmatched(question: Question, record: Record) -> str:
    if not question.treatment:
        return OTHER_CONDITION
    named = seek(question.treatment).places(f"{record.title}\n{record.abstract}")
    return "names the treatment, and nothing else of the question" if named else ABSENT
