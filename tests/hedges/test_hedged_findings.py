from dataclasses import replace

import pytest

import evidenceqa as eq
from evidenceqa.evaluation.hedging import compare_findings
from evidenceqa.reading.study import Finding

ABSTRACT = "METHODS: We randomised {} adults. RESULTS: Cough fell. Pain stayed. CONCLUSIONS: Zinc may help."


def study(size, *findings, design="randomised trial"):
    """Each finding is a sentence's index, a verdict, and its flags."""
    read = eq.read_study(ABSTRACT.format(size))
    made = (
        Finding(sentence=read.sentences[at], start=at, outcome="", arm="", verdict=verdict, **flags)
        for at, verdict, flags in findings
    )
    return replace(read, design=design, findings=tuple(made))


@pytest.fixture(scope="module")
def studies():
    primary, hedged = {"primary": True}, {"hedged": True}
    return [
        study(10, (1, "better", {}), (2, "no clear difference", primary), (3, "better", hedged)),
        study(20, (1, "better", {}), (3, "better", {}), design="systematic review"),
    ]


@pytest.mark.parametrize(
    ("grouping", "factual_and_hedged"),
    [
        ("verdict", {"better": (3, 1), "no clear difference": (1, 0)}),
        ("design", {"systematic review": (2, 0), "randomised trial": (2, 1)}),
        ("place", {"primary results": (1, 0), "other results": (2, 0), "conclusions": (1, 1)}),
        ("main result", {"primary: no clear difference": (0, 1), "first reported: better": (1, 0)}),
    ],
)
def test_findings_are_counted_in_their_groups(studies, grouping, factual_and_hedged):
    table = compare_findings(grouping, studies)
    assert {
        row[grouping]: (row.factual, row.hedged) for _, row in table.frame.iterrows()
    } == factual_and_hedged
    assert "demonstration" not in repr(table)


@pytest.mark.parametrize("copies", [1, 5])
def test_the_interval_is_wilson_s_and_a_study_that_repeats_itself_does_not_narrow_it(copies):
    studies = [study(size, *[(3, "better", {"hedged": size < 12})] * copies) for size in range(10, 20)]
    row = compare_findings("verdict", studies).frame.iloc[0]
    assert (row["hedged % low"], row["hedged % high"]) == pytest.approx((5.67, 50.98), abs=0.01)  # 2 of 10


def test_an_answer_s_findings_are_counted_and_the_sample_is_marked():
    findings = eq.ask("Does aspirin prevent heart attack and stroke?", eq.load_sample()).findings
    table = compare_findings("design", findings)
    assert table.frame[["factual", "hedged"]].to_numpy().sum() == len(findings)
    assert "for demonstration" in table.notes[0]


@pytest.mark.parametrize(
    ("grouping", "source", "cause"),
    [("year", [], "Choose from"), ("verdict", [], "no finding"), ("verdict", "a.ris", "Cannot count str")],
)
def test_bad_input_is_refused_with_its_cause(grouping, source, cause):
    with pytest.raises(eq.EvidenceError, match=cause):
        compare_findings(grouping, source)
