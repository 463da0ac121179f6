"""``evidenceqa app``: the workbench through Voilà."""

from http.client import HTTPConnection

import pytest
from made_answers import TRIAL_QUESTION, medline, trial_record

import evidenceqa as eq

expect = pytest.importorskip("playwright.sync_api").expect


def status(server, path, **headers):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=90)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as response:
        return response.status


def test_the_app_answers_and_exports_with_no_code_showing(page, app_server):
    (app_server.folder / "mine.nbib").write_text(medline(trial_record()))
    page.goto(f"{app_server.url}/?token={app_server.token}")
    expect(page.locator("h1")).to_have_text(eq.load_sample().questions[0])
    assert "import" not in page.locator("body").inner_text().split()

    page.get_by_role("button", name="Files").click()
    page.get_by_label("Question", exact=True).fill(TRIAL_QUESTION)
    page.get_by_label("the path of a file").fill("mine.nbib")
    page.keyboard.press("Enter")
    expect(page.locator("article").first).to_contain_text("PMID 501")
    quote = page.locator("blockquote").first
    quote.click()
    expect(page.locator("dialog mark")).to_have_text(quote.inner_text())
    page.get_by_role("button", name="Close").click()

    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Markdown").click()
    assert download.value.path().read_text(encoding="utf-8").startswith(f"# {TRIAL_QUESTION}")
    assert [path.name for path in app_server.folder.iterdir()] == ["mine.nbib"]


def test_the_app_runs_for_no_one_without_the_token(app_server):
    assert status(app_server, "/") == 302
    assert status(app_server, "/?token=wrong") == 302


def test_the_app_does_not_answer_to_another_sites_name(app_server):
    assert status(app_server, f"/?token={app_server.token}", Host="site.example") == 403


@pytest.mark.parametrize("name", ["scan.png", "evidenceqa.ipynb"])
def test_the_app_serves_no_files(app_server, name):
    scan = app_server.folder / "scan.png"
    scan.write_bytes(b"private")
    found = status(app_server, f"/voila/files/{name}?token={app_server.token}")
    scan.unlink()
    assert found in (403, 404)
