import pytest

import evidenceqa as eq
from evidenceqa.sources.files import Pasted


def pasted(text):
    return [(record.title, record.abstract) for record in eq.read(Pasted(text))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Pain fell.", [("", "Pain fell.")]),
        ("Pain fell", [("", "Pain fell")]),
        ("Pain fell in\nGermany and\nSpain.", [("", "Pain fell in Germany and Spain.")]),
        ("Pain fell.\n\nSleep rose.", [("", "Pain fell."), ("", "Sleep rose.")]),
        ("METHODS: Rest.\n---\nRESULTS: Pain fell.", [("", "METHODS: Rest."), ("", "RESULTS: Pain fell.")]),
        (
            "Rest for sprains\nPain fell.\n\nDoes ice help?\n\nAbstract\nIt did not.",
            [("Rest for sprains", "Pain fell."), ("Does ice help?", "It did not.")],
        ),
        ("Title: Rest.\nAbstract: Pain fell.", [("Rest.", "Pain fell.")]),
        (
            "Background: Sprains hurt.\n\nResults: Pain fell.\n\nSleep rose.\n\nConclusions: Rest.\n\n"
            "Background: Ice is cold.\n\nResults: It did not help.",
            [
                ("", "Background: Sprains hurt.\n\nResults: Pain fell.\n\nSleep rose.\n\nConclusions: Rest."),
                ("", "Background: Ice is cold.\n\nResults: It did not help."),
            ],
        ),
        (
            "Rest for sprains\n\nAbstract\n\nMethods\n\nWe gave rest.\n\nResults\nPain fell.",
            [("Rest for sprains", "Methods: We gave rest.\n\nResults: Pain fell.")],
        ),
        (
            "We screened by title, abstract, and full\ntext, and found, in all, ten trials.",
            [("", "We screened by title, abstract, and full text, and found, in all, ten trials.")],
        ),
        (
            "Pain fell, then rose.\nSleep rose, then fell.",
            [("", "Pain fell, then rose. Sleep rose, then fell.")],
        ),
        ("<p>Pain <b>fell</b>.</p>", [("", "Pain fell.")]),
    ],
)
def test_pasted_prose_is_parted_into_abstracts(text, expected):
    assert pasted(text) == expected


def test_labelled_lines_give_the_citation():
    records = eq.read(Pasted("Pain fell.\nPMID: 12\nDOI: 10.1000/ab1\n\nSleep rose.\nPMID: 13"))
    assert list(records) == [
        eq.Record(abstract="Pain fell.", pmid=12, doi="10.1000/ab1"),
        eq.Record(abstract="Sleep rose.", pmid=13),
    ]


def test_a_list_of_pmids_gives_records_to_fetch():
    records = eq.read(Pasted("12, 13\nPMID: 14"))
    assert [record.pmid for record in records] == ["12", "13", "14"]
    assert records.report.fetchable == 3


def test_an_abstract_saved_as_a_text_file_is_read(tmp_path):
    text = (
        "We gave rest to forty adults with a sprain, and ice to forty more. Pain fell much faster with rest."
    )
    (tmp_path / "one.txt").write_text(text)
    assert eq.read(tmp_path / "one.txt")[0].abstract == text


def test_empty_text_is_refused():
    with pytest.raises(eq.EvidenceError, match="pasted text: it is empty"):
        eq.read(Pasted(" \n"))
