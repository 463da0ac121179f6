import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_studies import GOUT, claims, review, study, trial

import evidenceqa as eq
from evidenceqa.answer.choosing_quotes import head_to_head
from evidenceqa.answer.overview import NO_SIDE_EFFECTS

HELPED = "Pain was lower with zorblax than with placebo."


@pytest.fixture(scope="module")
def disputed():
    """Ten large trials that agree, and two small ones that do not."""
    agreeing = [trial(HELPED, size=500 + each, title="Zorblax for gout") for each in range(10)]
    harm = trial("More patients died with zorblax than with placebo.", size=20)
    null = trial("Zorblax did not differ from placebo in pain.", size=21)
    return eq.ask(GOUT, [*agreeing, harm, null])


@given(st.integers(1, 400))
def test_the_length_is_a_ceiling_and_every_quote_is_whole(disputed, words):
    quotes = disputed.with_length(words).sentences
    assert quotes or words < 8  # the length of the shortest result
    assert sum(len(quote.text.split()) for quote in quotes) <= words
    assert all(quote.text == quote.record.abstract[quote.start : quote.end] for quote in quotes)


def test_a_ratio_is_a_ceiling_on_the_studies_sentences(disputed):
    assert len(disputed.with_length(ratio=0.25).sentences) == 6
    assert len(disputed.with_length(ratio=1).sentences) == 12


def test_disagreement_survives_a_short_answer(disputed):
    assert {q.section for q in disputed.with_length(30).sentences} == {
        "benefits",
        "harms",
        "no clear difference",
    }
    assert claims(disputed.with_length(10)) == ["Worse than placebo"]


def test_there_is_no_verdict_by_vote(disputed):
    overview = disputed.overview
    assert overview.evidence == "12 randomised trials bear directly on this."
    assert not re.search(r"%|\b10\b|most|majority", " ".join([overview.evidence, *overview.notices]))


def test_no_clear_difference_is_not_no_effect_and_silence_is_not_safety(disputed):
    assert any("does not mean no effect" in notice for notice in disputed.overview.notices)
    assert NO_SIDE_EFFECTS in disputed.overview.notices


def test_thin_evidence_gives_a_short_answer_that_says_so():
    answer = eq.ask(GOUT, trial(HELPED), words=1000)
    assert answer.word_count < 30
    assert "The evidence here is thin." in answer.overview.notices


@pytest.mark.parametrize("question", ["Does aspirin help gout?", "What works for asthma?"])
def test_no_relevant_evidence_gives_an_empty_answer_that_says_so(question):
    answer = eq.ask(question, trial(HELPED))
    assert (answer.sentences, len(answer.excluded)) == ([], 1)
    assert "does not show that no evidence exists" in answer.overview.notices[0]


def test_a_hedge_is_shown_and_can_be_filtered_but_is_not_ranked_down():
    hedged = trial("Zorblax may reduce pain compared with placebo.", size=900)
    factual = trial("Zorblax did reduce pain compared with placebo.", size=30)
    answer = eq.ask(GOUT, [factual, hedged], words=8)
    assert [quote.record for quote in answer.sentences] == [hedged]
    assert [quote.record for quote in answer.with_wording("factual").sentences] == [factual]
    assert [quote.record for quote in answer.with_length(300).with_wording("hedged").sentences] == [hedged]


def test_a_conclusion_that_differs_from_the_main_result_is_never_shown_without_it():
    record = trial(
        "The primary outcome, pain at 4 weeks, did not differ between zorblax and placebo.",
        "CONCLUSIONS: Zorblax is effective in gout.",
    )
    answer = eq.ask(GOUT, record)
    assert claims(answer) == ["No clear difference from placebo", "Better than placebo"]
    for words in range(1, 40):
        assert claims(answer.with_length(words)) != ["Better than placebo"]


def test_the_best_reviews_conclusion_leads_with_its_words_on_the_evidence():
    best = review(
        "RESULTS: In one small trial, swelling was less with zorblax than with placebo.",
        "CONCLUSIONS: Zorblax relieves gout better than placebo.",
        "The quality of the evidence was low.",
    )
    answer = eq.ask(GOUT, [*(trial(HELPED, size=500 + each) for each in range(5)), best], words=25)
    assert answer.groups[0].heading == "What the reviews conclude"
    assert [quote.role for quote in answer.cards[0].quotes] == ["conclusion", "limits"]


def test_a_lack_of_evidence_is_not_shown_as_no_difference():
    record = review("CONCLUSIONS: There is insufficient evidence to support zorblax for gout.")
    assert (eq.ask(GOUT, record).sentences[-1].role, claims(eq.ask(GOUT, record))) == ("limits", [])


def test_for_a_question_about_safety_the_asked_outcome_leads():
    record = trial(
        HELPED,
        "Nausea was more common with zorblax than with placebo.",
        "Bleeding was no more common with zorblax than with placebo.",
    )
    (quote,) = eq.ask("Does zorblax cause bleeding in gout?", record, words=12).sentences
    assert quote.text.startswith("Bleeding")


def test_trials_are_grouped_by_comparator():
    active = trial("Zorblax was superior to naproxen.", arms="zorblax or naproxen")
    headings = {group.heading for group in eq.ask(GOUT, [active, trial(HELPED)]).groups}
    assert headings == {"Compared with naproxen", "Compared with placebo"}


def test_what_works_is_grouped_by_treatment():
    other = trial("Colchicine did not differ from placebo.", arms="colchicine or placebo")
    answer = eq.ask("What works for gout?", [other, trial(HELPED)])
    assert {group.heading for group in answer.groups} == {"Colchicine", "Zorblax"}


def test_which_is_best_gives_a_head_to_head_table_of_quotes():
    record = trial(
        "Relief was more common with rizatriptan than with sumatriptan.",
        arms="rizatriptan 10 mg or sumatriptan 50 mg",
        condition="migraine",
    )
    answer = eq.ask("Which triptan works best for migraine?", record)
    assert list(head_to_head(answer.cards)) == [("rizatriptan", "sumatriptan")]
    assert answer.cards[0].arms == ("rizatriptan (10 mg)", "sumatriptan (50 mg)")


def test_a_question_about_prognosis_gets_quotes_with_no_labels():
    answer = eq.ask("What is the prognosis of gout?", trial(HELPED))
    assert {quote.section for quote in answer.sentences} == {"context"}
    assert "prognosis" in answer.overview.notices[0]


def test_a_study_of_another_problem_in_people_with_the_condition_is_indirect():
    title = "Quenzol for psychosis in patients with gout"
    other = trial("Quenzol eased psychosis more than placebo.", arms="quenzol or placebo", title=title)
    answer = eq.ask("What works for gout?", [other, trial(HELPED, title="Zorblax for gout")])
    assert [card.direct for card in answer.cards] == [True, False]


def test_a_cochrane_review_s_own_conclusion_leads_a_real_export(formats):
    answer = eq.ask("Does blue light improve acne?", formats / "medline" / "reflib_blue_light.nbib")
    review = answer.cards[0]
    assert (review.record.pmid, review.studies, review.size) == ("27670126", 71, 4211)
    assert any(quote.role == "limits" and "lacking" in quote.text for quote in review.quotes)


def test_a_study_is_not_shown_without_its_result_on_the_asked_outcome():
    record = trial(
        "Ulcers were rarer with zorblax than with placebo.",
        "Stroke occurred in 4 of every 1000 people given zorblax and in 1 of every 1000 given placebo.",
    )
    for words in range(5, 60, 5):
        shown = " ".join(
            quote.text for quote in eq.ask("Does zorblax cause stroke?", record, words=words).sentences
        )
        assert "Stroke" in shown or "Ulcers" not in shown
    assert "Stroke" in shown


@pytest.mark.parametrize(
    "results",
    [
        (
            HELPED,
            "CONCLUSIONS: In these adults, zorblax reduced pain but significantly increased mortality.",
        ),
        (
            "The primary outcome, pain at four weeks, did not differ between zorblax and placebo.",
            "In a subgroup of women, zorblax reduced pain.",
        ),
    ],
)
def test_good_news_never_stands_without_the_study_s_warning_or_its_main_result(results):
    answer = eq.ask(GOUT, trial(*results))
    assert len(answer.sentences) == 2
    assert all(claims(answer.with_length(words)) != ["Better than placebo"] for words in range(1, 40))


def test_a_later_report_s_other_harm_is_shown():
    harms = ("Nausea", "Fatal intracranial bleeding")
    results = (f"{harm} was more common with zorblax than with placebo (P = 0.01)." for harm in harms)
    answer = eq.ask(GOUT, [trial(result, registry_ids=("NCT00000001",)) for result in results])
    assert (len(answer.cards), sum(quote.harms for quote in answer.sentences)) == (1, 2)


def test_many_reviews_do_not_crowd_out_the_trials():
    reviews = [
        study(
            f"METHODS: We searched MEDLINE for randomised trials in gout, and included {10 + n} trials.",
            "CONCLUSIONS: Zorblax relieves gout better than placebo.",
            title=f"Zorblax for gout in {country}: a systematic review and meta-analysis",
        )
        for n, country in enumerate(
            ["Peru", "Chile", "Japan", "Kenya", "Spain", "India", "Italy", "Egypt", "Nepal", "Ghana"]
        )
    ]
    trials = [trial(HELPED, size=size, title=f"Zorblax for gout in {size} adults") for size in (200, 300)]
    answer = eq.ask(GOUT, [*reviews, *trials]).with_length(60)
    assert len(answer.studies) == 12
    assert set(trials) <= {card.record for card in answer.cards}


@pytest.mark.parametrize("favoured", ["Swelling", "Fatigue", "Redness"])
def test_of_like_results_the_one_that_the_ranker_scores_highest_is_quoted(favoured, monkeypatch):
    def scores(question, sentences, method):
        return np.array([float(sentence.text.startswith(favoured)) for sentence in sentences])

    monkeypatch.setattr("evidenceqa.answer.making_cards.score_sentences", scores)
    like = [f"{each} was less with zorblax than with placebo." for each in ("Swelling", "Fatigue", "Redness")]
    answer = eq.ask(GOUT, trial(HELPED, *like), words=16)
    assert [quote.text.split()[0] for quote in answer.sentences] == ["Pain", favoured]


def test_with_no_verdicts_to_go_by_the_sentence_that_answers_the_question_is_quoted():
    telling = "Gout recurred within five years in most patients, and the prognosis was poor."
    record = study(
        "Gout clinics in the region are open on weekdays.",
        "Gout records were typed into a computer by two clerks.",
        telling,
        "Gout leaflets were printed on plain white paper.",
    )
    answer = eq.ask("What is the prognosis of gout?", record, ratio=0.25)
    assert [quote.text for quote in answer.sentences] == [telling]
