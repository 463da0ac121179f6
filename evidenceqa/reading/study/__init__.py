"""The study behind a record: its design, size, population and arms."""

from evidenceqa.reading.study.model import DESIGNS, Arm, Count, Design, Phrase, Study
from evidenceqa.reading.study.reader import read_study

__all__ = ["DESIGNS", "Arm", "Count", "Design", "Phrase", "Study", "read_study"]
