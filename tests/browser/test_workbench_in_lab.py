"""A clinician's journey through 01_ask.ipynb. Its steps share one page, since opening JupyterLab is slow."""

import io
import json

import docx
import pytest
from eutils_server import Reply
from made_answers import DESIGN, DOLLARS, HARM, SCRIPT, TRIAL_QUESTION, medline, trial_record, whole_answer
from made_up_studies import trial
from workbench_server import Lab, new_page

import evidenceqa as eq
from evidenceqa.display.formats import export

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="module")
def opened(browser, lab_server):
    page, strays = new_page(browser)
    lab = Lab(page, lab_server)
    lab.open("01_ask.ipynb", run=False)
    expect(page.locator(".eq-panel h1")).to_have_text(eq.load_sample().questions[0])
    yield lab
    lab.stop_kernels()
    page.context.close()
    assert strays == []


@pytest.fixture
def panel(opened):
    """The workbench, showing an answer whose labels depend on no model."""
    panel = opened.page.locator(".eq-panel")
    opened.show_cell(1)
    press(panel, "Saved answer")
    upload(panel, "Open a saved answer", "saved.json", export(whole_answer(), "saved.json"))
    expect(panel.locator("h1")).to_have_text("Does zorblax help sprains?")
    expect(panel.locator("blockquote")).to_have_count(5)
    return panel


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def upload(panel, button, name, content):
    with panel.page.expect_file_chooser() as chooser:
        press(panel, button)
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})
    expect(panel.get_by_role("button", name=button)).to_be_enabled()


def test_it_opens_on_a_sample_answer_and_asks_another(opened, pubmed):
    panel = opened.page.locator(".eq-panel")
    expect(panel.locator("article").first).to_contain_text("Model-written paraphrase")
    searches = len(pubmed.requests)
    panel.get_by_label("Question", exact=True).fill("Does aspirin prevent stroke?")
    opened.page.keyboard.press("Enter")
    expect(panel.locator("h1")).to_have_text("Does aspirin prevent stroke?")
    press(panel, "Correct this")
    panel.get_by_label("Comparator").fill("warfarin")
    press(panel, "Ask again")
    expect(panel.locator(".eq-reading")).to_contain_text("Comparator warfarin")
    assert len(pubmed.requests) == searches


def test_the_slider_and_the_hedge_filter_shape_the_answer(opened, panel):
    panel.get_by_role("slider", name="Words, at most").press("Home")
    expect(panel.locator("blockquote")).not_to_have_count(5)
    assert opened.evaluate("workbench.answer.settings.words") == "50"
    press(panel, "Hedged")
    expect(panel.locator("blockquote")).to_have_count(1)
    expect(panel.locator("blockquote u")).to_have_text("may")
    expect(panel.get_by_role("button", name="Hedged")).to_have_attribute("aria-pressed", "true")


def test_an_abstract_opens_and_edits_reach_python_by_keyboard(opened, panel):
    keyboard, dialog = opened.page.keyboard, panel.get_by_role("dialog")
    panel.get_by_role("button", name=DOLLARS).press("Enter")
    expect(dialog.locator("mark")).to_have_text(DOLLARS)
    dialog.get_by_label("Label").select_option("harms")
    expect(dialog).to_contain_text("set by the user")
    dialog.get_by_role("button", name=DESIGN).press(" ")
    expect(dialog.locator("mark")).to_have_text(DESIGN)
    dialog.get_by_role("button", name="Pin to the answer").press("Enter")
    expect(dialog.get_by_role("button", name="Unpin")).to_be_focused()
    keyboard.press("Escape")
    expect(panel.get_by_role("button", name=DOLLARS)).to_be_focused()
    panel.get_by_role("button", name="Drop Author3 2001").press("Enter")
    expect(panel).not_to_contain_text(HARM)
    shown = opened.evaluate("[(q.section, q.set_by, q.pinned) for q in workbench.answer.cards[1].quotes[:2]]")
    assert shown == repr([("context", "model", True), ("harms", "user", False)])
    panel.get_by_text("2 were left out").click()
    press(panel, "Bring back Author3 2001")
    expect(panel).to_contain_text(HARM)


def test_a_line_of_the_table_opens_its_sentence_and_is_corrected_and_dropped(opened, panel):
    line, dialog = panel.locator(".eq-line", has_text="Author3 2001"), panel.get_by_role("dialog")
    line.get_by_text("RR 1.5 (1.1 to 2.2)").click()
    expect(dialog.locator("mark")).to_have_text(HARM)
    dialog.get_by_label("Verdict on relapses").select_option("no clear difference")
    expect(line).to_contain_text("set by the user")
    expect(line).to_contain_text("No clear difference")
    press(dialog, "Drop line")
    expect(line).to_have_count(0)
    press(dialog, "Close")
    assert opened.evaluate("[row.name for row in workbench.answer.outcomes]") == "['pain', 'nausea']"


def test_scripts_and_dollars_stay_text(opened, panel):
    opened.page.evaluate("""() => {
        const notebook = jupyterapp.shell.currentWidget.content;
        notebook.model.sharedModel.insertCell(2, {cell_type: "code", source: "workbench.answer"});
        notebook.model.sharedModel.insertCell(3, {cell_type: "code", source: "%%latex\\n$x^2$"});
    }""")
    for index in (2, 3):
        opened.page.evaluate("i => { jupyterapp.shell.currentWidget.content.activeCellIndex = i }", index)
        opened.command("notebook:run-cell")
    opened.show_cell(3)
    # Once MathJax has set the later cell, it has had its chance at the answer.
    expect(opened.page.locator("mjx-container")).to_have_count(1)
    for answer in (panel, opened.page.locator(".jp-RenderedHTML .eq-answer")):
        expect(answer.locator("blockquote").nth(1)).to_have_text(DOLLARS)
        expect(answer.locator(".eq-title").nth(1)).to_have_text(f"A trial {SCRIPT}")
    assert opened.page.evaluate("window.hacked") is None


def test_exports_arrive_as_downloads(opened, panel):
    press(panel, "Export")
    files = {}
    for name in ("Word", "JSON"):
        with opened.page.expect_download() as download:
            press(panel, name)
        files[download.value.suggested_filename] = download.value.path().read_bytes()
    word = docx.Document(io.BytesIO(files["does-zorblax-help-sprains.docx"]))
    assert word.paragraphs[0].text == "Does zorblax help sprains?"
    assert eq.Answer.from_dict(json.loads(files["does-zorblax-help-sprains.json"])) == whole_answer()


def test_a_12_mb_upload_is_read_to_its_end(opened, panel):
    padding = "AD  - " + "A long address. " * 4000 + "\n\n"
    others = (
        trial_record(pmid, title=f"Ice {pmid}", abstract=f"Ice eased {pmid}.") for pmid in range(1, 200)
    )
    content = (
        "".join(medline(record)[:-1] + padding for record in others) + medline(trial_record())
    ).encode()
    assert len(content) > 12 * 2**20
    press(panel, "Files")
    upload(panel, "Upload files", "large.nbib", content)
    expect(panel).to_contain_text("large.nbib 200 records")
    panel.get_by_label("Question", exact=True).fill(TRIAL_QUESTION)
    press(panel, "Ask")
    expect(panel.locator("article").first).to_contain_text("PMID 501")
    expect(panel).to_contain_text("Read 200 records from large.nbib")


def test_a_search_can_fail_be_cancelled_and_then_succeed(opened, panel, pubmed):
    pubmed.records["501"] = trial_record()
    pubmed.replies += [Reply(body="<eSearchResult><ERROR>Backend down</ERROR></eSearchResult>")] * 4
    panel.get_by_label("Question", exact=True).fill(TRIAL_QUESTION)
    press(panel, "Sample")
    press(panel, "Ask PubMed instead")
    expect(panel.get_by_role("alert")).to_contain_text("search failed")
    expect(panel.locator(".eq-answer")).to_have_count(0)

    pubmed.replies[:] = [Reply(silent=True)]
    press(panel, "Ask")
    expect(panel.get_by_role("button", name="Ask", exact=True)).to_be_disabled()
    while pubmed.replies:
        opened.page.wait_for_timeout(100)
    press(panel, "Cancel")
    expect(panel).to_contain_text("Cancelled.")

    panel.get_by_label("PubMed query").fill("sumatriptan[ti]")
    press(panel, "Ask")
    expect(panel.locator("article").first).to_contain_text("PMID 501")
    expect(panel).to_contain_text("National Library of Medicine")
    assert "sumatriptan[ti]" in [request.get("term") for request in pubmed.requests]


def test_a_larger_study_is_named_and_brought_back_and_more_is_read(panel):
    helped = "Pain was lower with aspirin than with placebo."
    small = [
        trial(helped, arms="aspirin or placebo", size=20 + n, title="Aspirin for gout") for n in range(6)
    ]
    large = trial(
        "Pain was lower with naproxen than with placebo.",
        arms="naproxen or placebo",
        size=5000,
        title="Naproxen for gout in people who take aspirin",
    )
    saved = export(eq.ask("Does aspirin help gout?", [*small, large], limit=3), "saved.json")
    upload(panel, "Open a saved answer", "saved.json", saved)
    expect(panel.locator(".eq-notes")).to_contain_text("4 more matching records were not read.")
    press(panel, "Read more records")
    expect(panel.locator(".eq-evidence")).to_contain_text("6 randomised trials")
    expect(panel.locator(".eq-larger")).to_contain_text("about 5,000 participants")
    panel.locator(".eq-larger").get_by_role("button", name="Bring back").click()
    expect(panel.locator("article").last).to_contain_text("Brought back by the user")
    expect(panel.locator(".eq-larger")).to_have_count(0)
