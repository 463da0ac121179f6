"""How likely a study that passed the rules is to be on the question's point, and not only in its words."""

import json
import math
from functools import cache

from evidenceqa.locations import MODELS
from evidenceqa.patterns import Patterns
from evidenceqa.question import PARTS, Question
from evidenceqa.screening.bearing import Bearing
from evidenceqa.screening.phrases import seek
from evidenceqa.screening.setting import centrality, focus, heading_of, other_terms
from evidenceqa.sources.retrieval.meaning import similarity

Features = dict[str, float]

MODEL_FILE = "topicality.json"
_PATTERNS = Patterns("screening", ignore_case=True)


def chance(question: Question, bearing: Bearing, place: int) -> float:
    """The chance that the asker would find the study of use."""
    features = describe(question, bearing, place)
    return 1 / (1 + math.exp(-sum(value * _weights().get(name, 0.0) for name, value in features.items())))


def describe(question: Question, bearing: Bearing, place: int) -> Features:
    """The features of a study that stands at this place among those that passed, in the search's order."""
    record, study = bearing.record, bearing.study
    heading = heading_of(record)
    row: Features = {
        "": 1,
        "place": math.log1p(place),
        "close": 5 * similarity(question.text, heading),
        "central": centrality(question, record),
        "open": question.open,
        "in an arm": bool(bearing.asked.arms),
        f"is {study.design}": 1,
        f"stands {bearing.indirect or 'direct'}": 1,
    }
    for zone, text in (("in the focus", focus(study)), ("anywhere", f"{heading} {record.abstract}")):
        for name, part in zip(PARTS, question.parts, strict=True):
            row[f"{name} missed {zone}"] = 1 - seek(part).share(text) if part else 0
    others = [term.kind for term in other_terms(heading, [seek(part) for part in question.parts if part])]
    for kind in ("disease", "drug", "procedure", "test"):
        row[f"another {kind}, {'open' if question.open else 'named'}"] = min(others.count(kind), 3)
    for name in ("people_children", "people_older", "people_pregnant", "prevention"):
        titled, wanted = (bool(_PATTERNS[name].search(text)) for text in (heading, question.text))
        row[f"{name} not asked"] = titled and not wanted
        row[f"{name} missed"] = wanted and not titled
    return row


@cache
def _weights() -> Features:
    weights: Features = json.loads((MODELS / MODEL_FILE).read_text(encoding="utf-8"))
    return weights
