"""The figures of a line in the outcome table. Each expected value is worked out from its sentence."""

from dataclasses import replace

import pytest
from made_up_studies import GOUT, trial

import evidenceqa as eq
from evidenceqa.answer.absolute import find_difference
from evidenceqa.answer.figures import with_plain_figures
from evidenceqa.display.table import absolute_words, effect_words
from evidenceqa.reading.study import Arm, Finding, Study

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


def plain(sentence, *findings, arms=("zorblax", "placebo")):
    """The first of these findings, as the table would show it. Each may be a misreading."""
    record = eq.Record(abstract=sentence)
    (read,) = eq.analyze(record)
    own = [
        Finding(sentence=read, outcome="flare", arm="zorblax", **{"verdict": "better", **f}) for f in findings
    ]
    whole = Study(record=record, findings=tuple(own), arms=tuple(Arm(name=name) for name in arms))
    return with_plain_figures(own[0], whole)


@pytest.mark.parametrize(
    ("sentence", "values", "shown"),
    [
        ("Flares hit 10% of the zorblax group and 25% of the placebo group.", ("10%", "25%"), True),
        ("Flares hit 10% of the zorblax group, 25% on ice and 30% on placebo.", ("10%", "25%"), False),
        ("Flares were rarer with zorblax (10% vs 25%), and 90% finished.", ("10%", "25%"), True),
        ("There were 32 flares in the zorblax group, 45 on ice and 61 on placebo.", ("32", "45"), False),
        ("There were 32 flares in the zorblax 20 mg group and 45 on placebo.", ("32", "45"), True),
        ("Of those who chose (89.1%), more chose zorblax (69.9 vs 30.1%).", ("89.1%", "30.1%"), False),
        ("More than 90% healed with zorblax, and 45% with placebo.", ("90%", "45%"), False),
    ],
)
def test_figures_are_shown_only_where_no_other_number_could_be_the_arm_s(sentence, values, shown):
    finding = plain(sentence, {"value": values[0], "comparator_value": values[1]})
    assert (finding.value, finding.comparator_value) == (values if shown else (None, None))


def test_a_lone_figure_with_no_verdict_is_shown_only_in_a_study_of_one_arm():
    sentence, read = "Flares occurred in 6%.", {"verdict": "reported", "value": "6%"}
    assert (plain(sentence, read).value, plain(sentence, read, arms=["zorblax"]).value) == (None, "6%")


def test_one_effect_is_not_shown_for_each_of_two_outcomes():
    sentence, effect = "Flares and falls were rarer (RR 0.78).", {"effect": "RR 0.78"}
    assert plain(sentence, effect).effect == "RR 0.78"
    assert plain(sentence, effect, effect | {"start": 11}).effect is None


def test_a_hazard_ratio_goes_with_its_shares_whichever_arm_was_named_first():
    sentence = "Flares hit 35% on placebo and 14% on zorblax (HR 0.35, 95% CI 0.15 to 0.85)."
    read = {
        "comparator": "placebo",
        "effect": sentence[46:-2],
        "level": "lower",
        "shares": True,
        "turned": True,
    }
    assert effect_words(plain(sentence, read)) == "HR 0.35 (0.15 to 0.85)"


def test_a_time_span_in_words_is_read_whole():
    result = (
        "At twenty-four hours, 10% of patients given zorblax and 25% given placebo had a flare (P = 0.01)."
    )
    assert eq.ask(GOUT, trial(result)).outcomes[0].lines[0].difference.span == "twenty-four hours"
