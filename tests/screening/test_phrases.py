import pytest

from evidenceqa.screening.phrases import seek


def named(phrase, text):
    return [text[start:end] for start, end in seek(phrase).places(text)]


@pytest.mark.parametrize(
    ("phrase", "text", "expected"),
    [
        ("acetaminophen", "Paracetamol eased pain.", ["Paracetamol"]),
        ("SSRIs", "We gave sertraline.", ["sertraline"]),
        ("omeprazole", "Esomeprazole healed ulcers.", []),
        ("calcium", "A calcium channel blocker was given.", []),
        ("blue light", "We used blue and red light.", ["blue and red light"]),
        ("zorblax injections", "Zorblax (ZBX) was given. ZBX worked.", ["Zorblax", "ZBX", "ZBX"]),
        ("drug A", "Drug B is a drug. Drug A is new.", ["Drug A"]),
        ("antibiotic prophylaxis", "Children took amoxicillin.", ["amoxicillin"]),
        ("zorblax plus quenzol", "Zorblax was given alone.", []),
        ("asthma", "We enrolled asthmatic adults.", ["asthmatic"]),
    ],
)
def test_a_phrase_is_found_by_its_other_names_and_no_others(phrase, text, expected):
    assert named(phrase, text) == expected


def test_an_outcome_is_found_by_its_usual_measures():
    assert seek("respiratory status").reported("FEV1 did not change.")
    assert not seek("mortality").reported("Pain fell.")
