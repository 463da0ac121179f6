"""The checks, on claims that are made wrong on purpose: the reader's own are changed after it has read."""

import numpy as np
import pytest

from evidenceqa.reader import network as net
from evidenceqa.reader.arms import cluster_mentions
from evidenceqa.reader.calibration import load_calibration
from evidenceqa.reader.decoding import decode, encode
from evidenceqa.reader.reading import conclude
from evidenceqa.reader.tokens import Tokens, joined_text
from evidenceqa.text.sentences import split_sentences

OPENING = "We randomly assigned 900 adults with angina to aspirin or placebo. "


def tokens_of(text):
    return Tokens(net.shipped_network().tokenizer, *joined_text("", text, split_sentences(text)))


def misread(result, verdict=None, level=None):
    """A result as it is decoded, with aspirin's verdict and level against placebo replaced."""
    decoded = decode(net.shipped_network(), tokens_of(OPENING + result))
    (outcome,) = decoded.outcomes
    if verdict:
        outcome.between[1, 2] = np.eye(len(net.BETWEEN))[net.BETWEEN.index(verdict)]
        outcome.levels[1, 2] = np.eye(len(net.LEVELS))[net.LEVELS.index(level)]
    return decoded


def findings(decoded):
    return conclude(decoded, load_calibration()).findings


@pytest.mark.parametrize(
    ("result", "verdict", "level"),
    [
        ("Aspirin reduced deaths against placebo (RR 0.90, 95% CI 0.70 to 1.20).", "better", "lower"),
        (
            "Deaths with aspirin and placebo were compared (RR 0.60, 95% CI 0.40 to 0.80).",
            "no clear difference",
            "",
        ),
        ("The relative risk of death with aspirin was 1.80 (95% CI 1.20 to 2.70).", "better", "lower"),
        ("Mortality was 12% with aspirin and 5% with placebo (P = 0.01).", "better", "lower"),
    ],
)
def test_a_verdict_that_its_own_numbers_contradict_is_withheld_and_never_turned(result, verdict, level):
    (finding,) = findings(misread(result, verdict, level))
    assert (finding.guess, finding.shown) == (verdict, False)
    assert (finding.level, finding.value, finding.effect) == ("", None, None)


def test_one_figure_is_never_given_to_two_arms():
    decoded = misread("Mortality was lower with aspirin than with placebo (5% vs 12%; P = 0.01).")
    assert all(finding.value and finding.comparator_value for finding in findings(decoded))
    decoded.outcomes[0].figures[2] = decoded.outcomes[0].figures[1]
    assert [(f.shown, f.value, f.comparator_value) for f in findings(decoded)] == [(True, None, None)]


def test_a_sentence_that_holds_no_outcome_has_no_findings():
    decoded = misread("Mortality was lower with aspirin than with placebo.")
    assert len(findings(decoded)) == 1
    decoded.classes[2, net.CLASS] = 10, 0, 0, 0
    assert findings(decoded) == []


@pytest.mark.parametrize(
    ("first", "second", "arms"),
    [
        ("aspirin", "warfarin", 2),
        ("non-opioid analgesia", "opioid analgesia", 2),
        ("paracetamol", "acetaminophen", 1),
        ("statins", "simvastatin", 1),
    ],
)
def test_wordings_that_name_different_drugs_are_never_one_arm(first, second, arms):
    tokens = tokens_of(f"{first} or {second}")
    mentions = [
        tokens.cover((1, 1 + len(first))),
        tokens.cover((len(tokens.text) - len(second), len(tokens.text))),
    ]
    certain, distinct = np.ones((2, 2)), np.eye(2, dtype=bool)
    assert len(cluster_mentions(tokens, mentions, [1, 1], np.zeros((2, 5)), certain, distinct)) == arms


@pytest.mark.parametrize("length", [1025, 1400, 1793, 1794, 5000])
def test_the_parts_of_a_long_text_keep_the_title_and_give_each_token_once(length):
    class Echo:
        def run(self, graph, ids, features):
            assert len(ids) <= net.MOST_TOKENS
            assert [*ids[:3], ids[-1]] == [0, 1, 2, length - 1]
            return [ids, ids, ids]

    tokens = Tokens(net.shipped_network().tokenizer, "A title\nText.", [(0, 7), (8, 13)])
    tokens.ids, tokens.features = np.arange(length), np.zeros((length, 3))
    assert encode(Echo(), tokens)[0].tolist() == list(range(length))


@pytest.mark.parametrize(("interval", "shown"), [("-1.4 to 0.4", False), ("-0.9 to -0.1", True)])
def test_a_difference_whose_interval_spans_zero_is_no_benefit(interval, shown):
    result = f"Pain was lower with aspirin than with placebo (MD -0.5, 95% CI {interval})."
    assert [finding.shown for finding in findings(misread(result, "better", "lower"))] == [shown]


@pytest.mark.parametrize(("harm", "shown"), [(0.01, True), (0.4, False)])
def test_a_benefit_is_withheld_where_its_sentence_may_well_report_a_harm(harm, shown):
    decoded = misread("Mortality was lower with aspirin than with placebo (P = 0.01).")
    decoded.classes[2, net.CLASS] = np.log([1e-4, 1 - harm, harm, 1e-4])
    assert [(finding.guess, finding.shown) for finding in findings(decoded)] == [("better", shown)]


def three_arms(result):
    opening = OPENING.replace("aspirin", "aspirin, warfarin")
    return decode(net.shipped_network(), tokens_of(opening + result))


def test_one_estimate_is_never_given_to_two_comparisons():
    decoded = three_arms(
        "Mortality was lower with aspirin (RR 0.60, 95% CI 0.40 to 0.80) "
        "and with warfarin (RR 0.50, 95% CI 0.30 to 0.70) than with placebo."
    )
    assert findings(decoded)[0].effect
    decoded.outcomes[0].figures[2] = decoded.outcomes[0].figures[1]
    assert [(finding.shown, finding.effect) for finding in findings(decoded)] == [(True, None)] * 2


def test_figures_from_different_pairs_of_a_list_are_not_set_side_by_side():
    decoded = three_arms(
        "Mortality was lower with aspirin than with warfarin (5% vs 12%) or placebo (6% vs 14%)."
    )
    text = decoded.tokens.text
    pairs = [[at and text[slice(*at)] for at in (f.value, f.comparator_value)] for f in findings(decoded)]
    assert pairs in ([["5%", "12%"], [None, None]], [["5%", "12%"], ["6%", "14%"]])
