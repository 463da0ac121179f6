import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """No test touches the user's cache or her kept questions, or downloads."""
    os.environ["EVIDENCEQA_DATA"] = str(tmp_path_factory.mktemp("data"))
    os.environ["EVIDENCEQA_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["EVIDENCEQA_MIRROR"] = os.environ.get("EVIDENCEQA_MIRROR") or str(SHARED / "mirror")


@pytest.fixture(scope="session")
def mirror(private_cache):
    folder = Path(os.environ["EVIDENCEQA_MIRROR"])
    if not folder.is_dir():
        pytest.skip("needs the third-party data: set EVIDENCEQA_MIRROR to a folder that holds it")
    return folder


@pytest.fixture(scope="session")
def formats():
    if not (SHARED / "formats").is_dir():
        pytest.skip("needs the vendors' sample exports in ../shared/formats")
    return SHARED / "formats"
