"""What a finding says beside its verdict, from readings that are changed on purpose."""

import pytest
from made_up_studies import trial

import evidenceqa as eq
from evidenceqa.reading.analysis import reading_of
from evidenceqa.reading.describing import describe, times_of
from evidenceqa.reading.study import Detail

RECORD = trial("Fewer had a flare with zorblax than with placebo (10% vs 25%, P = 0.01).")


@pytest.fixture
def reading():
    return reading_of(RECORD.title, RECORD.abstract)


def finding_of(reading):
    (finding,) = describe(RECORD, reading, eq.analyze(RECORD)).findings
    return finding


@pytest.mark.parametrize(("verdict", "non_inferior"), [("no clear difference", True), ("worse", False)])
def test_a_treatment_that_did_worse_is_never_non_inferior(reading, verdict, non_inferior):
    tested = reading.findings[0]._replace(guess=verdict, flags="n")
    assert finding_of(reading._replace(findings=[tested])).non_inferior == non_inferior


def test_figures_are_shares_of_patients_only_if_both_are(reading):
    assert finding_of(reading).shares
    assert not finding_of(reading._replace(shares=reading.shares[:1])).shares


def test_a_time_in_an_outcome_s_own_words_outranks_the_sentence_s_other_times():
    text = "30-day mortality and 1-year relapse fell, as did pain."
    times = [Detail("time", "30-day", 0), Detail("time", "1-year", 21)]
    assert times_of((0, 16), times[1:], text) == ()
    assert [times_of(outcome, times, text) for outcome in ((0, 16), (21, 35), (49, 53))] == [
        ("30-day",),
        ("1-year",),
        ("30-day", "1-year"),
    ]
