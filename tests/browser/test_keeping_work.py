"""A clinician's days in ``evidenceqa app``. The steps that need no reload share one page."""

import re

import psutil
import pytest
from eutils_server import Reply
from made_answers import TRIAL_QUESTION, medline, trial_record, whole_answer
from workbench_server import Server, new_page

import evidenceqa as eq
from evidenceqa.display.formats import export

expect = pytest.importorskip("playwright.sync_api").expect

EXAMPLES = eq.load_sample().questions
OTHER = trial_record(502, title="A second trial", abstract=trial_record().abstract.replace("240", "77"))
# The lowest contrast of any visible text with the nearest colour behind it, by WCAG's formula.
LOWEST_CONTRAST = """() => {
    const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
    const light = (colours) => {
        for (const colour of ["#fff", ...colours]) { pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1); }
        const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(
            (v) => v < 11 ? v / 3295 : ((v / 255 + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const behind = (at) => at ? [...behind(at.parentElement), getComputedStyle(at).backgroundColor] : [];
    return [...document.querySelectorAll(".eq-panel *")]
        .filter((at) => at.checkVisibility({opacityProperty: true}) && !at.disabled)
        .filter((at) => [...at.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
        .map((at) => {
            const [ink, paper] = [light([...behind(at), getComputedStyle(at).color]), light(behind(at))];
            return [Math.max(ink / paper, paper / ink), at.textContent.slice(0, 40)];
        }).sort((a, b) => a[0] - b[0])[0];
}"""
BROKEN_OR_HIDDEN = """() => {
    const faults = [], texts = document.createTreeWalker(document.querySelector(".eq-panel"), 4);
    for (let node; (node = texts.nextNode()); ) {
        for (const word of node.parentElement.checkVisibility() ? node.data.matchAll(/[A-Za-z]{2,}/g) : []) {
            const range = new Range();
            range.setStart(node, word.index);
            range.setEnd(node, word.index + word[0].length);
            const boxes = [...range.getClientRects()];
            if (boxes.length > 1 || boxes.some((box) => box.right > innerWidth)) faults.push(word[0]);
        }
    }
    const drawn = [...document.querySelectorAll(".eq-interval, .eq-arm i")];
    return [...faults, ...drawn.filter((at) => at.getBoundingClientRect().right > innerWidth).map(String)];
}"""


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def upload(page, name, content, button="Upload files"):
    with page.expect_file_chooser() as chooser:
        press(page, button)
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


def ask(page, question):
    page.get_by_label("Question", exact=True).fill(question)
    press(page, "Ask")
    expect(page.locator("h1")).to_have_text(question)


def visit(page, server):
    page.goto(f"{server.url}/?token={server.token}")
    expect(page.locator("h1")).to_have_text(EXAMPLES[0])
    expect(page).to_have_url(re.compile("tab="))


def kernels(server):
    return [each for each in psutil.Process(server.process.pid).children() if each.status() != "zombie"]


@pytest.fixture(scope="module")
def shared_page(browser, app_server):
    page, strays = new_page(browser)
    visit(page, app_server)
    yield page
    page.context.close()
    assert strays == []


@pytest.fixture
def app(shared_page):
    """The page, with no files chosen, showing a saved answer that was given as a file of records."""
    page = shared_page
    page.set_viewport_size({"width": 1280, "height": 1600})
    press(page, "Files")
    while count := (removers := page.get_by_role("button", name=re.compile("^Remove"))).count():
        removers.first.click()
        expect(removers).to_have_count(count - 1)
    page.get_by_role("checkbox", name="Ask PubMed for missing").uncheck()
    upload(page, "saved.json", export(whole_answer(), "saved.json"))
    expect(page.get_by_role("button", name="Open a saved answer")).to_be_visible()
    expect(page.locator("blockquote")).to_have_count(5)
    return page


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_can_be_read_in_both_modes(app, scheme):
    app.emulate_media(color_scheme=scheme)
    assert (lowest := app.evaluate(LOWEST_CONTRAST))[0] >= 4.5, lowest


def test_a_phone_breaks_no_word_and_shows_every_harm_and_bar(app):
    app.set_viewport_size({"width": 390, "height": 800})
    press(app, "Files")
    expect(app.get_by_role("button", name="Upload files")).to_be_visible()
    assert app.evaluate(BROKEN_OR_HIDDEN) == []
    assert app.locator(".eq-interval").count() == 2


def test_what_will_be_read_is_listed_and_a_wrong_upload_blocks_nothing(app):
    press(app, "Files")
    upload(app, "paper.pdf", b"%PDF-1.7")
    expect(app.get_by_role("alert")).to_contain_text("It was not added")
    upload(app, "trial.nbib", medline(trial_record()).encode())
    app.get_by_label("Add by paste").fill(
        medline(OTHER) + medline(trial_record(7, title="Ice", abstract="Ice eased it."))
    )
    items = app.locator(".eq-sources .eq-items > li")
    expect(items).to_have_text(
        [re.compile("trial.nbib 1 record"), re.compile(r"2 records\s+A second trial\s*Ice")]
    )
    press(app, "Remove trial.nbib")
    ask(app, TRIAL_QUESTION)
    expect(app.locator("article")).to_have_text([re.compile("PMID 502")])
    count, box = (
        app.get_by_text(words).bounding_box() for words in ("Read 2 records", "Ask PubMed for missing")
    )
    assert count["y"] >= box["y"] + box["height"]


def test_pasted_pmids_are_said_to_have_no_abstracts_and_are_fetched_on_request(app, pubmed):
    pubmed.records["12345678"] = trial_record(12345678)
    press(app, "Files")
    app.get_by_label("Add by paste").fill("12345678\n23456789")
    ask(app, TRIAL_QUESTION)
    expect(app.locator(".eq-overview")).to_contain_text("2 of the 2 records have no abstract")
    assert not re.search(r"Nothing relevant|fill_abstracts|evidenceqa\.|--", app.locator("body").inner_text())
    press(app, "Fetch the abstracts from PubMed")
    expect(app.locator("article").first).to_contain_text("PMID 12345678")


def test_correcting_a_saved_answer_s_question_asks_its_own_records(app):
    saved = eq.ask(TRIAL_QUESTION, [trial_record(), OTHER]).drop("502")
    upload(app, "saved.json", export(saved, "saved.json"), "Open a saved answer")
    expect(app.locator("h1")).to_have_text(TRIAL_QUESTION)
    press(app, "Correct this")
    app.get_by_label("Outcome", exact=True).fill("pain")
    press(app, "Ask again")
    expect(app.locator(".eq-reading")).to_contain_text("Outcome pain")
    expect(app.locator("article")).to_have_text([re.compile("PMID 501")])


def test_undo_takes_back_the_edit_alone_and_the_focus_moves_on_after_drop(app):
    app.get_by_role("button", name="Drop Author1 2020").press("Enter")
    expect(app.get_by_role("button", name="Drop Author2 2010").first).to_be_focused()
    press(app, "Hedged")
    expect(app.locator("blockquote")).to_have_count(0)
    press(app, "Undo")
    expect(app.locator("blockquote")).to_have_count(1)
    expect(app.get_by_role("button", name="Hedged")).to_have_attribute("aria-pressed", "true")


def test_an_example_is_not_asked_by_an_arrow_and_forgets_a_correction(app):
    press(app, "Sample")
    app.get_by_label("Examples").press("ArrowDown")
    app.keyboard.press("Escape")
    expect(app.get_by_label("Question", exact=True)).to_have_value("Does zorblax help sprains?")
    app.get_by_label("Examples").select_option(EXAMPLES[2])
    expect(app.locator("h1")).to_have_text(EXAMPLES[2])
    press(app, "Correct this")
    app.get_by_label("Comparator").fill("warfarin")
    press(app, "Ask again")
    expect(app.locator(".eq-reading")).to_contain_text("warfarin")
    app.get_by_label("Examples").select_option(EXAMPLES[2])
    expect(app.locator(".eq-reading:has(button)")).not_to_contain_text("warfarin")


def test_a_query_a_filter_and_the_focus_outlast_a_search_and_news_comes_first(app, pubmed):
    pubmed.records = {"501": trial_record()}
    question, query = app.get_by_label("Question", exact=True), app.get_by_label("PubMed query")
    question.fill(TRIAL_QUESTION[:-1])
    press(app, "PubMed")
    expect(query).to_have_value(re.compile("migraine"))
    query.fill("sumatriptan[tiab]")
    question.press_sequentially("?")
    pubmed.replies.append(Reply(429, headers={"Retry-After": "2"}))
    app.get_by_role("button", name="Ask", exact=True).press("Enter")
    expect(app.get_by_role("button", name="Cancel")).to_be_focused()
    app.get_by_role("button", name="Factual").dispatch_event("click")
    expect(app.locator("h1")).to_be_focused()
    expect(app.locator(".eq-notes")).to_contain_text("without a hedge")
    assert pubmed.requests[-1]["utility"] and "sumatriptan[tiab]" in [
        each.get("term") for each in pubmed.requests
    ]

    ask(app, "Does aspirin prevent stroke?")
    expect(query).not_to_have_value(re.compile("sumatriptan"))
    press(app, "Undo")
    expect(query).to_have_value("sumatriptan[tiab]")

    press(app, "Drop Author 2011")
    pubmed.records["502"] = OTHER
    press(app, "What is new?")
    expect(app.locator(".eq-news")).to_contain_text("New study: Author 2011, PMID 502")
    expect(app.locator("article")).to_have_text([re.compile("PMID 502")])


def test_work_outlasts_reloads_two_tabs_and_a_crash(page, pubmed, tmp_path):
    with Server("app", tmp_path, pubmed.url) as server:
        visit(page, server)
        press(page, "Files")
        upload(page, "two.nbib", (medline(trial_record()) + medline(OTHER)).encode())
        expect(page.get_by_text("two.nbib")).to_be_visible()
        ask(page, TRIAL_QUESTION)
        second = page.context.new_page()
        page.locator("article", has_text="PMID 502").get_by_role("button", name="Drop").click()
        expect(page.locator("article")).to_have_count(1)
        for _ in range(10):
            page.reload()
            expect(page.locator("article")).to_have_text([re.compile("PMID 501")])
        expect(page.get_by_role("button", name="Remove two.nbib")).to_be_visible()
        assert len(kernels(server)) == 1

        second.goto(page.url)
        second.get_by_role("button", name="Drop").click()
        expect(second.locator("article")).to_have_count(0)
        press(page, "Hedged")
        expect(page.get_by_text("changed elsewhere")).to_be_visible()

        for process in (server.process, *kernels(server)):
            process.kill()
        press(page, "Ask")
        expect(page.get_by_role("alert")).to_contain_text("not answering")

    with Server("app", tmp_path, pubmed.url) as server:
        visit(page, server)
        press(page, "My questions")
        expect(page.get_by_text(str(tmp_path / "evidenceqa_data"))).to_be_visible()
        press(page, f"Rename {TRIAL_QUESTION} (copy)")
        page.get_by_label("New name").fill("<b>Migraine</b>")
        page.keyboard.press("Enter")
        press(page, "<b>Migraine</b>")
        expect(page.locator(".eq-notes")).to_contain_text("Limited to hedged quotes")
        for name in ("<b>Migraine</b>", TRIAL_QUESTION):
            press(page, f"Delete {name}")
            press(page, "Delete for good")
        page.get_by_role("checkbox", name="Keep my questions").uncheck()
        expect(page.get_by_text("Nothing more is kept")).to_be_visible()
        ask(page, "Does sumatriptan relieve migraine?")
        assert [path.name for path in (tmp_path / "evidenceqa_data").rglob("*") if path.is_file()] == ["off"]
