"""What ``ask`` takes from PubMed, against a loopback server."""

import json
from dataclasses import replace

import pytest
from eutils_server import EUtilities

import evidenceqa as eq
from evidenceqa.asking.gathering import gather
from evidenceqa.question import Question
from evidenceqa.sources.pubmed import CREDIT, connection

ASKED = Question(text="Does aspirin help migraine?", treatment="aspirin", condition="migraine")


def trial(pmid, size=40, drug="aspirin", **fields):
    usual = {
        "title": f"{drug.capitalize()} for migraine: trial {pmid}",
        "abstract": f"We randomly assigned {size} patients with migraine to {drug} or placebo. "
        f"{drug.capitalize()} relieved migraine significantly more often than placebo.",
        "publication_types": ["Randomized Controlled Trial"],
        "year": 2000,
    }
    return eq.Record(pmid=pmid, **usual | fields)


def trials(count):
    return [trial(pmid, 20 + pmid % 60) for pmid in range(1, count + 1)]


def pmids(records):
    return [int(record.pmid) for record in records]


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(connection, "_pause", lambda seconds, waiting: None)
    monkeypatch.setattr(connection, "_turns", {})
    with EUtilities(unknown={"zorblax", "vioxx"}) as server:
        yield server


@pytest.fixture
def holding(server, tmp_path):
    def client(records):
        server.records = {record.pmid: record for record in records}
        return eq.PubMed(base_url=server.url, cache=tmp_path / "cache")

    return client


def test_a_large_trial_at_place_200_is_read_and_shown(holding):
    records = trials(450)
    records[199] = trial(200, 12_000)
    answer = eq.ask(ASKED, holding(records))
    assert 200 in pmids(card.record for card in answer.cards)
    assert (answer.search.found, answer.search.read, answer.search.unread) == (450, 50, 400)


def test_reviews_and_likely_large_trials_are_fetched_from_below_the_cut(server, holding):
    strong = [
        trial(901, publication_types=["Systematic Review"]),
        trial(902, journal="Lancet"),
        trial(903, publication_types=["Randomized Controlled Trial", "Multicenter Study"]),
    ]
    pubmed = holding([*trials(320), *strong])
    for _ in range(2):
        assert pmids(pubmed.candidates(ASKED)) == [*range(1, 301), 901, 902, 903]
    assert [request["utility"] for request in server.requests] == ["esearch"] * 4 + ["efetch"] * 2
    assert pmids(pubmed.candidates(query="aspirin"))[300:] == [901, 902, 903]
    assert len(pubmed.search(ASKED, limit=20)) == 20


def test_a_precise_query_is_not_widened_to_fill_the_list(server, holding):
    others = [trial(pmid, publication_types=[], abstract="A series.") for pmid in range(100, 200)]
    result = holding([*trials(40), *others]).candidates(ASKED)
    assert (len(result), result.found, result.warnings, len(server.requests)) == (40, 40, (), 2)


@pytest.mark.parametrize("query", [None, "aspirin OR naproxen"])
@pytest.mark.parametrize(
    ("filters", "fields"),
    [
        ({"years": (2020, None)}, {"year": 2021}),
        (
            {"designs": "observational study"},
            {
                "publication_types": ["Observational Study"],
                "abstract": "In a cohort of 900 patients with migraine, aspirin users had fewer attacks.",
            },
        ),
    ],
)
def test_filters_apply_before_the_cut(holding, filters, fields, query):
    answer = eq.ask(ASKED, holding([*trials(210), trial(999, **fields)]), limit=2, query=query, **filters)
    assert pmids(card.record for card in answer.included) == [999]
    assert (answer.search.found, answer.search.read, answer.search.unread) == (1, 1, 0)


def test_animal_studies_are_sought_when_they_are_the_chosen_design(holding):
    mice = trial(1, publication_types=[], abstract="Mice.", keywords=["Animals"])
    assert pmids(holding([mice]).candidates(ASKED, designs=["animal or laboratory study"])) == [1]


@pytest.mark.parametrize(
    "treatment", ["zorblax", "Zorblax 5 mg", "zorblax injections", "zorblax plus aspirin", "topical zorblax"]
)
def test_no_other_drug_s_trials_are_read_for_a_treatment_that_pubmed_dropped(server, holding, treatment):
    pubmed = holding([trial(pmid, drug="topical aspirin injections") for pmid in range(1, 13)])
    answer = eq.ask(replace(ASKED, treatment=treatment), pubmed)
    assert (answer.studies, answer.excluded, answer.search.found, answer.search.unread) == ((), [], 0, 0)
    assert any("no record of “zorblax”, the treatment" in notice for notice in answer.overview.notices)
    assert len(server.requests) == 1


def test_an_edited_query_that_still_needs_the_dropped_treatment_reads_nothing(holding):
    pubmed, asked = holding(trials(12)), replace(ASKED, treatment="zorblax")
    assert len(pubmed.search(asked, query=f"{pubmed.queries(asked)[0]} AND patients")) == 0
    result = pubmed.search(asked, query="(zorblax OR aspirin) AND migraine")
    assert (len(result), result.warnings) == (12, ("PubMed did not find zorblax, and searched without it.",))


def test_a_dropped_name_is_no_matter_when_a_synonym_is_found(holding):
    pubmed = holding([*trials(12), *(trial(pmid, drug="rofecoxib") for pmid in range(20, 30))])
    result = pubmed.search(replace(ASKED, treatment="Vioxx"))
    assert (pmids(result), result.warnings) == (list(range(20, 30)), ())


def test_a_treatment_is_lost_only_with_the_last_of_its_quoted_synonyms(server, holding):
    pubmed = holding([*trials(12), *(trial(pmid, drug="acetylsalicylic acid") for pmid in range(20, 30))])
    server.unknown = {"aspirin"}
    assert pmids(pubmed.search(ASKED)) == list(range(20, 30))
    server.unknown = {"aspirin", "acetylsalicylic"}
    result = pubmed.search(ASKED, limit=49)
    assert len(result) == 0
    assert "“aspirin”, the treatment" in result.warnings[0]


def test_what_is_left_of_a_dropped_alternative_finds_nothing(holding):
    pubmed = holding([trial(99, drug="steroid injections"), *trials(12)])
    result = pubmed.search(replace(ASKED, treatment="aspirin or zorblax injections"))
    assert pmids(result) == list(range(1, 13))
    assert "“zorblax” in the treatment" in result.warnings[0]


@pytest.mark.parametrize(
    "change",
    [{part: "zorblax"} for part in ("comparator", "condition", "outcome", "population")]
    + [{"treatment": "aspirin zorblax"}],
)
def test_any_other_dropped_word_is_a_warning(holding, change):
    result = holding(trials(12)).search(replace(ASKED, **change))
    assert (len(result), len(result.warnings)) == (12, 1)
    assert f"“zorblax” in the {next(iter(change))}" in result.warnings[0]


def test_an_open_question_on_a_dropped_condition_reads_nothing(holding):
    asked = Question(text="What works for zorblax?", kind="what works", condition="zorblax")
    result = holding([trial(1, title="A treatment")]).search(asked)
    assert len(result) == 0
    assert "“zorblax”, the condition" in result.warnings[0]


def test_nothing_but_the_parts_is_sent_or_cached(server, holding, tmp_path):
    story = "A baker from Leeds, no asthma, naproxen failed. Does aspirin help migraine?"
    pubmed = holding(trials(2))
    eq.ask(replace(ASKED, text=story), pubmed)
    with pytest.raises(eq.EvidenceError, match="Name a treatment"):
        eq.ask(Question(text=story), pubmed)
    left = str([server.requests, *(path.read_text() for path in (tmp_path / "cache").iterdir())]).lower()
    assert "aspirin" in left
    assert [word for word in ("baker", "leeds", "asthma", "naproxen") if word in left] == []


@pytest.mark.parametrize("kind", ["records", "file", "library"])
def test_a_mix_names_and_credits_pubmed_and_counts_each_record_once(holding, tmp_path, kind):
    own = [trial(1, 21), trial(5000)]
    if kind == "file":
        (tmp_path / "own.jsonl").write_text("\n".join(json.dumps(record.to_dict()) for record in own))
    elif kind == "library":
        eq.Library(tmp_path / "own.db").add(own)
    name = {"records": "the records given", "file": "own.jsonl", "library": "own.db"}[kind]
    records = trials(250)
    records[198] = trial(199, 12_000)
    source = [holding(records), own if kind == "records" else tmp_path / name]
    answer = eq.ask(ASKED, source, limit=3)
    assert (answer.search.source, answer.search.found, answer.search.read) == (f"PubMed, {name}", 251, 3)
    assert 199 in pmids(card.record for card in answer.studies)
    assert "hasabstract" in answer.search.query
    assert CREDIT in answer._repr_html_()
    options = {"query": None, "years": (None, None), "wanted": bool, "progress": lambda *_: None}
    assert gather(ASKED, source, limit=3, **options).search.unread == 50
