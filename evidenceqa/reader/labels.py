"""What outcome a sentence reports."""

from typing import Literal, NamedTuple

Polarity = Literal["positive", "negative", "neutral", "none"]
POLARITIES: tuple[Polarity, ...] = ("positive", "negative", "neutral", "none")


class Labels(NamedTuple):
    """The fields of a ``Sentence`` that say what outcome it reports."""

    polarity: Polarity = "none"
    probabilities: tuple[float, ...] = (0.0, 0.0, 0.0, 1.0)
    confident: bool = False
    adverse: bool = False
    mixed: bool = False
