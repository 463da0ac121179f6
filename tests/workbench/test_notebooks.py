import json

import nbformat
import pytest
from click.testing import CliRunner
from nbclient import NotebookClient

from evidenceqa.cli import lab
from evidenceqa.cli.main import main
from evidenceqa.locations import NOTEBOOKS

PATHS = sorted(NOTEBOOKS.glob("*.ipynb"))


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.name)
def test_a_notebook_is_shipped_without_outputs(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    assert "widgets" not in notebook.metadata


def test_the_first_notebook_runs_and_shows_an_answer(tmp_path):
    notebook = nbformat.read(NOTEBOOKS / "01_ask.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, startup_timeout=300).execute(cwd=str(tmp_path))
    workbench, table, plain = (output for cell in notebook.cells for output in cell.get("outputs", ()))
    assert "application/vnd.jupyter.widget-view+json" in workbench.data
    assert "tennis elbow" in workbench.data["text/html"]
    assert "pmid" in table.data["text/plain"]
    assert "Model-written paraphrase" in plain.data["text/html"]


def test_lab_copies_the_notebooks_and_keeps_an_edited_one(tmp_path, monkeypatch):
    served = []
    monkeypatch.setattr(lab, "serve_lab", lambda *arguments: served.append(arguments))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "01_ask.ipynb").write_text("mine")
    result = CliRunner().invoke(main, ["lab", "--no-browser"])
    assert "Kept your 01_ask.ipynb." in result.stdout
    assert [path.read_bytes() for path in sorted(tmp_path.iterdir())] == [
        b"mine",
        *(path.read_bytes() for path in PATHS[1:]),
    ]
    assert served == [(tmp_path.resolve(), ("--no-browser",))]


def test_lab_says_when_it_cannot_use_the_folder(tmp_path):
    (tmp_path / "file").write_text("")
    result = CliRunner().invoke(main, ["lab", "--folder", str(tmp_path / "file")])
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)


def test_the_app_holds_only_the_workbench(tmp_path):
    notebook = nbformat.reads(json.dumps(lab.app_notebook(tmp_path)), as_version=4)
    assert [cell.id for cell in notebook.cells] == ["folder", "workbench"]
