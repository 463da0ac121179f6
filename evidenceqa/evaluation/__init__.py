"""Measuring summarisers against experts' summaries, and readers. docs/evaluation.md is the manual."""

from evidenceqa.datasets.inquiries import fetch_topics
from evidenceqa.evaluation.matching import correct_match, match_summary, matching_agreement
from evidenceqa.evaluation.readers import score_reader
from evidenceqa.evaluation.result import Result
from evidenceqa.evaluation.running import evaluate
from evidenceqa.evaluation.topic_files import read_topics, save_topics

__all__ = [
    "Result",
    "correct_match",
    "evaluate",
    "fetch_topics",
    "match_summary",
    "matching_agreement",
    "read_topics",
    "save_topics",
    "score_reader",
]
