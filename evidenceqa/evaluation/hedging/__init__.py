"""Szarvas's experiments, and how much a body of evidence hedges. docs/hedging.md is the manual."""

from evidenceqa.evaluation.hedging.findings import compare_findings
from evidenceqa.evaluation.hedging.prevalence import hedges_kept, hedging_by
from evidenceqa.papers.szarvas.tables import HedgingResults, load_results

__all__ = ["HedgingResults", "compare_findings", "hedges_kept", "hedging_by", "load_results"]
