import pytest
from hypothesis import given
from hypothesis import strategies as st

from evidenceqa import Record
from evidenceqa.datasets.expert_labels import fetch_marked_texts
from evidenceqa.reading.study import Arm, Study
from evidenceqa.reading.treatments import match_arms
from evidenceqa.terms import (
    abbreviations,
    american,
    covers,
    find_terms,
    lookup,
    members,
    synonyms,
    with_ingredients,
)
from evidenceqa.terms.words import term_list


def tagged(text, *kinds):
    return [
        (text[t.start : t.end], t.concept)
        for t in find_terms(text)
        if t.kind in (kinds or ("disease", "drug"))
    ]


def test_the_longest_name_wins_and_carries_its_mesh_branches():
    text = "Metformin helped in type 2 diabetes mellitus."
    assert tagged(text) == [("Metformin", "metformin"), ("type 2 diabetes mellitus", "type 2 diabetes")]
    assert find_terms(text)[-1].categories == ("C18", "C19")


@pytest.mark.parametrize(
    ("name", "usual", "kind"),
    [
        ("β-blockers", "beta-blockers", "drug"),
        ("beta blocker", "beta-blockers", "drug"),
        ("ssris", "SSRIs", "drug"),
        ("salbutamol", "albuterol", "drug"),
        ("venlafaxine hydrochloride", "venlafaxine", "drug"),
        ("Advil", "ibuprofen", "drug"),
        ("Prozac", "fluoxetine", "drug"),
        ("Xarelto", "rivaroxaban", "drug"),
        ("Plavix", "clopidogrel", "drug"),
        ("Jardiance", "empagliflozin", "drug"),
        ("St. John’s wort", "St John's wort", "drug"),
        ("Gastro-oesophageal reflux", "gastroesophageal reflux", "disease"),
        ("CROHN'S DISEASE", "Crohn's disease", "disease"),
        ("UTIs", "urinary tract infection", "disease"),
        ("hives", "urticaria", "disease"),
        ("cognitive-behavioural therapy", "cognitive behavioral therapy", "procedure"),
        ("Vioxx", "rofecoxib", "drug"),
        ("Lipobay", "cerivastatin", "drug"),
        ("Nexium", "esomeprazole", "drug"),
        ("Seroxat", "paroxetine", "drug"),
        ("atorvastatin calcium", "atorvastatin", "drug"),
        ("norethisterone", "norethindrone", "drug"),
        ("flozins", "SGLT2 inhibitors", "drug"),
        ("water tablets", "diuretics", "drug"),
        ("glandular fever", "infectious mononucleosis", "disease"),
        ("GCA", "giant cell arteritis", "disease"),
        ("HbA1c", "glycated hemoglobin", "chemical"),
    ],
)
def test_a_name_is_known_however_it_is_written(name, usual, kind):
    assert (lookup(name).name, lookup(name).kind) == (usual, kind)
    assert tagged(name, kind) == [(name, usual)]


def test_ordinary_words_are_not_diseases_or_drugs():
    assert (
        tagged("A fall in the combined score aids tens of drug trials, as a generic pile of tablets may.")
        == []
    )


def test_an_abbreviation_or_a_nickname_does_not_take_an_ordinary_word():
    assert tagged("An atypical lytic slit hit the pots, with anti-inflammatory and grave effects.") == []


@pytest.mark.parametrize(
    ("salt", "drug"),
    [
        ("metoprolol succinate", "metoprolol"),
        ("divalproex sodium", "valproate"),
        ("sertraline HCl", "sertraline"),
        ("tenofovir disoproxil fumarate", "tenofovir"),
        ("Losartan potassium", "losartan"),
    ],
)
def test_a_salt_or_ester_is_its_drug(salt, drug):
    assert lookup(salt).name == drug


def test_a_mineral_s_salts_are_different_treatments():
    assert not covers("calcium acetate", "calcium carbonate") and not covers("zinc sulfate", "zinc acetate")


def test_a_product_of_several_drugs_is_none_of_them_alone():
    assert (
        with_ingredients("Advair or co-codamol")
        == "fluticasone plus salmeterol or codeine plus acetaminophen"
    )
    assert not covers("Vytorin", "simvastatin") and not covers("simvastatin", "Vytorin")


@pytest.mark.parametrize(
    "arm",
    [
        "oestrogen",
        "estrogen plus progestin",
        "oestrogen and progestogen",
        "conjugated equine estrogens with medroxyprogesterone acetate",
        "CEE + MPA",
        "transdermal estradiol",
        "estradiol plus norethisterone acetate",
        "hormone therapy",
    ],
)
def test_hrt_is_tested_by_any_of_its_regimens(arm):
    study = Study(record=Record(), arms=(Arm(name=arm), Arm(name="placebo", kind="placebo")))
    match = match_arms("HRT", study)
    assert (match.use, match.arms) == ("tested", study.arms[:1])


def test_the_contraceptive_pill_is_not_hrt():
    assert not covers("HRT", "ethinyl estradiol") and not covers("HRT", "desogestrel")


def test_a_name_does_not_cross_punctuation():
    assert tagged("It spared the heart. Failure was rare, in the low back, pain too.") == [("pain", "pain")]


def test_a_name_runs_on_past_its_own_abbreviation():
    name = "dipeptidyl peptidase-4 (DPP-4) inhibitors"
    assert tagged(f"We gave {name} daily.") == [(name, "DPP-4 inhibitors")]
    assert [written for written, _ in tagged("In heart failure (HF) pain is rare.")] == [
        "heart failure",
        "HF",
        "pain",
    ]


def test_a_word_for_a_harm_or_an_opposite_is_no_synonym():
    assert tagged("Hypoglycemic episodes and biological markers", "drug") == []
    assert not covers("insulin resistance", "insulin sensitivity")
    assert "bronchitides" not in synonyms("bronchitides")


def test_a_concept_that_mesh_lacks_covers_nothing_else():
    assert not covers("acute otitis media", "headache")
    assert covers("otitis media", "acute otitis media")


def test_a_text_s_own_abbreviation_overrides_the_usual_one():
    assert tagged("PE was fatal.") == [("PE", "pulmonary embolism")]
    assert tagged("In premature ejaculation (PE), PE eased.")[-1] == ("PE", "premature ejaculation")
    assert tagged("We used motion imaging (MI). MI was sharp.") == []


@pytest.mark.parametrize(
    ("text", "defined"),
    [
        ("We gave low-molecular-weight heparin (LMWH; n = 40).", {"LMWH": "low-molecular-weight heparin"}),
        ("Adults took hydrochlorothiazide (HCTZ).", {"HCTZ": "hydrochlorothiazide"}),
        ("Those with aplastic anemia (AA) joined.", {"AA": "aplastic anemia"}),
        ("They took proton pump inhibitors (PPIs).", {"PPIs": "proton pump inhibitors"}),
        ("Pain fell (40%), as did cost (USD) and time (days).", {}),
        ("The trial was randomised and showed less heart failure (RR, 0.8).", {}),
    ],
)
def test_abbreviations_are_read_from_their_definitions(text, defined):
    assert abbreviations(text) == defined


def test_synonyms_never_join_two_drugs_or_a_class_and_its_member():
    assert {"paracetamol", "Tylenol"} <= set(synonyms("acetaminophen"))
    assert synonyms("no such thing") == ()
    for one, other in [
        ("citalopram", "escitalopram"),
        ("omeprazole", "esomeprazole"),
        ("tetracyclines", "tetracycline"),
    ]:
        assert lookup(one) is not lookup(other)


def test_a_class_holds_the_members_of_its_subclasses():
    assert {"amoxicillin", "penicillins", "doxycycline"} <= set(members("antibiotics"))
    assert len(members("triptans")) == 7 and members("sumatriptan") == ()
    assert covers("NSAIDs", "Celebrex") and covers("stroke", "ischaemic stroke") and covers("Xyzzy", "xyzzy")
    assert not (
        covers("NSAIDs", "paracetamol") or covers("SSRIs", "venlafaxine") or covers("morphine", "codeine")
    )


@pytest.mark.parametrize(
    "pair",
    [
        "anaemia anemia",
        "diarrhoea diarrhea",
        "foetal fetal",
        "oedema edema",
        "fibre fiber",
        "sulphate sulfate",
    ],
)
def test_british_spelling_becomes_american(pair):
    assert list(map(american, pair.split())) == pair.split()[1:] * 2


def test_the_shipped_table_was_built_from_today_s_lists():
    for line in term_list("names") + term_list("classes"):
        if not line.startswith("["):
            names, _, listed = line.partition(": ")
            usual, *others = names.split(" | ")
            assert {lookup(name).name for name in (usual, *others)} == {usual}
            assert {lookup(name.strip("()")).name for name in listed.split(", ") if name} <= set(
                members(usual)
            )
    for drug, _, brands in (line.partition(": ") for line in term_list("brands")):
        assert {lookup(brand) for brand in brands.split(", ")} == {lookup(drug)}
    for drugs, _, names in (line.partition(": ") for line in term_list("combinations")):
        assert {with_ingredients(name) for name in names.split(", ")} == {drugs}


@given(
    st.lists(
        st.sampled_from(["heart", "failure", "(HF)", "HF", "İ", "ß's", "-", ".", "("]) | st.text(max_size=4)
    )
)
def test_terms_are_ordered_spans_that_do_not_overlap(words):
    text = " ".join(words)
    edges = [edge for term in find_terms(text) for edge in (term.start, term.end)]
    assert edges == sorted(set(edges)) and all(0 <= edge <= len(text) for edge in edges)


@pytest.mark.parametrize(
    ("marked_as", "kinds", "plain_match"),
    [("Disease", ["disease"], 0.65), ("Chemical", ["drug", "chemical"], 0.70)],
)
def test_the_tagger_beats_a_plain_mesh_match_on_bc5cdr(mirror, marked_as, kinds, plain_match):
    right = total = 0
    for text, mentions in fetch_marked_texts("Development"):
        ours = {(term.start, term.end, marked_as) for term in find_terms(text) if term.kind in kinds}
        right += len(ours & mentions)
        total += len(ours) + sum(kind == marked_as for *_, kind in mentions)
    assert 2 * right / total > plain_match
