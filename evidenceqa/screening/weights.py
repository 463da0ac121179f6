"""The logistic models that judge how a record bears on a question. training/bearing.py fits them."""

import json
import math
from functools import cache

from evidenceqa.locations import MODELS

Features = dict[str, float]

MODEL_FILE = "bearing.json"


def chance(model: str, features: Features) -> float:
    return 1 / (1 + math.exp(-weights(model)[""] - sum(pulls(model, features).values())))


def pulls(model: str, features: Features) -> Features:
    """What each feature adds to the log-odds."""
    known = weights(model)
    return {name: value * known.get(name, 0.0) for name, value in features.items()}


def weights(model: str) -> Features:
    return _models()[model]


@cache
def _models() -> dict[str, Features]:
    models: dict[str, Features] = json.loads((MODELS / MODEL_FILE).read_text(encoding="utf-8"))
    return models
