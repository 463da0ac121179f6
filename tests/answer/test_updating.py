import json
import stat
from dataclasses import replace

import pytest
from click.testing import CliRunner
from eutils_server import EUtilities, Reply
from made_up_studies import trial

import evidenceqa as eq
from evidenceqa.cli.main import main
from evidenceqa.display.keeping import Kept, KeptAnswers

QUESTION = "Does aspirin help gout?"
HELPED = "Pain was lower with aspirin than with placebo."


def paper(pmid, result=HELPED, **fields):
    named = {"title": f"Aspirin for gout, trial {pmid}", "authors": (f"Author{pmid} AB",), "year": 2020}
    return trial(result, arms="aspirin or placebo", size=100 + pmid, pmid=pmid, **named | fields)


CONTRARY = paper(4, "Pain did not differ between aspirin and placebo.")


@pytest.fixture(autouse=True)
def own_data(tmp_path, monkeypatch):
    monkeypatch.setenv("EVIDENCEQA_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("EVIDENCEQA_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def server(monkeypatch):
    with EUtilities(map(paper, (1, 2, 3))) as server:
        monkeypatch.setenv("EVIDENCEQA_PUBMED_URL", server.url)
        yield server


def pmids(cards):
    return sorted(card.record.pmid for card in cards)


def test_an_update_tells_what_changed_and_keeps_the_edits(server):
    answer = eq.ask(QUESTION, words=120)
    (line,) = (line for line in answer.outcomes[0].lines if line.finding.record.pmid == "1")
    answer = answer.drop("2").correct(line, "unclear").pin(line.finding.sentence)
    server.records |= {"4": CONTRARY, "5": paper(5), "1": paper(1), "3": paper(3, retraction_in=("9",))}
    updated = eq.update(answer.correct(line, "better"))
    assert (pmids(updated.included), updated.settings.words) == (["1", "4", "5"], 120)
    assert sorted((record.pmid, why) for record, why in updated.excluded) == [
        ("2", "dropped by the user"),
        ("3", "retracted"),
    ]
    assert [(q.record.pmid, q.set_by) for q in updated.sentences if q.pinned] == [("1", "user")]
    shown = str(updated)
    expected = ["Retracted, and now left out: Author3", "Disagrees, on pain: Author4", "New study: Author"]
    places = [shown.index(words) for words in (*expected, "What the studies found")]
    assert places == sorted(places)
    assert (len(updated.news.papers), len(updated.news.disagreements)) == (2, 1)
    assert "Nothing new was found" in str(eq.update(updated))


def test_records_that_were_passed_over_before_are_not_news():
    records = [paper(pmid) for pmid in range(1, 31)]
    answer = eq.ask(QUESTION, records, limit=5)
    updated = eq.update(answer, [*records, paper(0, year=2026)])
    assert pmids(updated.studies) == sorted([*pmids(answer.studies), "0"])
    assert (updated.search.read, updated.search.unread) == (6, 25)


def test_new_records_past_the_limit_are_counted_and_read_next_time():
    records = [paper(pmid) for pmid in range(1, 7)]
    first = eq.update(eq.ask(QUESTION, records[:1]), records, limit=3)
    second = eq.update(first, records, limit=3)
    assert [(len(each.news.papers), each.news.unread, each.search.unread) for each in (first, second)] == [
        (3, 2, 2),
        (2, 0, 0),
    ]


def test_news_names_a_new_study_s_harm_and_a_correction():
    harmful = paper(2, f"{HELPED} More patients died with aspirin than with placebo (P = 0.01).")
    corrected = paper(1, "Pain was higher with aspirin than with placebo.", erratum_in=("8",))
    updated = eq.update(eq.ask(QUESTION, [paper(1)]), [corrected, harmful])
    assert "Corrected: Author1" in str(updated)
    assert "Death from any cause: aspirin worse than placebo." in str(updated)
    assert [f.verdict for f in updated.findings if f.record.pmid == "1"] == ["worse"]


def test_the_command_updates_from_the_library_that_the_file_does_not_name(tmp_path):
    (folder := tmp_path / "private").mkdir()
    library = eq.Library(folder / "trials.db")
    library.add([paper(1), paper(2)])
    saved = eq.ask(QUESTION, library).drop("2").save(tmp_path / "a.json")
    assert b"private" not in saved.read_bytes()
    library.add([CONTRARY, eq.Record(pmid="9", title="Retraction notice", retraction_of=("1",))])
    result = CliRunner().invoke(main, ["update", str(saved)])
    assert (result.exit_code, "New study: Author4" in result.output) == (0, True)
    assert "Retracted, and now left out: Author1" in result.output
    assert pmids(eq.load_answer(saved).included) == ["4"]


def test_a_failed_search_leaves_the_file_as_it_was_and_the_next_is_still_updated(server, tmp_path):
    files = [eq.ask(QUESTION).save(tmp_path / name) for name in ("a.json", "b.json")]
    before = files[0].read_bytes()
    server.records["4"] = CONTRARY
    server.replies.append(Reply(403))
    result = CliRunner().invoke(main, ["update", *map(str, files)])
    assert (result.exit_code, files[0].read_bytes()) == (1, before)
    assert "a.json is unchanged" in result.output and "source=" not in result.output
    assert "4" in pmids(eq.load_answer(files[1]).studies)


def test_an_answer_whose_source_is_unknown_asks_for_one(tmp_path):
    saved = eq.ask(QUESTION, [paper(1)]).save(tmp_path / "a.json")
    assert "Give it with --from" in CliRunner().invoke(main, ["update", str(saved)]).output


def test_news_of_kept_questions_adds_up_until_it_is_seen(server):
    store = KeptAnswers()
    name = store.keep(Kept(), eq.ask(QUESTION)).id
    for pmid in (4, 5):
        server.records[str(pmid)] = paper(pmid)
        assert CliRunner().invoke(main, ["update"]).exit_code == 0
    assert (len(store.open(name).news.papers), store.about(name).unseen) == (2, True)


def test_kept_answers_are_private_and_two_writers_lose_nothing():
    one, other, answer = KeptAnswers(), KeptAnswers(), eq.ask(QUESTION, [paper(1), paper(2)])
    kept = one.keep(Kept(), answer)
    other.keep(kept, other.open(kept.id).drop("1"))
    copy = one.keep(kept, answer.drop("2"))
    assert [pmids(one.open(name).included) for name in (kept.id, copy.id)] == [["2"], ["1"]]
    assert {stat.S_IMODE(path.stat().st_mode) for path in (one.folder, *one.folder.rglob("*"))} == {
        0o600,
        0o700,
    }
    with pytest.raises(eq.EvidenceError):
        one.delete("..")


@pytest.mark.parametrize("count", [1, 300])
def test_records_with_no_abstracts_are_not_a_lack_of_evidence(count, tmp_path):
    (tmp_path / "ids.txt").write_text("\n".join(str(10_000_000 + n) for n in range(count)) + "\n")
    shown = CliRunner().invoke(main, ["ask", QUESTION, "--from", str(tmp_path / "ids.txt")]).output
    assert "no abstract" in shown and "Add --fetch" in shown
    assert "Nothing relevant" not in shown and "fill_abstracts" not in shown


def test_the_command_fetches_missing_abstracts_on_request(server, tmp_path):
    (tmp_path / "bare.jsonl").write_text(json.dumps(replace(paper(1), abstract="").to_dict()))
    shown = (
        CliRunner().invoke(main, ["ask", QUESTION, "--from", str(tmp_path / "bare.jsonl"), "--fetch"]).output
    )
    assert HELPED in shown
