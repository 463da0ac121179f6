"""Effect estimates, as journals print them."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Effect:
    measure: str  # RR OR HR MD SMD RD RRR NNT OTHER
    estimate: float
    low: float | None = None
    high: float | None = None
    level: float | None = None
    p: float | None = None
    start: int = 0
    end: int = 0

    @property
    def consistent(self) -> bool:
        return self.low is None or self.high is None or self.low <= self.estimate <= self.high
