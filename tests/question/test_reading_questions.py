import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evidenceqa import EvidenceError
from evidenceqa.question import KINDS, read_question


def parts(text, **corrections):
    read = read_question(text, **corrections)
    return read.kind, read.treatment, read.comparator, read.condition, read.outcome


@pytest.mark.parametrize(
    "text",
    [
        "Is zorblax effective for gout?",
        "Does zorblax help gout?",
        "zorblax for gout",
        "zorblax for gout",
        "Does zorblax work for patients with gout?",
        "Is zorblax an effective treatment for gout?",
        "Is zorblax safe and effective in gout?",
        "What is the efficacy of zorblax in treating gout?",
        "How well does zorblax work for gout?",
        "Should I take zorblax for gout?",
        "Should we use zorblax to treat gout?",
        "Can gout be treated with zorblax?",
        "Do patients with gout benefit from zorblax?",
        "In patients with gout, does treatment with zorblax improve symptoms?",
        "Gout: does zorblax work?".lower(),
        "Is there any evidence that zorblax relieves gout?",
        "Does zorblax for gout improve outcomes?",
        "Is there a role for zorblax in treating gout?",
        "When should you consider zorblax for gout?",
        "What is the best dose of zorblax for gout?",
        "Can I treat gout with zorblax?",
    ],
)
def test_any_phrasing_of_does_it_work(text):
    assert parts(text) == ("does it work", "zorblax", "", "gout", "")


@pytest.mark.parametrize(
    "text",
    [
        "Is zorblax better than naproxen for gout?",
        "zorblax vs. naproxen in gout",
        "Which is better for gout, zorblax or naproxen?",
        "Which is better, zorblax or naproxen, for gout?",
        "Is zorblax as effective as naproxen in gout?",
        "How does zorblax compare with naproxen for gout?",
        "zorblax or naproxen for gout?",
        "Does zorblax relieve gout faster than naproxen?",
    ],
)
def test_any_phrasing_of_which_is_better(text):
    assert parts(text) == ("which is better", "zorblax", "naproxen", "gout", "")


@pytest.mark.parametrize(
    "text",
    [
        "What works for gout?",
        "What is the best treatment for gout?",
        "How should we treat gout?",
        "How is gout treated?",
        "Which treatments are most effective for gout?",
        "treatment of gout",
        "gout",
    ],
)
def test_any_phrasing_of_what_works(text):
    assert parts(text) == ("what works", "", "", "gout", "")
    assert read_question(text).open


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Is zorblax safe for treating gout?", ("is it safe", "zorblax", "", "gout", "")),
        ("What are the side effects of zorblax?", ("is it safe", "zorblax", "", "", "")),
        ("Does zorblax cause myopathy?", ("is it safe", "zorblax", "", "", "myopathy")),
        (
            "Does zorblax increase the risk of bleeding in gout?",
            ("is it safe", "zorblax", "", "gout", "bleeding"),
        ),
        ("Is zorblax safer than warfarin?", ("is it safe", "zorblax", "warfarin", "", "")),
        ("Does zorblax increase appetite in cancer?", ("does it work", "zorblax", "", "cancer", "appetite")),
        ("Does zorblax reduce mortality?", ("does it work", "zorblax", "", "", "mortality")),
        (
            "Does tight glucose control reduce mortality?",
            ("does it work", "tight glucose control", "", "", "mortality"),
        ),
        ("Which triptan works best for migraine?", ("which is better", "triptan", "", "migraine", "")),
        (
            "Does combining aspirin and zorblax prevent stroke?",
            ("does it work", "aspirin plus zorblax", "", "", "stroke"),
        ),
        ("Is drug A better than drug B?", ("which is better", "drug A", "drug B", "", "")),
        (
            "Does a low-salt diet help in heart failure?",
            ("does it work", "low-salt diet", "", "heart failure", ""),
        ),
    ],
)
def test_parts_are_told_apart(text, expected):
    assert parts(text) == expected


def test_people_are_not_taken_for_the_condition():
    read = read_question("Which drugs relieve migraine in children?")
    assert (read.condition, read.population, read.among) == ("migraine", "children", "drugs")


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("How accurate is ultrasound for appendicitis?", "diagnosis"),
        ("What is the best test for gout?", "diagnosis"),
        ("What is the prognosis of Bell's palsy?", "prognosis"),
    ],
)
def test_diagnosis_and_prognosis_are_told_that_the_labels_do_not_cover_them(text, kind):
    read = read_question(text)
    assert read.kind == kind
    assert kind in read.notice


def test_a_treatment_that_improves_prognosis_is_a_treatment_question():
    assert read_question("Does zorblax improve prognosis in heart failure?").notice == ""


def test_a_correction_replaces_its_part_and_the_kind_follows():
    assert parts("What works for gout?", treatment="zorblax") == ("does it work", "zorblax", "", "gout", "")
    assert parts("zorblax for gout", comparator="naproxen")[0] == "which is better"
    assert parts("zorblax vs naproxen for gout", comparator="")[:3] == ("does it work", "zorblax", "")


@pytest.mark.parametrize("text", ["", "   ", "???", None, 12, "why " * 501])
def test_what_is_no_question_is_refused(text):
    with pytest.raises(EvidenceError, match="question"):
        read_question(text)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from(
            [
                "is",
                "does",
                "what",
                "or",
                "for",
                "than",
                "vs",
                "best",
                "gout",
                "zorblax",
                ":",
                ",",
                "?",
                "(",
                "A",
                "-",
                "in",
                "safe",
                "no",
                "failed.",
                "©",
                "\ud800",
                "+",
            ]
        ),
        max_size=14,
    )
)
def test_any_string_of_words_is_read(words):
    read = read_question(" ".join(["x", *words][::-1]))
    assert read.kind in KINDS
    assert read.treatment or (not read.comparator and read.kind in ("what works", "diagnosis", "prognosis"))
