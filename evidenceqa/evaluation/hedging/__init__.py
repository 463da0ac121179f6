"""Szarvas's experiments, and how much a body of evidence hedges. docs/hedging.md is the manual."""

from evidenceqa.evaluation.hedging.results import HedgingResults, load_results

__all__ = ["HedgingResults", "load_results"]
