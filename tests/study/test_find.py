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


def both_ways(text, outcome, treatment, comparator):
    names = [(treatment, comparator), (comparator, treatment)]
    return [eq.find(text, outcome=outcome, treatment=a, comparator=b).direction for a, b in names]


@pytest.mark.parametrize(
    ("outcome", "treatment", "comparator"),
    [
        ("blood glucose", "zorblax", "placebo"),
        ("travelling distance", "zorblax", "placebo"),
        ("mortality", "quindle", "placebo"),
        ("mortality", "zorblax", "aspirin"),
        ("mortality", "zorblax", "no exercise"),
        ("mortality", "zorblax", "baseline"),
        ("mortality", "zorblax 10 mg", "zorblax 20 mg"),
    ],
)
def test_a_near_miss_is_not_reported_from_either_side(outcome, treatment, comparator):
    assert both_ways(TRIAL, outcome, treatment, comparator) == ["not reported"] * 2


def test_groups_that_are_no_treatments_in_people_are_compared_by_their_names():
    text = (
        "Rats were housed in bright cages or dim cages. "
        "Weight gain was greater in bright cages than in dim cages (P = 0.01)."
    )
    assert both_ways(text, "weight gain", "bright cages", "dim cages") == ["higher", "lower"]
    assert both_ways(text, "weight gain", "bright cages", "noisy cages") == ["not reported"] * 2


def test_what_everyone_did_is_not_set_against_placebo():
    text = TRIAL.replace("300 adults", "300 adults, who all did daily exercise,")
    assert both_ways(text, "mortality", "exercise", "placebo") == ["not reported"] * 2


@pytest.mark.parametrize(("treatment", "comparator"), [("aspirin", "placebo"), ("zorblax", "aspirin")])
def test_a_drug_that_every_arm_got_is_no_arm(treatment, comparator):
    text = TRIAL.replace("RESULTS:", "All patients also took aspirin. RESULTS:")
    assert both_ways(text, "mortality", treatment, comparator) == ["not reported"] * 2


def test_an_outcome_that_was_only_measured_is_not_reported():
    text = TRIAL.replace("RESULTS:", "We also recorded sleep quality. RESULTS:")
    assert eq.find(text, outcome="sleep quality", treatment="zorblax").direction == "not reported"


@pytest.mark.parametrize("outcome", ["death", "deaths", "the rate of mortality at one year"])
def test_an_outcome_may_be_asked_in_other_words(outcome):
    assert both_ways(TRIAL, outcome, "zorblax", "control") == ["lower", "higher"]


@pytest.mark.parametrize(
    ("written", "asked"),
    [("ROM", "range of motion"), ("Knee flexion", "knee flexion angle (KFA)"), ("KFA", "knee flexion angle")],
)
def test_an_outcome_may_be_abbreviated(written, asked):
    text = f"{TRIAL} {written} was significantly greater with zorblax than with placebo (P = 0.01)."
    assert both_ways(text, asked, "zorblax", "placebo") == ["higher", "lower"]


def test_a_cost_has_a_direction_though_it_is_no_clinical_outcome():
    text = f"{TRIAL} Costs were significantly higher with zorblax than with placebo (P = 0.01)."
    assert both_ways(text, "costs", "zorblax", "placebo") == ["higher", "lower"]


@pytest.mark.parametrize(
    ("comparator", "directions"),
    [
        ("control", ["lower", "higher"]),
        ("Tylenol", ["lower", "higher"]),
        ("placebo", ["not reported"] * 2),
        ("no treatment", ["not reported"] * 2),
    ],
)
def test_the_other_of_two_drugs_is_the_control_but_is_no_placebo(comparator, directions):
    text = TRIAL.replace("placebo", "paracetamol")
    assert both_ways(text, "mortality", "zorblax", comparator) == directions


def test_a_control_may_be_described_by_what_it_lacked():
    text = (
        "METHODS: We randomly assigned 80 adults to a music group or a control group. "
        "RESULTS: Anxiety was significantly lower in the music group than in the control group (P = 0.01)."
    )
    assert both_ways(text, "anxiety", "music", "no music") == ["lower", "higher"]


def test_each_pair_of_three_arms_has_its_own_direction():
    text = (
        "METHODS: We randomly assigned 300 adults to naproxen, colchicine or placebo. "
        "RESULTS: Pain was significantly lower with naproxen than with placebo (P = 0.01). "
        "Pain did not differ between colchicine and placebo (P = 0.70)."
    )
    assert both_ways(text, "pain", "naproxen", "placebo") == ["lower", "higher"]
    assert both_ways(text, "pain", "colchicine", "placebo") == ["no clear difference"] * 2


def test_a_comparator_may_go_unnamed_but_before_and_after_is_no_comparison():
    trial = "In this randomised trial, aspirin significantly reduced stroke (RR 0.70, 95% CI 0.55 to 0.90)."
    series = "In this open, single-arm study, 20 adults took aspirin. Pain fell from baseline (P = 0.01)."
    assert both_ways(trial, "stroke", "aspirin", "control") == ["lower", "higher"]
    assert both_ways(series, "pain", "aspirin", "control") == ["not reported"] * 2


@pytest.mark.parametrize("text", ["", "Die Sterblichkeit war unter Aspirin niedriger als unter Placebo."])
def test_a_text_that_cannot_be_read_reports_nothing(text):
    assert eq.find(text, outcome="mortality", treatment="aspirin").direction == "not reported"


@pytest.mark.parametrize(
    "text",
    [
        "Die Ratten wurden in bright cages oder in dim cages gehalten, und sie wurden jeden Tag gewogen. "
        "Der weight gain war in den bright cages deutlich höher als in den dim cages (P = 0.01).",
        "Weight gain was greater in bright cages than in dim cages (P = 0.01). " + "The rats slept. " * 2600,
    ],
    ids=["not English", "too long"],
)
def test_a_text_that_is_not_read_for_findings_reports_nothing(text):
    assert (
        eq.find(text, outcome="weight gain", treatment="bright cages", comparator="dim cages").sentence
        is None
    )
