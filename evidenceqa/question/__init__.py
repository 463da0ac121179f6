"""Reading a clinical question: its kind, treatment, comparator, condition and outcome."""

from evidenceqa.question.model import KINDS, PARTS, Kind, Question
from evidenceqa.question.reader import read_question

__all__ = ["KINDS", "PARTS", "Kind", "Question", "read_question"]
