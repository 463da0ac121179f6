import json

import pytest
from made_up_studies import GOUT, review, study, trial

import evidenceqa as eq
from evidenceqa.answer.card import OUTRUNS
from evidenceqa.answer.table import first_screen
from evidenceqa.display.table import absolute_words, effect_words, lay_out
from evidenceqa.reading.outcomes import name_outcome

HELPED = "Pain was lower with zorblax than with placebo."
DIED = "More patients died with zorblax than with placebo (P = 0.01)."
NAUSEA = "Nausea was more common with zorblax than with placebo (P = 0.01)."


def rows(answer):
    return [(row.heading, row.name, [finding.verdict for finding in row.findings]) for row in answer.outcomes]


def first_line(*results, question=GOUT, **how):
    return eq.ask(question, trial(*results, **how)).outcomes[0].lines[0]


@pytest.mark.parametrize(
    "wordings",
    [
        ("deaths", "all-cause mortality", "survival", "risk of death from any cause", "30-day mortality"),
        ("cardiovascular mortality", "death from cardiovascular causes", "rate of cardiovascular deaths"),
        ("major haemorrhage", "major bleeding episodes"),
        ("death or stroke", "stroke or death", "composite of stroke and death"),
        ("incidence of gout flares", "gout flares at 12 weeks"),
    ],
)
def test_wordings_of_one_outcome_share_a_key(wordings):
    assert len({name_outcome(words).key for words in wordings}) == 1


def test_different_outcomes_never_do():
    different = "death; cardiovascular death; sudden death; death or stroke; death from stroke; stroke; "
    different += "non-fatal stroke; progression-free survival; bleeding; major bleeding; pain; pain-free"
    assert len({name_outcome(words).key for words in different.split("; ")}) == 12


def test_the_table_goes_by_comparator_and_outcome_with_the_strongest_study_first():
    small = trial("All-cause mortality did not differ between zorblax and placebo.", size=40)
    large = trial(
        "Fewer had a flare with zorblax than with placebo (P = 0.001).",
        DIED,
        NAUSEA,
        size=4000,
    )
    active = trial("Pain was lower with naproxen than with zorblax.", arms="zorblax or naproxen")
    assert rows(eq.ask("Does zorblax reduce deaths in gout?", [small, active, large]))[:2] == [
        ("Compared with placebo", "death from any cause", ["worse", "no clear difference"]),
        ("Compared with placebo", name_outcome("flare").name, ["better"]),
    ]
    assert rows(eq.ask(GOUT, [active, large]))[-2:] == [
        ("Compared with naproxen", "pain", ["worse"]),
        ("Side effects, compared with placebo", "nausea", ["worse"]),
    ]


def test_what_works_goes_by_treatment():
    other = trial(
        "Pain did not differ between colchicine and placebo.", arms="colchicine or placebo", size=30
    )
    assert rows(eq.ask("What works for gout?", [other, trial(HELPED, size=900)])) == [
        ("Zorblax", "pain", ["better"]),
        ("Colchicine", "pain", ["no clear difference"]),
    ]


def test_a_study_s_first_line_is_its_primary_outcome_in_all_patients():
    line = first_line(
        "In a subgroup of women, zorblax reduced pain.",
        "Swelling was less with zorblax than with placebo.",
        "The primary outcome, pain at four weeks, did not differ between zorblax and placebo.",
    )
    assert (line.outcome, line.finding.verdict, line.finding.subgroup) == (
        "pain",
        "no clear difference",
        False,
    )


def test_a_result_that_the_conclusion_repeats_is_one_line():
    record = trial(
        "Pain scores were lower with zorblax than with placebo (2.1 vs 3.4, P = 0.01).",
        "CONCLUSIONS: Zorblax reduces pain, and is effective in gout.",
    )
    (row,) = eq.ask(GOUT, record).outcomes
    assert [(finding.value, finding.comparator_value) for finding in row.findings] == [("2.1", "3.4")]


def test_two_studies_unnamed_primary_outcomes_do_not_share_a_row():
    result = "The primary end point was less frequent with zorblax than with placebo (P = 0.01)."
    assert len(eq.ask(GOUT, [trial(result, size=n) for n in (100, 200)]).outcomes) == 2


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (
            "At 12 weeks, 10% given zorblax and 25% given placebo had had a flare (P = 0.01).",
            "15 fewer in 100†; NNT 7† (12 weeks)",
        ),
        (
            "Over 2 years, more patients died with zorblax than with placebo (12.5% vs 8.5%, P = 0.01).",
            "4 more in 100†; NNH 25† (2 years)",
        ),
        (
            "Flares occurred in 20% of the zorblax group and 22% of the placebo group (P = 0.60).",
            "2 fewer in 100†",
        ),
        ("HbA1c was lower with zorblax than with placebo (6.9% vs 7.8%, P < 0.001).", ""),
        (
            "The percentage of days with pain was lower with zorblax than placebo (20% vs 35%, P = 0.01).",
            "",
        ),
        (
            "Survival at 1 year was lower with zorblax than with placebo (80% vs 90%, P = 0.01).",
            "“Survival at 1 year”: 10 fewer in 100†; NNH 10† (1 year)",
        ),
        ("Mean pain scores fell by 45% with zorblax and by 20% with placebo (P = 0.01).", ""),
        ("Pain scores were lower with zorblax than with placebo (21 vs 34, P = 0.01).", ""),
        ("Fewer had a stroke with zorblax than with placebo (1.2% vs 2.4% per year, P = 0.01).", ""),
        ("Fewer had a flare with zorblax than with placebo (10% vs 25%; RR 0.80, 95% CI 0.70 to 0.90).", ""),
    ],
)
def test_an_absolute_difference_comes_only_from_shares_of_patients(result, expected):
    assert absolute_words(first_line(result)) == expected


def test_there_is_no_nnt_outside_a_randomised_trial():
    cohort = study(
        "In this retrospective cohort study we compared 500 users of zorblax with non-users, all with gout.",
        "Fewer users of zorblax had a flare than non-users (10% vs 25%, P = 0.01).",
    )
    assert [line.difference for row in eq.ask(GOUT, cohort).outcomes for line in row.lines] == [None]


def test_a_ratio_that_was_printed_for_the_other_arm_says_so():
    result = "Fewer had a flare with naproxen than with zorblax (RR 0.50, 95% CI 0.30 to 0.80)."
    line = first_line(result, arms="naproxen or zorblax")
    assert line.finding.verdict == "worse"
    assert effect_words(line.finding) == "RR 0.50 (0.30 to 0.80), for naproxen against zorblax"


def test_a_hazard_ratio_for_survival_is_not_taken_for_the_other_arm_s():
    figures = "median 6.1 vs 10.2 months; HR 1.6, 95% CI 1.2 to 2.1"
    line = first_line(f"Survival was shorter with zorblax than with placebo ({figures}).")
    assert (line.finding.verdict, effect_words(line.finding)) == ("worse", "HR 1.6 (1.2 to 2.1)")


def test_a_later_and_larger_harm_is_no_repeat():
    results = [
        f"Major bleeding at {time} was more frequent with zorblax than with placebo ({shares}, P = 0.01)."
        for time, shares in (("30 days", "1.0% vs 0.2%"), ("5 years", "12% vs 2%"))
    ]
    assert [line.needed for line in eq.ask(GOUT, trial(*results)).outcomes[0].lines] == [125, 10]


def test_how_a_trial_was_run_is_in_its_own_words_and_silence_is_not_no():
    told = study(
        "METHODS: In this open-label trial, 400 adults with gout were randomised to zorblax or placebo.",
        "RESULTS: The trial was stopped early for futility.",
        f"Twelve patients were lost to follow-up. {HELPED}",
        "FUNDING: Acme Pharmaceuticals.",
    )
    (card,) = eq.ask(GOUT, told).cards
    assert card.said("blinding", "stopping", "losses", "funder") == [
        "open-label",
        "The trial was stopped early for futility",
        "Twelve patients were lost to follow-up",
        "Acme Pharmaceuticals",
    ]
    silent = study("We randomly assigned 400 adults with gout to zorblax or placebo.", HELPED)
    assert [cells.trust for cells in lay_out(eq.ask(GOUT, silent).outcomes).lines] == [()]


def test_a_review_s_certainty_stands_on_the_outcome_that_it_grades():
    record = review(
        "RESULTS: Compared with placebo, zorblax reduced pain (RR 0.60, 95% CI 0.45 to 0.80; low-certainty "
        "evidence) and swelling (RR 0.70, 95% CI 0.55 to 0.90), but not flares (RR 1.0, 95% CI 0.8 to 1.2; "
        "high-certainty evidence)."
    )
    assert {f.outcome: f.certainty for f in eq.read_study(record).findings} == {
        "pain": "low-certainty evidence",
        "swelling": "",
        "flares": "high-certainty evidence",
    }


def test_a_favourable_conclusion_beside_a_null_primary_result_is_pointed_out():
    null = "The primary outcome, pain at 4 weeks, did not differ between zorblax and placebo."
    cards = (
        eq.ask(GOUT, trial(each, "CONCLUSIONS: Zorblax is effective in gout.")).cards[0]
        for each in (null, HELPED)
    )
    assert [OUTRUNS in card.cautions for card in cards] == [True, False]


@pytest.mark.parametrize(
    ("result", "hedged"),
    [
        ("Zorblax may reduce pain compared with placebo.", True),
        ("Pain may be lower with zorblax than with placebo.", True),
        ("Zorblax caused more bleeding than placebo (P = 0.01), which may limit its use.", False),
    ],
)
def test_a_hedge_marks_only_a_finding_in_its_scope(result, hedged):
    answer = eq.ask(GOUT, trial(result))
    assert [finding.hedged for finding in answer.findings] == [hedged]
    assert len(answer.with_wording("factual").sentences) == (not hedged)


def test_the_table_keeps_both_sides_and_the_answer_names_a_hidden_harm():
    doubted = trial("Zorblax may increase bleeding compared with placebo.", year=1990, authors=("Author AB",))
    answer = eq.ask(GOUT, [trial(HELPED, year=2020), doubted])
    for shaped in (answer.with_wording("factual"), answer.with_length(1)):
        assert rows(shaped) == rows(answer)
        assert any("worse for bleeding (Author 1990)" in notice for notice in shaped.overview.notices)
    assert "did worse for bleeding (Author 1990)" in answer.with_years(2000, None).overview.notices[0]
    assert not any("bleeding" in notice for notice in answer.overview.notices)


def test_a_long_table_opens_on_the_strongest_studies_and_on_any_harm():
    trials = [
        trial(HELPED, "Swelling was less with zorblax than with placebo.", size=500 + 100 * n)
        for n in range(12)
    ]
    answer = eq.ask(GOUT, [*trials, trial(DIED, size=20)])
    shown = [
        line for row in answer.outcomes for line in row.lines if line.key in first_screen(answer.outcomes)
    ]
    assert len(shown) == 8
    assert "worse" in {line.finding.verdict for line in shown}
    assert trials[-1] in {line.finding.record for line in shown}
    assert "17 more lines" in str(answer)


def test_each_strong_study_has_its_main_result_before_any_has_a_second_quote():
    more = [
        f"{outcome} was less with zorblax than with placebo."
        for outcome in ("Swelling", "Fatigue", "Redness")
    ]
    answer = eq.ask(GOUT, [trial(HELPED, *more, size=size) for size in (900, 800, 700, 600)])
    for words in range(8, 100, 4):
        counts = [len(card.quotes) for card in answer.with_length(words).cards]
        assert len(counts) == 4 or set(counts) == {1}
        assert all(card.quotes[0].text == HELPED for card in answer.with_length(words).cards)


def test_well_tolerated_is_no_padding_and_a_pronoun_has_its_antecedent():
    assert [q.text for q in eq.ask(GOUT, trial(HELPED, "Zorblax was well tolerated.")).sentences] == [HELPED]
    answer = eq.ask(GOUT, trial(HELPED, "It also reduced swelling more than placebo did."))
    for words in range(1, 30):
        assert [quote.text for quote in answer.with_length(words).sentences][:1] in ([], [HELPED])
    assert len(answer.sentences) == 2


def test_the_counts_add_up():
    reports = [trial(result, registry_ids=("NCT00000001",)) for result in (HELPED, NAUSEA)]
    others = [trial(HELPED, size=77), study("Rest eased sprains in 30 adults.")]
    assert eq.ask(GOUT, [*reports, *others], words=9).overview.counts == (
        "Of the 4 read, 1 was left out and 1 was merged with another report. "
        "That leaves 2 studies, of which the table has 2 and the quotes 1."
    )


def test_a_line_is_corrected_or_dropped_and_its_quote_and_the_saved_answer_follow():
    answer = eq.ask(GOUT, trial(HELPED, NAUSEA))
    pain, nausea = (row.lines[0] for row in answer.outcomes)
    edited = answer.correct(pain.finding, "worse").drop(nausea)
    assert rows(edited) == [("Compared with placebo", "pain", ["worse"])]
    assert (edited.sentences[0].label, edited.sentences[0].set_by) == ("Worse than placebo", "user")
    assert edited.findings[0].verdict == "worse"
    assert eq.Answer.from_dict(json.loads(json.dumps(edited.to_dict()))) == edited
    assert len(edited.restore(nausea).outcomes) == 2
    assert (
        answer.relabel(answer.sentences[0], "no clear difference").outcomes[0].findings[0].verdict
        == "no clear difference"
    )
    with pytest.raises(eq.EvidenceError, match="must be one of"):
        answer.correct(pain, "good")


def test_a_larger_trial_of_a_related_condition_follows_the_direct_one():
    own = trial("Pain did not differ between zorblax and placebo.", size=60, condition="cluster headache")
    related = trial(HELPED, size=9000, condition="tension headache", title="Zorblax for tension headache")
    answer = eq.ask("Does zorblax help cluster headache?", [related, own])
    assert [card.direct for card in answer.included] == [True, False]
    assert [finding.record for finding in answer.outcomes[0].findings] == [own, related]


def test_a_further_report_adds_a_major_outcome_and_not_a_side_analysis():
    main = trial(HELPED, "The primary outcome was pain.", registry_ids=("NCT00000001",), year=2001)
    further = trial(
        "Serum urate was lower with zorblax than with placebo (P = 0.01).",
        "Fewer patients died with zorblax than with placebo (P = 0.01).",
        registry_ids=("NCT00000001",),
        title="Zorblax for gout: a secondary analysis",
        year=2003,
    )
    answer = eq.ask(GOUT, [main, further])
    assert {row.name for row in answer.outcomes} == {"pain", "death from any cause"}
    assert any("urate" in finding.outcome.lower() for finding in answer.findings)


def test_changes_within_an_arm_have_one_line_at_most_beside_other_arms():
    fell = (
        "With zorblax, pain fell significantly from baseline.",
        "Swelling also improved from baseline on zorblax.",
    )
    answer = eq.ask(GOUT, trial(*fell, arms="zorblax or naproxen"))
    assert [finding.verdict for finding in answer.findings] == ["improved", "improved"]
    assert len(answer.outcomes) == 1
