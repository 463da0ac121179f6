import subprocess
import sys
from pkgutil import resolve_name

import pytest
from click.testing import CliRunner

from evidenceqa.cli.main import main
from evidenceqa.cli.train import MODELS
from evidenceqa.errors import EvidenceError


@pytest.mark.parametrize("name", MODELS)
def test_each_model_has_a_trainer(name):
    if name == "details":
        pytest.importorskip("torch")
    assert callable(resolve_name(f"evidenceqa.{MODELS[name]}"))


def train(tmp_path, monkeypatch, trainer):
    (tmp_path / "model.json").write_text("old")
    monkeypatch.setattr("evidenceqa.papers.niu.training.train", trainer)
    return CliRunner().invoke(main, ["train", "paper", "--out", str(tmp_path)])


def test_a_finished_run_replaces_the_model(tmp_path, monkeypatch):
    result = train(tmp_path, monkeypatch, lambda folder: (folder / "model.json").write_text("new"))
    assert result.exit_code == 0
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"model.json": "new"}


@pytest.mark.parametrize(("options", "installed"), [([], "old"), (["--install"], "new")])
def test_the_installed_models_are_replaced_only_when_told(tmp_path, monkeypatch, options, installed):
    (tmp_path / "installed").mkdir()
    (tmp_path / "installed" / "model.json").write_text("old")
    monkeypatch.setattr(
        "evidenceqa.papers.niu.training.train", lambda to: (to / "model.json").write_text("new")
    )
    monkeypatch.setattr("evidenceqa.locations.MODELS", tmp_path / "installed")
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(main, ["train", "paper", *options]).exit_code == 0
    assert (tmp_path / "installed" / "model.json").read_text() == installed
    assert (tmp_path / "trained-models" / "model.json").exists() == (not options)


def test_a_failed_run_leaves_the_old_model_whole(tmp_path, monkeypatch):
    def failing(folder):
        (folder / "model.json").write_text("half")
        raise EvidenceError("Cannot fetch the texts.")

    result = train(tmp_path, monkeypatch, failing)
    assert result.exit_code == 1
    assert result.stderr == "Error: Cannot fetch the texts.\n"
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"model.json": "old"}


@pytest.mark.parametrize("name", ["reader", "details"])
def test_a_missing_extra_is_named(name, tmp_path):
    code = (
        "import sys; sys.modules.update(torch=None, onnx=None); from evidenceqa.cli.main import main; main()"
    )
    command = [sys.executable, "-c", code, "train", name, "--out", tmp_path]
    error = subprocess.run(command, capture_output=True, text=True).stderr
    assert "Install the extra" in error and "Traceback" not in error
