import nbclient
import nbformat

from evidenceqa.locations import NOTEBOOKS


def test_the_notebook_runs_with_no_data_and_draws_its_plots(tmp_path, monkeypatch):
    monkeypatch.setenv("EVIDENCEQA_MIRROR", str(tmp_path))
    notebook = nbformat.read(NOTEBOOKS / "03_hedging.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=120)
    shown = str([cell.get("outputs") for cell in notebook.cells])
    assert "Medlock and Briscoe" in shown
    assert shown.count("<svg") >= 3
