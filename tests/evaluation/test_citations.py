import pytest

import evidenceqa as eq
from evidenceqa.evaluation import read_topics

ABSTRACTS = """
[[abstracts]]
pmid = 10636142
authors = ["Goadsby PJ"]
year = 2000
doi = "10.1000/tea(1)2"
abstract = "Tea eased headache."
[[abstracts]]
pmid = 2
abstract = "Coffee raised blood pressure."
[[abstracts]]
pmid = 3
abstract = "Milk did nothing."
[[abstracts]]
pmid = 4
title = "A letter"
"""


@pytest.fixture
def read(tmp_path):
    def topic(summary, more=""):
        file = tmp_path / "topics.toml"
        file.write_text(f'question = "Tea?"\nsummary = """{summary}"""\n{more}\n{ABSTRACTS}', "utf-8")
        return read_topics(file)[0]

    return topic


@pytest.mark.parametrize(
    ("citation", "pmids"),
    [
        ("(Goadsby 2000, PMID 10636142)", ("10636142",)),
        ("(Lee 1999, PMID 3)", ("3",)),
        ("[PMID 2 and 3]", ("2", "3")),
        ("(PMIDs: 2; 3, and 10636142)", ("2", "3", "10636142")),
        ("[10636142]", ("10636142",)),
        ("(PMID 10636142, 2000)", ("10636142",)),
        ("(see Goadsby et al., 2000)", ("10636142",)),
        ("(Goadsby 2000; PMID 3)", ("3", "10636142")),
        ("(doi:10.1000/TEA(1)2)", ("10636142",)),
        ("(https://pubmed.ncbi.nlm.nih.gov/10636142/)", ("10636142",)),
    ],
)
def test_a_citation_ties_its_own_sentence_and_leaves_the_wording(read, citation, pmids):
    first, second = read(f"Tea helps {citation}. Coffee does not [PMID 2].").passages
    assert (first.text, first.pmids) == ("Tea helps.", pmids)
    assert second.pmids == ("2",)


def test_results_beside_a_citation_stay_and_are_no_pmids(read):
    (passage,) = read("Tea helps (RR 0.5; PMID 3, 80 adults) in 5 [2-9] days.").passages
    assert passage.pmids == ("3",)
    assert "RR 0.5" in passage.text and "80 adults" in passage.text


@pytest.mark.parametrize(
    "summary", ["[PMID 3] Milk is idle.", "Milk is idle.\n\n[PMID 3]", "Milk is idle. PMID 3."]
)
def test_a_citation_before_or_beneath_its_sentence_counts(read, summary):
    assert [(own.text, own.pmids) for own in read(summary).passages] == [("Milk is idle.", ("3",))]


@pytest.mark.parametrize(
    "citation", ["[7]", "[5-7]", "(Lee 1999)", "(PMID ?)", "(doi:10.1000/x)", "Lee et al. (1999)"]
)
def test_a_citation_that_cannot_be_tied_is_named_and_never_takes_the_next_study(read, citation, caplog):
    topic = read(f"Tea helps {citation}. Coffee does not [PMID 2].")
    assert [passage.pmids for passage in topic.passages] == [(), ("2",)]
    assert citation in caplog.text
    assert citation in str(eq.evaluate("lead", topic, 0.5).table())


def test_only_cited_or_listed_abstracts_join_and_the_rest_are_counted(read):
    topic = read("Coffee does not help [PMID 2].", "pmids = [3]")
    assert [record.pmid for record in topic.records] == ["2", "3"]
    assert "leaves out 2 records" in topic.notes[0]


def test_a_summary_that_cites_nothing_has_every_record_with_an_abstract(read):
    topic = read("Tea helps.")
    assert [record.pmid for record in topic.records] == ["10636142", "2", "3"]
    assert "1 record with no abstract" in topic.notes[0]


def test_a_record_with_no_pmid_is_cited_by_its_author(read, tmp_path):
    entry = "TY  - JOUR\nAU  - {0}, A.\nPY  - 1999\nTI  - On {1}\nAB  - {1} eased headache.\nER  - \n"
    (tmp_path / "refs.ris").write_text(entry.format("Kim", "Cocoa") + entry.format("Lee", "Water"), "utf-8")
    topic = read("It eased headache (Lee 1999).", 'files = ["refs.ris"]')
    assert [sentence.text for sentence in topic.sentences] == ["Water eased headache."]
    assert topic.passages[0].pmids == ("r1",)
