"""The hedging notebook, as a researcher uses it."""

import pytest

import evidenceqa as eq

expect = pytest.importorskip("playwright.sync_api").expect

FINDINGS_CELL, REVIEW_CELL = 3, 15


def test_a_researcher_compares_wordings_and_her_verdict_survives_a_restart(lab):
    notebook = lab.open("03_hedging.ipynb")
    sides = notebook.locator(".eq-panel").first
    expect(sides.get_by_text("Stated without a hedge")).to_be_visible()
    sides.get_by_label("Examples").select_option(label="Does aspirin prevent heart attack and stroke?")
    expect(sides.locator("blockquote").first).to_contain_text("spirin")

    lab.show_cell(FINDINGS_CELL)
    expect(notebook.get_by_role("heading", name="Hedged and factual findings by verdict")).to_be_visible()
    expect(notebook.get_by_text("these are not the authors' words. A finding").first).to_be_visible()

    lab.show_cell(REVIEW_CELL)
    notebook.get_by_label("Find or add a phrase").fill("perhaps")
    expect(notebook.locator(".eq-keyword")).to_have_count(1)
    notebook.get_by_role("button", name="Reject").click()
    expect(notebook.get_by_text("Reviewed by: model, user")).to_be_visible()

    first_kernel = lab.evaluate("__import__('os').getpid()")
    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    lab.command("notebook:run-all-cells")
    assert lab.evaluate("__import__('os').getpid()") != first_kernel
    lab.show_cell(REVIEW_CELL)
    expect(notebook.get_by_label("Find or add a phrase")).to_have_value("")
    expect(notebook.get_by_text("Reviewed by: model, user")).to_be_visible()
    with lab.page.expect_download() as download:
        notebook.get_by_role("button", name="Download the list").click()
    for path in (download.value.path(), lab.folder / "keywords.json"):
        assert eq.is_hedged(["Perhaps so.", "It may."], keywords=eq.load_keywords(path)) == [False, True]
    expect(notebook.locator("[data-mime-type$='.error'], [data-mime-type$='.stderr']")).to_have_count(0)
