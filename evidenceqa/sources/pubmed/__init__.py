"""Searching PubMed through NCBI's E-utilities."""

from evidenceqa.sources.pubmed.client import PubMed
from evidenceqa.sources.pubmed.replies import PubMedError
from evidenceqa.sources.pubmed.result import CREDIT, DISCLAIMER_URL, SearchResult

__all__ = ["CREDIT", "DISCLAIMER_URL", "PubMed", "PubMedError", "SearchResult"]
