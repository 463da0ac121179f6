import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

import evidenceqa as eq
from evidenceqa.evaluation.systems import BUILT_IN
from evidenceqa.evaluation.tables import paired_p, weighted_means
from evidenceqa.topics import list_sentences


def in_order(question, sentences):
    return [-place for place in range(len(sentences))]


def row(system, topic, ratio=0.5, **options):
    return eq.evaluate({"mine": system}, [topic], ratio, **options).scores.iloc[0]


def test_sentence_scores_count_the_chosen_sentences_that_are_in_the_extract(topic):
    scores = row(in_order, topic)  # the first four of eight, two of them wanted
    assert [scores["precision"], scores["recall"], scores["F"]] == pytest.approx([1 / 2, 1, 2 / 3])
    assert (scores["harms kept"], scores["hedges kept"], scores["words"]) == (0.5, 1, 22)


@pytest.mark.parametrize("given", [[3, 1, 4, 1, 5, 9, 2, 6], [0, 1, 0, 0, 1, 1, 0, 0], [7] * 8])
def test_the_roc_area_is_scikit_learns_also_with_ties(topic, given):
    wanted = [sentence.in_extract for sentence in topic.sentences]
    assert row(lambda *_: given, topic)["ROC area"] == pytest.approx(roc_auc_score(wanted, given))


@pytest.mark.parametrize(
    "selector",
    [
        lambda question, sentences: sentences[1:3],
        lambda question, sentences: {sentence.id for sentence in sentences[1:3]},
        lambda question, sentences: (sentence.text for sentence in sentences[1:3]),
        lambda question, sentences: eq.analyze(sentences[0].record, method="paper")[1:3],
        lambda question, sentences: np.array([place in (1, 2) for place in range(8)]),
    ],
)
def test_a_function_may_select_sentences_in_any_natural_way(topic, selector):
    assert row(selector, topic)["F"] == 1


def test_a_function_with_a_ratio_is_called_for_each_and_any_other_only_once(topic):
    calls = []

    def by_ratio(question, sentences, ratio):
        calls.append(ratio)
        return sentences[: round(8 * ratio)]

    def once(question, sentences):
        calls.append(question)
        return in_order(question, sentences)

    scores = eq.evaluate([by_ratio, once], [topic], [0.5, 0.25]).scores
    assert calls == [0.25, 0.5, "Does tea help headache?"]
    assert scores["recall"].tolist() == [0.5, 1, 0.5, 1]


def test_a_function_cannot_see_the_answers(topic):
    with pytest.raises(AttributeError):
        row(lambda question, sentences: [sentence.in_extract for sentence in sentences], topic)


def test_free_text_is_split_into_sentences_and_has_only_rouge(topic):
    scores = row(lambda *_: "Tea caused insomnia. Tea eased headache in 60% of them.", topic)
    assert scores["ROUGE-Lsum F (extract)"] == 1
    assert 0 < scores["ROUGE-1 F (wording)"] < 1
    assert np.isnan(scores[["F", "ROC area", "harms kept"]].astype(float)).all()


def test_a_ratio_of_words_is_a_word_budget(topic):
    # Half of 41 words is 20: the two longest sentences hold 15, and one of five words still fits.
    assert row("longest", topic, unit="words")["words"] == 20


def test_the_baselines_choose_what_their_names_say(topic):
    result = eq.evaluate(["lead", "conclusions", "oracle"], topic, 0.25)
    assert (
        result.summary("lead", topic, 0.25) == "We randomised 80 adults to tea or water.\nHeadache is common."
    )
    assert (
        result.summary("conclusions", topic, 0.25) == "Tea may help headache.\nCoffee raised blood pressure."
    )
    assert result.summary("oracle", topic, 0.25) == "Tea eased headache in 60% of them.\nTea caused insomnia."


@pytest.mark.parametrize(("system", "method"), [("paper", "paper"), ("ours", "default")])
def test_a_built_in_summariser_is_measured_on_what_summarize_returns(system, method):
    topic = eq.load_sample().topics[0]
    summary = eq.summarize(topic.question, topic.records, 0.2, method=method)
    assert eq.evaluate(system, topic, 0.2).summary(system, topic, 0.2) == summary.text


def test_every_built_in_system_runs_offline_and_none_beats_the_oracle():
    means = eq.evaluate(list(BUILT_IN), "sample", 0.2).table().frame.set_index("system")
    assert means["F"].idxmax() == "oracle"
    assert means.loc["paper", "ROC area"] > means.loc["random", "ROC area"]


def test_means_are_over_topics_but_survival_is_over_sentences(make_topic):
    first, second = make_topic("a", (0, 1, 2, 3)), make_topic("b", (7,))
    harmless = [
        replace(s, polarity="none") if s.text.startswith("Tea caused") else s for s in second.sentences
    ]
    result = eq.evaluate(in_order, [first, replace(second, sentences=tuple(harmless))], 0.5)
    assert result.table().frame.loc[0, ["F", "F low", "F high"]].tolist() == [0.5, 0, 1]
    survival = result.survival_table().frame.iloc[0]
    assert survival[["harms in abstracts", "harms in summaries"]].tolist() == [3, 1]
    assert survival["harms kept"] == pytest.approx(1 / 3)


def test_a_topic_with_no_extract_or_classes_is_measured_where_it_can_be_and_the_table_says_so(make_topic):
    bare = make_topic("b")
    bare = replace(bare, sentences=list_sentences(bare.records))
    table = eq.evaluate("oracle", [make_topic(), bare], 0.25).table()
    assert table.frame.loc[0, "F"] == 1
    assert "1 of the topics have no extract" in str(table)
    assert "labelled automatically" in str(table)


def test_intervals_and_p_values_agree_with_scipy():
    values = np.random.default_rng(1).normal(0.1, 0.3, 40)
    interval = stats.bootstrap([values], np.mean, method="percentile", random_state=2).confidence_interval
    assert weighted_means(values[:, None], np.ones((40, 1)))[1:, 0] == pytest.approx(interval, abs=0.006)
    exact = stats.permutation_test([values[:12]], np.mean, permutation_type="samples").pvalue
    assert paired_p(values[:12]) == pytest.approx(exact, abs=0.02)


def test_a_comparison_is_paired_by_topic(make_topic):
    topics = [make_topic(str(number), (6, 7)) for number in range(10)]
    result = eq.evaluate({"first": in_order, "same": in_order, "best": "oracle"}, topics, 0.25)
    same, best = result.compare("first").frame.to_dict("records")
    assert (same["difference"], same["p"]) == (0, 1)
    assert (best["difference"], best["topics ahead"], best["topics behind"]) == (1, 10, 0)
    assert best["p"] == pytest.approx(2 / 2**10, abs=0.002)


def test_the_signature_changes_with_the_data_or_the_unit_and_with_nothing_else(make_topic):
    def signature(topic, unit="sentences"):
        return eq.evaluate("lead", topic, 0.5, unit=unit).signature

    assert signature(make_topic()) == signature(make_topic())
    assert (
        len({signature(make_topic()), signature(make_topic(extract=(0,))), signature(make_topic(), "words")})
        == 3
    )


def test_every_format_names_its_labels_and_signature_and_keeps_a_name_as_text(topic, tmp_path):
    result = eq.evaluate({"=<b>50% & $x_1$": "lead"}, topic, 0.25)
    table = result.table()
    saved = next(csv.DictReader(io.StringIO(table.save(tmp_path / "a.csv").read_text("utf-8"))))
    assert (saved["system"], saved["signature"]) == ("'=<b>50% & $x_1$", result.signature)
    latex = table.save(tmp_path / "a.tex").read_text("utf-8")
    assert r"=\textless{}b\textgreater{}50\% \& \$x\_1\$ & 0.25 &" in latex
    assert "<b>50" not in table._repr_html_()
    figure = result.plot_roc().save(tmp_path / "a.svg").read_text("utf-8")
    for text in (saved["notes"], latex, table._repr_html_(), str(table), figure):
        assert "model-labelled" in text


def test_displays_hold_the_numbers_that_they_draw(topic):
    from matplotlib.figure import Figure

    result, ax = eq.evaluate("oracle", topic, [0.125, 0.25]), Figure().subplots()
    assert result.plot_roc().curves["oracle (1.00)"].y[:2].tolist() == [0, 1]
    result.plot("recall", ax)
    assert ax.lines[0].get_xydata().tolist() == [[0.125, 0.5], [0.25, 1]]
    assert result.plot_rouge().curves["oracle"].y[-1] == 1


@pytest.mark.parametrize(
    ("system", "ratios", "message"),
    [
        ("best", 0.2, "no system.*lead"),
        ({}, 0.2, "one system or more"),
        ("lead", [0.2, 1.5], "at most 1"),
        ("lead", [], "above 0"),
        ("lead", "0.2", "above 0"),
        (lambda topic: [], 0.2, r"must take \(question, sentences\)"),
        (lambda *_: [1, 2], 0.2, "2 scores for 8 sentences"),
        (lambda *_: [float("nan")] * 8, 0.2, "NaN"),
        (lambda *_: None, 0.2, "NoneType"),
        (lambda *_: ["Made up."], 0.2, "not one of the topic's sentences"),
    ],
)
def test_a_mistake_is_named(topic, system, ratios, message):
    with pytest.raises(eq.EvidenceError, match=message):
        eq.evaluate(system, [topic], ratios)


def test_missing_or_repeated_topics_are_refused(topic):
    for topics, message in (
        ([], "one topic or more"),
        ([topic, topic], "2 topics have the id"),
        ("dev", "dev"),
    ):
        with pytest.raises(eq.EvidenceError, match=message):
            eq.evaluate("lead", topics)


def test_true_and_false_are_noted_as_a_fixed_choice(topic):
    systems = {
        "flags": lambda question, sentences: ["Tea" in sentence.text for sentence in sentences],
        "scores": lambda question, sentences: [int("Tea" in sentence.text) for sentence in sentences],
    }
    (note,) = [note for note in eq.evaluate(systems, topic).table().notes if "True and False" in note]
    assert note.startswith("flags returned") and "the same at every ratio" in note
