import json
from dataclasses import replace

import pytest
from made_up_studies import GOUT, claims, study, trial

import evidenceqa as eq
from evidenceqa.screening.choosing import worth

HELPED = "Pain was lower with zorblax than with placebo."
HARMED = "More patients died with zorblax than with placebo (P = 0.01)."


def small_trials(count, **metadata):
    return [
        trial(HELPED, size=20 + n, title=f"Zorblax for gout, clinic {n}", **metadata) for n in range(count)
    ]


def records_of(answer):
    return [card.record for card in answer.cards]


def test_a_large_trial_whose_title_is_only_its_name_is_read_and_leads():
    large = trial(HARMED, size=9000, title="The GRAND trial")
    answer = eq.ask(GOUT, [*small_trials(300), large], limit=5)
    assert records_of(answer)[0] == large
    assert (answer.search.read, answer.search.unread) == (5, 296)
    assert "296 more matching records were not read." in answer.overview.notices


@pytest.mark.parametrize("in_library", [False, True])
def test_the_filter_on_years_applies_before_any_cut(in_library, tmp_path):
    late = study("In 2 people with gout, pain was lower with zorblax than with placebo.", year=2024)
    source = [*small_trials(300, year=1999), late]
    if in_library:
        eq.Library(tmp_path / "trials.db").add(source, jobs=1)
        source = tmp_path / "trials.db"
    answer = eq.ask(GOUT, source, years=(2020, None), limit=3)
    assert (records_of(answer), answer.search.read) == ([late], 1)


def test_the_filter_on_designs_applies_before_any_cut():
    cohort = study(
        "In this cohort study, we followed 15 adults with gout.",
        "Those who took zorblax had more flares than those who did not (RR 2.0, 95% CI 1.1 to 3.6).",
    )
    answer = eq.ask(GOUT, [*small_trials(300), cohort], designs="observational study", limit=2)
    assert records_of(answer) == [cohort]


def test_a_filter_that_leaves_nothing_is_not_called_a_lack_of_evidence():
    notices = " ".join(eq.ask(GOUT, small_trials(3, year=1999), years=(2020, None)).overview.notices)
    assert "The filters and edits leave out every relevant study (3)." in notices
    assert "Nothing relevant" not in notices


def test_reading_more_adds_studies_and_keeps_the_edits_even_after_saving():
    answer = eq.ask(GOUT, small_trials(30), limit=4)
    edited = answer.drop(answer.cards[0]).pin(answer.sentences[-1])
    more = eq.Answer.from_dict(json.loads(json.dumps(edited.to_dict()))).read_more(6)
    assert (len(more.studies), len(more.included), more.search.unread) == (10, 9, 20)
    assert [quote.key for quote in more.sentences if quote.pinned] == [answer.sentences[-1].key]


def test_a_larger_study_that_was_screened_out_is_named_and_one_step_from_coming_back():
    other = trial(
        "Pain was lower with naproxen than with placebo.",
        arms="naproxen or placebo",
        size=5000,
        title="Naproxen for gout in people who cannot take zorblax",
    )
    answer = eq.ask(GOUT, [trial(HELPED), other])
    assert [(each.record, each.size) for each in answer.overview.larger] == [(other, 5000)]
    assert "about 5,000 participants" in str(answer)
    back = answer.restore(other)
    assert (other in records_of(back), back.overview.larger) == (True, ())
    assert claims(back) == ["Better than placebo", "Result, direction unclear"]


def test_an_unread_study_that_is_brought_back_is_judged_as_any_other():
    answer = eq.ask(GOUT, small_trials(30), limit=2)
    record = answer.unread[-1]
    (card,) = (card for card in answer.restore(record).cards if card.record == record)
    assert (card.direct, card.restored, card.quotes[0].label) == (True, True, "Better than placebo")


def test_the_first_studies_are_shown_while_the_rest_are_read():
    seen = []
    answer = eq.ask(GOUT, small_trials(20), preview=seen.append)
    assert [len(each.studies) for each in (*seen, answer)] == [12, 20]
    assert answer == eq.ask(GOUT, small_trials(20))


def test_swapping_the_two_drugs_gives_the_same_direct_studies():
    def versus(first, second, size):
        result = f"Pain was lower with {first} than with {second}."
        return trial(result, arms=f"{first} or {second}", size=size, title=f"{first} for gout")

    pairs = [
        ("naproxen", "colchicine"),
        ("colchicine", "naproxen"),
        ("naproxen", "placebo"),
        ("colchicine", "placebo"),
    ]
    records = [versus(*pairs[n % 4], 40 + n) for n in range(40)]
    there, back = (
        {
            card.record
            for card in eq.ask(GOUT, records, treatment=one, comparator=other, limit=12).studies
            if card.direct
        }
        for one, other in pairs[:2]
    )
    assert there == back
    assert len(there) == 12


@pytest.mark.parametrize(
    ("second", "size", "cards"),
    [
        ("Quality of life: a GRAND-HF substudy", 300, 1),
        ("Quality of life in another GRAND-HF study", 300, 2),
        ("Hospital admissions with carvedilol", 3991, 1),
        ("Carvedilol in the GRAND-HF II trial", 300, 2),
        ("Hospital admissions with carvedilol", 3000, 2),
    ],
)
def test_reports_that_share_a_trial_s_name_or_its_very_size_are_one_study(second, size, cards):
    def report(title, outcome, size, author):
        result = f"{outcome} were fewer with carvedilol than with placebo."
        options = {"arms": "carvedilol or placebo", "condition": "heart failure", "authors": (author,)}
        return trial(result, size=size, title=title, **options)

    first = report("The Great Randomised Trial in Heart Failure (GRAND-HF)", "Deaths", 3991, "Author AB")
    records = [first, report(second, "Admissions", size, "Writer C")]
    assert len(eq.ask("Does carvedilol help heart failure?", records).studies) == cards


def test_a_large_trial_is_read_even_past_a_thousand_better_matches():
    large = trial(HARMED, size=40_001, title="The GRAND trial")
    small = [trial(HELPED, size=20 + n % 50, title=f"Zorblax for gout, clinic {n}") for n in range(1100)]
    answer = eq.ask(GOUT, [*small, large], limit=2)
    assert records_of(answer)[0] == large
    assert any(notice.startswith("At least 1,0") for notice in answer.overview.notices)


def test_matches_in_other_years_are_counted_and_are_no_lack_of_evidence():
    notices = eq.ask(GOUT, small_trials(30, year=1999), years=(2020, None), limit=2).overview.notices
    assert notices[-1] == "Outside the chosen years, and so not read: 30 matching records."


def test_a_trial_is_known_by_its_whole_size_and_not_by_a_smaller_count_that_it_prints():
    large = trial(HELPED, "Only 12 patients withdrew.", size=9000, title="Zorblax for gout")
    assert records_of(eq.ask(GOUT, [*small_trials(30), large], limit=1)) == [large]


def test_a_trial_of_both_drugs_is_read_before_a_far_larger_trial_of_one():
    both = trial("Pain was lower with naproxen than with colchicine.", arms="naproxen or colchicine", size=12)
    one = trial(
        "Pain was lower with naproxen than with placebo.",
        arms="naproxen or placebo",
        size=40_000,
        title="Naproxen for gout",
    )
    answer = eq.ask("Is naproxen better than colchicine for gout?", [one, both], limit=1)
    assert records_of(answer) == [both]


def test_a_trial_s_main_report_leads_an_analysis_of_a_subgroup():
    side = trial("In a post hoc subgroup of women, pain was lower with zorblax than with placebo.", size=620)
    main = trial("The primary outcome, pain, did not differ between zorblax and placebo.", size=600)
    answer = eq.ask(GOUT, [replace(each, registry_ids=("NCT00000001",)) for each in (side, main)])
    assert [card.record.abstract for card in answer.studies] == [main.abstract]


@pytest.mark.parametrize(
    ("stronger", "weaker"),
    [("randomised trial", "controlled trial"), ("controlled trial", "case report")],
)
def test_of_two_studies_that_fit_alike_the_stronger_design_outweighs_a_somewhat_larger_size(stronger, weaker):
    assert worth(0.5, stronger, 100) > worth(0.5, weaker, 200)


def test_a_narrow_question_s_own_trial_is_read_before_larger_ones_of_its_broader_subject():
    own = trial(HELPED, size=400, condition="menstrual migraine", title="Zorblax for menstrual migraine")
    broad = [
        trial(HELPED, size=2000 + n, condition="migraine", title=f"Zorblax for migraine, clinic {n}")
        for n in range(30)
    ]
    assert own not in eq.ask("Does zorblax help menstrual migraine?", [*broad, own], limit=5).unread
