import pytest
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
        ("More died on zinc (80% increased risk [95% CI 5-210], p=0.03).", "RRI"),
        ("Zinc raised the risk of stroke by 25% (95% CI 5% to 48%).", "RRI"),
        ("Mortality was 30% higher (95% CI 10% to 54%) with zinc.", "RRI"),
        ("The relative risk increase was 40% (95% CI 10 to 78).", "RRI"),
        ("Zinc cut deaths by 31% (95% CI 12 to 46) but raised the risk of falls by 20% (CI 4 to 38).", "RRI"),
        ("A higher dose lowered the risk of stroke by 25% (95% CI 5% to 41%).", "RRR"),
        ("Fewer died, a fall in risk of 56 percent (95 percent confidence interval, 28 to 73).", "RRR"),
        ("The difference amounts to a 30 percent decrease in the risk of death (95% CI, 12 to 44).", "RRR"),
        ("The risk difference was 3% (95% CI 1 to 5), so the risk fell by 30% (95% CI 12 to 44).", "RRR"),
        ("There was an absolute 3% reduction in the risk of death (95% CI 1% to 5%).", "RD"),
        ("Zinc gave an absolute risk increase of 3% (95% CI 1% to 5%).", "RD"),
    ],
)
def test_a_rise_is_no_reduction_and_a_relative_change_is_no_difference(text, expected):
    assert read_effects(text)[-1].measure == expected


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=25).map("".join))
def test_any_text_gives_effects_within_it(text):
    effects = read_effects(text)
    assert all(0 <= effect.start < effect.end <= len(text) for effect in effects)
