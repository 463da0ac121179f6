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
        ({"title": "Patients were randomly assigned"}, True),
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


@pytest.mark.parametrize("text", ["What is the best?", "A baker of 54 with gout, no diabetes. What now?"])
def test_a_question_with_no_parts_is_refused_and_its_text_is_never_sought(text):
    with pytest.raises(eq.EvidenceError, match="no words to search for"):
        steps(text=text)


@pytest.mark.parametrize(
    ("part", "phrase", "text"),
    [
        ("comparator", "aspirin alone", "Aspirin"),
        ("comparator", "A liberal one", "Liberal transfusion"),
        ("comparator", "usual care", "Against no further visits"),
        ("comparator", "0.05%", "Two strengths"),
        ("treatment", "atropine 0.01% eye drops", "Low-concentration atropine eyedrops"),
        ("treatment", "0.01% or 0.05% atropine", "Atropine"),
        ("treatment", "dabigatran 150 mg BD", "Dabigatran"),
        ("treatment", "ketamine 0.3 mg/kg", "Ketamine"),
        ("treatment", "10,000 IU vitamin D once weekly", "Vitamin D"),
        ("treatment", "atorvastatin 80", "Atorvastatin"),
        ("treatment", "low-dose aspirin", "Aspirin 100 mg"),
        ("treatment", "high or low dose aspirin", "Aspirin"),
        ("treatment", "a five-day course of oral amoxicillin", "Amoxicillin"),
        ("treatment", "diclofenac gel", "Topical diclofenac"),
        ("treatment", "stopping statins", "Discontinuation of statins"),
        ("treatment", "restrictive transfusion strategy", "A restrictive threshold for transfusion"),
        ("treatment", "Seretide", "Salmeterol and fluticasone"),
        ("condition", "stage 3 colon cancer", "Stage III colon cancer"),
        ("outcome", "28-day mortality rate", "Mortality at four weeks"),
        ("population", "a 54-year-old man", "Volunteers"),
        ("population", "women over 70", "Elderly women"),
    ],
)
def test_a_trial_need_not_print_a_stray_word(part, phrase, text):
    first = steps(**{"treatment": "yoga", part: phrase})[0]
    assert matches(first, trial(f"{text}. Yoga."))
    assert part != "treatment" or not matches(first, trial("Yoga."))


@pytest.mark.parametrize(
    ("phrase", "same", "other"),
    [
        ("type 2 inflammation", "Type 2 inflammation", "Type 1 inflammation"),
        ("xqz-12 5 mg", "XQZ-12", "XQZ-13"),
        ("vitamin B12 1000 mcg", "Vitamin B12", "Vitamin B6"),
        ("diclofenac gel", "Diclofenac gel", "Diclofenac tablets"),
        ("early intervention", "Early intervention", "Lithium"),
        ("rate control", "Rate control", "Lithium against a control"),
        ("day surgery", "Day surgery", "Surgery"),
    ],
)
def test_what_tells_one_treatment_from_another_stays(phrase, same, other):
    first = steps(treatment=phrase, condition="gout")[0]
    assert [matches(first, trial(f"{text} in gout.")) for text in (same, other)] == [True, False]


@given(
    st.sampled_from(["0.01", "2.5", "81", "1,000", "5-10", "1 or 2", ".5"]),
    st.sampled_from(
        ["%", " mg", "mg/kg", " µg", " IU daily", " mg twice a day", " weeks", "-day", " ml/h", ""]
    ),
    st.sampled_from(["warfarin {}", "{} warfarin", "warfarin ({})", "warfarin at {} alone"]),
)
def test_an_amount_changes_no_query(number, measure, phrase):
    assert steps(treatment=phrase.format(number + measure)) == steps(treatment="warfarin")


def test_widening_keeps_a_treatment_that_the_term_table_lacks():
    queries = steps(treatment="zorblax injections", condition="gout")
    assert matches(queries[0], trial("Zorblax injections in gout."))
    assert not any(matches(query, trial("Steroid injections in gout.")) for query in queries)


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
