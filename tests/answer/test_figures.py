"""The figures of a line in the outcome table. Each expected value is worked out from its sentence."""

from dataclasses import replace

import pytest
from made_up_studies import GOUT, trial

import evidenceqa as eq
from evidenceqa.answer.absolute import find_difference
from evidenceqa.display.table import absolute_words, effect_words

FEWER_FLARES = "Fewer had a flare with zorblax than with placebo"


def lines(answer):
    return [line for row in answer.outcomes for line in row.lines]


def only_line(result, **how):
    (line,) = lines(eq.ask(GOUT, trial(result, **how)))
    return line


def test_each_figure_stays_with_its_arm_when_the_other_drug_is_named_first():
    line = only_line(
        "Fewer had a flare with naproxen than with zorblax (10% vs 25%, P = 0.01).",
        arms="naproxen or zorblax",
    )
    assert (line.finding.arm, line.finding.value, line.finding.comparator_value) == ("zorblax", "25%", "10%")
    assert absolute_words(line).startswith("15 more in 100†; NNH 7†")


def test_each_outcome_of_a_sentence_has_its_own_estimate():
    result = (
        "Zorblax reduced pain (RR 0.60, 95% CI 0.45 to 0.80) "
        "but increased bleeding (RR 2.10, 95% CI 1.30 to 3.40)."
    )
    assert {line.outcome: effect_words(line.finding) for line in lines(eq.ask(GOUT, trial(result)))} == {
        "pain": "RR 0.60 (0.45 to 0.80)",
        "bleeding": "RR 2.10 (1.30 to 3.40)",
    }


def test_the_number_needed_to_treat_is_rounded_up():
    assert only_line(f"{FEWER_FLARES} (10% vs 40%, P = 0.01).").needed == 4  # 100 / 30 = 3.3


@pytest.mark.parametrize("out_of", [" of ", "/"])
def test_counts_in_arms_of_unequal_size_are_each_out_of_their_own_arm(out_of):
    own, other = f"10{out_of}100", f"15{out_of}50"
    line = only_line(
        f"A flare occurred in {own} patients given zorblax and in {other} given placebo (P = 0.01)."
    )
    assert (line.finding.value, line.finding.comparator_value) == (own, other)
    assert absolute_words(line).startswith("20 fewer in 100†; NNT 5†")


@pytest.mark.parametrize(
    ("effect", "needed"),
    [
        ("OR 0.29, 95% CI 0.13 to 0.61", 4),  # (40 / 60) / (70 / 30)
        ("RR 0.57, 95% CI 0.40 to 0.82", 4),  # 40 / 70
        ("OR 0.57, 95% CI 0.40 to 0.82", None),
    ],
)
def test_shares_give_an_nnt_only_if_they_bear_out_the_printed_ratio(effect, needed):
    assert only_line(f"{FEWER_FLARES} (40% vs 70%; {effect}).").needed == needed


def test_there_is_no_nnt_where_the_shares_may_be_for_either_of_two_times():
    line = only_line(f"At 4 weeks and at 2 years, {FEWER_FLARES.lower()} (10% vs 25%, P = 0.01).")
    assert absolute_words(line) == "15 fewer in 100†"


def test_shares_that_run_against_the_verdict_give_no_difference():
    study = eq.read_study(trial(f"{FEWER_FLARES} (10% vs 25%, P = 0.01)."))
    (finding,) = study.findings
    assert find_difference(finding, study).points == -15
    assert find_difference(replace(finding, value="25%", comparator_value="10%"), study) is None


def test_a_verdict_that_the_user_turns_does_not_turn_an_nnt_into_an_nnh():
    answer = eq.ask(GOUT, trial(f"{FEWER_FLARES} (10% vs 30%, P = 0.01)."))
    (line,) = lines(answer)
    (turned,) = lines(answer.correct(line, "worse"))
    assert (line.needed, turned.finding.verdict, turned.needed) == (5, "worse", None)


@pytest.mark.parametrize("between", ["; ", "), ("])
def test_a_sentence_with_hundreds_of_estimates_is_printed_whole(between):
    """Work that grew with the cube of their number would take 500 million steps here."""
    estimates = between.join(f"RR 0.{5000 + n}, 95% CI 0.{3000 + n} to 0.{7000 + n}" for n in range(800))
    result = f"Zorblax reduced pain compared with placebo ({estimates})."
    answer = eq.ask(GOUT, trial(result), ratio=1)
    assert [len(quote.effects) for quote in answer.sentences] == [800]
    assert result in str(answer)
