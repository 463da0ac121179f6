import ast
import subprocess
import sys
from pathlib import Path

import pytest

import evidenceqa as eq

PACKAGE = Path(eq.__file__).parent
STAGES = [
    "text",
    "terms",
    "reader",
    "question",
    "sources",
    "reading",
    "screening",
    "selection",
    "answer",
    "views",
    "exports",
]
LATER = ["widgets", "cli", "training", "evaluation", "datasets"]


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_imports_only_earlier_ones_when_it_loads(stage):
    forbidden = {*STAGES[STAGES.index(stage) + 1 :], *LATER}
    imported = {
        node.module.split(".")[1]
        for path in (PACKAGE / stage).rglob("*.py")
        for node in ast.parse(path.read_text(encoding="utf-8")).body
        if isinstance(node, ast.ImportFrom) and node.module.startswith("evidenceqa.")
    }
    assert imported & forbidden == set()


def test_every_public_name_exists():
    assert all(callable(getattr(eq, name)) for name in eq.__all__)


def test_importing_the_package_loads_no_other_library():
    code = "import sys, evidenceqa; print(sorted({'numpy', 'click', 'lxml'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_the_weights_stay_within_their_limits():
    sizes = [path.stat().st_size for path in (PACKAGE / "models").rglob("*") if path.is_file()]
    assert sum(sizes) <= 80e6
    assert max(sizes) <= 50e6
