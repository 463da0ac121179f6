import io
import re
import threading

import pandas as pd
import pytest

import evidenceqa as eq
from evidenceqa.evaluation import read_topics
from evidenceqa.widgets.research import evaluation
from evidenceqa.widgets.research.evaluation import EvaluationPanel
from evidenceqa.widgets.research.matching import MatchingPanel
from evidenceqa.widgets.research.polarity import PolarityPanel
from evidenceqa.widgets.research.reading import ReadingPanel


def set_and_wait(panel, control, value):
    control.value = value
    panel.status.wait()


def test_moving_the_ratio_shows_new_numbers_without_running_a_system_again(topic):
    calls = []

    def mine(question, sentences):
        calls.append(question)
        return [-place for place in range(len(sentences))]

    panel = EvaluationPanel({"<i>mine": mine}, [topic])
    panel.system.value = "<i>mine"
    assert "1 of its 2 sentences" in panel.summaries.value
    assert "Missed: 1 of the extract's 2" in panel.summaries.value
    figure = panel.figure.value
    panel.ratio.value = 0.5
    assert "2 of its 4 sentences" in panel.summaries.value
    assert "0.667" in panel.table.value
    assert panel.figure.value != figure
    assert len(calls) == 1
    assert "<i>mine" not in panel._repr_mimebundle_()["text/html"]


def test_systems_and_topics_can_be_chosen_and_a_failure_leaves_no_old_result(monkeypatch):
    panel = EvaluationPanel()
    set_and_wait(panel, panel.systems.boxes["oracle"], True)
    panel.subset.value = ("aspirin", "calcium")
    assert "Means over 2 topics" in panel.table.value
    assert list(panel.result.runs)[-1] == "oracle"

    def offline(_):
        raise eq.EvidenceError("Cannot fetch the benchmark.")

    monkeypatch.setattr(evaluation, "find_topics", offline)
    set_and_wait(panel, panel.source, "test")
    panel.ratio.value = 0.3
    assert panel.result is None
    assert "Cannot fetch" in panel.status.message.value
    set_and_wait(panel, panel.source, "sample")
    assert panel.result.table(ratio=0.3).html() == panel.table.value


def test_a_correction_is_saved_but_never_over_another_file(topic, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    panel = MatchingPanel([topic])
    panel.boxes[topic.sentences[1].id].value = False
    panel.boxes[topic.sentences[3].id].value = True
    panel.confirm.click()
    assert "Sentence 2 of 2" in panel.passage.value
    panel.path.value = str(tmp_path / "mine.json")
    panel.save.click()
    panel.save.click()
    assert "1 of 2 summary sentences checked" in panel.status.message.value
    extract = ["Tea caused insomnia.", "Tea may help headache."]
    assert [sentence.text for sentence in read_topics(tmp_path / "mine.json")[0].extract] == extract

    afresh = MatchingPanel([topic])
    afresh.path.value = panel.path.value
    afresh.save.click()
    assert "exists" in afresh.status.message.value
    assert [sentence.text for sentence in MatchingPanel(tmp_path / "mine.json").topics[0].extract] == extract


def test_the_polarity_panel_explains_a_sentence_with_the_ticked_features_only():
    panel = PolarityPanel("There was no significant difference in mortality.")
    assert "Class: neutral" in panel.explanation.value
    assert "bigrams" in panel.explanation.value
    set_and_wait(panel, panel.feature_sets.boxes["bigrams"], False)
    assert "bigrams" not in panel.explanation.value
    panel.sentence.value = "qqq"
    assert "Class:" not in panel.explanation.value


@pytest.mark.parametrize("task", ["polarity", "outcome"])
def test_a_cell_of_the_matrix_lists_sentences_that_are_explained_with_its_guess(task):
    panel = PolarityPanel()
    set_and_wait(panel, panel.task, task)
    assert sum(int(button.description) for button in panel.cells.values()) == len(panel.guesses.sentences)
    panel.cells["none", "none"].click()
    panel.more.click()
    assert "Given none, guessed none: 7 to 12 of" in panel.heading.value
    panel.examples.children[0].children[1].click()
    assert panel.sentence.value == panel.guesses.cell("none", "none")[6].text
    assert "Class: none" in panel.explanation.value


def test_the_table_and_download_hold_every_ratio_and_the_test_follows_the_measure(make_topic, monkeypatch):
    panel = EvaluationPanel(topics=[make_topic(), make_topic("milk", (3, 6))])
    panel.view.value, panel.variant.value, panel.reference.value = "Paired tests", "ROUGE-1", "wording"
    assert "ROUGE-1 F (wording) less that of paper" in panel.table.value
    panel.tested.value, panel.baseline.value, panel.all_ratios.value = "recall", "random", True
    assert panel.table.value.count('<th scope="row">ours') == 10
    panel.all_ratios.value = False
    files = []
    monkeypatch.setattr(panel._downloader, "offer", lambda name, content: files.append(content))
    panel.downloads["CSV"].click()
    expected = panel.result.compare("random", "recall").frame["difference"].tolist()
    assert pd.read_csv(io.BytesIO(files[0]))["difference"].tolist() == pytest.approx(expected)


def test_cancelled_work_can_be_run_again(topic):
    go = threading.Event()

    def slow(question, sentences):
        go.wait(30)
        return sentences[:1]

    go.set()
    panel = EvaluationPanel({"slow": slow}, [topic])
    go.clear()
    panel.unit.value = "words"
    assert "eq-hidden" in panel.rerun._dom_classes
    panel.status.cancel_button.click()
    go.set()
    assert panel.result is None and "eq-hidden" not in panel.rerun._dom_classes
    panel.rerun.button.click()
    panel.status.wait()
    assert panel.result.unit == "words" and "eq-hidden" in panel.rerun._dom_classes


def test_an_explanation_adds_up_with_its_intercept_and_names_its_categories():
    html = PolarityPanel("Eighty adults with heart failure were seen at the clinic.").explanation.value
    margin = float(re.search(r"margin of (\S+) adds up", html)[1])
    parts = re.findall(r'eq-number">([-+][\d.]+)<', html.partition("The intercept")[2])
    assert sum(map(float, parts)) == pytest.approx(margin, abs=0.06)
    assert "Cardiovascular Diseases (C14)" in PolarityPanel("Heart failure.").explanation.value


def test_a_pasted_abstract_shows_the_readers_probability_beside_the_svm_and_nothing_stale():
    panel = ReadingPanel()
    assert "model-written paraphrase" in panel.reading.value
    text = "We randomised 80 adults with gout to naproxen or placebo. Naproxen eased pain <script x."
    panel.abstract.value = text
    assert panel.reading.value == ""
    panel.read.click()
    assert f"{eq.read_study(text).findings[0].probability:.2f}" in panel.reading.value
    assert f">{eq.analyze(text, method='paper')[1].polarity}<" in panel.reading.value
    assert "<script" not in panel.reading.value and "paraphrase" not in panel.reading.value
    panel.abstract.value = " "
    panel.read.click()
    assert panel.study is None and "Paste an abstract" in panel.status.message.value
