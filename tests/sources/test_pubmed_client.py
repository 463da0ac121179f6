"""PubMed, against a loopback server. A pretended clock records the waits, so no test waits or is timed."""

import datetime
import itertools
import logging
import traceback
from dataclasses import replace

import pytest
from eutils_server import EUtilities, Reply, article_set, closed_port_url, search_result

import evidenceqa as eq
from evidenceqa.sources.pubmed import PubMedError, calls, connection

KEY = "0123456789abcdef"
QUESTION = "Does aspirin help migraine?"
ERROR = f"<eSearchResult><ERROR>Search backend failed for {KEY}</ERROR></eSearchResult>"


def trial(pmid, **fields):
    usual = {"title": f"Aspirin for migraine {pmid}", "publication_types": ["Randomized Controlled Trial"]}
    return eq.Record(pmid=pmid, **{"abstract": "Pain fell.", "year": 1990 + pmid % 30, **usual, **fields})


TRIALS = [trial(pmid) for pmid in (5, 12, 1, 9, 2, 11, 3, 10, 4, 8, 6, 7)]


class Clock:
    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    for name in ("NCBI_API_KEY", "NCBI_EMAIL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(connection, "_turns", {})
    monkeypatch.setattr(connection, "time", Clock())
    return connection.time


@pytest.fixture
def server():
    with EUtilities(TRIALS) as server:
        yield server


@pytest.fixture
def pubmed(server, tmp_path):
    return eq.PubMed(base_url=server.url, api_key=KEY, cache=tmp_path)


def pmids(records):
    return [int(record.pmid) for record in records]


def test_a_search_gives_records_in_order_of_relevance_with_its_query_and_date(pubmed):
    result = pubmed.search(QUESTION)
    assert list(result) == TRIALS
    assert (result.found, result.date, result.warnings) == (12, datetime.date.today(), ())
    assert result.query == pubmed.queries(QUESTION)[0]
    assert "[Title/Abstract]" in result.translation
    assert "National Library of Medicine" in repr(result)
    assert "About/disclaimer.html" in repr(result)


def test_a_search_that_finds_little_is_widened_and_says_so(server, pubmed):
    server.records = {str(pmid): trial(pmid, publication_types=[]) for pmid in (1, 2)} | {"3": trial(3)}
    result = pubmed.search(QUESTION)
    assert pmids(result) == [3, 1, 2]
    assert [attempt.found for attempt in result.attempts] == [1, 3]
    assert result.warnings == (
        "The exact query found 1, so the search was widened by taking studies of any design.",
    )


def test_a_review_below_the_limit_is_still_read(server, pubmed):
    server.records["99"] = trial(99, publication_types=["Systematic Review"])
    assert pmids(pubmed.search(QUESTION, limit=5)) == [99, 5, 12, 1, 9]


def test_an_edited_query_is_sent_as_it_is_and_never_widened(server, pubmed):
    result = pubmed.search(QUESTION, query='"migraine 12"[ti] OR (a&b=c+d)')
    assert [request.get("term") for request in server.requests] == ['"migraine 12"[ti] OR (a&b=c+d)', None]
    assert pmids(result) == [12]


def test_no_hits_is_an_empty_result_not_a_failure(pubmed):
    result = pubmed.search("Does zzyzxumab help migraine?")
    assert (len(result), result.found) == (0, 0)


def test_hits_come_with_their_warning_and_translation(pubmed):
    result = pubmed.search(query="aspirin[nowhere] AND pain[tiab]")
    assert len(result) == 12
    assert result.warnings == ("PubMed has no field named nowhere, and ignored it.",)
    assert result.translation.endswith("pain[Title/Abstract]")


def test_it_says_how_many_of_many_hits_were_read(server, pubmed):
    server.replies = [Reply(body=search_result(30_000, [1, 2]))]
    assert pubmed.search(query="aspirin", limit=2).summary.startswith("2 of 30,000 read")


def test_a_hit_that_pubmed_does_not_send_is_named(server, pubmed):
    server.replies = [Reply(body=search_result(2, [1, 404]))]
    assert "PMID 404" in pubmed.search(query="aspirin").warnings[0]


def test_hits_of_which_none_is_sent_are_a_failure(server, pubmed):
    server.replies = [Reply(body=search_result(1, [404]))]
    with pytest.raises(PubMedError, match="search failed"):
        pubmed.search(query="aspirin")


@pytest.mark.parametrize(("years", "expected"), [((2001, None), [12, 11]), ((None, 1992), [1, 2])])
def test_one_year_alone_still_limits_the_search(pubmed, years, expected):
    assert pmids(pubmed.search(query="aspirin", years=years)) == expected


@pytest.mark.parametrize(
    "options", [{"limit": 0}, {"limit": 10_000}, {"years": (2020, 2010)}, {"query": "a " * 20_000}]
)
def test_a_bad_option_is_refused_before_any_request(server, pubmed, options):
    with pytest.raises(eq.EvidenceError):
        pubmed.search(QUESTION, **options)
    assert server.requests == []


@pytest.mark.parametrize("address", ["eutils", "ftp://127.0.0.1/", "http://127.0.0.1:port/"])
def test_a_bad_address_is_refused(address):
    with pytest.raises(eq.EvidenceError, match="base URL"):
        eq.PubMed(base_url=address)


def test_it_names_the_tool_and_invents_no_email_or_key(server):
    eq.PubMed(base_url=server.url, cache=False).fetch([1])
    assert server.requests[0]["tool"] == "evidenceqa"
    assert not {"email", "api_key"} & set(server.requests[0])


def test_settings_come_from_the_environment(server, monkeypatch):
    monkeypatch.setenv("NCBI_API_KEY", KEY)
    monkeypatch.setenv("NCBI_EMAIL", "user@example.org")
    monkeypatch.setenv("EVIDENCEQA_PUBMED_URL", server.url)
    # So that this test cannot reach NCBI even if the variable were ignored.
    monkeypatch.setattr("evidenceqa.sources.pubmed.client.ADDRESS", closed_port_url())
    eq.PubMed(base_url=None, cache=False).fetch([1])
    assert (server.requests[0]["api_key"], server.requests[0]["email"]) == (KEY, "user@example.org")


@pytest.mark.parametrize(("key", "rate"), [("", 3), (KEY, 10)])
def test_all_clients_together_keep_to_the_rate(server, clock, key, rate):
    times = []
    for _ in range(rate + 2):
        eq.PubMed(base_url=server.url, api_key=key, cache=False).fetch([1])
        times.append(clock.now)
    assert all(1 <= later - earlier < 1.5 for earlier, later in zip(times, times[rate:], strict=False))


def test_it_waits_as_long_as_a_429_asks_and_then_succeeds(server, pubmed, clock):
    server.replies = [Reply(429, headers={"Retry-After": "7"})]
    assert pmids(pubmed.fetch([1])) == [1]
    assert 7 <= clock.now < 8


@pytest.mark.parametrize(
    "fault",
    [
        Reply(400),
        Reply(502, "<html>Bad gateway</html>"),
        Reply(429, headers={"Retry-After": "soon"}),
        Reply(body=ERROR),
        Reply(body=article_set(TRIALS), cut=True),
        Reply(body=article_set(TRIALS)[:-500]),
    ],
)
@pytest.mark.parametrize("before", [0, 1], ids=["esearch", "efetch"])
def test_a_passing_fault_is_tried_again(server, pubmed, fault, before):
    server.replies = [None] * before + [fault]
    assert list(pubmed.search(QUESTION)) == TRIALS


@pytest.mark.parametrize(
    ("fault", "cause", "tries"),
    [
        (Reply(body=ERROR), "Search backend failed", 4),
        (Reply(body='{"esearchresult": {"ERROR": "Invalid query"}}'), "Invalid query", 4),
        (Reply(body="<html><body>Sign in</body></html>"), "web page", 4),
        (Reply(body=""), "cut short", 4),
        (Reply(body=search_result(5, [])), "listed none", 4),
        (Reply(429, f'{{"error": "API rate limit exceeded", "api-key": "{KEY}"}}'), "too many requests", 4),
        (Reply(500), "HTTP 500", 4),
        (Reply(400, f'{{"error": "API key invalid", "api-key": "{KEY}"}}'), "NCBI_API_KEY", 1),
        (Reply(429, headers={"Retry-After": "3600"}), "3600 seconds", 1),
        (Reply(307, headers={"Location": "/elsewhere/esearch.fcgi"}), "HTTP 307", 1),
    ],
)
def test_a_lasting_fault_is_a_failure_that_is_not_cached_and_shows_no_key(
    server, pubmed, caplog, fault, cause, tries
):
    caplog.set_level(logging.DEBUG)
    server.replies = [fault] * 9
    with pytest.raises(PubMedError, match=f"^The search failed.*{cause}") as failure:
        pubmed.search(QUESTION)
    assert len(server.requests) == tries
    assert KEY not in "".join(traceback.format_exception(failure.value)) + caplog.text
    server.replies.clear()
    assert len(pubmed.search(QUESTION)) == 12


def test_a_silent_server_times_out(server):
    server.replies = [Reply(silent=True)] * 9
    with pytest.raises(PubMedError, match="did not answer"):
        eq.PubMed(base_url=server.url, cache=False, timeout=0.05).search(QUESTION)


def test_with_no_network_it_fails_soon_and_names_the_offline_sources(clock):
    with pytest.raises(PubMedError, match=r"cannot be reached.*files.*library.*sample"):
        eq.PubMed(base_url=closed_port_url(), cache=False).search(QUESTION)
    assert clock.now < 2


def test_the_key_is_in_no_address_cache_or_display(server, pubmed, tmp_path):
    shown = repr(pubmed) + repr(pubmed.search(QUESTION))
    kept = [path.name + path.read_text() for path in tmp_path.iterdir()]
    assert len(kept) == 2
    assert KEY not in "".join([shown, *kept, *(request["path"] for request in server.requests)])


def test_a_cached_reply_keeps_its_date_and_lasts_a_day(server, pubmed, monkeypatch):
    evening = datetime.datetime(2020, 5, 1, 23).astimezone()
    seen = []
    for hours in (0, 2, 25):
        monkeypatch.setattr(calls, "now", lambda hours=hours: evening + datetime.timedelta(hours=hours))
        seen.append((pubmed.search(QUESTION).date.day, len(server.requests)))
    assert seen == [(1, 2), (1, 2), (3, 4)]


def test_a_damaged_or_unwritable_cache_costs_only_time(server, pubmed, tmp_path):
    pubmed.search(QUESTION)
    for path in tmp_path.iterdir():
        path.write_text("[damaged")
    assert len(pubmed.search(QUESTION)) == 12
    assert len(eq.PubMed(base_url=server.url, cache=path).search(QUESTION)) == 12


def test_fetching_keeps_the_order_in_batches_with_progress(server, pubmed):
    server.records = {str(pmid): trial(pmid) for pmid in range(1, 451)}
    seen = []
    records = pubmed.fetch([*range(1, 451), "1", "PMID: 999"], progress=lambda *state: seen.append(state[1:]))
    assert pmids(records) == list(range(1, 451))
    assert [note.where for note in records.report.of_kind("skipped")] == ["PMID 999"]
    assert [state for state, _ in itertools.groupby(seen)] == [(0, 451), (200, 451), (400, 451), (451, 451)]
    assert {request["method"] for request in server.requests} == {"POST"}


def test_what_is_no_pmid_is_not_sent(pubmed):
    with pytest.raises(eq.EvidenceError, match="'PMC12' is not a PMID"):
        pubmed.fetch("1, PMC12")


def test_progress_can_cancel_during_a_wait(server, pubmed, clock):
    def cancel(*_):
        if server.requests:
            raise KeyboardInterrupt

    server.replies = [Reply(429, headers={"Retry-After": "20"})]
    with pytest.raises(KeyboardInterrupt):
        pubmed.search(QUESTION, progress=cancel)
    assert clock.now < 1


def test_missing_abstracts_are_filled_but_never_from_another_paper(server, pubmed):
    given = [
        eq.Record(pmid=1, title="Aspirin for migraine", doi="10.1000/a"),
        eq.Record(pmid=2, abstract="My own."),
        eq.Record(pmid=3, title="Soil fauna of wetlands"),
        eq.Record(title="No number"),
    ]
    filled = pubmed.fill_abstracts(given)
    assert (filled[0].abstract, filled[0].doi) == ("Pain fell.", "10.1000/a")
    assert filled[1:] == given[1:]
    assert "PMID 3: PubMed has another paper" in filled.report.warnings[0]
    assert server.requests[0]["id"] == "1,3"


def test_pubmed_s_retraction_reaches_an_old_export_that_is_asked_with_it(server, pubmed):
    old = trial(1)
    server.records["1"] = trial(1, retraction_in=["77"])
    for sources in ([old, pubmed], [pubmed, old]):
        answer = eq.ask(QUESTION, sources)
        assert [reason for record, reason in answer.excluded if record.pmid == "1"] == ["retracted"]


def test_refreshing_finds_a_retraction_that_came_after_the_cached_copy(server, pubmed):
    given = [replace(record, abstract="My own.") for record in pubmed.fetch([1, 2])]
    server.records["1"] = trial(1, retraction_in=["77"], publication_types=["Retracted Publication"])
    refreshed = pubmed.refresh([*given, eq.Record(title="No number")])
    assert (refreshed[0].retraction_in, refreshed[0].abstract) == (("77",), "My own.")
    assert refreshed[1] == given[1]
    assert refreshed.report.checked == datetime.date.today()
    assert "PMID 1: it has been retracted" in refreshed.report.warnings[0]
    assert "1 with no PMID could not be checked" in refreshed.report.warnings[1]


def test_ncbis_recorded_replies_are_understood(server, pubmed, formats):
    def recorded(name):
        return Reply(body=(formats / name).read_bytes())

    server.replies = [recorded("esearch/empty_errorlist_warninglist.xml")]
    empty = pubmed.search(query="a")
    assert (len(empty), empty.translation) == (0, "(abcXYZ[All Fields])")
    assert "abcXYZ" in empty.warnings[0]

    for name, first, found in (("default_order", 41282813, 63), ("history", 41296368, 42_249)):
        server.records[str(first)] = trial(first)
        server.replies = [recorded(f"esearch/{name}.xml")]
        result = pubmed.search(query=name, limit=100)
        assert (pmids(result), result.found) == ([first], found)

    server.replies = [recorded("pubmed_xml/retracted_9500320.xml"), recorded("pubmed_xml/empty_set.xml")]
    assert pubmed.fetch(9500320)[0].retraction_in
    assert pubmed.fetch(37909814).report.skipped == 1

    server.replies = [recorded("esearch/epost_error.xml")] * 4
    with pytest.raises(PubMedError, match="Invalid db name"):
        pubmed.search(query="b")
