import pytest
from evidenceqa.reading.outcomes.gist import gist
from hypothesis import given
from hypothesis import strategies as st

from evidenceqa.text.effects import read_effects

PIECES = [
    "RR ",
    "95% CI ",
    "0.5",
    "1,2",
    "·3",
    "-",
    "−",
    " to ",
    ", ",
    "(",
    ")",
    "P<",
    "%",
    "0",
    " vs ",
    "/",
    " of ",
]


def figures(text):
    return [(effect.measure, effect.estimate, effect.low, effect.high) for effect in read_effects(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("HR 0·84 (95% CI ·54–1·29)", [("HR", 0.84, 0.54, 1.29)]),
        (
            "Falls dropped (odds ratio [OR], 0.61; 95% confidence interval [CI], 0.40-0.93).",
            [("OR", 0.61, 0.4, 0.93)],
        ),
        ("Pain eased (MD −1.2, 95% CI −2.0 to −0.4).", [("MD", -1.2, -2.0, -0.4)]),
        ("Pain eased (SMD -0.5 [95%CI: -0.8, -0.2]).", [("SMD", -0.5, -0.8, -0.2)]),
        ("Pain eased (WMD -3.0; CI -4.5--1.5).", [("MD", -3.0, -4.5, -1.5)]),
        ("Zinc cut the risk of death by 31% (95% CI 12% to 46%).", [("RRR", 31, 12, 46)]),
        ("Cure was 70% vs 58% (difference, 12%; 95% CI, 2%-22%).", [("RD", 12, 2, 22)]),
        ("The NNT was 8 (95 per cent confidence interval 5 to 20).", [("NNT", 8, 5, 20)]),
        ("Median survival was 11.0 months (95% CI 9.5-12.4).", [("OTHER", 11, 9.5, 12.4)]),
        ("Steps rose by 1,500 a day (95% CI 1,100 to 1,900).", [("MD", 1500, 1100, 1900)]),
        ("Rash was rarer (RR 0,62; 95% CI 0,41-0,94).", [("RR", 0.62, 0.41, 0.94)]),
        ("Rash was commoner (RR 1,62; 95% CI 1,11-2,34).", [("RR", 1.62, 1.11, 2.34)]),
        (
            "Gout (RR 2.0, 95% CI 1.3-3.1) and acne (0.7, 0.5-0.9).",
            [("RR", 2, 1.3, 3.1), ("RR", 0.7, 0.5, 0.9)],
        ),
        ("The risk ratio was 1.4 (52 vs 37 cases; 95% CI, 0.9 to 2.2).", [("RR", 1.4, 0.9, 2.2)]),
        ("Gout was commoner (OR = 2.4, p = .01).", [("OR", 2.4, None, None)]),
        ("The relative risk of gout was 1.8.", [("RR", 1.8, None, None)]),
        ("Their median age was 54 (range 31-77), and HR 72 bpm.", []),
        ("We gave 5 mg or 10 mg for 2-4 weeks, with 95% CIs for all.", []),
    ],
)
def test_estimates_are_read_as_printed(text, expected):
    assert figures(text) == expected


@pytest.mark.parametrize(
    ("printed", "p"), [("P = .04", 0.04), ("p < 0. 001", 0.001), ("p=0·3", 0.3), ("P = 2 × 10^-5", 2e-5)]
)
def test_an_effect_has_its_level_p_value_and_span(printed, p):
    text = f"It was tried. Gout fell (HR 0.7, 97.5% CI 0.5 to 0.9; {printed})."
    (effect,) = read_effects(text, 14)
    assert (effect.level, effect.p) == (97.5, p)
    assert text[effect.start : effect.end] == "HR 0.7, 97.5% CI 0.5 to 0.9"


def test_a_ratio_is_named_once_for_the_whole_abstract():
    text = "Gout fell (hazard ratio 0.70, 95% CI 0.55-0.89). Rash did too (0.50, 0.31-0.81)."
    assert [effect.measure for effect in read_effects(text, text.index("Rash"))] == ["HR"]


def test_an_estimate_outside_its_interval_is_flagged():
    (effect,) = read_effects("Gout fell (RR 0.31, 95% CI 0.52 to 0.90).")
    assert effect.estimate == 0.31
    assert not effect.consistent


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Gout fell (RR 0.7, 95% CI 0.5 to 0.9).", "Gout fell (ratio lower significant)."),
        ("Gout rose (RR 1.2, 95% CI 0.9 to 1.6; P = 0.2).", "Gout rose (ratio higher insignificant)."),
        ("Cure was 9/10 with A versus 12/40 with B.", "Cure was high% with A versus low% with B."),
    ],
)
def test_the_gist_puts_statistics_into_words(text, expected):
    assert gist(text, read_effects(text)) == expected


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=25).map("".join))
def test_any_text_gives_effects_within_it_and_a_gist(text):
    effects = read_effects(text)
    assert all(0 <= effect.start < effect.end <= len(text) for effect in effects)
    assert isinstance(gist(text, effects), str)
