import json

import pytest
from click.testing import CliRunner
from library_support import pubmed_file, trial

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
