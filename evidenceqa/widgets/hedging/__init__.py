"""The panels of the hedging notebook."""

from evidenceqa.widgets.hedging.review import KeywordReview
from evidenceqa.widgets.hedging.sides import SideBySide

__all__ = ["KeywordReview", "SideBySide"]
