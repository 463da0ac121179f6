import re

import pytest
from eutils_server import matches
from hypothesis import given
from hypothesis import strategies as st

import evidenceqa as eq
from evidenceqa.question import Question
from evidenceqa.sources.pubmed.query import build_steps


def steps(**parts):
    return [step.query for step in build_steps(Question(**{"text": "A question?", **parts}))]


def trial(text, **fields):
    return eq.Record(abstract=text, **{"publication_types": ["Randomized Controlled Trial"], **fields})


@pytest.mark.parametrize(
    ("treatment", "condition", "text"),
    [
        ("Tylenol", "fever", "Paracetamol was given to febrile children."),
        ("statins", "heart attack", "Atorvastatin after myocardial infarction."),
        ("SSRIs", "depression", "Sertraline in depressed adults."),
        ("oral or topical antibiotics", "acne", "Oral antibiotics for acne."),
        ("vitamin A", "measles", "Vitamin A in measles."),
        ("zzyzxumab", "type 2 diabetes without proteinuria", "Zzyzxumab in type 2 diabetes."),
    ],
)
def test_a_query_finds_other_names_and_members(treatment, condition, text):
    first = steps(treatment=treatment, condition=condition)[0]
    assert matches(first, trial(text))
    assert not matches(first, trial(f"Surgery for {condition}."))


def test_a_combination_asks_for_both_and_a_list_for_either():
    one, both = trial("Aspirin for stroke."), trial("Aspirin and warfarin for stroke.")
    combination, either = (steps(treatment=f"aspirin {word} warfarin")[0] for word in ("plus", "or"))
    assert [matches(combination, one), matches(combination, both), matches(either, one)] == [
        False,
        True,
        True,
    ]


@pytest.mark.parametrize(
    ("fields", "is_found"),
    [
        ({"publication_types": ["Meta-Analysis"]}, True),
        ({"title": "A randomised trial, not yet indexed"}, True),
        ({"title": "A systematic review"}, True),
        ({"publication_types": ["Case Reports"]}, False),
        ({"title": "A randomized trial", "keywords": ["Animals"]}, False),
        ({"title": "A randomized trial", "keywords": ["Animals", "Humans"]}, True),
    ],
)
def test_the_first_query_asks_for_trials_and_reviews_in_people(fields, is_found):
    assert matches(steps(treatment="aspirin")[0], eq.Record(abstract="Aspirin.", **fields)) is is_found


def test_a_question_about_safety_takes_cohorts_and_never_gives_up_the_harm():
    queries = steps(kind="is it safe", treatment="statins", outcome="myopathy", condition="diabetes")
    assert matches(queries[0], eq.Record(abstract="A cohort with diabetes on statins had myopathy."))
    assert not any(matches(query, trial("Statins in diabetes.")) for query in queries)


def test_each_step_keeps_what_the_one_before_found_and_keeps_the_treatment():
    queries = steps(
        treatment="aspirin", comparator="warfarin", condition="stubborn migraine", outcome="nausea"
    )
    records = [
        trial("Aspirin or warfarin for nausea in stubborn migraine."),
        trial("Aspirin or warfarin in stubborn migraine."),
        trial("Aspirin or warfarin in migraine."),
        trial("Aspirin in migraine."),
        eq.Record(abstract="Aspirin in migraine."),
        trial("Yoga in migraine."),
    ]
    assert [sum(matches(query, record) for record in records) for query in queries] == [1, 2, 3, 4, 5]


def test_a_question_with_no_words_to_seek_is_refused():
    with pytest.raises(eq.EvidenceError, match="no words to search for"):
        steps(text="What is the best?")


@given(
    st.lists(st.sampled_from([*'"()[]*:?#\\-', "AND", "NOT", "or", "[au]", "crohn's", "covid-19", " ", "x"]))
)
def test_the_users_words_never_become_syntax(words):
    query = steps(treatment="aspirin", condition=" ".join(words))[-1]
    assert query.count("NOT") == 2
    assert query.count("(") == query.count(")")
    assert query.count('"') % 2 == 0
    assert set(re.findall(r"\[(.*?)\]", query)) <= {"tiab", "mh"}
    assert not re.search(r"\(\)|(AND|OR) (AND|OR|\))|\b(and|or|not)\b|[?#:\\]", query)
