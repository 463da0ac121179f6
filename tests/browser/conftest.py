"""One JupyterLab, one Voilà and one Chromium for the whole run, all on loopback."""

import shutil
from pathlib import Path

import pytest
from eutils_server import EUtilities
from workbench_server import Lab, Server, launch_chromium, new_page


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs Playwright: pip install playwright")
    with playwright.sync_playwright() as driver:
        names = ("chromium", "chromium-browser", "google-chrome")
        path = next(filter(None, map(shutil.which, names)), driver.chromium.executable_path)
        if not Path(path).exists():
            pytest.skip("needs Chromium: put it on PATH, or run `playwright install chromium`")
        playwright.expect.set_options(timeout=60_000)
        chromium = launch_chromium(driver, path)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def pubmed():
    """What the kernels take for PubMed. Fill its ``records``, or script its ``replies``."""
    with EUtilities() as server:
        yield server


@pytest.fixture(scope="session")
def lab_server(browser, pubmed, tmp_path_factory):
    with Server("lab", tmp_path_factory.mktemp("lab"), pubmed.url) as server:
        yield server


@pytest.fixture(scope="session")
def app_server(browser, pubmed, tmp_path_factory):
    with Server("app", tmp_path_factory.mktemp("app"), pubmed.url) as server:
        yield server


@pytest.fixture
def page(browser):
    """A page that can reach nothing but loopback. The test fails if it tried to."""
    page, strays = new_page(browser)
    yield page
    page.context.close()
    assert strays == []


@pytest.fixture
def lab(page, lab_server):
    """``lab.open("02_name.ipynb")`` opens a notebook and runs it. ``lab.page`` is Playwright's page."""
    lab = Lab(page, lab_server)
    yield lab
    lab.stop_kernels()
