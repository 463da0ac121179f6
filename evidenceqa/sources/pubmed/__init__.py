"""Searching PubMed through NCBI's E-utilities."""

from evidenceqa.sources.pubmed.client import PubMed
from evidenceqa.sources.pubmed.replies import CREDIT, DISCLAIMER_URL, PubMedError, SearchResult

__all__ = ["CREDIT", "DISCLAIMER_URL", "PubMed", "PubMedError", "SearchResult"]
