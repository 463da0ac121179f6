import pytest

import evidenceqa as eq
from evidenceqa.evaluation import read_topics
from evidenceqa.widgets.research import evaluation
from evidenceqa.widgets.research.evaluation import EvaluationPanel
from evidenceqa.widgets.research.matching import MatchingPanel
from evidenceqa.widgets.research.polarity import PolarityPanel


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


def test_a_correction_is_saved_but_never_over_another_file(topic, tmp_path):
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
