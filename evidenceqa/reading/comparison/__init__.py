"""Which arm a sentence's claim is made of, and which it is set against."""

from evidenceqa.reading.comparison.claims import Comparison, read_comparison, read_comparisons
from evidenceqa.reading.comparison.mentions import Mention, find_mentions

__all__ = ["Comparison", "Mention", "find_mentions", "read_comparison", "read_comparisons"]
