"""``find``: whether one record found an outcome higher or lower with a treatment than with a comparator."""

from dataclasses import dataclass
from typing import Literal

from evidenceqa.errors import EvidenceError
from evidenceqa.reading.analysis import read_study
from evidenceqa.reading.sentence import Sentence
from evidenceqa.reading.treatments import match_arms
from evidenceqa.records import Record

Direction = Literal["higher", "lower", "no clear difference", "not reported"]

_LONGEST_QUERY = 2_000


@dataclass(frozen=True, slots=True)
class Found:
    """The outcome's direction with the treatment, set against the comparator. Higher is not always better.

    ``sentence`` supports it, and is None when it is "not reported". ``probability`` is the model's own.
    """

    direction: Direction
    sentence: Sentence | None = None
    probability: float | None = None


def find(record: Record | str, *, outcome: str, treatment: str, comparator: str = "control") -> Found:
    """Whether a record found an outcome higher or lower with a treatment than with a comparator.

    >>> text = "We gave 90 men aspirin or placebo. Fewer died with aspirin than with placebo (P = 0.01)."
    >>> find(text, outcome="mortality", treatment="aspirin", comparator="placebo").direction
    'lower'
    """
    if not isinstance(record, Record | str):
        raise EvidenceError(f"find takes one Record or one abstract, not {type(record).__name__}.")
    for name, words in (("outcome", outcome), ("treatment", treatment), ("comparator", comparator)):
        if not isinstance(words, str) or not any(map(str.isalnum, words)) or len(words) > _LONGEST_QUERY:
            raise EvidenceError(f"The {name} must be a name or a short description, not {words!r:.60}.")
    if treatment.strip().lower() == comparator.strip().lower():
        raise EvidenceError(
            f"The treatment and the comparator are both {treatment!r}. Name two different arms."
        )
    study = read_study(record)
    own, other = ({arm.name for arm in match_arms(name, study).arms} for name in (treatment, comparator))
    for finding in (each for found in study.findings for each in (found, found.mirrored())):
        if (
            finding.arm in own
            and finding.comparator in other
            and outcome.lower() in finding.sentence.text.lower()
        ):
            return Found(finding.level or "no clear difference", finding.sentence, finding.probability)
    return Found("not reported")
