import pytest

from evidenceqa import terms
from evidenceqa.answer.plain_values import from_plain, to_plain
from evidenceqa.question import Question, read_question
from evidenceqa.sources.retrieval.query import wording

VIGNETTE = (
    "A 67-year-old woman has gout. She has no diabetes, asthma or heart failure. "
    + "She lives with her sister in a bungalow, and walks the dog every day. " * 24
    + "Naproxen failed. Would febuxostat help?"
)


def test_a_brand_is_read_as_typed_and_known_as_its_drug():
    read = read_question("Does Vioxx increase the risk of MI?")
    assert (read.kind, read.treatment, read.outcome, read.remarks) == ("is it safe", "Vioxx", "MI", ())
    assert terms.covers(read.treatment, "rofecoxib")


def test_a_vignette_is_not_read_as_the_treatment():
    read = read_question("I have a 79 year old man with dementia who is aggressive. Would risperidone help?")
    assert (read.kind, read.treatment, read.comparator) == ("does it work", "risperidone", "")
    assert "dementia" in read.condition


def test_a_typo_is_mended_and_shown_and_keywords_are_told_apart():
    read = read_question("tolterodine vs oxybutinin dry mouth")
    assert (read.treatment, read.comparator, read.outcome) == ("tolterodine", "oxybutynin", "dry mouth")
    assert read.text == "tolterodine vs oxybutinin dry mouth"
    assert read.remarks == ("“oxybutinin” was read as “oxybutynin”.",)


def test_a_failed_treatment_is_not_the_asked_one():
    read = read_question("Does mepolizumab help asthma not controlled by steroids?")
    assert read.parts == ("mepolizumab", "", "asthma", "", "")


def test_a_long_vignette_s_history_is_never_searched_for():
    read = read_question(VIGNETTE)
    assert len(VIGNETTE) > 1750 and read.treatment == "febuxostat"
    assert "gout" in wording(read)
    assert not {"diabetes", "asthma", "heart", "naproxen", "bungalow"} & set(
        wording(read).lower().split(", ")
    )


def test_no_treatment_may_be_the_comparator():
    assert (
        read_question("Are antibiotics better than no antibiotics for sinusitis?").comparator
        == "no antibiotics"
    )


def test_two_drugs_side_by_side_are_compared():
    read = read_question("gout Uloric Zyloprim urate")
    assert (read.kind, read.treatment, read.comparator) == ("which is better", "Uloric", "Zyloprim")


def test_an_abbreviation_is_known_in_lower_case():
    assert terms.covers(read_question("does apixaban help af").condition, "atrial fibrillation")


@pytest.mark.parametrize(
    ("text", "part", "words"),
    [
        ("Does aspirin + clopidogrel prevent stroke?", "treatment", "aspirin plus clopidogrel"),
        (
            "Is naproxen better than ibuprofen or diclofenac for gout?",
            "comparator",
            "ibuprofen or diclofenac",
        ),
        ("Do statins prevent stroke and MI?", "outcome", "stroke and MI"),
        (
            "Is rizatriptan 10 mg better than sumatriptan 100 mg for migraine?",
            "comparator",
            "sumatriptan 100 mg",
        ),
        ("What non-drug treatments help insomnia?", "among", "other than drugs"),
        ("What works for drug addiction?", "among", ""),
    ],
)
def test_how_a_part_is_written(text, part, words):
    assert getattr(read_question(text), part) == words


def test_an_unknown_word_is_named_with_the_nearest_terms():
    read = read_question("Does novastatin prevent stroke?")
    assert (read.treatment, read.unknown, read.corrections) == ("novastatin", ("novastatin",), ())
    assert "not recognised" in read.remarks[0] and "Did you mean lovastatin" in read.remarks[0]
    assert read_question(read, treatment="lovastatin").remarks == ()


def test_the_user_can_undo_a_mended_spelling():
    read = read_question("Does asprin prevent stroke?", treatment="asprin")
    assert (read.treatment, read.corrections, read.unknown) == ("asprin", (), ("asprin",))


def test_a_question_about_something_else_says_so_until_its_kind_is_set():
    read = read_question("What is the half-life of digoxin?")
    assert read.doubtful and "does not read as" in read.remarks[-1]
    assert not read_question(read, kind="does it work").remarks


def test_a_product_is_searched_for_by_its_drugs_and_a_test_by_its_name():
    assert "budesonide plus formoterol" in wording(read_question("Does Symbicort help COPD?"))
    assert "ultrasonography" in wording(read_question("How accurate is ultrasonography for appendicitis?"))
    assert wording(Question(text="Why is that?")) == "Why is that?"


def test_the_remarks_are_saved_and_a_question_saved_without_them_opens():
    read = read_question("Is novastatin better than asprin for stroke?")
    assert len(read.remarks) == 2 and from_plain(Question, to_plain(read), {}) == read
    assert from_plain(Question, {"text": "gout", "kind": "what works", "condition": "gout"}, {}).remarks == ()


def test_an_unknown_word_is_the_treatment_unless_the_rest_asks_something_else():
    assert read_question("quenzol for migraine").treatment == "quenzol"
    assert read_question("pls list treatments for piles").treatment == ""
