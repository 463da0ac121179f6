import math

import pytest

import evidenceqa as eq
from evidenceqa.datasets.findings import LabelledFindings
from evidenceqa.evaluation import readers, score_reader

ABSTRACT = "Tea beat milk on pain (20% vs 40%). Sleep was alike."
FIRST = ABSTRACT[:35]


@pytest.fixture
def one_study(monkeypatch):
    def at(words):
        return [1 + ABSTRACT.index(words), 1 + ABSTRACT.index(words) + len(words)]

    arms = [{"kind": "active", "name": at(name)} for name in ("Tea", "milk")]
    sides = {"first": [0], "second": [1]}
    findings = [
        sides | {"outcome": at("pain"), "verdict": ">", "values": {"0": at("20%"), "1": at("40%")}},
        sides | {"outcome": at("Sleep"), "verdict": "=", "values": {}},
    ]
    sentences = [(0, 0), at(FIRST), at("Sleep was alike.")]
    study = LabelledFindings(
        "x", eq.Record(abstract=ABSTRACT), sentences, {"arms": arms, "findings": findings}
    )
    monkeypatch.setattr(readers, "fetch_findings", lambda split: {"test": [study]}[split])


@pytest.mark.parametrize(
    "finding",
    [
        (FIRST, "better", "20%"),
        ((0, 35), "better", 20),
        {"sentence": "on pain", "verdict": "better", "value": 20.0},
    ],
)
def test_a_reader_is_scored_on_the_test_split_in_any_plain_form(one_study, finding):
    # Both arms are called better. Of four labelled sides, tea's is right and milk's is reversed.
    assert list(score_reader(lambda record, treatment: [finding]).measures.values()) == [
        0.5,
        0.25,
        0.5,
        0,
        1,
        0.5,
        0.5,
    ]


def test_a_reader_that_gives_nothing_has_no_precision(one_study):
    assert math.isnan(score_reader(lambda record, treatment: []).measures["Sides, precision"])


@pytest.mark.parametrize(
    ("reader", "message"),
    [
        (lambda record: [], "function of .record, treatment."),
        (lambda record, treatment: None, "not a list of findings"),
        (lambda record, treatment: ["better"], "no finding"),
        (lambda record, treatment: [(FIRST, "positive")], "the verdict 'positive'"),
        (lambda record, treatment: [("Zebras graze.", "better")], "not in the abstract"),
        (lambda record, treatment: [(0, "better")], "not in the abstract"),
    ],
)
def test_a_faulty_reader_is_told_what_to_give(one_study, reader, message):
    with pytest.raises(eq.EvidenceError, match=message):
        score_reader(reader)


def test_the_built_in_reader_is_scored_offline_on_the_written_studies(monkeypatch, tmp_path):
    monkeypatch.setenv("EVIDENCEQA_MIRROR", str(tmp_path / "absent"))
    scores = score_reader(split="written", limit=6)
    assert scores.measures["Sides, precision"] > 0.5
    assert "6 studies" in str(scores) and "demonstration only" in str(scores)
