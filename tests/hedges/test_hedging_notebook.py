import nbclient
import nbformat

from evidenceqa.evaluation.hedging import load_results
from evidenceqa.locations import NOTEBOOKS


def test_the_notebook_runs_with_no_data_and_draws_its_plots(tmp_path, monkeypatch):
    monkeypatch.setenv("EVIDENCEQA_MIRROR", str(tmp_path))
    notebook = nbformat.read(NOTEBOOKS / "03_hedging.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=120)
    shown = str([cell.get("outputs") for cell in notebook.cells])
    assert "Medlock and Briscoe" in shown
    assert shown.count("<svg") >= 3
    assert shown.count("Hedged and factual findings by") >= 4
    assert "for demonstration" in shown
    assert list(tmp_path.iterdir()) == []


def test_the_text_on_bmc_agrees_with_the_table():
    stages = load_results().table("stages").frame
    better = stages[(stages["BMC F1"] > stages["FlyBase F1"]) | (stages["BMC BEP"] > stages["FlyBase BEP"])]
    assert better["system"].tolist() == ["Light's substrings"]
    assert "only Light's substrings" in (NOTEBOOKS / "03_hedging.ipynb").read_text(encoding="utf-8")
