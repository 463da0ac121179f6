import json
import os
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner
from library_support import assert_whole, pubmed_file, trial

import evidenceqa as eq
from evidenceqa.cli.main import main


def run(*arguments):
    return CliRunner().invoke(main, ["library", *map(str, arguments)])


def test_add_search_info_and_remove(tmp_path):
    path, file = tmp_path / "trials.db", pubmed_file(tmp_path / "export.xml", map(trial, [1, 2, 3]))
    assert run("add", path, file).stdout == "3 records added. The library holds 3.\n"
    assert "1 file loaded before" in run("add", path, file).stdout
    assert (
        run("search", path, "beta-blockers?").stdout == "       1  2001  Metoprolol for migraine at site1\n"
    )
    assert [record["pmid"] for record in json.loads(run("search", path, "Zoloft", "--json").stdout)] == ["2"]
    assert run("remove", path, 2, 77).stdout == "1 of 2 found and removed.\n"
    assert "2 analysed" in run("add", path, "--analyze").stdout
    assert "2 records, 2 with an abstract, 2 analysed" in run("info", path).stdout
    assert run("search", path, "Zoloft").stderr == "No record matches.\n"


@pytest.mark.parametrize("arguments", [["info"], ["search", "gout"], ["remove", "1"], ["add", "--analyze"]])
def test_a_mistyped_library_is_an_error_and_is_not_made(tmp_path, arguments):
    result = run(arguments[0], tmp_path / "absent.db", *arguments[1:])
    assert result.exit_code == 1 and "There is no library at" in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["absent.ris", "figure.png"])
def test_a_failed_add_leaves_no_new_library_and_spares_an_old_one(tmp_path, name):
    (tmp_path / "figure.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(100))
    eq.Library(tmp_path / "old.db")
    for library in ("new.db", "old.db"):
        assert run("add", tmp_path / library, tmp_path / name).exit_code == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["figure.png", "old.db"]


# Presses Ctrl-C as a terminal does, for the whole process group, just after the nth call of a method.
PRESSED = """
import os, signal, sys, time
from joblib.parallel import LokyBackend
from evidenceqa.cli.main import main
from evidenceqa.library import loading
signal.signal(signal.SIGINT, signal.default_int_handler)
loading._is_light = lambda job: False
name, left, pause = sys.argv[1], [int(sys.argv[2])], float(sys.argv[3])
owner = LokyBackend if name == "submit" else loading.Loader
def pressing(*arguments, real=getattr(owner, name), **options):
    result = real(*arguments, **options)
    left[0] -= 1
    if not left[0]:
        time.sleep(pause)
        os.killpg(0, signal.SIGINT)
    return result
setattr(owner, name, pressing)
main(["library", "add", *sys.argv[4:], "--jobs", "2"])
"""


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize(
    ("method", "nth", "pause"), [("submit", 1, 0), ("submit", 2, 0.15), ("submit", 4, 0), ("_write", 1, 0)]
)
def test_ctrl_c_prints_one_line_and_the_same_command_resumes(tmp_path, method, nth, pause):
    for n in range(6):
        pubmed_file(tmp_path / "pubmed" / f"n{n}.xml", [trial(n + 1)])
    path, folder = tmp_path / "trials.db", tmp_path / "pubmed"
    command = [sys.executable, "-c", PRESSED, *map(str, (method, nth, pause, path, folder))]
    stopped = subprocess.run(command, capture_output=True, text=True, start_new_session=True, timeout=120)
    assert stopped.stderr == "Stopped. What was stored is whole, and the same command resumes.\n"
    assert (stopped.returncode, path.exists()) == (128 + signal.SIGINT, method == "_write")
    assert "holds 6" in run("add", path, folder).stdout
    assert_whole(eq.Library(path))


def test_remove_can_undo_a_wrong_retraction(tmp_path):
    library = eq.Library(tmp_path / "trials.db")
    library.add(trial(1, retraction_in=("9",)))
    assert run("remove", library.path, 1, "--forget-retractions").output == "1 of 1 found and removed.\n"
    library.add(trial(1))
    assert library.get(1) == trial(1)
