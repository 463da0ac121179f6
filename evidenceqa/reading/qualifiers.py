"""Which of a sentence's hedges, times and grades of certainty belong to which of its outcomes.

Every place is a pair of offsets into the abstract. Where the owner is in doubt, a finding gets none.
"""

from collections.abc import Sequence

from evidenceqa.locations import word_list
from evidenceqa.reader.tokens import Place
from evidenceqa.reading.sentence import Sentence
from evidenceqa.reading.study import Detail
from evidenceqa.terms.words import WORD

_CLAUSE_OPENERS = frozenset(" ".join(word_list("clause-openers")).split())


def is_in_hedge(outcome: Place, outcomes: Sequence[Place], sentence: Sentence) -> bool:
    """Whether the outcome lies in a cue's scope, or is the subject of its clause: "pain may be less"."""
    text = sentence.record.abstract
    for cue in sentence.cues:
        if outcome[0] < cue.scope_end and cue.scope_start < outcome[1]:
            return True
        end = outcome[1]
        for first, last in sorted(outcomes):
            if first >= end and text[end:first].strip(" ,") in ("", "and", "or"):
                end = last
        between = text[end : cue.scope_start].lower()
        unbroken = not {*",;:()"} & {*between} and _CLAUSE_OPENERS.isdisjoint(WORD.findall(between))
        if end <= cue.start and unbroken:
            return True
    return False


def times_of(outcome: Place, details: Sequence[Detail]) -> tuple[str, ...]:
    """The time that the outcome's own words give, or else each that its sentence gives."""
    times = [detail for detail in details if detail.kind in ("time", "duration")]
    own = [time for time in times if outcome[0] <= time.start < outcome[1]]
    return tuple(dict.fromkeys(time.text for time in own or times))


def certainty_of(
    outcome: Place, outcomes: Sequence[Place], details: Sequence[Detail], sentence: Sentence
) -> str:
    """A grade in brackets is the last outcome's. One in the running text is for those that follow it."""
    grades = [detail for detail in details if detail.kind == "certainty"]

    def is_bracketed(grade: Detail) -> bool:
        before = sentence.record.abstract[sentence.start : grade.start]
        return before.count("(") + before.count("[") > before.count(")") + before.count("]")

    following = min((first for first, _ in outcomes if first > outcome[0]), default=sentence.end)
    after = [grade for grade in grades if outcome[1] <= grade.start < following]
    after = [grade for grade in after if is_bracketed(grade) or len({*outcomes}) == len(grades) == 1]
    before = [grade for grade in grades if grade.start < outcome[0]][-1:]
    own = {grade.text for grade in after or [grade for grade in before if not is_bracketed(grade)]}
    return own.pop() if len(own) == 1 else ""
