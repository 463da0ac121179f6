import pytest

import evidenceqa as eq


@pytest.fixture
def library(tmp_path):
    return eq.Library(tmp_path / "trials.db")
