import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from library_support import assert_whole, found, pubmed_file, run_sql, trial

import evidenceqa as eq
from evidenceqa.library import database
from evidenceqa.library.database import is_library

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, limits and permissions")


def start(code, *arguments):
    prelude = "import os, sys; import evidenceqa as eq; from library_support import trial\n"
    command = [sys.executable, "-c", prelude + code, *map(str, arguments)]
    folder = Path(__file__).parents[1]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def four_files(folder):
    for n in range(3):
        pubmed_file(folder / f"n{n}.xml", map(trial, range(100 * n + 1, 100 * n + 101)))
    pubmed_file(folder / "n3.xml", [trial(1, title="Revised")], range(51, 151))
    return folder


# Dies without any cleaning up, just before the nth statement that starts with the given words.
KILLED = """
import sqlite3
connect, left = sqlite3.connect, [int(sys.argv[4])]
def watch(statement):
    left[0] -= statement.strip().startswith(sys.argv[3])
    if not left[0]:
        os._exit(9)
def watched(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(watch)
    return connection
sqlite3.connect = watched
eq.Library(sys.argv[1]).add(sys.argv[2], jobs=1)
"""


@pytest.mark.parametrize(
    ("statement", "nth", "whole_files"),
    [
        ("CREATE INDEX", 2, 0),
        ("INSERT INTO records", 150, 1),
        ("COMMIT", 5, 2),
        ("DELETE FROM postings", 2, None),
    ],
)
def test_a_kill_leaves_the_library_whole_and_running_again_resumes(tmp_path, statement, nth, whole_files):
    path, folder = tmp_path / "trials.db", four_files(tmp_path / "pubmed")
    killed = start(KILLED, path, folder, statement, nth)
    assert (killed.communicate(timeout=120)[1], killed.returncode) == ("", 9)
    library = eq.Library(path)
    assert_whole(library)
    before = len(library)
    assert library.add(folder).known_files == before / 100
    assert whole_files in (None, before / 100)
    assert {int(record.pmid) for record in library} == {*range(1, 51), *range(151, 301)}
    assert library.get(1).title == "Revised"
    assert_whole(library)


@posix_only
def test_no_worker_outlives_a_killed_load(library):
    code = "eq.Library(sys.argv[1]).add(map(trial, range(1, 10**6)), jobs=2, progress=lambda *_: os._exit(9))"
    killed = start(code, library.path)
    # The workers inherit the pipes, so these close only when the last of them has gone.
    killed.communicate(timeout=120)
    assert (killed.returncode, len(library)) == (9, 10_000)


def test_two_processes_make_and_fill_one_library_while_a_third_searches(tmp_path):
    code = """
library, first = eq.Library(sys.argv[1]), int(sys.argv[2])
for start in range(first, first + 300, 20):
    library.add(map(trial, range(start, start + 20)))
"""
    writers = [start(code, tmp_path / "trials.db", first) for first in (1, 201)]
    library, counts = eq.Library(tmp_path / "trials.db"), []
    while any(writer.poll() is None for writer in writers):
        counts.append(len(found(library, "enrolled", 1000)))
        time.sleep(0.05)
    assert [writer.communicate()[1] for writer in writers] == ["", ""]
    assert counts == sorted(counts) and all(count % 20 == 0 for count in counts)
    assert len(library) == 500
    assert_whole(library)


@posix_only
def test_a_full_disk_is_named_and_loses_nothing(library):
    library.add(map(trial, range(1, 11)))
    code = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))
try:
    eq.Library(sys.argv[1]).add(map(trial, range(1, 2500)))
except eq.EvidenceError as error:
    print(error)
"""
    assert "Free some space" in start(code, library.path).communicate(timeout=120)[0]
    assert len(library) == 10
    assert_whole(library)
    assert library.add(map(trial, range(1, 2500))).added == 2489


def test_a_lock_that_lasts_is_named(library, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE", 0)
    with closing(sqlite3.connect(library.path, isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        with pytest.raises(eq.EvidenceError, match="locked by another program"):
            library.add(trial(1))


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE postings SET postings = CAST(x'01' || substr(postings, 2) AS BLOB)",
        "UPDATE segments SET profiles = zeroblob(length(profiles))",
        "UPDATE records SET record = substr(record, 1, 20)",
        "DELETE FROM records WHERE pmid = '2'",
        "DROP TABLE postings",
    ],
)
def test_changed_contents_are_an_error_and_never_a_wrong_result(library, damage):
    library.add(map(trial, range(1, 5)))
    run_sql(library, damage)
    with pytest.raises(eq.EvidenceError, match="is damaged"):
        library.search("enrolled")


def test_a_file_cut_short_is_called_damaged(library):
    library.add(map(trial, range(1, 500)))
    library.path.write_bytes(library.path.read_bytes()[:50_000])
    assert is_library(library.path)
    with pytest.raises(eq.EvidenceError, match="is damaged"):
        eq.Library(library.path).search("aspirin")


def test_a_newer_format_is_refused(library):
    run_sql(library, "PRAGMA user_version = 2")
    with pytest.raises(eq.EvidenceError, match=r"format 2.*Upgrade"):
        eq.Library(library.path)


def test_other_files_are_refused_and_left_alone(tmp_path):
    export, other = pubmed_file(tmp_path / "export.xml", [trial(1)]), tmp_path / "other.db"
    with closing(sqlite3.connect(other)) as connection:
        connection.execute("CREATE TABLE notes (text)")
    for path in (export, other):
        before = path.read_bytes()
        with pytest.raises(eq.EvidenceError, match=r"is not an? (evidenceqa )?library"):
            eq.Library(path)
        assert path.read_bytes() == before
    assert not is_library(export) and not is_library(tmp_path) and not is_library(tmp_path / "absent.db")


@pytest.mark.parametrize(("name", "cause"), [("", "is a folder"), ("absent/trials.db", "folder exists")])
def test_a_place_that_cannot_hold_a_library_is_named(tmp_path, name, cause):
    with pytest.raises(eq.EvidenceError, match=cause):
        eq.Library(tmp_path / name)


def test_a_name_may_hold_what_is_special_in_an_address(tmp_path):
    library = eq.Library(tmp_path / "100% #1 & é.db")
    library.add(trial(1))
    assert is_library(tmp_path / "100% #1 & é.db")


def test_a_library_on_a_read_only_disk_answers_and_refuses_changes(library, monkeypatch):
    library.add(trial(1))
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert len(library.analyze(eq.Library(library.path).search("site1"))) == 1
    with pytest.raises(eq.EvidenceError, match="read-only"):
        library.add(trial(2))
