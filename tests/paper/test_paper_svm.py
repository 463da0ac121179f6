import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_predict

import evidenceqa as eq
from evidenceqa.papers.niu.features import bigrams, categories, change_phrases, negations, tokenize, unigrams
from evidenceqa.papers.niu.svm import load_svm
from evidenceqa.papers.niu.transformers import make_features, make_svm, to_arrays

FRAMES = {
    "positive": "{} significantly reduced mortality.",
    "negative": "{} significantly increased mortality.",
    "neutral": "With {} there was no clear difference.",
    "none": "We searched for trials of {}.",
}
TEXTS = [frame.format(drug) for frame in FRAMES.values() for drug in ("zinc", "rest", "heat", "ice")]
CLASSES = [name for name in FRAMES for _ in range(4)]


def test_words_and_pairs_are_stems_without_punctuation():
    tokens = tokenize("Doses fell, sharply.")
    assert unigrams(tokens) == ["dose", "fell", "sharpli"]
    assert bigrams(tokens) == ["dose fell", "fell sharpli"]


@pytest.mark.parametrize(
    ("text", "feature"),
    [
        ("It increased survival.", "MORE GOOD"),
        ("It increased the risk.", "MORE BAD"),
        ("It reduced survival.", "LESS GOOD"),
        ("The risk was reduced.", "LESS BAD"),
    ],
)
def test_a_change_meets_a_good_or_a_bad_thing(text, feature):
    assert [found for found in change_phrases(tokenize(text)) if " " in found] == [feature]


def test_a_change_reaches_four_words_and_tags_up_to_the_next_mark():
    found = change_phrases(tokenize("It reduced one two three four risk; sleep held."))
    assert "LESS BAD" not in found
    assert [tag for tag in found if tag.startswith(("risk", "sleep"))] == ["risk_LESS"]


def test_only_no_negates_and_only_its_noun_phrase():
    assert negations(tokenize("We saw no weight gain with zinc.")) == ["weight_NO", "gain_NO"]
    assert negations(tokenize("Weight did not rise.")) == []


def test_a_disease_becomes_one_word_and_each_category_a_feature():
    tokens = tokenize("Aspirin prevents myocardial infarction.", generalise=True)
    assert unigrams(tokens) == ["aspirin", "prevent", "DISEASE"]
    assert len(set(categories(tokens))) >= 2


def test_each_feature_set_can_be_switched_off():
    names = make_features(["negations"]).fit(TEXTS).get_feature_names_out()
    assert list(names) == ["clear_NO", "differ_NO"]
    with pytest.raises(eq.EvidenceError, match="Choose feature sets"):
        make_features(["trigrams"])


def test_the_svm_works_in_scikit_learn_and_its_arrays_give_the_same_margins():
    assert list(cross_val_predict(clone(make_svm()), TEXTS, CLASSES, cv=4)) == CLASSES
    fitted = make_svm().fit(TEXTS, CLASSES)
    np.testing.assert_allclose(to_arrays(fitted).margins(TEXTS), fitted.decision_function(TEXTS), atol=1e-9)


def test_the_shipped_svms_have_two_and_four_classes_and_explain_their_margins():
    text = "Pain was significantly lower with the splint than with placebo (P < 0.01)."
    svm = load_svm()
    assert (len(load_svm("outcome").classes), len(svm.classes)) == (2, 4)
    assert [sentence.polarity for sentence in eq.analyze(text, method="paper")] == ["positive"]
    total = sum(part.weight for part in svm.explain(text)) + svm.intercepts[0]
    assert total == pytest.approx(svm.margins([text])[0, 0])
