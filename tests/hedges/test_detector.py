import pytest
from hypothesis import given
from hypothesis import strategies as st

import evidenceqa as eq
from evidenceqa.reading.hedges import find_cues, find_keyword_cues
from evidenceqa.reading.hedges.detector import load_detector

WORDS = "zinc may suggest that or not could be likely , . ( ) whether pain possible appears to".split()  # noqa: SIM905


@pytest.mark.parametrize(
    ("sentence", "cue"),
    [
        ("Warm compresses may relieve the swelling.", "may"),
        ("These findings suggest that the splint protects the joint.", "suggest"),
        ("Walking probably lowers the risk of a further fall.", "probably"),
        ("The lotion appears to be safe in infants.", "appears"),
        ("It is unclear whether the gain lasts beyond a year.", "unclear"),
        ("A longer course could prevent some relapses.", "could"),
    ],
)
def test_a_hedge_is_found_by_its_cue(sentence, cue):
    assert eq.is_hedged([sentence]) == [True]
    assert any(cue in found.text for found in find_cues(sentence))


@pytest.mark.parametrize(
    "sentence",
    [
        "Counselled smokers were more likely to quit.",
        "We tested all possible combinations of the three doses.",
        "Recruitment ended in May 2011.",
        "Nine families could not be contacted.",
        "Children were given honey, syrup or water.",
        "The brace halved the number of sprains.",
    ],
)
def test_a_look_alike_is_no_hedge(sentence):
    assert eq.is_hedged([sentence]) == [False]
    assert find_cues(sentence) == ()


def test_a_sentence_carries_its_cues_as_spans_of_the_abstract():
    first, second = eq.analyze("Cough fell by half. Honey may ease sleep, but it harms teeth.")
    (cue,) = second.cues
    text = second.record.abstract
    assert (first.hedged, second.hedged) == (False, True)
    assert (text[slice(*cue.span)], text[slice(*cue.scope)]) == ("may", "may ease sleep")


def test_the_paper_s_scope_runs_to_the_end_of_the_sentence():
    text = "Honey may ease sleep, but it harms teeth."
    assert [text[slice(*cue.scope)] for cue in find_keyword_cues(text)] == [text[6:-1]]


@given(st.lists(st.sampled_from(WORDS), max_size=40).map(" ".join) | st.text(max_size=80))
def test_a_cue_lies_within_its_scope_and_its_scope_within_the_sentence(sentence):
    text = f"Before. {sentence} After."
    start, end = 8, 8 + len(sentence)
    for find in (find_cues, find_keyword_cues):
        for cue in find(text, start, end):
            assert start <= cue.scope_start <= cue.start < cue.end <= cue.scope_end <= end
            assert cue.text == text[cue.start : cue.end]
    assert eq.is_hedged(sentence) == bool(find_cues(sentence))


def test_a_sentence_has_one_verdict_alone_and_in_its_abstract():
    doubtful = "Tea has potential uses. Rest could be tried. Ice is a possible cause. Heat can possibly burn."
    sentences = [s for own in eq.analyze([*eq.load_sample(), doubtful, " ".join(WORDS)]) for s in own]
    assert eq.is_hedged([s.text for s in sentences]) == [bool(s.cues) for s in sentences]
    assert 0 < sum(bool(s.cues) for s in sentences) < len(sentences) / 2


def test_indicate_that_hedges_in_biology_as_bioscope_has_it_and_not_in_a_trial():
    linear = load_detector()
    assert linear.is_hedged("These results indicate that the kinase binds the promoter in T cells.")
    assert not linear.is_hedged("These results indicate that the brace eased pain in older patients.")


def test_what_is_not_text_is_refused_by_its_place():
    with pytest.raises(eq.EvidenceError, match="Sentence 2 is float"):
        eq.is_hedged(["It may help.", float("nan")])
