import nbformat
import pytest
from nbclient import NotebookClient

from evidenceqa.locations import NOTEBOOKS


@pytest.mark.parametrize(
    ("name", "shown"), [("02_evaluate.ipynb", "Means over 6 topics"), ("04_polarity.ipynb", "Class: ")]
)
def test_the_notebook_runs_with_no_data_and_its_panel_also_shows_as_plain_html(
    name, shown, tmp_path, monkeypatch
):
    monkeypatch.setenv("EVIDENCEQA_MIRROR", str(tmp_path / "absent"))
    monkeypatch.setenv("EVIDENCEQA_CACHE", str(tmp_path / "empty"))
    notebook = nbformat.read(NOTEBOOKS / name, 4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output for output in outputs if output.output_type == "stream"] == []
    assert shown in outputs[0].data["text/html"]


def test_figures_draw_once_each_whether_alone_or_in_a_tuple():
    cells = [
        "import evidenceqa as eq\nresult = eq.evaluate('lead', 'sample')\nresult.plot_roc()",
        "result.plot_roc(), result.plot_rouge()",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, timeout=300).execute()
    pages = ["".join(output.data.get("text/html", "") for output in cell.outputs) for cell in notebook.cells]
    assert [page.count("<svg") for page in pages] == [1, 2]
