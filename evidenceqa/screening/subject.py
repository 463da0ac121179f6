"""Whether a record judges the asked treatment, or only names it, as a setting or a cause."""

from evidenceqa.patterns import Patterns
from evidenceqa.question import Question
from evidenceqa.reading.comparison import find_mentions
from evidenceqa.reading.study import Arm, Study
from evidenceqa.records import Record
from evidenceqa.screening.phrases import Sought, is_stopped, seek
from evidenceqa.screening.setting import is_brief
from evidenceqa.text.sentences import split_sentences

_PATTERNS = Patterns("screening", ignore_case=True)


def is_subject(sought: Sought, record: Record, study: Study) -> bool:
    """Whether a treatment that is in no arm, as they were read, is still one that the record judges."""
    if as_treatment(sought, record.title):
        return True
    spans, places = split_sentences(record.abstract), as_treatment(sought, record.abstract)
    opening = spans[0].end if len(spans) > 3 else 0
    stated = sum(
        span.part != "background" and span.end > opening and any(span.start <= at < span.end for at in places)
        for span in spans
    )
    if len(study.arms) > 1 and not study.review:
        return stated >= min(3, len(spans))
    return stated >= (1 if is_brief(record) or study.design == "systematic review" else 2)


def only_caused(question: Question, record: Record) -> bool:
    """Whether the record treats what the asked treatment caused, which tells nothing of its benefit."""
    ends = [end for _, end in seek(question.treatment).places(record.title)]
    caused = bool(ends) and all(record.title.startswith("-induced", end) for end in ends)
    return caused and question.kind != "is it safe"


def against_itself(question: Question, record: Record) -> bool:
    """Whether the title sets two regimens of the treatment against each other, in a trial with no control."""
    if question.comparator or any(found.arm.control for found in find_mentions(record.abstract, ())):
        return False
    return bool(_PATTERNS.two_regimens.search(record.title) and seek(question.treatment).places(record.title))


def only_stopped(question: Question, record: Record, asked: list[Arm]) -> bool:
    """Whether the title, or each of its arms, names the treatment only as what is taken away."""
    sought = seek(question.treatment)
    for texts in ([record.title], [phrase.text for arm in asked for phrase in arm.phrases]):
        uses = [is_stopped(question.text, text, place) for text in texts for place in sought.places(text)]
        if uses and all(uses):
            return True
    return False


def as_treatment(sought: Sought, text: str) -> list[int]:
    """Where a text names it other than as the setting, as it is in "pain after surgery"."""
    starts = (start for start, _ in sought.places(text))
    return [start for start in starts if not _PATTERNS.as_setting.search(text[max(0, start - 50) : start])]


def manages(record: Record) -> bool:
    """Whether its title says that it is about treatment."""
    return bool(_PATTERNS.managing.search(record.title))
