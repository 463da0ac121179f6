import json

import pytest

import evidenceqa as eq


@pytest.fixture
def measure(topic, tmp_path):
    """Evaluate a file in which {0} to {7} stand for the sentences' ids."""

    def measure(text, ratios=0.25, encoding="utf-8"):
        for place, sentence in enumerate(topic.sentences):
            text = text.replace(f"{{{place}}}", sentence.id)
        (tmp_path / "system.txt").write_bytes(text.encode(encoding))
        return eq.evaluate({"theirs": tmp_path / "system.txt"}, topic, ratios).scores

    return measure


def scored(separator=",", point="."):
    rows = [["tea", f"{{{place}}}", f"0{point}{9 if place in (1, 2) else place}"] for place in range(8)]
    return "\r\n".join(map(separator.join, reversed(rows)))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("topic,sentence,score\n" + scored(), "utf-8"),
        ("My résumé of run 3\n\nTopic ID;Sentence_id;SCORE\n;;\n" + scored(";", ",") + "\n\n", "cp1252"),
        ("topic\tsentence\tscore\n" + scored("\t"), "utf-16"),
        ("topic, sentence, score\n" + scored(", "), "utf-8-sig"),
    ],
)
def test_scores_give_one_result_however_the_table_was_saved(measure, text, encoding):
    assert measure(text, encoding=encoding).loc[0, ["F", "ROC area"]].tolist() == [1, 1]


def test_chosen_sentences_may_differ_by_ratio(measure):
    text = "topic,ratio,sentence\ntea,0.1,{1}\ntea,0.2,{1}\ntea,0.2,{2}\n"
    assert measure(text, [0.1, 0.2])["recall"].tolist() == [0.5, 1]


def test_free_text_is_read_from_json_or_json_lines(measure):
    row = {"topic": "tea", "text": "Tea caused insomnia. Tea eased headache in 60% of them."}
    for text in (json.dumps([row], indent=2), json.dumps(row) + "\n\n"):
        assert measure(text).loc[0, "ROUGE-Lsum F (extract)"] == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("paper,value\n1,2", "columns paper,value. It needs a topic column"),
        ("topic,sentence,weight\n" + scored(), "columns sentence, topic, weight"),
        ("topic,sentence\ncoffee,{1}", "no rows for 1 of the 1 topics"),
        ("topic,sentence\ntea,9:9", "'9:9', which topic tea does not have"),
        ("topic,ratio,sentence\ntea,0.1,{1}", "at ratio 0.25"),
        ("topic,sentence,score\ntea,{1},1", "1 of the 8 sentences"),
        ("topic,sentence,score\n" + scored().replace("0.7", "high"), "'high', which is not a number"),
        ("topic,text\ntea,Tea helps, a little", "quotation marks"),
        ('{"topic": "tea"', "JSON"),
        ("[1, 2]", "JSON"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(measure, text, message):
    with pytest.raises(eq.EvidenceError, match=message):
        measure(text)


def test_a_missing_file_is_named(topic, tmp_path):
    with pytest.raises(eq.EvidenceError, match=r"absent\.csv"):
        eq.evaluate({"theirs": str(tmp_path / "absent.csv")}, topic)
