"""The hedging notebook, as a researcher uses it."""

import pytest

import evidenceqa as eq

expect = pytest.importorskip("playwright.sync_api").expect


def test_a_researcher_compares_wordings_and_rejects_a_keyword(lab):
    notebook = lab.open("03_hedging.ipynb")
    sides = notebook.locator(".eq-panel").first
    expect(sides.get_by_text("Stated without a hedge")).to_be_visible()
    sides.get_by_label("Examples").select_option(label="Does aspirin prevent heart attack and stroke?")
    expect(sides.locator("blockquote").first).to_contain_text("spirin")

    lab.show_cell(9)
    notebook.get_by_label("Find or add a phrase").fill("perhaps")
    expect(notebook.locator(".eq-keyword")).to_have_count(1)
    notebook.get_by_role("button", name="Reject").click()
    expect(notebook.get_by_text("Reviewed by: model, user")).to_be_visible()
    with lab.page.expect_download() as download:
        notebook.get_by_role("button", name="Download the list").click()
    assert eq.is_hedged(["Perhaps so.", "It may."], keywords=eq.load_keywords(download.value.path())) == [
        False,
        True,
    ]
    expect(notebook.locator("[data-mime-type$='.error'], [data-mime-type$='.stderr']")).to_have_count(0)
