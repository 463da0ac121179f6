"""A study's design: what its wording resembles, moved by the cues that settle the matter."""

from functools import cache
from typing import Literal, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from evidenceqa.locations import word_list
from evidenceqa.patterns import Patterns
from evidenceqa.reading.study.model import DESIGNS, Design
from evidenceqa.reading.study.report import Report
from evidenceqa.reading.wordmodel import load_word_model, word_terms

Zone = Literal["title", "abstract", "either", "types", "keywords"]

MODEL_FILE = "design.npz"
_PATTERNS = Patterns("design")
# A card gives these designs the most weight, so resemblance alone never earns them.
_NEED_A_CUE = [
    DESIGNS.index(design)
    for design in (
        "systematic review",
        "pooled analysis",
        "guideline",
        "randomised trial",
        "open-label extension",
        "protocol",
    )
]
_LEAST_WORDS = 12
_SETTLED = 7.0  # a lead in log-odds that no lesser cue overturns


class _Cue(NamedTuple):
    pattern: str
    zone: Zone
    weights: NDArray[np.float64]
    in_doubt: bool


def read_design(report: Report) -> Design:
    """The design that the text and the metadata together make likeliest."""
    cues = weigh_cues(report)
    if len(report.text.split(maxsplit=_LEAST_WORDS)) <= _LEAST_WORDS and cues.max() <= 0:
        return "other"
    return choose_design(load_word_model(MODEL_FILE).score(list_terms(report)), cues)


def choose_design(resemblance: NDArray[np.float64], cues: NDArray[np.float64]) -> Design:
    scores = resemblance + cues
    scores[_NEED_A_CUE] = np.where(cues[_NEED_A_CUE] > 0, scores[_NEED_A_CUE], -np.inf)
    return DESIGNS[int(scores.argmax())]


def weigh_cues(report: Report) -> NDArray[np.float64]:
    """What the cues of data/words/design-cues.txt add to each design's log-odds."""
    record = report.record
    zones = {
        "title": report.title.text,
        "abstract": report.text,
        "either": f"{report.title.text}. {report.text}".lstrip(". "),
        "types": "; ".join(record.publication_types).lower(),
        "keywords": "; ".join(record.keywords).lower(),
    }
    total = np.zeros(len(DESIGNS))
    for cue in _cues():
        if cue.in_doubt and np.diff(np.sort(total))[-1] >= _SETTLED:
            break
        if zones[cue.zone] and _PATTERNS[cue.pattern].search(zones[cue.zone]):
            total += cue.weights
    return total


def list_terms(report: Report) -> set[str]:
    """The words and word pairs of the abstract, and those of the title in capitals."""
    return {*word_terms(report.text), *map(str.upper, word_terms(report.title.text))}


@cache
def _cues() -> list[_Cue]:
    cues = []
    for line in word_list("design-cues"):
        name, _, effects = line.partition(": ")
        pattern, _, zone, *condition = name.split()
        weights = np.zeros(len(DESIGNS))
        for design, _, weight in (effect.rpartition(" ") for effect in effects.split(", ")):
            weights[DESIGNS.index(cast(Design, design))] = float(weight)
        cues.append(_Cue(pattern, cast(Zone, zone), weights, bool(condition)))
    return cues
