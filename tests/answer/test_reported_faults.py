"""The inputs of cases.jsonl, each of which once gave a wrong answer."""

import json
from pathlib import Path

import pytest

import evidenceqa as eq

CASES = [*map(json.loads, Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines())]


def ask(fault):
    (case,) = (case for case in CASES if fault in case["fault"])
    return eq.ask(case["question"], eq.Record(title=case["title"], abstract=case["abstract"]))


def verdicts(answer):
    return {(finding.verdict, finding.comparator) for finding in answer.findings}


@pytest.mark.parametrize(
    ("fault", "verdict", "section"),
    [
        ("'inferior' reverses", "better", "benefits"),
        ("remark on cost", "worse", "harms"),
        ("plain benefit is marked unclear", "better", "benefits"),
        ("rise in risk", "worse", "harms"),
        ("relative fall", "better", "benefits"),
    ],
)
def test_a_plain_result_has_its_verdict(fault, verdict, section):
    answer = ask(fault)
    assert verdicts(answer) == {(verdict, "placebo")}
    assert [quote.section for quote in answer.sentences] == [section]


@pytest.mark.parametrize(
    ("fault", "effect"),
    [("plain benefit is marked", ("RRR", 56)), ("rise in risk", ("RRI", 80)), ("relative fall", ("RRR", 30))],
)
def test_a_relative_change_is_named_rightly(fault, effect):
    assert [(e.measure, e.estimate) for quote in ask(fault).sentences for e in quote.effects] == [effect]


def test_neither_the_design_nor_an_arm_nor_a_finding_comes_from_the_background():
    answer = ask("from the background")
    assert answer.cards[0].design == "observational study"
    assert "placebo" not in answer.cards[0].arms
    assert [f.verdict for f in answer.findings] == ["no clear difference"]


def test_the_harm_of_stopping_is_not_the_drug_s():
    answer = ask("harm of stopping")
    assert "worse" not in {finding.verdict for finding in answer.findings}
    assert answer.sentences
    assert not any(quote.harms for quote in answer.sentences)
    assert "discontinued" in " ".join(answer.cards[0].arms)


def test_deaths_are_no_side_effect_and_stand_by_their_arms():
    answer = ask("under side effects")
    assert [(f.value, f.comparator_value, f.adverse) for f in answer.findings] == [("350", "500", False)]
    assert "side effects" not in {quote.section for quote in answer.sentences}


def test_a_figure_stands_by_its_own_arm_or_not_at_all():
    right = {"sumatriptan": ("41", "33%"), "naratriptan": ("40", "21%"), "zolmitriptan": ("44", "35%")}
    findings = ask("wrong arm").findings
    assert {f.comparator for f in findings} == set(right)
    for f in findings:
        assert f.value in (None, right[f.comparator][0])
        assert f.comparator_value in (None, right[f.comparator][1])


def test_each_comparator_has_its_own_verdict_or_none():
    answer = ask("two comparators")
    assert verdicts(answer) - {("worse", "naproxen"), ("unclear", "naproxen")} == {
        ("no clear difference", "placebo")
    }
    assert "naproxen" in answer.sentences[-1].label


def test_separate_arms_stay_separate():
    (card,) = ask("become a combination").cards
    assert [arm.split()[0] for arm in card.arms] == ["mizolastine", "terfenadine", "placebo"]


def test_another_dose_is_named_and_indirect():
    (card,) = ask("asked dose").cards
    assert "dose" in card.indirect
    assert [quote.label for quote in card.quotes] == ["Better than sumatriptan (50 mg)"]


def test_another_comparator_is_not_filed_under_the_asked_one():
    answer = ask("another comparator")
    assert answer.cards[0].indirect == "not set against the asked comparator"
    assert verdicts(answer) == {("better", "lansoprazole")}


@pytest.mark.parametrize(
    ("fault", "treatment", "finding"),
    [
        ("member of the asked class", "HRT", ("worse", "placebo")),
        ("brand finds nothing", "Vioxx", ("worse", "placebo")),
        ("vignette", "risperidone", ("better", "placebo")),
        ("typo", "tolterodine", ("better", "oxybutynin")),
        ("failed treatment", "mepolizumab", ("better", "placebo")),
    ],
)
def test_a_question_as_doctors_type_it_finds_its_trial_as_direct_evidence(fault, treatment, finding):
    answer = ask(fault)
    assert (answer.question.treatment, verdicts(answer)) == (treatment, {finding})
    assert [card.direct for card in answer.cards] == [True]
