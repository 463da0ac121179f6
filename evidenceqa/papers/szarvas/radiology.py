"""Hedge keywords learned from a small X-ray coder's false positives, and what they do for it (Szarvas)."""

import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from evidenceqa.datasets.hedging import RadiologyReport
from evidenceqa.locations import DATA, word_list
from evidenceqa.papers.szarvas.bootstrap import Ngrams, TrainingSet
from evidenceqa.papers.szarvas.keywords import KeywordList
from evidenceqa.papers.szarvas.learning import (
    accepted_columns,
    admit_outside,
    fit_maxent,
    reliable_phrases,
    select_keywords,
)
from evidenceqa.papers.szarvas.stages import Scores, count_scores
from evidenceqa.reading.hedges.phrases import Phrases, token_spans, tokenize
from evidenceqa.reading.sentence import Cue
from evidenceqa.text.sentences import split_sentences

_THRESHOLD = 0.7
REVIEW = "Review"


def known_codes() -> frozenset[str]:
    """The MeSH headings that the coder can assign."""
    return frozenset(_table()["findings"])


def code_sentence(sentence: str, cues: Iterable[Cue] = ()) -> set[str]:
    """The findings that the sentence asserts, less those in the scope of a hedge cue."""
    spans, scopes = token_spans(sentence, 0, len(sentence)), [cue.scope for cue in cues]
    codes: set[str] = set()
    clause: set[str] = set()
    denied = False
    for first, after, meanings in _phrases().find(tokenize(sentence)):
        if "clause-breaks" in meanings:
            codes, clause, denied = codes | clause, set(), False
        if "dismissals" in meanings:
            clause = set()
        denied |= "denials" in meanings
        hedged = any(start < spans[after - 1][1] and spans[first][0] < end for start, end in scopes)
        if not denied and not hedged:
            clause |= meanings & known_codes()
    return codes | clause


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((DATA / "patterns" / "radiology-coder.toml").read_text(encoding="utf-8"))


@cache
def _phrases() -> Phrases[set[str]]:
    lists = {**_table()["findings"], **{name: _table()[name] for name in _table() if name != "findings"}}
    meanings: dict[str, set[str]] = {}
    for name, phrases in lists.items():
        for phrase in phrases:
            meanings.setdefault(phrase, set()).add(name)
    return Phrases((phrase.split(), names) for phrase, names in meanings.items())


def false_positives(reports: Sequence[RadiologyReport]) -> TrainingSet:
    """The sentences that yield a code, taken as speculative where the report's manual codes lack it."""
    coded = [
        (sentence, bool(codes - report.codes))
        for report in reports
        for sentence in _sentences(report)
        if (codes := code_sentence(sentence))
    ]
    ngrams = Ngrams(sentence for sentence, _ in coded)
    return TrainingSet(ngrams, np.arange(len(coded)), np.array([wrong for _, wrong in coded]))


def learn_stages(reports: Sequence[RadiologyReport], outside: Sequence[str]) -> dict[str, list[str]]:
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


def score_coder(reports: Sequence[RadiologyReport], phrases: Sequence[str]) -> Scores:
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


def _sentences(report: RadiologyReport) -> list[str]:
    return [report.text[span.start : span.end] for span in split_sentences(report.text)]
