"""What one record found for one outcome, treatment and comparator."""

from evidenceqa.reading.finding.finder import Direction, Finding, find

__all__ = ["Direction", "Finding", "find"]
