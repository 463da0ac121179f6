import pytest
from evidenceqa.reading.comparison import read_comparison
from evidenceqa.reading.rates import read_rates
from evidenceqa.reading.roles import read_roles
from hypothesis import given
from hypothesis import strategies as st

import evidenceqa as eq
from evidenceqa.reading.study import Arm, read_study

TRIAL = eq.Record(
    title="Zorblax for gout",
    abstract="BACKGROUND: Gout is painful. METHODS: Of 410 people screened, 240 adults with acute gout were "
    "randomly assigned to zorblax (ZBX) 20 mg daily or placebo in this non-inferiority trial. "
    "The primary outcome was pain at day 3. RESULTS: Sleep was longer with ZBX than with placebo (P = 0.04). "
    "Pain at day 3 was lower with ZBX than with placebo (P < 0.001). "
    "Nausea occurred in 12% of patients given ZBX and 4% of those given placebo. "
    "CONCLUSIONS: Zorblax relieves the pain of gout. TRIAL REGISTRATION: NCT01234567.",
)
ARMS = [Arm("zorblax"), Arm("quorvex"), Arm("placebo", control=True)]


def test_a_trial_s_size_people_arms_and_registration_are_read():
    study = read_study(TRIAL)
    assert (study.design, study.size.value) == ("randomised trial", 240)
    assert study.population.text == "adults with acute gout"
    assert [str(arm) for arm in study.arms] == ["zorblax (20 mg daily)", "placebo"]
    assert "ZBX" in study.arms[0].names
    assert (study.registry_ids, study.non_inferiority) == (("NCT01234567",), True)


@pytest.mark.parametrize(
    ("design", "text"),
    [
        (
            "systematic review",
            "We searched MEDLINE and Embase for trials of rest for sprains. Two reviewers independently "
            "extracted the data, and 9 trials were included in a meta-analysis.",
        ),
        (
            "narrative review",
            "Sprains are common, and many treatments are on offer. This article reviews their diagnosis "
            "and discusses current options for their management.",
        ),
        (
            "observational study",
            "In a retrospective cohort study, the records of 900 patients with sprains were reviewed for "
            "risk factors of a second sprain.",
        ),
        (
            "case report",
            "We report the case of a 61-year-old woman who developed hepatitis after a course of zorblax.",
        ),
        (
            "randomised trial",
            "Forty-one patients with heart failure were randomly divided into a zorblax group and a placebo "
            "group. Plasma levels of renin were measured before and after treatment.",
        ),
    ],
)
def test_the_design_is_read_from_the_text_alone(design, text):
    assert read_study(eq.Record(abstract=text)).design == design


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("One hundred and twelve women were randomised to zorblax or placebo.", 112),
        ("A total of 12,480 men were randomised to zorblax (n = 6,240) or placebo (n = 6,240).", 12480),
        ("In a randomised trial, 30 patients received zorblax and 32 patients received placebo.", None),
        ("In a randomised trial, 114 female and 213 male patients were studied.", None),
    ],
)
def test_the_size_is_the_whole_and_never_one_arm(text, size):
    found = read_study(eq.Record(abstract=text)).size
    assert (found and found.value) == size


def test_the_main_result_is_that_of_the_primary_outcome():
    sentences = eq.analyze(TRIAL)
    roles = dict(zip((s.text[:6] for s in sentences), read_roles(sentences), strict=True))
    assert [opening for opening, own in roles.items() if "main result" in own] == ["Pain a"]
    assert "design" in roles["Of 410"]
    assert "side effects" in roles["Nausea"]
    assert "conclusion" in roles["Zorbla"]


@pytest.mark.parametrize(
    ("text", "subject", "reference", "kind"),
    [
        ("Zorblax relieved pain sooner than quorvex.", ["zorblax"], ["quorvex"], "between"),
        ("Compared with zorblax, quorvex relieved pain sooner.", ["quorvex"], ["zorblax"], "between"),
        ("Both zorblax and quorvex beat placebo.", ["zorblax", "quorvex"], ["placebo"], "between"),
        ("Pain fell from baseline with zorblax.", ["zorblax"], [], "within"),
    ],
)
def test_a_claim_has_a_subject_and_a_reference(text, subject, reference, kind):
    claim = read_comparison(text, ARMS)
    names = [[arm.name for arm in arms] for arms in (claim.subjects, claim.references)]
    assert (*names, claim.kind) == (subject, reference, kind)


@pytest.mark.parametrize(
    ("text", "rates"),
    [
        (
            "Relapse occurred in 12% of patients given zorblax and 30% of those given placebo.",
            [("zorblax", 12, False), ("placebo", 30, False)],
        ),
        (
            "The cure rate was higher with zorblax than with placebo (44.8 vs. 20.7%).",
            [("zorblax", 44.8, False), ("placebo", 20.7, False)],
        ),
        (
            "Relapse occurred in 5 of 50 patients given zorblax and 20 of 50 given placebo.",
            [("zorblax", 10, True), ("placebo", 40, True)],
        ),
        ("The cure rate was higher with zorblax than with placebo (20.7 vs. 44.8%).", []),
        ("Cholesterol fell by 30% with zorblax and by 2% with placebo.", []),
    ],
)
def test_rates_are_given_only_where_each_one_s_arm_is_clear(text, rates):
    found = read_rates(eq.analyze(text)[0], ARMS)
    assert [(rate.arm.name, rate.percent, rate.computed) for each in found for rate in each.rates] == rates


@given(st.lists(st.sampled_from(TRIAL.abstract.split()), max_size=60).map(" ".join))
def test_whatever_the_text_each_phrase_is_a_span_of_it(text):
    record = eq.Record(abstract=text)
    study = read_study(record)
    phrases = [study.population, study.size and study.size.phrase, *study.shared]
    for phrase in filter(None, [*phrases, *(phrase for arm in study.arms for phrase in arm.phrases)]):
        assert phrase.text == record.abstract[phrase.start : phrase.end]


def test_arms_are_read_after_a_description_of_the_people():
    text = "We randomly assigned 400 adults with pain due to gout to acupuncture or sham. It helped."
    assert [arm.name for arm in read_study(eq.Record(abstract=text)).arms] == ["acupuncture", "sham"]
