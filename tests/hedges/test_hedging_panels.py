import json

import pytest

import evidenceqa as eq
from evidenceqa.reading.hedges import Keyword, KeywordList
from evidenceqa.sources.files import Upload
from evidenceqa.widgets.hedging import KeywordReview, SideBySide


@pytest.fixture
def file(tmp_path):
    return tmp_path / "keywords.json"


def reject_first(panel, search=""):
    panel.search.value = search
    panel.rows.children[0].children[1].value = "rejected"


def verdicts(keywords):
    return {k.phrase: k.verdict for k in keywords.keywords if k.verdict != "unreviewed"}


def test_one_question_may_be_a_string():
    question = "Does aspirin prevent heart attack and stroke?"
    panel = SideBySide(questions=question)
    assert panel.questions == [question]
    assert panel.answer.findings


def test_two_panels_on_one_file_keep_each_other_s_verdicts(file):
    first, second = KeywordReview(file=file), KeywordReview(file=file)
    assert not file.exists()
    reject_first(first, "perhaps")
    reject_first(second, "putative")
    reopened = KeywordReview(eq.load_keywords(), file=file).keywords
    assert set(eq.load_keywords().phrases) - set(reopened.phrases) == {"perhaps", "putative"}


def test_learning_after_opening_a_list_keeps_its_verdicts_and_the_list_that_was_there(file, tmp_path):
    source = tmp_path / "own.jsonl"
    texts = (f"Trials suggest that dose {n} helps. Group {n} was weighed. Nurse {n} left." for n in range(99))
    source.write_text("\n".join(json.dumps({"abstract": text}) for text in texts), encoding="utf-8")
    before = KeywordList().review(accept="maybe")
    panel = KeywordReview(file=before.save(file))
    hers = KeywordList((Keyword("perhaps"), Keyword("gene"))).review(
        accept="in theory", reject=["perhaps", "gene"]
    )
    panel.open_saved([Upload("hers.json", hers.to_json().encode())])
    assert "keywords-1.json" in panel.status.message.value
    panel.path.value = str(source)
    panel.learn_button.click()
    panel.status.wait()
    assert "suggest" in panel.keywords.phrases
    assert verdicts(eq.load_keywords(file)) == verdicts(hers)
    assert eq.load_keywords(tmp_path / "keywords-1.json") == before


def test_a_file_that_is_no_list_is_never_written_over(file):
    panel = KeywordReview(file=file)
    file.write_text("My notes", encoding="utf-8")
    reject_first(panel)
    assert "not a saved keyword list" in panel.status.message.value
    with pytest.raises(eq.EvidenceError, match="not a saved keyword list"):
        KeywordReview(file=file)
    assert file.read_text(encoding="utf-8") == "My notes"


def test_a_verdict_that_cannot_be_written_is_reported_and_goes_with_the_next(tmp_path):
    file = tmp_path / "absent" / "keywords.json"
    panel = KeywordReview(file=file)
    reject_first(panel, "perhaps")
    assert "Cannot write" in panel.status.message.value
    file.parent.mkdir()
    reject_first(panel, "putative")
    assert {"perhaps", "putative"}.isdisjoint(eq.load_keywords(file).phrases)


def test_those_in_use_come_first_and_a_verdict_moves_no_row():
    words = [Keyword(f"w{number}x", 0.9 if number >= 10 else 0.1, 5, "learned") for number in range(20)]
    panel = KeywordReview(KeywordList(tuple(words)))
    reject_first(panel)
    assert verdicts(panel.keywords) == {"w10x": "rejected"}
    panel.page.value = 1
    assert "w18x" in panel.rows.children[0].children[0].value
