"""The evaluation and polarity notebooks, as a researcher uses them."""

import json

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def test_a_researcher_compares_systems_and_corrects_a_match(lab):
    notebook = lab.open("02_evaluate.ipynb")
    panel = notebook.locator(".eq-panel").first
    expect(panel.get_by_text("Means over 6 topics")).to_be_visible()
    panel.get_by_label("oracle").check()
    expect(panel.get_by_role("rowheader", name="oracle")).to_be_visible()
    panel.get_by_role("slider").press("ArrowRight")
    expect(panel.get_by_role("img", name="ratio 0.25 marked")).to_be_visible()

    panel.get_by_label("Open a topic").select_option(label="Does aspirin prevent heart attack and stroke?")
    panel.get_by_label("Summary by").select_option(label="oracle")
    expect(panel.get_by_text("Heart attacks fell by 44%.")).to_be_visible()
    expect(panel.get_by_text("Missed: 0 of the extract's 10 sentences")).to_be_visible()

    panel.get_by_role("button", name="Harms and hedges").click()
    expect(panel.get_by_role("columnheader", name="harms kept")).to_be_visible()
    with lab.page.expect_download() as download:
        panel.get_by_role("button", name="CSV").click()
    assert "model-labelled" in download.value.path().read_text("utf-8")

    lab.show_cell(7)
    notebook.get_by_label("Nearly every trial scored poorly for validity.").check()
    expect(notebook.get_by_text("checked by you")).to_be_visible()
    notebook.get_by_role("button", name="Save", exact=True).click()
    expect(notebook.get_by_text("Saved matched-topics.json")).to_be_visible()
    saved = json.loads((lab.folder / "matched-topics.json").read_bytes())["topics"][0]
    assert any(own["in_extract"] and own["text"].startswith("Nearly every") for own in saved["sentences"])
    expect(notebook.locator("[data-mime-type$='.error'], [data-mime-type$='.stderr']")).to_have_count(0)


def test_a_researcher_explains_a_sentence_and_browses_the_mistakes(lab):
    panel = lab.open("04_polarity.ipynb").locator(".eq-panel")
    sentence = panel.get_by_label("Sentence")
    sentence.fill("There was no significant difference in cost ($120 vs $90).")
    expect(panel.get_by_text("Class: neutral")).to_be_visible()
    expect(panel.get_by_role("cell", name="bigrams").first).to_be_visible()
    panel.get_by_label("bigrams").uncheck()
    expect(panel.get_by_role("cell", name="bigrams", include_hidden=True)).to_have_count(0)

    panel.get_by_title("Given none, guessed none").click()
    expect(panel.get_by_text("Given none, guessed none: 1 to 6")).to_be_visible()
    panel.get_by_role("button", name="Explain").first.click()
    expect(panel.get_by_text("Class: none")).to_be_visible()
    expect(sentence).not_to_have_value("There was no significant difference in cost ($120 vs $90).")
