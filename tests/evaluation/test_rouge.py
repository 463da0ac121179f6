import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

import evidenceqa as eq
from evidenceqa.evaluation.rouge import Reference, rouge

NAMES = {"ROUGE-1": "rouge1", "ROUGE-2": "rouge2", "ROUGE-L": "rougeL", "ROUGE-Lsum": "rougeLsum"}
# Few words, so that subsequences tie: the summary-level union depends on how ties break.
WORDS = st.sampled_from(["pain", "pains", "fell", "dying", "a", "0.5", "β-blocker", "İ", "\n", "\n\n", "?"])
TEXTS = st.lists(WORDS, max_size=40).map(" ".join)


def expected(reference, candidate, stemming=True):
    scores = RougeScorer(list(NAMES.values()), use_stemmer=stemming).score(reference, candidate)
    return {ours: pytest.approx(tuple(scores[theirs]), abs=1e-12) for ours, theirs in NAMES.items()}


@given(TEXTS, TEXTS, st.booleans())
def test_values_are_those_of_rouge_score(reference, candidate, stemming):
    assert rouge(reference, candidate, stemming=stemming) == expected(reference, candidate, stemming)


def test_a_prepared_reference_gives_rouge_scores_values_for_one_summary_after_another():
    topic = eq.load_sample().topics[0]
    reference = Reference(topic.summary)
    for step in (2, 3, 5):
        summary = "\n".join(sentence.text for sentence in topic.sentences[::step])
        assert reference.score(summary) == expected(topic.summary, summary)


def test_reordered_sentences_cost_rouge_l_but_not_its_summary_level():
    scores = rouge("pain fell\nsleep rose", "sleep rose\npain fell")
    assert (scores["ROUGE-L"].f, scores["ROUGE-Lsum"].f) == (0.5, 1.0)


def test_the_package_itself_can_be_chosen_and_agrees():
    fast, package = (eq.evaluate("lead", "sample", 0.2, rouge=name) for name in ("fast", "rouge-score"))
    columns = [name for name in fast.scores if name.startswith("ROUGE")]
    assert package.scores[columns].to_numpy() == pytest.approx(fast.scores[columns].to_numpy())
    assert "scorer:rouge-score" in package.signature
