import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import ThreadpoolController

import evidenceqa as eq
from evidenceqa.reading.analysis import read_studies

TRIAL = eq.Record(
    title="Zorblax for gout",
    abstract="BACKGROUND: Gout is painful. METHODS: Of 410 people screened, 240 adults with acute gout were "
    "randomly assigned to zorblax (ZBX) 20 mg daily or placebo. "
    "The primary outcome was pain at day 3. RESULTS: Sleep was longer with ZBX than with placebo (P = 0.04). "
    "Pain at day 3 was less common with ZBX than with placebo (20% vs 40%; RR 0.50, 95% CI 0.33 to 0.76). "
    "Nausea was more common with ZBX than with placebo (12% vs 4%; P = 0.02). "
    "CONCLUSIONS: Zorblax may relieve the pain of gout.",
)


def test_a_trial_s_design_size_people_and_arms_are_read():
    study = eq.read_study(TRIAL)
    assert (study.design, study.size, study.population) == ("randomised trial", 240, "adults with acute gout")
    assert [(arm.name, arm.dose, arm.kind) for arm in study.arms] == [
        ("zorblax", "20 mg daily", "active"),
        ("placebo", "", "placebo"),
    ]


def test_each_finding_has_its_verdict_flags_and_figures_as_printed():
    sleep, pain, nausea, conclusion = eq.read_study(TRIAL).findings
    assert {(f.record, f.arm, f.comparator) for f in (sleep, pain, nausea)} == {(TRIAL, "zorblax", "placebo")}
    assert [f.verdict for f in (sleep, pain, nausea, conclusion)] == ["better", "better", "worse", "better"]
    assert (pain.value, pain.comparator_value, pain.effect) == ("20%", "40%", "RR 0.50, 95% CI 0.33 to 0.76")
    assert (sleep.value, sleep.effect, nausea.primary, pain.primary) == (None, None, False, True)
    assert (pain.adverse, nausea.adverse, pain.hedged, conclusion.hedged) == (False, True, False, True)


def test_a_list_gives_a_list_and_a_text_with_nothing_to_read_gives_an_empty_study():
    trial, empty, french = eq.read_study([TRIAL, "", "Le traitement a réduit la douleur chez les patients."])
    assert trial == eq.read_study(TRIAL)
    assert [(study.design, study.arms, study.findings) for study in (empty, french)] == [
        ("other", (), ())
    ] * 2


@pytest.mark.parametrize("source", [None, 3, [b"bytes"]])
def test_bad_input_is_refused(source):
    with pytest.raises(eq.EvidenceError):
        eq.read_study(source)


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
            "In a retrospective cohort study of 900 patients with sprains, those who had worn a brace had "
            "fewer second sprains.",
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
    assert eq.read_study(text).design == design


@pytest.mark.parametrize(
    ("indexing", "design"),
    [
        ({"publication_types": ("Journal Article", "Meta-Analysis")}, "systematic review"),
        ({"publication_types": ("Review",)}, "narrative review"),
        ({"publication_types": ("Clinical Trial Protocol", "Randomized Controlled Trial")}, "protocol"),
        ({"publication_types": ("Clinical Trial",)}, "randomised trial"),
        ({"keywords": ("Animals", "Dogs")}, "animal or laboratory study"),
        ({"keywords": ("Animals", "Humans")}, "randomised trial"),
    ],
)
def test_indexing_outranks_the_guess(indexing, design):
    assert eq.read_study(eq.Record(abstract=TRIAL.abstract, **indexing)).design == design


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("One hundred and twelve women were randomised to zorblax or placebo.", 112),
        ("A total of 12,480 men were randomised to zorblax (n = 6,240) or placebo (n = 6,240).", 12480),
        ("In a randomised trial, 30 patients received zorblax and 32 patients received placebo.", None),
    ],
)
def test_the_size_is_the_whole_and_never_one_arm(text, size):
    assert eq.read_study(text).size == size


@pytest.mark.parametrize("visits", [70, 400])
def test_a_long_abstract_is_read_to_its_conclusion(visits):
    routine = " ".join(
        f"At visit {n}, nurses at each clinic checked the diaries and forms." for n in range(visits)
    )
    text = (
        f"METHODS: We randomly assigned 300 adults with gout to zorblax or placebo. {routine} "
        "RESULTS: More patients died with zorblax than with placebo (9% vs 3%; P = 0.02). "
        "CONCLUSIONS: Zorblax increased mortality."
    )
    study = eq.read_study(eq.Record(title="Zorblax for gout", abstract=text))
    assert (study.size, [arm.name for arm in study.arms]) == (300, ["zorblax", "placebo"])
    assert [(f.arm, f.verdict, f.value) for f in study.findings] == [
        ("zorblax", "worse", "9%"),
        ("zorblax", "worse", None),
    ]
    assert study.findings[-1].sentence.end == len(text)


@given(st.lists(st.sampled_from(TRIAL.abstract.split()) | st.text(max_size=3), max_size=60).map(" ".join))
def test_whatever_the_text_each_part_of_a_finding_is_printed_in_its_sentence(text):
    study = eq.read_study(text)
    names = [arm.name for arm in study.arms]
    assert all(name.lower() in study.record.abstract.lower() for name in (*names, study.population))
    for f in study.findings:
        assert f.arm in names
        assert f.comparator in (*names, "")
        assert all(
            part in f.sentence.text for part in (f.outcome, f.value, f.comparator_value, f.effect) if part
        )
        assert f.mirrored().mirrored() == f


def test_numpy_s_threads_rest_while_the_reader_has_the_cores_and_then_come_back():
    pools, seen = ThreadpoolController().select(user_api="blas"), []

    def threads():
        return min((pool["num_threads"] for pool in pools.info()), default=None)

    if threads() is None:
        pytest.skip("This NumPy has no pool of threads.")
    with pools.limit(limits=2):
        read_studies([eq.Record(abstract="Zinc eased pain.")], progress=lambda done: seen.append(threads()))
        assert (seen[0], threads()) == (1, 2)
