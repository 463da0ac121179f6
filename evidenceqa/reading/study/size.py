"""How many took part in a study, and how many studies a review holds. A doubtful number is not given."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from evidenceqa.patterns import Patterns
from evidenceqa.reading.study.counts import count_value
from evidenceqa.reading.study.model import Count
from evidenceqa.reading.study.report import Passage, Report

_PATTERNS = Patterns("size")
_CONTEXT = 90
_FEW = 5
_MOST_ARMS = 4
_MOST_PARTS = 10


class _Candidate(NamedTuple):
    """A count with the words around it. ``role`` is "whole", "part", "pool" (those screened) or ""."""

    number: Count
    role: str
    score: int


def read_size(report: Report) -> Count | None:
    """The participants of one study: those randomised or enrolled, or else those analysed."""
    # Among the results, counts are mostly of events, so they need firmer wording.
    candidates = [
        found._replace(score=found.score - 2 * (index > len(report.opening)))
        for index, passage in (*enumerate(report.body), (0, report.title))
        for found in _participants(passage)
    ]
    parts = [found.number.value for found in candidates if found.role == "part"][:_MOST_PARTS]
    sums = {sum(arms) for size in range(2, _MOST_ARMS + 1) for arms in combinations(parts, size)}
    wholes = [
        found._replace(score=found.score + 2 * (found.number.value in sums and found.score > 0))
        for found in candidates
        if found.role == "whole"
    ]
    best = max(wholes, key=lambda found: found.score, default=None)
    if best is None or best.score <= 2 * (best.number.value < _FEW):
        return None
    # A count that is larger, or is of an arm and nearly as large, shows that this one may be of an arm too.
    if best.number.value not in sums and any(_rivals(found, best.number.value) for found in candidates):
        return None
    controls = [found for found in candidates if _PATTERNS.comparison_group.search(found.number.phrase.text)]
    if best.score < 4 and any(found.number.value != best.number.value for found in controls):
        return None
    if (
        best.number.value not in sums
        and best.score < 5
        and _PATTERNS.own_controls.search(report.text, best.number.phrase.end)
    ):
        return None
    return best.number


def _rivals(other: _Candidate, size: int) -> bool:
    value = other.number.value
    return (value > size and other.role != "pool") or (other.role == "part" and 0.7 * size < value < size)


def read_review_size(report: Report) -> tuple[Count | None, Count | None]:
    """The participants and the studies that a review included."""
    found = [candidate for passage in (*report.body, report.title) for candidate in _studies(passage)]
    best = max(found, key=lambda pair: pair[0].score, default=None)
    if best is None or best[0].score <= 0:
        return None, None
    rivals = [
        other for other, _ in found if other.number.value > best[0].number.value and other.role != "pool"
    ]
    if rivals and (best[0].score < 3 or any(other.score >= best[0].score for other in rivals)):
        return None, None
    people = [one for one in _participants(best[1]) if one.role != "pool"]
    largest = max(people, key=lambda one: one.number.value, default=None)
    others = sum(one.number.value for one in people if one is not largest)
    # Only a total that stands beside the count of studies is known to cover them all.
    clear = largest and others <= largest.number.value and largest.role != "part"
    return largest.number if largest and clear else None, best[0].number


def _participants(passage: Passage) -> Iterator[_Candidate]:
    text = passage.text
    paired_until = 0
    for found in _PATTERNS.participants.finditer(text):
        name = next(name for name in ("counted", "equals", "bare") if found[name])
        before = text[max(0, found.start() - _CONTEXT) : found.start()]
        if _PATTERNS.not_a_count.search(before[-24:]):
            continue
        inside = passage.bare[found.start(name)] == " "
        after = (text if inside and name != "equals" else passage.bare)[found.end() :]
        after = " ".join(after.split())
        count = Count(count_value(found[name]), passage.phrase(*found.span()))
        if _PATTERNS.pool_before.search(before[-40:]) or _PATTERNS.pool_after.match(after):
            yield _Candidate(count, "pool", 0)
        elif found.start() < paired_until or _is_part(before, text[found.end() :], after, name == "equals"):
            if pair := _PATTERNS.paired.match(passage.bare, found.end() + 1):
                paired_until = pair.end()
            yield _Candidate(count, "part", 0)
        else:
            yield _Candidate(count, "whole", _attest(passage, before, after, inside and name != "equals"))


def _is_part(before: str, following: str, after: str, equals: bool) -> bool:
    if equals:
        another = "n =" in following.replace("n=", "n =")
        return bool(another or _PATTERNS.control_before.search(before)) or not _PATTERNS.people_before.search(
            before
        )
    if _PATTERNS.total_before.search(before) and not _PATTERNS.paired.match(after):
        return bool(_PATTERNS.one_arm.match(after))
    return bool(
        _PATTERNS.part_before.search(before)
        or _PATTERNS.split_before.search(before)
        or _PATTERNS.part_after.match(following)
        or _PATTERNS.paired.match(after)
        or _PATTERNS.one_arm.match(after)
        or _PATTERNS.second_count.match(after)
    )


def _attest(passage: Passage, before: str, after: str, bracketed: bool) -> int:
    """How firmly the wording says that this is everyone."""
    opens = not before.strip(" (") or bool(_PATTERNS.opening.fullmatch(before))
    score = 1 + opens + bool(_PATTERNS.total_before.search(before)) - 2 * bracketed
    if _PATTERNS.randomised_after.match(after) or _PATTERNS.randomised_before.search(before):
        return score + 4
    if _PATTERNS.outcome_after.match(after):
        return 0
    if _PATTERNS.completed_after.match(after):
        return 1
    if _PATTERNS.enrolled_after.match(after) or _PATTERNS.enrolled_before.search(before):
        score += 2
    return score + (passage.part == "methods") - 2 * bool(_PATTERNS.other_study.search(passage.text))


def _studies(passage: Passage) -> Iterator[tuple[_Candidate, Passage]]:
    text = passage.text
    for found in _PATTERNS.studies.finditer(text):
        before = text[max(0, found.start() - _CONTEXT) : found.start()]
        if _PATTERNS.not_a_count.search(before[-24:]):
            continue
        after = " ".join(passage.bare[found.end() :].split())
        count = Count(count_value(found["counted"]), passage.phrase(*found.span()))
        if _PATTERNS.search_hits.search(found[0]) or _PATTERNS.sifted_after.match(after):
            yield _Candidate(count, "pool", 0), passage
            continue
        score = 3 * bool(_PATTERNS.included_after.match(after) or _PATTERNS.included_before.search(before))
        score += 2 * bool(_PATTERNS.found_after.match(after) or _PATTERNS.found_before.search(before))
        score += bool(_PATTERNS.participants.search(text, found.end(), found.end() + 70))
        score += bool(_PATTERNS.total_before.search(before))
        if (
            passage.bare[found.start()] == " "
            or _PATTERNS.some_studies.match(after)
            or _PATTERNS.some_before.search(before)
        ):
            score = 0
        yield _Candidate(count, "whole", score), passage
