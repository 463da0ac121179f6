import pytest

import evidenceqa as eq
from evidenceqa.evaluation import correct_match, read_topics, save_topics
from evidenceqa.widgets.research.matching import MatchingPanel

HEDGE = "Tea may help headache."


@pytest.fixture
def file(topic, tmp_path):
    abstracts = "".join(f'[[abstracts]]\npmid = {r.pmid}\nabstract = "{r.abstract}"\n' for r in topic.records)
    summary = "Headache eased in 60% [PMID 1]. Blood pressure rose [PMID 2]."
    (tmp_path / "topics.toml").write_text(f'question = "Tea?"\nsummary = "{summary}"\n{abstracts}', "utf-8")
    return tmp_path / "topics.toml"


def tick(panel, text=HEDGE):
    next(box for box in panel.boxes.values() if box.description == text).value = True


def extract(topics):
    return [sentence.text for sentence in topics[0].extract]


def edit(file, old, new):
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")


def test_a_tick_is_kept_for_the_next_panel_and_for_evaluate(file):
    tick(MatchingPanel(file))
    again = MatchingPanel(file)
    assert HEDGE in extract(again.topics)
    assert "Sentence 2 of 2" in again.passage.value
    result = eq.evaluate("lead", file, 0.5)
    assert HEDGE in extract(result.topics)
    assert "The corrections in topics.json were applied." in result.notes
    assert HEDGE not in extract(read_topics(file, corrected=False))


def test_corrections_survive_new_sentences_and_a_reworded_question(file):
    tick(MatchingPanel(file))
    edit(file, "Tea?", "Does tea help?")
    assert HEDGE in extract(read_topics(file))
    edit(file, 'Does tea help?"\nsummary = "', 'Tea?"\nsummary = "Insomnia was seen [PMID 1]. ')
    assert [passage.checked for passage in read_topics(file)[0].passages] == [False, True, False]


def test_a_correction_that_no_longer_fits_is_reported_and_set_aside(file):
    tick(MatchingPanel(file))
    edit(file, "Headache eased in 60% [", "Insomnia was seen [")
    assert "1 correction" in " ".join(read_topics(file)[0].notes)
    panel = MatchingPanel(file)
    assert "1 correction" in panel.status.message.value
    panel.confirm.click()
    assert HEDGE in extract(read_topics(file.with_name("topics.earlier-1.json")))


def test_a_correction_saved_with_a_citation_in_its_sentence_still_fits(file):
    (topic,) = read_topics(file)
    saved = save_topics([correct_match(topic, 0, [topic.sentences[3].id])], file.with_suffix(".json"))
    edit(saved, "Headache eased in 60%.", "Headache eased in 60% (Lee 2000, PMID 1).")
    assert HEDGE in extract(read_topics(file))


def test_two_panels_on_one_file_keep_each_others_work(file):
    one, other = MatchingPanel(file), MatchingPanel(file)
    tick(one)
    other.forward.click()
    tick(other, "Headache is common.")
    assert {HEDGE, "Headache is common."} <= set(extract(read_topics(file)))


def test_another_file_of_that_name_is_neither_used_nor_written_over(file):
    exported = save_topics(eq.load_sample().topics, file.with_suffix(".json"))
    before = exported.read_bytes()
    tick(MatchingPanel(file))
    assert exported.read_bytes() == before
    assert HEDGE in extract(read_topics(file))
    with pytest.raises(eq.EvidenceError, match="no matching of these topics"):
        MatchingPanel(file, file=exported)


def test_damaged_corrections_are_refused_and_a_tick_waits_until_it_can_be_saved(file):
    panel = MatchingPanel(file)
    panel.file.write_text('{"format": 1, "top', "utf-8")
    with pytest.raises(eq.EvidenceError, match="may hold corrected matches"):
        read_topics(file)
    tick(panel)
    assert "cannot be read" in panel.status.message.value
    panel.file.unlink()
    panel.save.click()
    assert HEDGE in extract(read_topics(file))
