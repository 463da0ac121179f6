"""An effect estimate."""

from dataclasses import dataclass

RATIOS = ("RR", "OR", "HR")


@dataclass(frozen=True, slots=True, kw_only=True)
class Effect:
    """An estimate with its numbers as printed (31% is 31.0), and its span.

    ``measure`` is RR, OR, HR, MD, SMD, RD, RRR, RRI (a relative rise in risk), NNT, or OTHER (one arm's
    rate, a correlation).
    ``level`` is the confidence level, such as 95.0.
    """

    measure: str
    estimate: float
    low: float | None = None
    high: float | None = None
    level: float | None = None
    p: float | None = None
    start: int = 0
    end: int = 0

    @property
    def consistent(self) -> bool:
        """False when the estimate does not fit its own interval. Such an effect is never plotted."""
        if self.low is None or self.high is None:
            return True
        return self.low <= self.estimate <= self.high and (self.measure not in RATIOS or self.low >= 0)
