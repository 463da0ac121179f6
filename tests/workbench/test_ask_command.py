import json
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner
from eutils_server import EUtilities
from made_answers import TRIAL_QUESTION, medline, trial_record

import evidenceqa as eq
from evidenceqa.cli.main import main

ELBOW = "Do corticosteroid injections help tennis elbow?"


@pytest.fixture(autouse=True)
def exports(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.nbib").write_text(medline(trial_record()))
    (tmp_path / "b.nbib").write_text(medline(trial_record(502, title="Ice", abstract="Ice eased sprains.")))
    (tmp_path / "noise.bin").write_bytes(bytes(range(256)) * 4)


def ask(*arguments):
    return CliRunner().invoke(main, ["ask", *arguments], catch_exceptions=False)


def test_each_quote_is_printed_with_its_pmid():
    printed = ask(ELBOW, "--sample", "--words", "120").stdout
    quotes = eq.ask(ELBOW, eq.load_sample(), words=120).sentences
    assert quotes
    assert all(f"“{quote.text}” [PMID {quote.record.pmid}]" in printed for quote in quotes)
    assert "model-written paraphrase" in printed


@pytest.mark.parametrize(
    "arguments",
    [
        (TRIAL_QUESTION, "--from", "a.nbib", "b.nbib"),
        (TRIAL_QUESTION, "--from", "a.nbib", "--from", "b.nbib"),
        ("--from", "a.nbib", "b.nbib", TRIAL_QUESTION),
        (TRIAL_QUESTION, "--from", "*.nbib"),
    ],
)
def test_several_files_can_be_named(arguments):
    values = json.loads(ask(*arguments, "--json").stdout)
    assert {quote["pmid"] for quote in values["sentences"]} == {"501"}
    assert [each["pmid"] for each in values["excluded"]] == ["502"]


def test_a_question_may_be_the_name_of_a_file():
    shutil.copy("b.nbib", "sumatriptan")
    assert json.loads(ask("sumatriptan", "--from", "a.nbib", "--json").stdout)["search"]["source"] == "a.nbib"


def test_options_reach_the_answer():
    options = ["--ratio", "0.5", "--wording", "factual", "--method", "paper", "--since", "2000"]
    options += ["--design", "randomized trial", "--outcome", "pain", "--comparator", "placebo"]
    result = ask(TRIAL_QUESTION, "--from", "a.nbib", *options, "--out", "a.json")
    answer = eq.load_answer("a.json")
    settings = answer.settings
    assert (settings.ratio, settings.wording, settings.years) == (0.5, "factual", (2000, None))
    assert (settings.designs, answer.method) == (("randomised trial",), "paper")
    assert (answer.question.outcome, answer.question.comparator) == ("pain", "placebo")
    assert result.stderr == "Saved a.json.\n"


def test_pubmed_is_the_default_source(monkeypatch):
    with EUtilities([trial_record()]) as server:
        monkeypatch.setenv("EVIDENCEQA_PUBMED_URL", server.url)
        printed = ask(TRIAL_QUESTION, "--query", "sumatriptan[ti]").stdout
    assert "[PMID 501]" in printed
    assert "Query: sumatriptan[ti]" in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((ELBOW, "--from", "missing.ris"), "missing.ris"),
        ((ELBOW, "--from", "a.nbib", "my missing.ris"), "my missing.ris"),
        ((ELBOW, "--from", "noise.bin"), "noise.bin"),
        ((ELBOW, "--from", ""), "--from"),
        (("", "--sample"), "question is empty"),
        (("--sample",), "question is empty"),
        (("why " * 501, "--sample"), "characters"),
        (("Does", "it", "work", "--sample"), "in quotes"),
        ((ELBOW, "--sample", "--ratio", "0"), "ratio"),
        ((ELBOW, "--sample", "--ratio", "1.5"), "ratio"),
        ((ELBOW, "--sample", "--ratio", "nan"), "ratio"),
        ((ELBOW, "--sample", "--ratio", "half"), "ratio"),
        ((ELBOW, "--sample", "--ratio", "0.5", "--words", "9"), "not both"),
        ((ELBOW, "--sample", "--from", "a.nbib"), "not both"),
        ((ELBOW, "--sample", "--wording", "bold"), "hedged"),
        ((ELBOW, "--sample", "--out", "a.pdf"), ".docx"),
        ((ELBOW, "--sample", "--out", "nowhere/a.md"), "folder"),
        ((ELBOW,), "PubMed"),
    ],
)
def test_a_mistake_gets_one_line_and_no_answer(arguments, cause):
    result = ask(*arguments)
    [line] = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in line


@pytest.mark.parametrize("source", ["mine.ris", "*.ris", "."])
def test_a_source_is_never_overwritten(tmp_path, source):
    shutil.copy("a.nbib", "mine.ris")
    assert "overwritten" in ask(TRIAL_QUESTION, "--from", source, "--out", "./mine.ris").stderr
    assert (tmp_path / "mine.ris").read_text() == medline(trial_record())


def test_text_and_json_load_nothing_heavy():
    code = f"""
import sys
from evidenceqa.cli.main import main
for more in ([], ["--json"]):
    main(["ask", {TRIAL_QUESTION!r}, "--sample", *more], standalone_mode=False)
heavy = {{"matplotlib", "docx", "ipywidgets", "jinja2", "pandas", "requests"}}
sys.exit(" ".join(heavy & set(sys.modules)) or 0)
"""
    finished = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (finished.returncode, finished.stderr) == (0, b"")
