import sqlite3
from contextlib import closing

import pytest
from library_support import run_sql, trial

import evidenceqa as eq
from evidenceqa.reading import analysis, stored


@pytest.fixture
def forbid_reading(monkeypatch):
    def forbid():
        analysis.reading_of.cache_clear()
        monkeypatch.setattr(
            analysis, "encode", lambda *_, **__: pytest.fail("a stored record was read again")
        )

    return forbid


def test_records_are_read_on_first_use_and_only_once(library, forbid_reading):
    library.add(trial(1), trial(2))
    assert library.info().analyzed == 0
    first = library.analyze([trial(1), trial(3)])
    assert library.info().analyzed == len(run_sql(library, "SELECT 1 FROM readings")) == 1
    forbid_reading()
    assert eq.Library(library.path).analyze([trial(1)]) == first[:1]


def test_adding_with_analysis_reads_all_that_is_unread(library, forbid_reading):
    library.add(trial(1))
    assert library.add(trial(2), trial(3, abstract=""), analyze=True).analyzed == 2
    expected = eq.analyze([trial(1), trial(2)])
    forbid_reading()
    assert library.add(trial(1, journal="A new detail"), analyze=True).analyzed == 0
    assert library.analyze([trial(1), trial(2)]) == expected


def test_a_new_model_or_a_new_abstract_is_read_again(library, monkeypatch):
    library.add(trial(1), trial(2), analyze=True)
    library.add(trial(1, abstract="Bleeding rose."))
    assert library.info().analyzed == len(run_sql(library, "SELECT 1 FROM readings")) == 1
    monkeypatch.setattr(stored, "signature", lambda: "another model")
    assert library.info().analyzed == 0
    assert library.add(analyze=True).analyzed == 2


def test_asking_a_library_uses_its_readings(library, forbid_reading):
    record = eq.Record(pmid="9", abstract="Aspirin relieved migraine significantly more often than placebo.")
    library.add(record)
    first = eq.ask("Does aspirin help migraine?", library)
    forbid_reading()
    assert eq.ask("Does aspirin help migraine?", library).findings == first.findings != []


def test_a_reading_made_under_another_title_is_not_used(library):
    library.add(trial(1), analyze=True)
    assert list(library.recall([trial(1), trial(1, title="A longer title moves every span")])) == [trial(1)]


def test_a_damaged_reading_is_done_again(library):
    library.add(trial(1), analyze=True)
    run_sql(library, "UPDATE readings SET reading = x'0102'")
    assert library.analyze([trial(1)]) == [eq.analyze(trial(1))]


def test_searching_and_reading_do_not_wait_for_a_writer(library):
    library.add(trial(1))
    with closing(sqlite3.connect(library.path, isolation_level=None)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        writer.execute("DELETE FROM records")
        records = eq.Library(library.path).search("site1")
        assert [len(sentences) for sentences in library.analyze(records)] == [2]
