import json
import threading

import pytest
from eutils_server import EUtilities, Reply
from made_answers import CONCLUSION, DESIGN, TRIAL_QUESTION, medline, trial_record, whole_answer
from made_up_studies import trial

import evidenceqa as eq
from evidenceqa.display.formats import export
from evidenceqa.sources.files import Upload
from evidenceqa.widgets.status import Status
from evidenceqa.widgets.workbench import Workbench


@pytest.fixture
def server():
    with EUtilities([trial_record()]) as server:
        yield server


@pytest.fixture
def bench(server):
    return Workbench(whole_answer(), pubmed=eq.PubMed(base_url=server.url, cache=False))


def hear(widget, buffers=(), **message):
    """A message from the browser."""
    widget._handle_custom_msg(message, buffers)


def ask(bench, source):
    bench.question.value, bench.source.choice.value = TRIAL_QUESTION, source
    bench.ask_button.click()
    bench.status.wait()


def pmids(bench):
    return [card.record.pmid for card in bench.answer.cards]


def test_it_opens_on_a_sample_answer_without_the_network(server):
    bench = Workbench(pubmed=eq.PubMed(base_url=server.url))
    bench.source.choice.value = "PubMed"
    assert bench.question.value == eq.load_sample().questions[0]
    assert "Model-written paraphrase" in bench.view.page
    assert "corticosteroid" in bench.source.query.value
    assert server.requests == []


def test_a_viewer_without_widgets_gets_the_answer_as_html(bench):
    assert "Worse than rest" in bench._repr_mimebundle_()["text/html"]


def test_an_example_is_answered_when_it_is_chosen(bench):
    bench.source.examples.value = eq.load_sample().questions[2]
    bench.status.wait()
    assert bench.answer.question.treatment == "aspirin"
    assert bench.answer.sentences


def test_each_control_shapes_the_answer(bench):
    toolbar = bench.toolbar
    toolbar.words.value = 50
    assert bench.answer.word_count <= 50 < whole_answer().word_count
    toolbar.unit.value, toolbar.ratio.value = "Ratio", 1
    assert len(bench.answer.sentences) == 5
    toolbar.years.value = (2005, 2020)
    assert pmids(bench) == ["1", "2"]
    toolbar.design.label = "Randomised trial"
    assert pmids(bench) == ["2"]
    toolbar.design.label, toolbar.wording.value = "Any design", "hedged"
    assert [quote.text for quote in bench.answer.sentences] == [CONCLUSION]
    toolbar.group_by.value = "finding"
    assert "<h2>Better</h2>" in bench.view.page


def test_an_answer_assigned_in_python_sets_the_controls(bench):
    answer = whole_answer().with_length(5000).with_years(1990, 2005).with_designs("case report")
    bench.answer = answer
    toolbar = bench.toolbar
    assert (toolbar.words.value, toolbar.years.value, toolbar.design.label) == (
        5000,
        (1990, 2005),
        "Case report",
    )
    assert bench.answer is answer


def test_edits_on_the_page_reach_python_and_can_be_undone(bench):
    review, trial, contrary = bench.answer.studies
    hear(bench.view, act="drop", key=contrary.key)
    hear(bench.view, act="pin", key=trial.quotes[0].key, value="on")
    hear(bench.view, act="relabel", key=review.quotes[0].key, value="harms")
    first, second, *_ = bench.answer.sentences
    assert (pmids(bench), first.section, first.set_by, second.text) == (["1", "2"], "harms", "user", DESIGN)
    hear(bench.view, act="restore", key=contrary.key)
    assert pmids(bench) == ["1", "2", "3"]
    for _ in range(4):
        bench.toolbar.undo.click()
    assert bench.answer == whole_answer()


def test_a_quote_opens_its_abstract_with_the_sentence_highlighted(bench):
    key = bench.answer.studies[1].quotes[0].key
    hear(bench.view, act="open", key=key)
    assert f'data-key="{key}">{DESIGN}</mark>' in bench.view.abstract
    hear(bench.view, act="pin", key=key, value="on")
    assert "Unpin" in bench.view.abstract
    hear(bench.view, act="close", key="")
    assert bench.view.abstract == ""


def test_a_corrected_reading_is_asked_and_a_new_question_forgets_it(bench):
    bench.question.value = TRIAL_QUESTION
    bench.corrections.boxes["outcome"].value = "nausea"
    ask(bench, "PubMed")
    assert bench.answer.question.outcome == "nausea"
    bench.question.value = "Does aspirin help migraine?"
    assert (bench.corrections.question.treatment, bench.corrections.question.outcome) == ("aspirin", "")


def test_an_edited_query_is_sent_but_never_for_another_question(bench, server):
    bench.question.value, bench.source.choice.value = TRIAL_QUESTION, "PubMed"
    bench.source.query.value = "migraine[ti]"
    ask(bench, "PubMed")
    assert (server.requests[0]["term"], bench.source.query.value) == ("migraine[ti]", "migraine[ti]")
    bench.question.value = "Does aspirin prevent stroke?"
    assert "migraine" not in bench.source.query.value


def test_a_failed_search_leaves_a_message_and_no_old_answer(bench, server):
    server.replies += [Reply(body="<eSearchResult><ERROR>Backend down</ERROR></eSearchResult>")] * 4
    ask(bench, "PubMed")
    assert "search failed" in bench.status.message.value
    assert (bench.answer, bench.view.page, bench.ask_button.disabled) == (None, "", False)
    bench.undo()
    assert (bench.answer, bench.question.value) == (whole_answer(), "Does zorblax help sprains?")


@pytest.mark.parametrize(("source", "cause"), [("Files", "Upload"), ("Library", "path")])
def test_a_source_that_is_not_set_up_says_what_it_needs(bench, source, cause):
    ask(bench, source)
    assert cause in bench.status.message.value


def test_uploads_a_path_and_pasted_text_are_read_together(bench, tmp_path):
    others = [
        trial_record(pmid, title=f"Ice {pmid}", abstract=f"Ice eased {pmid} sprains.") for pmid in (7, 8)
    ]
    (tmp_path / "ice.nbib").write_text(medline(others[0]))
    uploader, data = bench.source.files.uploader, medline(trial_record()).encode()
    hear(uploader, kind="start")
    hear(uploader, kind="file", name="trial.nbib")
    hear(uploader, [data[:50]], kind="piece")
    hear(uploader, [data[50:]], kind="piece")
    hear(uploader, kind="end")
    bench.source.files.path.value, bench.source.files.pasted.value = (
        f'"{tmp_path / "ice.nbib"}"',
        medline(others[1]),
    )
    ask(bench, "Files")
    assert (pmids(bench), {record.pmid for record, _ in bench.answer.excluded}) == (["501"], {"7", "8"})


def test_missing_abstracts_are_fetched_only_on_request(bench, server):
    bench.source.files.add([Upload("bare.nbib", medline(trial_record(abstract="")).encode())])
    ask(bench, "Files")
    assert server.requests == []
    bench.source.files.update.value = True
    ask(bench, "Files")
    assert (pmids(bench), bench.answer.search.checked) == (["501"], True)


def test_a_library_is_searched_and_a_wrong_path_makes_none(bench, tmp_path):
    eq.Library(tmp_path / "trials.db").add([trial_record()])
    bench.source.library.value = str(tmp_path / "trials.db")
    ask(bench, "Library")
    assert pmids(bench) == ["501"]
    bench.source.library.value = str(tmp_path / "trails.db")
    ask(bench, "Library")
    assert "trails.db" in bench.status.message.value
    assert not (tmp_path / "trails.db").exists()


def test_a_saved_answer_opens_and_a_wrong_file_loses_nothing(bench):
    saved = whole_answer().drop(1)
    bench.open_saved([Upload("a.json", export(saved, "a.json"))])
    bench.open_saved([Upload("<b>.json", b"{")])
    assert bench.answer == saved
    assert "&lt;b&gt;.json is not whole JSON" in bench.status.message.value


def test_cancelled_work_stops_and_its_result_is_never_shown():
    status, results, started, resume, jobs = Status(), [], threading.Event(), threading.Event(), []

    def work(progress):
        jobs.append(threading.current_thread())
        progress("Reading", 1, 4)
        started.set()
        resume.wait()
        progress("Reading", 2, 4)
        results.append("went on")

    status.run(work, results.append)
    started.wait()
    assert (status.stage.value, status.bar.value) == ("Reading: 1 of 4", 0.25)
    status.cancel_button.click()
    resume.set()
    jobs[0].join()
    assert results == []
    assert "Cancelled" in status.message.value


def test_a_handlers_own_fault_is_shown_too():
    status, cleared = Status(), []
    status.guard(lambda: 1 / 0, on_failure=lambda: cleared.append(True))("a click")
    assert "ZeroDivisionError" in status.message.value
    assert cleared == [True]


def test_the_first_studies_show_while_the_rest_are_read_and_go_when_that_is_cancelled(bench, tmp_path):
    result = "Pain was lower with aspirin than with placebo."
    records = [
        trial(result, arms="aspirin or placebo", size=n, title=f"Aspirin for gout {n}") for n in range(20, 40)
    ]
    (tmp_path / "trials.jsonl").write_text("\n".join(json.dumps(record.to_dict()) for record in records))
    pages = []

    def cancel_once_shown(change):
        pages.append(change["new"])
        if "still being read" in change["new"]:
            bench.status.cancel_button.click()

    bench.view.observe(cancel_once_shown, "page")
    bench.source.files.path.value = str(tmp_path / "trials.jsonl")
    bench.question.value, bench.source.choice.value = "Does aspirin help gout?", "Files"
    bench.ask_button.click()
    bench.status.wait()
    assert any("12 randomised trials" in page and "still being read" in page for page in pages)
    assert (bench.answer, bench.view.page) == (None, "")


def test_a_cancelled_read_never_writes_its_count(bench, monkeypatch):
    from evidenceqa.widgets import sources

    def read_until_cancelled(*files):
        jobs.append(threading.current_thread())
        bench.status.cancel()
        return eq.read(*files)

    jobs = []
    monkeypatch.setattr(sources, "read", read_until_cancelled)
    bench.source.files.pasted.value = medline(trial_record())
    ask(bench, "Files")
    jobs[0].join()
    assert (bench.source.files.summary.value, bench.answer) == ("", None)


def test_asking_again_keeps_the_edits_and_filters_and_another_question_says_that_it_does_not(bench, server):
    server.records["502"] = trial_record(502, abstract=trial_record().abstract.replace("240", "77"))
    ask(bench, "PubMed")
    bench.answer = bench.answer.drop("502").pin(bench.answer.studies[0].quotes[0]).with_years(2000, None)
    ask(bench, "PubMed")
    assert (pmids(bench), bench.answer.settings.years) == (["501"], (2000, None))
    assert bench.answer.sentences[0].pinned
    bench.question.value = "Is sumatriptan good for migraine?"
    bench.ask()
    bench.status.wait()
    assert (len(bench.answer.included), bench.answer.settings.years) == (2, (None, None))
    assert "filters on design and years are now off" in bench.status.message.value


def test_an_answer_that_cannot_be_kept_is_still_shown_and_says_so(server, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("EVIDENCEQA_DATA", str(tmp_path / "file" / "data"))
    bench = Workbench(whole_answer(), pubmed=eq.PubMed(base_url=server.url, cache=False))
    ask(bench, "PubMed")
    assert pmids(bench) == ["501"]
    assert "This answer was not kept" in bench.status.message.value


def test_a_drop_outlasts_a_search_that_misses_its_study_and_undo_spares_a_newer_file(bench, server):
    ask(bench, "PubMed")
    hear(bench.view, act="drop", key=bench.answer.studies[0].key)
    name = bench.questions.current.id
    ask(bench, "Sample")
    ask(bench, "PubMed")
    assert (len(bench.answer.studies), pmids(bench)) == (1, [])
    other_tab = Workbench(whole_answer())
    other_tab.reopen(name)
    hear(other_tab.view, act="restore", key=other_tab.answer.studies[0].key)
    bench.reopen(name)
    for _ in range(5):
        bench.undo()
    other_tab.reopen(name)
    assert pmids(other_tab) == ["501"]
