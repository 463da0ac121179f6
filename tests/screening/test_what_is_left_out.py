import pytest
from made_up_studies import GOUT, claims, reasons, review, study, trial

import evidenceqa as eq

HELPED = "Pain was lower with zorblax than with placebo (p = 0.01)."


@pytest.mark.parametrize(
    ("metadata", "reason"),
    [
        ({"retraction_in": ("999",)}, "retracted"),
        ({"publication_types": ("Retracted Publication",)}, "retracted"),
        ({"title": "RETRACTED: Zorblax for gout"}, "retracted"),
        ({"retraction_of": ("999",)}, "retraction notice"),
    ],
)
def test_retracted_papers_and_notices_are_left_out_and_listed(metadata, reason):
    record = trial(HELPED, **metadata)
    answer = eq.ask(GOUT, record)
    assert answer.sentences == []
    assert answer.excluded[0].record == record
    assert reason in answer.excluded[0].reason


@pytest.mark.parametrize(
    ("abstract", "reason"),
    [
        (
            "Forty Wistar rats with gout were given zorblax or saline. "
            "Zorblax reduced paw swelling in the rats.",
            "animal",
        ),
        ("Forty dogs with gout were randomised to zorblax or placebo. Zorblax reduced pain.", "animal"),
        (
            "We randomised 90 men with gout to zorblax or placebo. "
            + "Zorblax reduced pain. " * 20
            + "The authors have retracted this paper.",
            "retracted",
        ),
        (
            "We describe the study protocol. "
            "We will randomly assign 200 adults with gout to zorblax or placebo. "
            "The primary outcome will be pain. Patients will be followed for a year.",
            "protocol",
        ),
        (
            "Le zorblax a réduit la douleur chez les patients atteints de la goutte et il est bien toléré.",
            "English",
        ),
        ("", "no abstract"),
    ],
)
def test_the_text_alone_is_enough_to_leave_a_record_out(abstract, reason):
    answer = eq.ask(GOUT, eq.Record(abstract=abstract))
    assert answer.sentences == []
    assert reason in reasons(answer)[0]


def test_a_correction_and_an_expression_of_concern_are_kept_with_a_caution():
    (card,) = eq.ask(GOUT, trial(HELPED, erratum_in=("1",), concern_in=("2",))).cards
    assert ["concern" in card.cautions[0], "correction" in card.cautions[1]] == [True, True]


def test_a_treatment_given_in_both_arms_was_not_tested():
    record = trial(
        "Pain did not differ between zorblax plus quenzol and zorblax plus placebo.",
        arms="zorblax plus quenzol or zorblax plus placebo",
    )
    answer = eq.ask(GOUT, record)
    assert answer.sentences == []
    assert "every arm" in reasons(answer)[0]


def test_a_trial_of_two_other_drugs_says_nothing_of_a_third():
    record = study(
        "BACKGROUND: Zorblax is the usual treatment for gout.",
        "METHODS: We randomly assigned 90 adults with gout to naproxen or colchicine.",
        "RESULTS: Pain was lower with naproxen than with colchicine.",
        "CONCLUSIONS: Naproxen is effective.",
    )
    answer = eq.ask(GOUT, record)
    assert answer.sentences == []
    assert reasons(answer) == ["mentions the treatment, but does not test it"]


def test_a_combination_stands_apart_and_earns_the_treatment_no_benefit():
    record = trial(
        "Pain was lower with zorblax plus quenzol than with placebo.",
        arms="zorblax plus quenzol or placebo",
    )
    answer = eq.ask(GOUT, record)
    assert [group.kind for group in answer.groups] == ["indirect"]
    assert "combination" in answer.cards[0].indirect
    assert claims(answer) == ["Result, direction unclear"]


def test_a_combination_is_direct_evidence_when_it_is_what_was_asked():
    record = trial(
        "Pain was lower with zorblax plus quenzol than with placebo.",
        arms="zorblax plus quenzol or placebo",
    )
    answer = eq.ask("Does zorblax combined with quenzol help gout?", record)
    assert answer.cards[0].direct
    assert claims(answer) == ["Better than placebo"]


def test_another_condition_stands_apart_after_the_direct_evidence():
    other = trial(
        "Wheeze was less with zorblax than with placebo.", condition="asthma", title="Zorblax in asthma"
    )
    answer = eq.ask(GOUT, [other, trial(HELPED)])
    assert [card.indirect for card in answer.cards] == ["", "for another condition"]
    assert claims(answer) == ["Better than placebo", "Result, direction unclear"]


def test_a_trial_in_adults_is_indirect_evidence_for_children():
    answer = eq.ask("Does zorblax help gout in children?", trial(HELPED, title="Zorblax for gout in adults"))
    assert "other people" in answer.cards[0].indirect


def test_reports_that_share_a_registry_id_are_one_card_which_keeps_a_later_harm():
    first = trial(HELPED, pmid="1", registry_ids=("NCT00000001",), title="Zorblax for gout")
    later = trial(
        "Swelling was less with zorblax than with placebo.",
        "Bleeding was more common with zorblax than with placebo.",
        pmid="2",
        registry_ids=("NCT00000001",),
    )
    answer = eq.ask(GOUT, [first, later])
    assert [(card.record, card.reports) for card in answer.cards] == [(first, (later,))]
    assert claims(answer) == ["Better than placebo", "Side effects: more than placebo"]
    assert answer.overview.evidence == "1 randomised trial bears directly on this."


@pytest.mark.parametrize(("size", "cards"), [(347, 1), (212, 2)])
def test_reports_that_share_authors_size_and_figures_are_one_card(size, cards):
    result = "{} with zorblax than with placebo (41.3% vs 22.7%)."
    first = trial(result.format("Relief was more common"), size=347, authors=("Author A", "Other B"))
    second = trial(result.format("More had relief"), size=size, authors=("Other B",))
    assert len(eq.ask(GOUT, [first, second]).cards) == cards


def test_a_review_is_not_counted_as_a_trial_nor_a_narrative_one_as_systematic():
    narrative = study(
        "This article reviews the pharmacology and clinical use of zorblax in gout.",
        "Zorblax is effective in gout.",
        title="Zorblax: a review of its use in gout",
        publication_types=("Review",),
    )
    systematic = review(
        "CONCLUSIONS: Zorblax relieves gout better than placebo.", registry_ids=("NCT00000001",)
    )
    answer = eq.ask(GOUT, [narrative, trial(HELPED, registry_ids=("NCT00000001",)), systematic])
    assert (
        answer.overview.evidence
        == "1 systematic review, 1 narrative review and 1 randomised trial bear directly on this."
    )
    assert [group.kind for group in answer.groups] == ["reviews", "studies", "other reviews"]


def test_a_condition_that_barred_people_from_a_trial_was_not_studied():
    record = trial("Patients with gout were excluded.", HELPED, condition="pericarditis")
    answer = eq.ask(GOUT, record)
    assert [card.indirect for card in answer.studies] + reasons(answer) == ["for another condition"]
    assert "Better than placebo" not in claims(answer)


def test_a_trial_with_results_is_no_protocol_whatever_its_title():
    record = trial(HELPED, HELPED.replace("Pain", "Urate"), title="Zorblax for gout: issues in trial design")
    assert "Better than placebo" in claims(eq.ask(GOUT, record))


MANY = [trial(HELPED, size=100 + n, title=f"Zorblax for gout in clinic {n}") for n in range(30)]


def test_among_many_records_a_late_harm_is_shown():
    harmed = trial("Pain was higher with zorblax than with placebo.", size=20, title="Zorblax for gout")
    assert "Worse than placebo" in claims(eq.ask(GOUT, [*MANY, harmed]))


@pytest.mark.xfail(strict=True, reason="its people have the condition, which outweighs its title")
def test_among_many_records_one_that_only_shares_words_is_not_direct():
    aside = trial(
        "Among those with gout, growth was faster with zorblax than with placebo.",
        condition="asthma or gout",
        title="Zorblax for preventing asthma and eczema in children",
    )
    answer = eq.ask(GOUT, [*MANY, aside])
    assert aside not in [card.record for card in answer.studies if card.direct]
