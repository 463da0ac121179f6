import csv
import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

import evidenceqa as eq
from evidenceqa.cli.evaluate import evaluate
from evidenceqa.datasets.inquiries import make_folds
from evidenceqa.evaluation import held_out
from evidenceqa.papers.niu.cross_validation import CrossValidation, Guesses, distinct_sentences
from evidenceqa.papers.niu.transformers import make_svm


def run(*arguments):
    return CliRunner().invoke(evaluate, list(map(str, arguments)), catch_exceptions=False).output


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


@pytest.mark.parametrize("sets", [("unigrams", "negations"), ("unigrams", "bigrams", "categories")])
def test_vectorising_once_gives_the_guesses_of_refitting_the_whole_pipeline(sets):
    topics = eq.load_sample().topics
    held, taught = map(distinct_sentences, make_folds(topics, 2))
    svm = make_svm(sets).fit([s.text for s in taught], [s.polarity for s in taught])
    guesses = CrossValidation(topics, 2).guesses(sets)
    assert guesses.classes[: len(held)] == svm.predict([s.text for s in held]).tolist()
    explaining = CrossValidation(topics, 2).svm(held[0].text, sets, "polarity")
    assert explaining.predict([s.text for s in held]) == guesses.classes[: len(held)]


def test_errors_and_class_scores_are_counted_against_the_given_labels(topic):
    guesses = Guesses(topic.sentences, ["none"] * 3 + ["positive"] * 5)
    assert guesses.mistakes().tolist() == [0, 1, 1, 0, 1, 1, 1, 1]
    assert guesses.confusion().loc["negative"].tolist() == [1, 0, 0, 1]
    assert guesses.by_class().iloc[0].tolist() == ["positive", 2, 20, 50]


@pytest.fixture
def as_train(monkeypatch, tmp_path):
    """Let some topics stand for the train split, with nothing remembered of any other."""

    def forget():
        for remembered in (held_out._fold_classes, held_out._fold_combination, held_out._fold_ranker):
            remembered.cache_clear()

    def use(topics, cache):
        topics = [replace(topic, split="train") for topic in topics]
        monkeypatch.setattr(held_out, "fetch_topics", lambda _: topics)
        monkeypatch.setattr(held_out, "FOLDS", 2)
        monkeypatch.setenv("EVIDENCEQA_CACHE", str(tmp_path / cache))
        forget()
        return topics

    yield use
    forget()


def test_a_train_topics_own_labels_never_reach_the_models_that_score_it(as_train):
    def outputs(topics, cache):
        first = as_train(topics, cache)[0]
        return held_out.automatic_classes(first), held_out.combination_scores("surface", first).tolist()

    def inverted(topic):
        wrong = [replace(s, in_extract=not s.in_extract, polarity="negative") for s in topic.sentences]
        return replace(topic, sentences=tuple(wrong))

    first, second, *rest = eq.load_sample().topics
    honest = outputs([first, second, *rest], "a")
    assert outputs([inverted(first), second, *rest], "b") == honest
    # The second topic is in the other fold, so its labels do matter.
    changed = outputs([first, inverted(second), *rest], "c")
    assert changed[0] != honest[0]
    assert changed[1] != honest[1]


def test_the_command_writes_every_table_and_figure_of_the_paper(tmp_path):
    output = run("--topics", "sample", "--out", tmp_path)
    for name in ("Table 1", "Table 2", "Figure 1", "Table 3", "Table 4", "λ = 0.9", "model-labelled"):
        assert name in output
    assert {path.stem for path in tmp_path.glob("*.png")} == {
        "figure-1-roc",
        "figure-2-outcome",
        "figure-2-polarity",
    }
    first, *_, last = rows(tmp_path / "table-1-feature-sets.csv")
    errors = float(first["polarity error %"]), float(last["polarity error %"])
    assert float(last["polarity RER %"]) == pytest.approx(100 * (errors[0] - errors[1]) / errors[0])
    assert last["printed polarity error %"] == "21.98"
    assert len(rows(tmp_path / "table-3-combinations.csv")) == 7 * 4


def test_an_outside_system_goes_from_the_export_to_a_comparison(tmp_path):
    run("export", "sample", tmp_path / "topics.json")
    topics = json.loads((tmp_path / "topics.json").read_bytes())["topics"]
    chosen = [f"{topic['id']},{s['id']}" for topic in topics for s in topic["sentences"] if s["in_extract"]]
    (tmp_path / "mine.csv").write_text("\n".join(["topic,sentence", *chosen]), "utf-8")
    options = "--topics", tmp_path / "topics.json", "--ratio", 0.2, "--out", tmp_path / "out"
    assert "F less that of lead" in run("systems", "lead", tmp_path / "mine.csv", *options)
    assert float(rows(tmp_path / "out" / "means.csv")[1]["F"]) == 1
    with pytest.raises(eq.EvidenceError, match="exists"):
        run("export", "sample", tmp_path / "topics.json")


def test_an_option_of_the_replication_is_not_ignored_before_a_command():
    with pytest.raises(eq.EvidenceError, match="after agreement"):
        run("--topics", "sample", "agreement")
    assert "kappa" in run("agreement", "--topics", "sample")


def test_a_topic_that_only_calls_itself_train_is_refused(as_train, topic):
    as_train(eq.load_sample().topics, "cache")
    with pytest.raises(eq.EvidenceError, match="not that topic of the benchmark"):
        eq.evaluate("paper", replace(topic, split="train"))
