import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import ExtraTreesRegressor

import evidenceqa as eq
from evidenceqa.papers.niu.extraction import marginal_relevance, surface_features
from evidenceqa.selection import choose_by_ratio, choose_by_words
from evidenceqa.selection.pool import Pool
from evidenceqa.training.ranker import to_forest

QUESTION = "Does zinc shorten colds?"
RESULT = "Colds were shorter with zinc than with placebo (4.1 vs 7.2 days; P < 0.001)."
TRIAL = eq.Record(
    pmid="1",
    abstract="Winter infections are a burden on families. Their causes are many. Diaries were kept daily. "
    f"{RESULT} The funder had no role in the work.",
)
SCORES = st.lists(st.floats(-5, 5), min_size=1, max_size=40)


@given(SCORES, st.floats(0.01, 1))
def test_a_ratio_takes_the_best_sentences_in_source_order(scores, ratio):
    chosen = choose_by_ratio(scores, ratio)
    assert chosen == sorted(set(chosen))
    assert len(chosen) == max(1, round(ratio * len(scores)))
    left = [score for place, score in enumerate(scores) if place not in chosen]
    assert min(scores[place] for place in chosen) >= max(left, default=-5)
    assert set(choose_by_ratio(scores, ratio / 2)) <= set(chosen)


@given(st.lists(st.tuples(st.floats(-5, 5), st.integers(1, 60)), min_size=1), st.integers(1, 300))
def test_a_word_budget_is_never_passed_and_nothing_more_would_fit(sentences, words):
    scores, lengths = zip(*sentences, strict=True)
    chosen = choose_by_words(scores, lengths, words)
    room = words - sum(lengths[place] for place in chosen)
    assert room >= 0
    assert all(length > room for place, length in enumerate(lengths) if place not in chosen)


def test_mmr_trades_relevance_against_repetition():
    texts = ["Zinc shortens colds.", "Zinc shortens colds.", "Zinc tastes bitter.", "Rest mends sprains."]
    assert list(np.argsort(-marginal_relevance(QUESTION, texts, 0.9))) == [0, 1, 2, 3]
    assert marginal_relevance(QUESTION, texts, 0.3).argmin() == 1


def test_the_paper_s_features_follow_its_definitions():
    columns = surface_features(QUESTION, Pool([TRIAL]))
    assert list(columns["position"]) == [0.2, 0.4, 0.6, 0.8, 1]
    assert list(columns["position_inverse"][:2]) == [1, 0.5]
    assert (list(columns["numeric"]), columns["numeric_count"][3]) == ([0, 0, 0, 1, 0], 3)
    assert columns["length"].max() == columns["length"][3] == 1


def test_the_forest_gives_scikit_learn_s_values():
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=(300, 5)).astype(np.float32)
    trees = ExtraTreesRegressor(8, min_samples_leaf=3, random_state=0).fit(
        matrix, matrix[:, 0] > matrix[:, 1]
    )
    np.testing.assert_allclose(to_forest(trees).predict(matrix), trees.predict(matrix), atol=0.02)


@pytest.mark.parametrize("method", ["default", "paper"])
def test_the_result_is_chosen_over_the_background(method):
    summary = eq.summarize(QUESTION, [TRIAL], ratio=0.2, method=method)
    assert [(s.text, s.polarity, s.record) for s in summary.sentences] == [(RESULT, "positive", TRIAL)]
    assert f"method:{method}|ratio:0.2" in summary.signature


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("ratio", [0.05, 0.3, 1])
def test_a_summary_holds_its_share_of_exact_spans_in_source_order(method, ratio):
    records = list(eq.load_sample())[:6]
    summary = eq.summarize(QUESTION, records, ratio=ratio, method=method)
    places = [(records.index(s.record), s.start) for s in summary.sentences]
    assert len(places) == round(ratio * sum(map(len, eq.analyze(records))))
    assert places == sorted(places)
    assert all(s.text == s.record.abstract[s.start : s.end] for s in summary.sentences)


def test_an_empty_summary_says_why():
    assert "no record has an abstract" in eq.summarize(QUESTION, [eq.Record(title="Zinc")]).note
    assert "shortest has 4" in eq.summarize(QUESTION, TRIAL, words=2).note


def test_markup_in_a_title_stays_text():
    record = eq.Record(abstract=RESULT, title="Zinc &lt;script&gt;alert(1)&lt;/script&gt;")
    assert "<script>" not in eq.summarize("<script>zinc", record)._repr_html_()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"ratio": 0}, "above 0"),
        ({"ratio": 1.5}, "at most 1"),
        ({"ratio": 0.2, "words": 50}, "not both"),
        ({"question": " ?"}, "empty"),
        ({"records": "pubmed.nbib"}, "eq.read"),
        ({"method": "best"}, "no method"),
    ],
)
def test_a_wrong_argument_is_named(changes, cause):
    with pytest.raises(eq.EvidenceError, match=cause):
        eq.summarize(**{"question": QUESTION, "records": [TRIAL], **changes})


def test_the_findings_method_prefers_the_primary_result_to_the_background():
    result = "The primary outcome, pain, was lower with zorblax than with placebo (2.1 vs 3.4, P = 0.01)."
    text = f"Gout is common. Its treatment is debated. We randomised adults to zorblax or placebo. {result}"
    summary = eq.summarize("Does zorblax help gout?", [text], ratio=0.25, method="findings")
    assert (summary.text, summary.signature.partition("|")[0]) == (result, "method:findings")


def test_the_default_keeps_as_many_harms_as_the_paper_s_method(mirror):
    scores = eq.evaluate(["ours", "paper"], "test", 0.2).scores
    kept = (scores["harms kept"] * scores["harms"]).groupby(scores["system"]).sum()
    assert kept["ours"] >= kept["paper"] > 0
