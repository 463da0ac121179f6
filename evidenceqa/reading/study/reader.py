"""Reading a record's study."""

from functools import lru_cache

from evidenceqa.reading.study.arms import Arms, read_arms
from evidenceqa.reading.study.design import read_design
from evidenceqa.reading.study.model import Study
from evidenceqa.reading.study.population import read_population
from evidenceqa.reading.study.report import Report
from evidenceqa.reading.study.size import read_review_size, read_size
from evidenceqa.reading.study.standing import read_standing
from evidenceqa.records import Record
from evidenceqa.terms import abbreviations

_WITHOUT_PARTICIPANTS = ("narrative review", "guideline", "animal or laboratory study", "other")
_WITH_ARMS = ("randomised trial", "controlled trial", "protocol")


@lru_cache(maxsize=4096)
def read_study(record: Record) -> Study:
    """What a record tells of its study. It needs no reading of the outcomes.

    >>> text = "We randomised 80 adults with gout to naproxen or placebo. Naproxen eased pain."
    >>> study = read_study(Record(abstract=text))
    >>> study.design, study.size.value, study.population.text, [arm.name for arm in study.arms]
    ('randomised trial', 80, 'adults with gout', ['naproxen', 'placebo'])
    """
    report = Report(record)
    design = read_design(report)
    size = studies = None
    if design in ("systematic review", "pooled analysis"):
        size, studies = read_review_size(report)
    elif design not in _WITHOUT_PARTICIPANTS:
        size = read_size(report)
    glossary = abbreviations(f"{report.title.written}. {record.abstract[: len(report.text)]}")
    arms, shared, labels = read_arms(report, glossary) if design in _WITH_ARMS else Arms()
    return Study(
        design=design,
        size=size,
        studies=studies,
        population=None if design == "animal or laboratory study" else read_population(report, size),
        arms=arms,
        shared=shared,
        glossary=(*glossary.items(), *labels),
        **read_standing(report),
    )
