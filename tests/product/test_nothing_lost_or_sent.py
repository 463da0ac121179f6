import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import evidenceqa as eq
from evidenceqa.writing import write_whole

QUESTION = "Does zorblax help gout?"
RIS = "TY  - JOUR\nTI  - Zorblax for gout\nAB  - Pain was lower with zorblax than with placebo.\nER  - \n"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and pipes")


@pytest.fixture
def source(tmp_path):
    (tmp_path / "exports").mkdir()
    (path := tmp_path / "exports" / "mine.ris").write_text(RIS)
    return path


@pytest.mark.parametrize(
    "give",
    [
        str,
        lambda path: path.parent,
        eq.read,
        lambda path: list(eq.read(path)),
        lambda path: [eq.read(eq.read(path)), eq.Record(title="Rest")],
    ],
)
def test_an_answer_is_never_saved_over_its_source(source, give, monkeypatch):
    answer = eq.ask(QUESTION, give(source)).with_length(100)
    monkeypatch.chdir(source.parent)
    with pytest.raises(eq.EvidenceError, match="one of the sources"):
        answer.save("mine.ris")
    assert source.read_text() == RIS
    for name in ("other.ris", "other.csv", "other.md", "other.json"):
        assert answer.save(name) == answer.save(name)
    assert "exports" not in answer.save("other.json").read_text("utf-8")


@posix_only
def test_a_link_is_written_through_unless_it_leads_to_a_source(source, tmp_path):
    answer = eq.ask(QUESTION, source)
    (tmp_path / "source.ris").symlink_to(source)
    (tmp_path / "latest.md").symlink_to("answer.md")
    with pytest.raises(eq.EvidenceError, match="one of the sources"):
        answer.save(tmp_path / "source.ris")
    answer.save(tmp_path / "latest.md")
    assert (tmp_path / "latest.md").is_symlink() and QUESTION in (tmp_path / "answer.md").read_text("utf-8")


@posix_only
def test_a_pipe_or_a_loop_of_links_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    for name in ("pipe", "loop"):
        with pytest.raises(eq.EvidenceError, match="not an ordinary file"):
            write_whole(tmp_path / name, "text")
    assert (tmp_path / "pipe").is_fifo() and (tmp_path / "loop").is_symlink()


# Python imports this as each process starts, the workers too. It ends one that would send anything.
WATCH = """
import os, sys
def watch(event, arguments):
    loads = event == "import" and arguments[0] == "onnxruntime"
    if event.startswith("socket.") and event != "socket.gethostname":
        seen = event
    elif loads:
        seen = "off" if os.environ.get("ORT_DISABLE_TELEMETRY") == "1" else "telemetry"
    else:
        return
    with open(os.environ["WATCHED"], "a") as log:
        print(seen, os.getpid(), file=log)
    if seen != "off":
        os._exit(3)
sys.addaudithook(watch)
"""
ANSWER = f"""
import glob, os
import evidenceqa as eq
from evidenceqa import library as module
module._ABSTRACTS_A_JOB = 1
library = eq.Library("trials.db")
library.add("mine.ris", eq.Record(title="Rest for gout", abstract="Pain fell."), analyze=True, jobs=2)
assert library.search({QUESTION!r}) and eq.ask({QUESTION!r}, [library, "mine.ris"]).sentences
# Native code opens sockets unseen by the hook.
links = [os.readlink(path) for path in glob.glob("/proc/self/fd/*") if os.path.exists(path)]
assert not [link for link in links if link.startswith("socket:")]
"""


def watched(code, folder):
    """What each process was seen to do, and the files left in the user's own folders."""
    (home := folder / "home").mkdir()
    (folder / "sitecustomize.py").write_text(WATCH)
    places = ("HOME", "USERPROFILE", "LOCALAPPDATA", "XDG_CACHE_HOME", "XDG_DATA_HOME", "EVIDENCEQA_CACHE")
    variables = os.environ | dict.fromkeys(places, str(home))
    variables |= {"PYTHONPATH": str(folder), "WATCHED": str(folder / "seen"), "ORT_DISABLE_TELEMETRY": "0"}
    run = subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=variables, capture_output=True, text=True, timeout=300
    )
    seen = [line.split() for line in (folder / "seen").read_text().splitlines()]
    assert ({event for event, _ in seen}, run.returncode, run.stderr) == ({"off"}, 0, "")
    return {process for _, process in seen}, [path for path in home.rglob("*") if path.is_file()]


def test_a_local_answer_opens_no_socket_and_leaves_no_file_in_any_process(source):
    processes, files = watched(ANSWER, source.parent)
    assert len(processes) >= 2 and files == []


def test_training_turns_telemetry_off_too(tmp_path):
    assert watched("import evidenceqa.training, onnxruntime", tmp_path)[1] == []


def test_the_licences_of_the_base_models_are_shipped():
    root = Path(__file__).parents[2]
    patterns = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]["license-files"]
    texts = " ".join(path.read_text("utf-8") for pattern in patterns for path in root.glob(pattern))
    names = (
        "Microsoft Corporation",
        "Version 2.0, January 2004",
        "nli-deberta-v3-xsmall",
        "all-MiniLM-L6-v2",
    )
    assert all(name in texts for name in names)
