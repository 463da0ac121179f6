"""What outcome a sentence reports, and how far to trust the network."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from evidenceqa.reader import network as net
from evidenceqa.reader.claims import SAME, Claim, Signs

Polarity = Literal["positive", "negative", "neutral", "none"]
POLARITIES: tuple[Polarity, ...] = ("positive", "negative", "neutral", "none")
FILE_NAME = "calibration.json"
_ORDER = [net.CLASSES.index(name) for name in POLARITIES]
_NEGATIVE = POLARITIES.index("negative")


class Labels(NamedTuple):
    """The fields of a ``Sentence`` that say what outcome it reports."""

    polarity: Polarity = "none"
    probabilities: tuple[float, ...] = (0.0, 0.0, 0.0, 1.0)
    confident: bool = False
    adverse: bool = False
    mixed: bool = False


@dataclass(frozen=True)
class Calibration:
    """Logistic weights for a claim's signs and a figure's, and the chance that each needs to be shown.

    A sentence's class is confident at the probability ``sure``, provided that the chance of a harm behind
    it is at most ``harm_doubt``.
    """

    claim: Signs
    figure: Signs
    least: dict[str, float]
    class_scale: float
    class_bias: list[float]
    sure: float
    harm_doubt: float

    def needed(self, claim: Claim) -> float:
        """Most is asked where a treatment would be shown as better, as one of two active arms always is.

        Non-inferiority is such a claim too, and a failure to show it is worded much like a success.
        """
        if claim.guess == SAME and claim.flag("n") > 0.5:
            return self.least["non-inferior"]
        harm = claim.controlled and claim.guess == "worse"
        return self.least["no difference" if claim.guess == SAME else "worse" if harm else "better"]

    def labels(self, logits: net.Array) -> Labels:
        shares = net.softmax(self.class_scale * logits[net.CLASS].astype(float) + self.class_bias)[_ORDER]
        best = int(shares.argmax())
        polarity = POLARITIES[best]
        doubt = 0 if polarity in ("negative", "none") else shares[_NEGATIVE]
        adverse, mixed = (logits[[net.ADVERSE, net.MIXED]] > 0) & (polarity != "none")
        confident = shares[best] >= self.sure and doubt <= self.harm_doubt
        return Labels(
            polarity,
            tuple(shares.round(8).tolist()),
            bool(confident),
            bool(adverse),
            bool(mixed),
        )


def chance(signs: Signs, weights: Signs) -> float:
    return float(net.logistic(weights[""] + sum(weights[name] * value for name, value in signs.items())))


@cache
def load_calibration(folder: Path = net.FOLDER) -> Calibration:
    return Calibration(**json.loads((folder / FILE_NAME).read_text(encoding="utf-8")))
