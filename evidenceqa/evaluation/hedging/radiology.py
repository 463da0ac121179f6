"""Hedge keywords learned from a coder's false positives, and what they do for the coder (Szarvas, 3.2)."""

from collections.abc import Sequence

import numpy as np

from evidenceqa.datasets.openi import Report
from evidenceqa.evaluation.hedging.coder import code_sentence, known_codes
from evidenceqa.evaluation.hedging.scores import Row, count_scores
from evidenceqa.locations import word_list
from evidenceqa.reading.hedges.keywords import KeywordList
from evidenceqa.text.sentences import split_sentences
from evidenceqa.training.keywords import accepted_columns
from evidenceqa.training.keywords.bootstrap import TrainingSet
from evidenceqa.training.keywords.maxent import admit_outside, fit_maxent
from evidenceqa.training.keywords.ngrams import Ngrams
from evidenceqa.training.keywords.selection import reliable_phrases, select_keywords

_THRESHOLD = 0.7
REVIEW = "Review"


def false_positives(reports: Sequence[Report]) -> TrainingSet:
    """The sentences that yield a code, taken as speculative where the report's manual codes lack it."""
    coded = [
        (sentence, bool(codes - report.codes))
        for report in reports
        for sentence in _sentences(report)
        if (codes := code_sentence(sentence))
    ]
    ngrams = Ngrams(sentence for sentence, _ in coded)
    return TrainingSet(ngrams, np.arange(len(coded)), np.array([wrong for _, wrong in coded]))


def learn_stages(reports: Sequence[Report], outside: Sequence[str]) -> dict[str, list[str]]:
    """The keywords at each stage, learned from these reports and offered the ``outside`` dictionary."""
    training = false_positives(reports)
    selected = select_keywords(training, _THRESHOLD)
    reviewed = accepted_columns(training, selected, "radiology-keywords-accepted")

    def phrases(columns: Sequence[int] | np.ndarray) -> list[str]:
        return [training.ngrams.phrase(column) for column in columns]

    light = [
        column
        for entry in word_list("light-hedges")
        for column in training.ngrams.columns(entry, endings=True)
    ]
    return {
        "No hedge module": [],
        "Light's substrings": phrases(light),
        "All features": phrases(reliable_phrases(training, _THRESHOLD)),
        "Automatic selection": phrases(selected),
        "Reduced to a lookup": fit_maxent(training, selected).keywords().phrases,
        REVIEW: phrases(reviewed),
        "Outside dictionary": phrases(reviewed) + phrases(admit_outside(training, reviewed, outside)),
    }


def score_coder(reports: Sequence[Report], phrases: Sequence[str]) -> Row:
    """The coder against the manual codes that it knows, when it skips what these keywords govern."""
    keywords = KeywordList().review(accept=phrases)
    hits = found = wanted = 0
    for report in reports:
        codes = {
            code for text in _sentences(report) for code in code_sentence(text, keywords.find_cues(text))
        }
        hits += len(codes & report.codes)
        found += len(codes)
        wanted += len(report.codes & known_codes())
    return {"keywords": len(keywords.phrases), **count_scores(hits, found, wanted)}


def _sentences(report: Report) -> list[str]:
    return [report.text[span.start : span.end] for span in split_sentences(report.text)]
