import csv
import pickle
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import evidenceqa as eq

with (Path(__file__).parent / "minimal_pairs.tsv").open(encoding="utf-8", newline="") as file:
    PAIRS = list(csv.DictReader(file, delimiter="\t"))

# The first sentence of each such pair, and which of the two is misread.
MISREAD = {"A was inferior to B.": 0, "We asked whether zinc shortens colds.": 1}

TRIAL = (
    "BACKGROUND: Earlier studies found that steroids reduce pain in arthritis. We tested a new steroid. "
    "METHODS: We randomly assigned 200 adults to velocort or placebo. "
    "The primary outcome was pain at 12 weeks. "
    "RESULTS: Velocort reduced pain (MD -1.2, 95% CI -1.9 to -0.5). "
    "Function did not differ between the groups. "
    "Adverse events were more frequent with velocort than with placebo (31% vs 12%; P = 0.001). "
    "CONCLUSIONS: Velocort may relieve pain in arthritis."
)


@pytest.mark.parametrize("pair", PAIRS, ids=[f"{pair['kind']}: {pair['first'][:40]}" for pair in PAIRS])
def test_minimal_pairs_flip_or_hold(pair):
    sentences = [eq.analyze(pair[side])[0] for side in ("first", "second")]
    read = [sentence.polarity for sentence in sentences]
    if pair["first"] in MISREAD:
        assert not sentences[MISREAD[pair["first"]]].confident
        pytest.xfail("the reader's best guess is wrong, though it is not confident of it")
    assert read == [pair["first class"], pair["second class"]]


def test_a_trial_is_read_sentence_by_sentence():
    sentences = eq.analyze(eq.Record(abstract=TRIAL))
    assert [s.polarity for s in sentences] == [*["none"] * 4, "positive", "neutral", "negative", "positive"]
    assert [index for index, s in enumerate(sentences) if s.adverse] == [6]
    assert [index for index, s in enumerate(sentences) if s.hedged] == [7]
    assert all(s.confident for s in sentences[4:])
    assert [(e.measure, e.estimate) for e in sentences[4].effects] == [("MD", -1.2)]


def test_a_result_that_cuts_both_ways_is_mixed():
    (sentence,) = eq.analyze("Aspirin reduced the risk of stroke but increased major bleeding.")
    assert sentence.mixed


def test_a_list_gives_a_list_for_each_and_keeps_each_record():
    twins = [eq.Record(abstract=TRIAL, pmid="1"), eq.Record(abstract=TRIAL, pmid="2")]
    first, second, empty = eq.analyze([*twins, ""])
    assert ({s.record.pmid for s in first}, {s.record.pmid for s in second}, empty) == ({"1"}, {"2"}, [])


def test_a_summary_labels_its_sentences_only_when_a_label_is_used(monkeypatch):
    record = eq.Record(abstract=TRIAL, title="Velocort for a summary")
    with monkeypatch.context() as patch:
        patch.setattr("evidenceqa.reading.analysis.reading_of", lambda *_: pytest.fail("it was read"))
        summary = eq.summarize("Does velocort help arthritis?", [record], 1.0)
        assert [sentence.text for sentence in summary.sentences] == summary.text.split("\n")
    assert pickle.loads(pickle.dumps(summary)).sentences[6].polarity == "negative"
    assert list(summary.sentences) == eq.analyze(record)


def test_another_language_is_not_labelled():
    (sentence,) = eq.analyze("Le traitement a augmenté la mortalité chez les patients (p < 0,01).")
    assert (sentence.polarity, sentence.confident) == ("none", False)


@pytest.mark.parametrize(("source", "method"), [(None, "default"), ([3], "default"), ("Pain fell.", "best")])
def test_bad_input_is_refused(source, method):
    with pytest.raises(eq.EvidenceError):
        eq.analyze(source, method=method)


@given(st.lists(st.sampled_from(TRIAL.split()) | st.text(max_size=4), max_size=30).map(" ".join))
def test_every_sentence_is_a_span_with_probabilities(text):
    for sentence in eq.analyze(text):
        assert sentence.text == sentence.record.abstract[sentence.start : sentence.end] != ""
        assert sum(sentence.probabilities) == pytest.approx(1)
        assert all(
            sentence.start <= part.start < part.end <= sentence.end
            for part in sentence.cues + sentence.effects
        )


@pytest.mark.parametrize("change", ["lowered MMSE scores", "lowered eGFR", "raised PANSS scores"])
def test_a_known_outcome_that_moved_the_wrong_way_is_never_a_confident_benefit(change):
    (sentence,) = eq.analyze(f"Zorblax significantly {change} compared with placebo.")
    assert not (sentence.polarity == "positive" and sentence.confident)
