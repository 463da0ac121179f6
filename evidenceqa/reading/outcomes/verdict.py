"""From the encoder's logits and the context to calibrated probabilities, and whether to trust them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evidenceqa.reading.outcomes.context import Floats
from evidenceqa.reading.outcomes.encoder import ADVERSE, DIRECTION, MIXED, OUTCOME
from evidenceqa.reading.sentence import POLARITIES, Polarity

POSITIVE, NEGATIVE, NEUTRAL, NONE = range(4)


class Verdict(NamedTuple):
    """The fields of a ``Sentence`` that say what outcome it reports."""

    polarity: Polarity = "none"
    probabilities: tuple[float, ...] = (0.0, 0.0, 0.0, 1.0)
    confident: bool = False
    adverse: bool = False
    mixed: bool = False


@dataclass(frozen=True)
class Exit:
    """How to read one stage's logits. The outcome's log-odds are linear in its own and the context's."""

    in_context: list[float]
    alone: list[float]
    direction_scale: float
    direction_bias: list[float]
    flag_bias: list[float]

    def probabilities(self, logits: Floats, context: float | None) -> Floats:
        own, around, bias = self.alone if context is None else self.in_context
        outcome = _logistic(own * logits[OUTCOME] + around * (context or 0.0) + bias)
        direction = np.exp(self.direction_scale * logits[DIRECTION] + self.direction_bias)
        return np.append(outcome * direction / direction.sum(), 1 - outcome)


@dataclass(frozen=True)
class Calibration:
    """The settings that were fitted on abstracts that the encoder never saw.

    Under the context log-odds ``gate`` the encoder is not asked. It stops at the first stage where a class
    reaches that stage's row of ``early``. A class is confident at the probability ``sure``, provided
    that the chance of a harm behind any other class is at most ``harm_doubt``.
    """

    exits: list[Exit]
    gate: float
    early: list[list[float]]
    sure: float
    harm_doubt: float

    def asks_encoder(self, context: float | None) -> bool:
        return context is None or context > self.gate

    def verdict(self, exits: Iterable[Floats], context: float | None) -> Verdict:
        """``exits`` is consumed only as far as is needed."""
        if context is not None and not self.asks_encoder(context):
            share = round(_logistic(context) / 3, 4)
            return Verdict(probabilities=(share, share, share, 1 - 3 * share), confident=True)
        for stage, logits in enumerate(exits):
            probabilities = self.exits[stage].probabilities(logits, context)
            best = int(probabilities.argmax())
            if stage < len(self.early) and probabilities[best] >= self.early[stage][best]:
                break
        harm_doubt = 0 if best in (NEGATIVE, NONE) else probabilities[NEGATIVE]
        adverse, mixed = (logits[[ADVERSE, MIXED]] + self.exits[stage].flag_bias > 0) & (best != NONE)
        return Verdict(
            POLARITIES[best],
            tuple(probabilities.tolist()),
            bool(probabilities[best] >= self.sure and harm_doubt <= self.harm_doubt),
            bool(adverse),
            bool(mixed),
        )


def _logistic(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)
