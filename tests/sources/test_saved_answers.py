"""An answer that was saved never comes back as evidence."""

import dataclasses

import pytest
from made_answers import BETTER, CONCLUSION, answer_of, study
from sample_exports import STUDIES, TEXTS, as_studies

import evidenceqa as eq
from evidenceqa.display.formats import FORMATS, export
from evidenceqa.sources.files import Pasted, Upload, list_files


def cited(paraphrase=False, left_out=(), **fields):
    card = study(12345678, (CONCLUSION, BETTER), paraphrase=paraphrase)
    record = dataclasses.replace(card.record, **fields)
    quotes = tuple(dataclasses.replace(quote, record=record) for quote in card.quotes)
    return answer_of(dataclasses.replace(card, record=record, quotes=quotes, lines=()), left_out=left_out)


def reread(answer):
    return eq.read(Upload("a.ris", export(answer, "a.ris")))


@pytest.mark.parametrize(
    "answer", [cited(), cited(paraphrase=True), answer_of()], ids=["real", "sample", "empty"]
)
def test_answers_in_a_source_folder_are_passed_over_and_reported(tmp_path, answer):
    (tmp_path / "search.ris").write_text(TEXTS["RIS"], encoding="utf-8")
    saved = {answer.save(tmp_path / f"answer{suffix}").name for suffix in FORMATS}
    records = eq.read(tmp_path)
    assert as_studies(records) == as_studies(eq.read(tmp_path / "*.ris")) == STUDIES
    assert {note.where for note in records.report.of_kind("skipped")} == saved


@pytest.mark.parametrize("suffix", [".md", ".csv", ".json", ".html"])
def test_an_answer_that_is_named_or_pasted_is_refused(tmp_path, suffix):
    path = cited().save(tmp_path / f"answer{suffix}")
    for source in (path, Pasted(path.read_text(encoding="utf-8"))):
        with pytest.raises(eq.EvidenceError, match="an answer that evidenceqa saved"):
            eq.read(source)


def test_a_file_that_also_holds_other_records_is_not_passed_over(tmp_path):
    (tmp_path / "mine.ris").write_bytes(export(cited(), "a.ris") + TEXTS["RIS"].encode())
    assert list_files(tmp_path) == [tmp_path / "mine.ris"]


def test_our_ris_gives_a_cited_trial_nothing_from_the_notes_on_other_papers():
    notice = eq.Record(pmid=9, title="Retraction of a trial. Retraction in: J Ice. Model-written paraphrase")
    answer = cited(left_out=[(notice, "a retraction notice")])
    assert list(reread(answer)) == [answer.cards[0].record]


def test_our_ris_keeps_a_records_types_and_notices():
    types = ("Journal Article", "Randomized Controlled Trial")
    answer = cited(
        publication_types=types, concern_in=("8",), erratum_in=("J Sprains. 2020;3:4",), language="eng"
    )
    assert list(reread(answer)) == [answer.cards[0].record]


@pytest.mark.parametrize(
    ("author", "written"),
    [
        ("de Author AB", "de Author, AB"),
        ("MADEUP Collaborative Group", "MADEUP Collaborative Group,"),
        ("Sprain Study Group UK", "Sprain Study Group UK,"),
        ("Heart, Lung and Blood Institute", "Heart,, Lung and Blood Institute"),
    ],
)
def test_our_ris_marks_a_group_as_endnote_does(author, written):
    answer = cited(authors=(author,))
    assert f"AU  - {written}\r\n" in export(answer, "a.ris").decode()
    assert reread(answer)[0].authors == (author,)


def test_a_library_reports_the_answers_that_it_passes_over(tmp_path):
    (folder := tmp_path / "exports").mkdir()
    (folder / "search.ris").write_text(TEXTS["RIS"], encoding="utf-8")
    saved = {cited().save(folder / f"answer{suffix}").name for suffix in FORMATS}
    added = eq.Library(tmp_path / "a.db").add(folder, jobs=1)
    assert (added.added, added.skipped) == (len(STUDIES), len(saved))
    assert {note.where for note in added.notes} == saved


def test_a_source_that_gave_only_a_stub_is_not_overwritten(tmp_path):
    text = "TY  - JOUR\nTI  - Rest\nAB  - See the full text.\nAN  - 12345678\nER  - \n"
    (source := tmp_path / "stub.ris").write_text(text, encoding="utf-8")
    with pytest.raises(eq.EvidenceError, match="one of the sources"):
        cited().save(source)
    assert source.read_text(encoding="utf-8") == text
