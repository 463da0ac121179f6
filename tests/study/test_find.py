import pytest

import evidenceqa as eq

TRIAL = (
    "METHODS: We randomly assigned 300 adults to zorblax or placebo. "
    "RESULTS: Mortality was significantly lower with zorblax than with placebo (4% vs 11%; P = 0.02). "
    "Zorblax significantly increased walking distance compared with placebo (P < 0.001). "
    "Blood pressure did not differ between the groups (P = 0.61)."
)


@pytest.mark.parametrize(
    ("outcome", "direction", "opposite", "opening"),
    [
        ("mortality", "lower", "higher", "Mortality"),
        ("walking distance", "higher", "lower", "Zorblax"),
        ("blood pressure", "no clear difference", "no clear difference", "Blood"),
    ],
)
def test_the_direction_comes_with_its_sentence_and_turns_with_the_arms(outcome, direction, opposite, opening):
    found = eq.find(TRIAL, outcome=outcome, treatment="zorblax", comparator="placebo")
    assert (found.direction, found.sentence.text.split()[0]) == (direction, opening)
    assert eq.find(TRIAL, outcome=outcome, treatment="placebo", comparator="zorblax").direction == opposite


@pytest.mark.parametrize(("outcome", "treatment"), [("hair loss", "zorblax"), ("mortality", "aspirin")])
def test_what_the_record_did_not_study_is_not_reported(outcome, treatment):
    found = eq.find(TRIAL, outcome=outcome, treatment=treatment, comparator="placebo")
    assert (found.direction, found.sentence) == ("not reported", None)


def test_one_arm_on_both_sides_is_refused():
    with pytest.raises(eq.EvidenceError, match="two different arms"):
        eq.find(TRIAL, outcome="mortality", treatment="Zorblax", comparator="zorblax")
