from dataclasses import replace

import pytest
from made_answers import BETTER, CONCLUSION, HARM, WORSE, answer_of, study, whole_answer
from matplotlib.figure import Figure

from evidenceqa.text.effects import Effect
from evidenceqa.views.pictures import forest_plots, rate_charts, study_grid


def plots_of(sentence, fields=BETTER):
    return forest_plots(answer_of(study(1, (sentence, fields))))


def with_effect(**numbers):
    card = study(1, (HARM, WORSE))
    return answer_of(replace(card, quotes=(replace(card.quotes[0], effects=(Effect(**numbers),)),)))


def test_the_grid_has_a_row_for_each_study_and_no_total():
    columns, rows = study_grid(whole_answer()).as_text()
    assert columns == ["Study", "▲ Better", "≈ No clear difference", "▼ Worse", "◆ Side effects"]
    assert [row[1:] for row in rows] == [
        ["▲ vs placebo", "", "", ""],
        ["▲ vs placebo", "", "", "◆ more vs placebo"],
        ["", "", "▼ vs rest", ""],
    ]


def test_the_grid_shows_what_a_short_answer_has_no_room_for():
    answer = whole_answer()
    assert study_grid(answer.with_length(15)) == study_grid(answer)


def test_the_grid_follows_the_users_edits():
    answer = whole_answer()
    answer = answer.drop(3).relabel(answer.sentences[0], "harms")
    assert [row[3] for row in study_grid(answer).as_text()[1]] == ["▼ vs placebo", ""]


def test_rates_are_drawn_on_a_scale_to_100():
    [chart] = rate_charts(whole_answer())
    ax = chart.plot(Figure().subplots())
    assert (chart.study, chart.outcome, chart.figures) == (
        "Author2 2010",
        "Nausea",
        "zorblax 12%; placebo 4%",
    )
    assert [bar.get_width() for bar in ax.patches] == [12, 4]
    assert ax.get_xlim() == (0, 100)


def test_ratios_lie_on_a_log_axis_about_one():
    [plot] = forest_plots(whole_answer())
    assert [(row.study, row.outcome, row.figures) for row in plot.rows] == [
        ("Author1 2020", "Zorblax may reduce pain", "0.80 (0.65 to 0.98)"),
        ("Author3 2001", "Zorblax led to more relapses than rest", "1.5 (1.1 to 2.2)"),
    ]
    assert plot.place(1) == 50
    assert plot.place(0.5) + plot.place(2) == pytest.approx(100)
    assert plot.plot(Figure().subplots()).get_xscale() == "log"


def test_unlike_measures_get_plots_of_their_own():
    plots = plots_of("It cut pain (MD -2.0, 95% CI -3.0 to -1.0) and falls (OR 0.5, 95% CI 0.3 to 0.9).")
    assert [(plot.measure, plot.log, plot.shares_scale) for plot in plots] == [
        ("OR", True, True),
        ("MD", False, False),
    ]
    assert [plot.rows[0].outcome for plot in plots] == ["…and falls", "It cut pain"]
    assert plots[1].places(plots[1].rows[0]) == (0, 16.7, 33.3)


@pytest.mark.parametrize(
    "sentence",
    [
        "Risk fell (RR 0.5, 95% CI 0.3 to 0.9) in men and rose (RR 1.5, 95% CI 1.1 to 1.9) in women.",
        "The RR was 0.5 (95% CI 0.3 to 0.9) for stroke and 1.5 (95% CI 1.1 to 1.9) for bleeding.",
        "Falls and pain moved (RR 0.5, 95% CI 0.3 to 0.9) and (RR 1.5, 95% CI 1.1 to 1.9), respectively.",
        "It changed both (falls RR 0.5, 95% CI 0.3 to 0.9; pain RR 1.5, 95% CI 1.1 to 1.9).",
    ],
)
def test_a_row_is_never_named_for_its_neighbours_outcome(sentence):
    assert [row.outcome for row in plots_of(sentence)[0].rows] == [sentence, sentence]


@pytest.mark.parametrize(
    "numbers",
    [
        {"measure": "RR", "estimate": 2.0, "low": 0.5, "high": 0.9},
        {"measure": "RR", "estimate": 2.0},
        {"measure": "NNT", "estimate": 8.0, "low": 5.0, "high": 20.0},
        {"measure": "OTHER", "estimate": 8.0, "low": 5.0, "high": 20.0},
    ],
)
def test_what_a_forest_plot_cannot_show_truly_is_not_plotted(numbers):
    assert forest_plots(with_effect(**numbers)) == []


def test_a_change_within_one_arm_is_not_plotted_as_a_comparison():
    assert plots_of(CONCLUSION, BETTER | {"detail": "within one arm"}) == []


def test_an_interval_beyond_the_axis_ends_in_arrows():
    [plot] = forest_plots(with_effect(measure="OR", estimate=1.0, low=0.0, high=5000.0, level=99.0))
    [row] = plot.rows
    assert (plot.places(row), plot.runs_off(row)) == ((0, 50, 100), (True, True))
    assert row.figures == "1 (99% CI 0 to 5000)"
    assert {"<", ">"} <= {line.get_marker() for line in plot.plot(Figure().subplots()).lines}
