import pytest
from eutils_server import closed_port_url


@pytest.fixture(autouse=True)
def no_pubmed(monkeypatch):
    monkeypatch.setenv("EVIDENCEQA_PUBMED_URL", closed_port_url())
