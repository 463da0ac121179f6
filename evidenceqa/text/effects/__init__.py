"""Effect estimates: each number that is printed with an interval, and each ratio without one."""

from evidenceqa.text.effects.measures import RATIOS, Effect
from evidenceqa.text.effects.reader import read_effects

__all__ = ["RATIOS", "Effect", "read_effects"]
