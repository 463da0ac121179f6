"""The study behind a record: its design, size, population and arms."""

from evidenceqa.reading.study.model import DESIGNS, Arm, Count, Design, Phrase, Study
from evidenceqa.records import Record

__all__ = ["DESIGNS", "Arm", "Count", "Design", "Phrase", "Study", "read_study"]


def read_study(record: Record) -> Study:
    return Study()
