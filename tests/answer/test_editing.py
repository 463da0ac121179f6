import json

import pytest
from made_up_studies import GOUT, claims, reasons, review, trial

import evidenceqa as eq
from evidenceqa.display.answer import Answer


@pytest.fixture(scope="module")
def answer():
    records = [
        trial(
            "Zorblax may cut flares compared with placebo (RR 0.6, 95% CI 0.4 to 0.9).", pmid="1", year=2001
        ),
        trial("Zorblax did not differ from placebo.", size=60, pmid="2", year=2020),
        review("CONCLUSIONS: Zorblax eases gout better than placebo.", pmid="3"),
        trial("Swelling was less with zorblax than with placebo.", size=40, pmid="4", retraction_in=("9",)),
        trial("Naproxen was superior to placebo.", arms="naproxen or placebo", pmid="5"),
    ]
    return eq.ask(GOUT, records)


def pmids(answer):
    return sorted(card.record.pmid for card in answer.cards)


def test_a_dropped_study_is_listed_as_the_users_choice_and_can_come_back(answer):
    without = answer.drop("2")
    assert (pmids(without), reasons(without)[0]) == (["1", "3"], "dropped by the user")
    assert pmids(answer) == ["1", "2", "3"]
    assert without.restore(2) == answer


def test_filters_list_what_they_leave_out(answer):
    assert pmids(answer.with_designs("randomized trial")) == ["1", "2"]
    recent = answer.with_years(2010)
    assert (pmids(recent), reasons(recent)[0]) == (["2", "3"], "outside the chosen years")
    assert pmids(recent.restore("1")) == ["1", "2", "3"]


def test_an_excluded_study_comes_back_apart_with_its_reason(answer):
    restored = answer.restore("4")
    assert restored.cards[-1].record.pmid == "4"
    assert "retracted" in restored.cards[-1].cautions[0]
    assert reasons(restored) == ["does not mention the treatment"]


def test_a_restored_study_of_another_drug_claims_nothing_for_the_asked_one(answer):
    assert answer.restore("5").cards[-1].quotes[-1].section == "direction unclear"


def test_a_pinned_sentence_stays_at_any_length(answer):
    design = answer.studies[0].quotes[0]
    pinned = answer.pin(design).with_length(1)
    assert [quote.text for quote in pinned.sentences] == [design.text]
    assert pinned.pin(design.key, False).sentences == []


def test_a_changed_label_says_who_set_it(answer):
    quote = next(quote for quote in answer.sentences if quote.section == "no clear difference")
    changed = answer.relabel(quote, "harms")
    assert [(q.label, q.text) for q in changed.sentences if q.set_by == "user"] == [
        ("Worse than placebo", quote.text)
    ]


def test_a_saved_answer_opens_whole_with_its_edits_and_is_not_read_again(answer, monkeypatch):
    edited = answer.drop("1").relabel(answer.sentences[1], "harms").pin(answer.sentences[0]).with_years(1990)
    monkeypatch.setattr("evidenceqa.reading.analysis.reading_of", None)
    opened = Answer.from_dict(json.loads(json.dumps(edited.to_dict())))
    assert opened == edited
    assert claims(opened.restore("1")) == claims(edited.restore("1"))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda saved: saved.update(format=99), "newer format"),
        (lambda saved: saved.pop("format"), "not a saved answer"),
        (lambda saved: saved.pop("question"), "damaged"),
        (lambda saved: saved["studies"][0]["quotes"][0].update(text="Zorblax cures all."), "damaged"),
        (lambda saved: saved["studies"][0]["quotes"][0].update(section="cure"), "damaged"),
    ],
)
def test_a_newer_or_damaged_answer_is_refused(answer, damage, message):
    saved = answer.to_dict()
    damage(saved)
    with pytest.raises(eq.EvidenceError, match=message):
        Answer.from_dict(saved)


@pytest.mark.parametrize(
    "edit",
    [
        lambda answer: answer.drop("77"),
        lambda answer: answer.pin("no such sentence"),
        lambda answer: answer.relabel(answer.sentences[0], "good"),
        lambda answer: answer.with_designs(["anecdote"]),
        lambda answer: answer.with_years(2020, 2000),
    ],
)
def test_an_edit_that_makes_no_sense_is_refused(answer, edit):
    with pytest.raises(eq.EvidenceError):
        edit(answer)
