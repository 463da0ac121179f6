import json
from dataclasses import replace

import pytest
from eutils_server import EUtilities

import evidenceqa as eq
from evidenceqa.evaluation import correct_match, match_summary, matching_agreement, read_topics, save_topics
from evidenceqa.topics import Passage, list_sentences

HAND_WRITTEN = '''
question = "Does tea help headache?"
summary = """
A trial tested tea in 80 adults. Their headache eased in 60% [PMID 1].

Among nurses, coffee raised blood pressure. (PMID: 2) Zebras graze.
"""
'''
EXTRACT = [
    "We randomised 80 adults to tea or water.",
    "Tea eased headache in 60% of them.",
    "We followed 500 nurses for 9 years.",
    "Coffee raised blood pressure.",
]


def inline(topic):
    return "".join(f'[[abstracts]]\npmid = {r.pmid}\nabstract = "{r.abstract}"\n' for r in topic.records)


def matched(topic, *passages):
    return [sentence.text for sentence in match_summary(replace(topic, passages=passages)).extract]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "topics.toml"


def test_a_summary_sentence_is_matched_only_within_the_abstracts_that_it_cites(topic):
    assert matched(topic, Passage("Headache did not change with coffee.")) == [
        "Coffee did not change headache."
    ]
    assert matched(topic, Passage("Blood pressure rose with coffee.", ("1",))) == []


def test_a_sentence_whose_content_is_split_gets_two_matches(topic):
    assert matched(topic, Passage("In 80 randomised adults, 60% had their headache eased.")) == EXTRACT[:2]


def test_a_concept_is_matched_under_another_name(topic):
    records = (eq.Record(abstract="Fractures fell. Myocardial infarction fell."),)
    topic = replace(topic, records=records, sentences=list_sentences(records))
    assert matched(topic, Passage("Fewer heart attacks.")) == ["Myocardial infarction fell."]


def test_a_hand_written_file_becomes_an_extract(topic, file):
    file.write_text(HAND_WRITTEN + inline(topic), "utf-8")
    (own,) = read_topics(file)
    assert [passage.pmids for passage in own.passages] == [("1",), ("1",), ("2",), ("2",)]
    assert own.passages[1].text == "Their headache eased in 60%."
    assert own.passages[3].matches == ()
    assert [sentence.text for sentence in own.extract] == EXTRACT
    assert "matched automatically, not checked" in str(eq.evaluate("lead", file).table())


def test_abstracts_come_from_a_file_beside_it_or_from_pubmed(topic, file):
    file.with_name("refs.nbib").write_text(
        f"PMID- 1\nTI  - Tea.\nAB  - {topic.records[0].abstract}\n", "utf-8"
    )
    file.write_text(HAND_WRITTEN + 'files = ["refs.nbib"]', "utf-8")
    with EUtilities([replace(topic.records[1], title="Coffee.")]) as server:
        pubmed = eq.PubMed(base_url=server.url, cache=False)
        assert [sentence.text for sentence in read_topics(file, pubmed=pubmed)[0].extract] == EXTRACT
        file.write_text(HAND_WRITTEN, "utf-8")
        with pytest.raises(eq.EvidenceError, match="no abstract for PMID 1"):
            read_topics(file, pubmed=pubmed)


def test_corrections_are_saved_and_never_matched_again(topic, tmp_path):
    corrected = correct_match(correct_match(match_summary(topic), 0, [topic.sentences[3].id]), 1, [])
    (loaded,) = read_topics(save_topics([corrected], tmp_path / "saved.json"))
    assert loaded == corrected
    assert [sentence.text for sentence in loaded.extract] == ["Tea may help headache."]
    assert loaded.labelling == "model-labelled, extracts matched automatically, all checked by the user"


def test_an_exported_benchmark_has_stable_ids_and_reads_back_the_same(tmp_path):
    topics = eq.load_sample().topics
    path = save_topics(topics, tmp_path / "sample.json")
    assert (
        json.loads(path.read_bytes())["topics"][0]["sentences"][0]["id"] == f"11932058:{len('OBJECTIVE: ')}"
    )
    assert read_topics(path) == topics


def test_saved_labels_are_not_laid_on_an_abstract_that_changed(topic, tmp_path):
    path = save_topics([topic], tmp_path / "saved.json")
    path.write_text(path.read_text("utf-8").replace("We randomised 80", "Of 80", 1), "utf-8")
    with pytest.raises(eq.EvidenceError, match="not those of its abstracts"):
        read_topics(path)


def test_agreement_counts_sentences(make_topic):
    # Matching finds sentences 1 and 2. Kappa: (6/8 - 40/64) / (1 - 40/64).
    found = matching_agreement([make_topic(extract=(1, 6))]).frame.iloc[0]
    assert found[["precision", "recall", "kappa"]].tolist() == pytest.approx([0.5, 0.5, 1 / 3])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('summary = "Tea helps."', "has no question"),
        ('question = "Tea?"\nsummary = "Tea helps."', "has no abstract"),
        ('question = "Tea?"\nsumary = "Tea helps."', "the key 'sumary'"),
        ("question: Tea?", "line 1"),
        ('{"format": 2, "topics": []}', "newer"),
        ('{"topics": [3]}', "not a file of topics"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(file, text, message):
    file.write_text(text, "utf-8")
    with pytest.raises(eq.EvidenceError, match=message):
        read_topics(file)
