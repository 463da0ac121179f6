import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_studies import GOUT, claims, study, trial

import evidenceqa as eq

HEAD_TO_HEAD = "zorblax or quenzol"
MISREAD = pytest.mark.xfail(reason="the reader needs more labelled examples of this kind", strict=True)


@pytest.mark.parametrize(
    ("result", "section", "label"),
    [
        ("Pain was lower with zorblax than with placebo.", "benefits", "Better than placebo"),
        ("Relapse was more common with placebo than with zorblax.", "benefits", "Better than placebo"),
        ("Pain was higher with zorblax than with placebo.", "harms", "Worse than placebo"),
        (
            "Pain did not differ between the groups.",
            "no clear difference",
            "No clear difference from placebo",
        ),
        (
            "Nausea was more common with zorblax than with placebo.",
            "side effects",
            "Side effects: more than placebo",
        ),
        (
            "Adverse events were similar in the two groups.",
            "side effects",
            "Side effects: similar to placebo",
        ),
        ("Zorblax was well tolerated.", "side effects", "Side effects"),
        ("Zorblax was less effective than placebo.", "harms", "Worse than placebo"),
        (
            "Zorblax reduced pain but increased mortality.",
            "direction unclear",
            "Results · pain: better than placebo; mortality: worse than placebo",
        ),
        (
            "Zorblax cut flares (RR 0.90, 95% CI 0.70 to 1.20).",
            "no clear difference",
            "No clear difference from placebo",
        ),
    ],
)
def test_the_table_of_sections(result, section, label):
    design, quote = eq.ask(GOUT, trial(result)).studies[0].quotes
    assert (design.section, design.label) == ("context", "")
    assert (quote.section, quote.label) == (section, label)


@pytest.mark.parametrize(
    ("result", "zorblax", "quenzol"),
    [
        ("Zorblax was superior to quenzol.", "Better than quenzol", "Worse than zorblax"),
        ("Compared with quenzol, zorblax reduced pain.", "Better than quenzol", "Worse than zorblax"),
        ("Zorblax was less effective than quenzol.", "Worse than quenzol", "Better than zorblax"),
        ("Pain was significantly lower in the zorblax group.", "Better than quenzol", "Worse than zorblax"),
        (
            "Zorblax was non-inferior to quenzol.",
            "Non-inferior to quenzol",
            "No clear difference from zorblax",
        ),
        (
            "Zorblax caused more nausea than quenzol.",
            "Side effects: more than quenzol",
            "Side effects: fewer than zorblax",
        ),
        (
            "The difference in pain was significant.",
            "Result, direction unclear",
            "Result, direction unclear",
        ),
    ],
)
def test_the_side_is_the_asked_treatments(result, zorblax, quenzol):
    record = trial(result, "Both zorblax and quenzol were taken daily.", arms=HEAD_TO_HEAD)
    assert claims(eq.ask(GOUT, record)) == [zorblax]
    assert claims(eq.ask("Does quenzol help gout?", record)) == [quenzol]


def test_a_result_for_another_arm_is_not_quoted():
    record = trial(
        "Pain was lower with quenzol than with placebo.",
        "Zorblax did not differ from placebo.",
        arms="zorblax, quenzol or placebo",
    )
    assert claims(eq.ask(GOUT, record)) == ["No clear difference from placebo"]


def test_a_change_within_one_arm_never_speaks_for_a_controlled_trial():
    record = trial(
        "Pain improved from baseline in the zorblax group (p < 0.01).",
        "Pain did not differ between zorblax and placebo.",
    )
    assert claims(eq.ask(GOUT, record, ratio=1)) == [
        "Change within one arm, not a comparison",
        "No clear difference from placebo",
    ]
    assert claims(eq.ask(GOUT, record, words=12)) == ["No clear difference from placebo"]


def test_that_both_drugs_worked_is_no_benefit_over_either():
    record = trial("Both zorblax and quenzol reduced pain.", arms=HEAD_TO_HEAD)
    assert claims(eq.ask(GOUT, record)) == ["Change within one arm, not a comparison"]


def test_an_uncontrolled_trial_is_marked_as_no_comparison():
    record = study(
        "In this open-label, single-arm, uncontrolled study, 30 adults with gout all received zorblax.",
        "Pain improved from baseline by 40%.",
    )
    assert claims(eq.ask(GOUT, record)) == ["Improved within one arm, not a comparison"]


def test_non_inferiority_is_flagged_and_its_failure_is_not_called_no_difference():
    record = trial(
        "Zorblax did not meet the margin for non-inferiority to quenzol.",
        arms=HEAD_TO_HEAD,
        title="Zorblax or quenzol for gout: a non-inferiority trial",
    )
    answer = eq.ask(GOUT, record)
    assert "no clear difference" not in {finding.verdict for finding in answer.findings}
    assert answer.cards[0].non_inferiority


def test_abbreviations_are_explained_beside_the_quote_and_never_inside_it():
    record = trial("Pain was lower with ZBX than with placebo.", arms="zorblax (ZBX) or placebo")
    quote = eq.ask(GOUT, record).sentences[-1]
    assert quote.text == "Pain was lower with ZBX than with placebo."
    assert [(note.term, note.meaning) for note in quote.notes] == [("ZBX", "zorblax")]


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize(
    "question", ["Is {} effective for migraine?", "Does {} help migraine?", "{} for migraine"]
)
def test_a_bare_abstract_is_read_by_the_shipped_models(method, question):
    record = eq.Record(
        abstract="Zorblax was significantly more effective than quenzol in relieving migraine."
    )
    winner, loser = (eq.ask(question.format(name), record, method=method) for name in ("zorblax", "quenzol"))
    assert [quote.section for quote in (*winner.sentences, *loser.sentences)] == ["benefits", "harms"]


@pytest.mark.parametrize(
    "result",
    [
        pytest.param("Zorblax combined with rest relieved pain more than quenzol.", marks=MISREAD),
        "Relief came in 53% and 73% with quenzol and zorblax, respectively (P < 0.05, quenzol vs zorblax).",
        "We recommend zorblax gel 2% or quenzol cream 0.75% as the preferred treatment.",
        pytest.param("Zorblax failed more often as a short course than as a long course.", marks=MISREAD),
        "Stopping zorblax reduced dizzy spells.",
    ],
)
def test_where_the_wording_does_not_bear_out_a_direction_none_is_claimed(result):
    record = trial(result, "Both zorblax and quenzol were taken daily.", arms=HEAD_TO_HEAD)
    assert claims(eq.ask(GOUT, record)) == ["Result, direction unclear"]


def test_each_member_of_an_asked_class_keeps_its_own_result():
    record = study(
        "Terbinafine was more effective than placebo for ringworm.",
        "Ketoconazole was less effective than placebo for ringworm.",
    )
    quotes = eq.ask("Which oral antifungal is best for ringworm?", record).sentences
    assert [(q.treatment, q.section) for q in quotes] == [
        ("terbinafine", "benefits"),
        ("ketoconazole", "harms"),
    ]


@pytest.mark.parametrize(
    "result",
    [
        "Avoiding zorblax significantly reduced pain.",
        pytest.param("Reducing the dose of zorblax significantly reduced pain.", marks=MISREAD),
        "Switching from zorblax to quenzol significantly reduced pain.",
        "Zorblax discontinuation significantly reduced pain.",
    ],
)
def test_taking_the_treatment_away_is_no_benefit_of_it(result):
    answer = eq.ask(GOUT, trial(result, arms=HEAD_TO_HEAD))
    assert len(answer.studies) + len(answer.excluded) == 1
    assert "better" not in {finding.verdict for finding in answer.findings}


def verdicts(result):
    """Those for zorblax in a trial against quenzol."""
    return {f.verdict for f in eq.ask(GOUT, trial(result, arms=HEAD_TO_HEAD)).findings}


def test_a_trial_of_stopping_a_treatment_is_indirect_unless_that_is_the_question():
    record = trial(
        "Pain was lower with zorblax discontinuation than with usual care.",
        arms="zorblax discontinuation or usual care",
        title="Zorblax discontinuation in gout",
    )
    answer = eq.ask(GOUT, record)
    assert "stopping" in answer.cards[0].indirect
    assert claims(answer) == ["Result, direction unclear"]
    assert claims(eq.ask("Does zorblax discontinuation help gout?", record)) == ["Better than usual care"]


@pytest.mark.parametrize(
    "result",
    [
        "Zorblax failed to meet the prespecified criterion for non-inferiority to quenzol.",
        "The difference between zorblax and quenzol exceeded the non-inferiority margin.",
        pytest.param("Zorblax was not equivalent to quenzol.", marks=MISREAD),
    ],
)
def test_failed_non_inferiority_is_not_shown_as_no_difference(result):
    assert verdicts(result) in ({"unclear"}, {"evidence lacking"}, {"differs"})


def test_the_symptom_that_is_treated_is_no_side_effect():
    record = trial("Vomiting was rarer with zorblax than with placebo (P = 0.01).", condition="nausea")
    assert claims(eq.ask("Does zorblax prevent vomiting?", record)) == ["Better than placebo"]


@MISREAD
def test_lower_scores_on_an_unexplained_scale_claim_nothing():
    record = trial("Mean subquotient scores were lower with zorblax than with placebo (P = 0.01).")
    assert claims(eq.ask(GOUT, record)) == ["Result, direction unclear"]


def test_more_deaths_than_with_another_drug_is_worse():
    record = trial("More patients died with zorblax than with quenzol (P = 0.01).", arms=HEAD_TO_HEAD)
    assert claims(eq.ask(GOUT, record)) == ["Worse than quenzol"]


def test_a_comparison_of_other_groups_is_not_credited_to_an_arm():
    record = trial(
        "Zorblax and placebo gave similar pain scores.",
        "Flares were fewer in the low target group than in the high target group (P = 0.01).",
    )
    labels = claims(eq.ask(GOUT, record, ratio=1))
    assert "No clear difference from placebo" in labels
    assert "Better than placebo" not in labels


def test_a_result_of_a_drug_in_no_arm_is_not_credited():
    record = trial("Zorblax and placebo gave similar pain scores.", "Alprazolam was better than placebo.")
    assert claims(eq.ask(GOUT, record, ratio=1)) == ["No clear difference from placebo"]


def test_a_question_on_stopping_a_treatment_finds_its_withdrawal():
    record = trial(
        "Flares were more common with zorblax withdrawal than with usual care.",
        arms="zorblax withdrawal or usual care",
    )
    assert claims(eq.ask("Does stopping zorblax help gout?", record)) == ["Worse than usual care"]


DRUGS = ["aspirin", "naproxen", "colchicine", "prednisone", "placebo"]
RESULTS = [
    "Pain was lower with {} than with {} (12% vs 30%; P = 0.01).",
    "More patients died on {} than on {} (RR 1.8, 95% CI 1.2 to 2.7).",
    "Relapse did not differ between {} and {}.",
    "Nausea occurred in 9 of 50 given {} and 4 of 50 given {}.",
    "Compared with {}, {} may improve sleep but raised urate.",
    "For swelling, {} was non-inferior to {}.",
]


@given(
    st.permutations(DRUGS),
    st.lists(st.tuples(st.sampled_from(RESULTS), st.permutations(range(3))), max_size=4),
)
def test_swapping_treatment_and_comparator_mirrors_every_finding(drugs, results):
    one, other, third, *_ = drugs
    written = [frame.format(*(drugs[arm] for arm in order)) for frame, order in results]
    record = trial(RESULTS[0].format(one, other), *written, arms=f"{one}, {other} or {third}")
    there, back = (
        [f for f in eq.ask(GOUT, record, treatment=own, comparator=rival).findings if f.comparator == rival]
        for own, rival in ((one, other), (other, one))
    )
    opposite = {"better": "worse", "worse": "better"}
    assert there
    assert [
        (f.sentence, f.outcome, opposite.get(f.verdict, f.verdict), f.value, f.effect) for f in there
    ] == [(f.sentence, f.outcome, f.verdict, f.comparator_value, f.effect) for f in back]


def test_findings_are_all_there_whatever_the_length_and_follow_the_included_studies():
    helped = trial("Pain was lower with zorblax than with placebo.", pmid="1")
    retracted = trial("More died on zorblax than on placebo (P = 0.01).", pmid="2", retraction_in=("3",))
    answer = eq.ask(GOUT, [helped, retracted], words=1)
    assert (answer.sentences, [f.verdict for f in answer.findings]) == ([], ["better"])
    assert [f.verdict for f in answer.restore("2").drop("1").findings] == ["worse"]


def test_a_harm_of_adding_the_treatment_is_kept_where_it_was_also_given_alone():
    record = trial(
        "Pain was lower with aspirin alone than with placebo.",
        "Bleeding was more common with aspirin plus clopidogrel than with clopidogrel alone (P = 0.01).",
        arms="aspirin alone, clopidogrel alone, aspirin plus clopidogrel, or placebo",
    )
    findings = eq.ask("Does aspirin help gout?", record).findings
    assert [(f.verdict, f.comparator) for f in findings] == [
        ("better", "placebo"),
        ("worse", "clopidogrel alone"),
    ]


@pytest.mark.parametrize(
    ("arms", "result"),
    [
        ("aspirin, warfarin or placebo", "Aspirin and warfarin each reduced pain compared with placebo."),
        (
            "aspirin alone or aspirin plus warfarin",
            "Pain was lower with aspirin plus warfarin than with aspirin alone.",
        ),
    ],
)
def test_a_trial_that_does_not_compare_the_two_drugs_is_never_direct_for_them(arms, result):
    for one, other in (("aspirin", "warfarin"), ("warfarin", "aspirin")):
        answer = eq.ask(GOUT, trial(result, arms=arms), treatment=one, comparator=other)
        assert len(answer.studies) + len(answer.excluded) == 1
        assert [card for card in answer.studies if card.direct] == []
