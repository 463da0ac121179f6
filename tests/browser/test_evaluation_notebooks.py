"""The evaluation and polarity notebooks, as a researcher uses them on a laptop, over a restart."""

import pandas as pd
import pytest

expect = pytest.importorskip("playwright.sync_api").expect

ERRORS = "[data-mime-type$='.error'], [data-mime-type$='.stderr']"
ABSTRACT = (
    "We randomised 80 adults with gout to naproxen or placebo. "
    "Pain was lower with naproxen than with placebo (p=0.01). Tablets cost $1 <or> $2."
)


@pytest.fixture(autouse=True)
def laptop(page):
    page.set_viewport_size({"width": 1366, "height": 768})


def restart_and_run_all(lab):
    lab.command("notebook:clear-all-cell-outputs")
    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    assert lab.evaluate("'panel' in globals()") == "False"
    lab.command("notebook:run-all-cells")


def test_a_researcher_compares_systems_and_finds_her_corrections_after_a_restart(lab):
    notebook = lab.open("02_evaluate.ipynb")
    panel = notebook.locator(".eq-panel").first
    expect(panel.get_by_text("Means over 6 topics")).to_be_visible()
    panel.get_by_label("oracle").check()
    expect(panel.get_by_role("rowheader", name="oracle")).to_be_visible()
    panel.get_by_role("slider").press("ArrowRight")
    expect(panel.get_by_role("img", name="ratio 0.25 marked")).to_be_visible()

    panel.get_by_label("Open a topic").select_option(label="Does aspirin prevent heart attack and stroke?")
    panel.get_by_label("Summary by").select_option(label="oracle")
    expect(panel.get_by_text("Missed: 0 of the extract's 10 sentences")).to_be_visible()

    panel.get_by_label("ROUGE variant").select_option(label="ROUGE-2")
    panel.get_by_role("button", name="Paired tests").click()
    expect(panel.get_by_text("ROUGE-2 F (extract) less that of paper")).to_be_visible()
    with lab.page.expect_download() as download:
        panel.get_by_role("button", name="CSV").click()
    assert pd.read_csv(download.value.path())["ratio"].nunique() == 10
    panel.get_by_label("Show all ratios").check()
    expect(panel.get_by_role("rowheader", name="oracle")).to_have_count(10)

    lab.show_cell(7)
    ticked = notebook.get_by_label("Nearly every trial scored poorly for validity.")
    ticked.check()
    expect(notebook.get_by_text("Saved matched-topics.json, with 1 of")).to_be_visible()

    restart_and_run_all(lab)
    lab.show_cell(7)
    expect(notebook.get_by_text("Opened matched-topics.json, with 1 of")).to_be_visible()
    notebook.get_by_role("button", name="Previous").click()
    expect(ticked).to_be_checked()
    lab.show_cell(9)
    expect(notebook.get_by_text("partly checked by the user")).to_be_visible()
    expect(notebook.locator(ERRORS)).to_have_count(0)


def test_a_researcher_explains_a_sentence_and_reads_an_abstract_after_a_restart(lab):
    notebook = lab.open("04_polarity.ipynb")
    panel = notebook.locator(".eq-panel").first
    sentence = panel.get_by_label("Sentence")
    sentence.fill("There was no significant difference in cost ($120 vs $90).")
    expect(panel.get_by_text("Class: neutral")).to_be_visible()
    expect(panel.get_by_role("rowheader", name="The intercept")).to_be_visible()
    panel.get_by_label("bigrams").uncheck()
    expect(panel.get_by_role("cell", name="bigrams", include_hidden=True)).to_have_count(0)

    panel.get_by_title("Given none, guessed none").click()
    expect(panel.get_by_text("Given none, guessed none: 1 to 6")).to_be_visible()
    panel.get_by_role("button", name="Explain").last.click()
    expect(panel.get_by_text("Class: none")).to_be_in_viewport()
    expect(sentence).to_be_in_viewport()

    restart_and_run_all(lab)
    lab.show_cell(7)
    notebook.get_by_label("Abstract", exact=True).fill(ABSTRACT)
    notebook.get_by_role("button", name="Read", exact=True).click()
    result = notebook.get_by_role("row", name="Pain was lower")
    expect(result.locator(".eq-read-outcome")).to_have_text("Pain")
    expect(result.get_by_role("listitem")).to_contain_text("better")
    expect(result.locator(".eq-prose .eq-read-arm")).to_have_text(["naproxen1", "placebo2"])
    expect(notebook.get_by_role("cell", name="Tablets cost $1 <or> $2.")).to_be_visible()
    lab.show_cell(9)
    expect(notebook.get_by_text("Findings in 87 studies")).to_be_visible()
    expect(notebook.locator(ERRORS)).to_have_count(0)
