import random

import pytest

from evidenceqa.terms import lookup, members
from evidenceqa.terms.spelling import find_misspellings, nearest_terms, unknown_words


def mended(text):
    return [mend.meant for mend in find_misspellings(text)]


@pytest.mark.parametrize(
    "pair",
    [
        "oxybutinin oxybutynin",
        "metfromin metformin",
        "amioderone amiodarone",
        "pembroluzimab pembrolizumab",
        "Nexuim Nexium",
        "angiodema angioedema",
        "psoraisis psoriasis",
    ],
)
def test_a_misspelt_drug_or_disease_is_mended(pair):
    typed, meant = pair.split()
    assert mended(f"Is {typed} common?") == [meant]


@pytest.mark.parametrize(
    "words",
    [
        "hydroxyzine hydralazine prednisone prednisolone clonidine Klonopin Celebrex Celexa",
        "digoxin digitoxin ornidazole miglitol quinine quinidine cytisinicline",
        "stenting stunting nulliparous rehospitalisation pericardiotomy carpel",
        "zorblax quenzol zorvatin novastatin",
    ],
)
def test_real_words_and_new_names_are_never_mended(words):
    assert mended(words) == []


def test_a_slip_never_leads_to_another_drug():
    chance = random.Random(0)
    drugs = [name for name in members("antibiotics") + members("antihypertensives") if name.isalpha()]
    found = 0
    for drug in chance.sample(drugs, 60):
        at = chance.randrange(1, len(drug) - 1)
        for meant in mended(drug[:at] + drug[at + 1 :]):
            assert lookup(meant) is lookup(drug)
            found += 1
    assert found > 50


def test_an_unknown_word_is_named_with_the_terms_that_it_is_near():
    assert [word[0] for word in unknown_words("IV novastatin 5 mg for Crohn's")] == ["novastatin"]
    assert "lovastatin" in nearest_terms("novastatin")
    assert nearest_terms("zorblax") == ()
