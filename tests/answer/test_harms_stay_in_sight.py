"""A harm, or the largest trial, is not lost on its way from the reading to the first screen."""

from dataclasses import replace

import pytest
from made_up_studies import GOUT, trial

import evidenceqa as eq
from evidenceqa.answer.table import first_screen

HELPED = "Pain was lower with zorblax than with placebo."
HURT_LATER = "Later, pain was higher with zorblax than with placebo."
DIED = "More patients died with zorblax than with placebo (P = 0.01)."


def results(answer):
    return [(row.name, finding.verdict) for row in answer.outcomes for finding in row.findings]


def shown_at_first(answer):
    keys = first_screen(answer.outcomes)
    lines = [line for row in answer.outcomes for line in row.lines]
    assert len(keys) < len(lines)
    return [line.finding for line in lines if line.key in keys]


def with_doubt_of(record, outcome):
    """The answer, had the reader abstained on one outcome. Its guess stays."""
    study = eq.read_study(record)
    assert outcome in [finding.outcome for finding in study.findings]
    findings = tuple(
        replace(f, verdict="unclear", probability=0.4) if f.outcome == outcome else f for f in study.findings
    )
    unread = replace(eq.ask(GOUT, record), studies=(), unread=(record,))
    return unread.with_studies([replace(study, findings=findings)])


@pytest.mark.parametrize(
    ("result", "arms"),
    [
        ("Zorblax reduced pain but increased mortality.", "zorblax or placebo"),
        ("Naproxen increased pain but reduced mortality compared with zorblax.", "naproxen or zorblax"),
    ],
)
def test_a_harm_that_is_only_suspected_has_a_line_and_its_sentence_is_no_good_news(result, arms):
    answer = with_doubt_of(trial(result, arms=arms), "mortality")
    assert sorted(results(answer)) == [("death from any cause", "unclear"), ("pain", "better")]
    assert [quote.section for quote in answer.sentences] == ["direction unclear"]


def test_a_harm_is_no_repeat_of_a_benefit_in_the_same_outcome():
    assert results(eq.ask(GOUT, trial(HELPED, HURT_LATER))) == [("pain", "better"), ("pain", "worse")]


def test_deaths_that_are_listed_with_side_effects_are_not_filed_among_them():
    result = "Serious adverse events and deaths were more common with zorblax than with placebo (P = 0.01)."
    assert [(row.name, row.side_effect) for row in eq.ask(GOUT, trial(result)).outcomes] == [
        ("death from any cause", False),
        ("serious adverse events", True),
    ]


def test_a_harm_in_a_further_report_of_a_study_is_in_the_table():
    nausea = "Nausea was more common with zorblax than with placebo (P = 0.01)."
    answer = eq.ask(GOUT, [trial(each, registry_ids=("NCT00000001",)) for each in (HELPED, nausea)])
    assert len(answer.studies) == 1
    assert results(answer) == [("pain", "better"), ("nausea", "worse")]


def test_the_first_screen_has_a_study_s_later_harm_beside_its_benefit():
    others = [trial(HELPED, size=500 + 10 * n) for n in range(10)]
    two_sided = trial(HELPED, HURT_LATER, size=2000)
    answer = eq.ask(GOUT, [*others, two_sided, trial(DIED, size=9000)])
    assert [f.verdict for f in shown_at_first(answer) if f.record == two_sided] == ["better", "worse"]


def test_the_first_screen_has_the_largest_trial_however_low_it_ranks():
    largest = trial("Pain did not differ between zorblax and placebo.", size=9000)
    answer = eq.ask(GOUT, [*(trial(HELPED, size=500 + 10 * n) for n in range(12)), largest])
    ranked_last = tuple(replace(c, weight=-99) if c.record == largest else c for c in answer.studies)
    assert largest in [finding.record for finding in shown_at_first(replace(answer, studies=ranked_last))]
