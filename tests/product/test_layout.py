import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import evidenceqa as eq

PACKAGE = Path(eq.__file__).parent


def test_no_modules_import_each_other_even_inside_functions():
    graph = grimp.build_graph("evidenceqa", exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) > 100  # a cycle raises, with its path


def test_every_public_name_exists():
    assert all(callable(getattr(eq, name)) for name in eq.__all__)


def test_importing_the_package_loads_no_other_library():
    code = "import sys, evidenceqa; print(sorted({'numpy', 'click', 'lxml'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_the_weights_stay_within_their_limits():
    sizes = [path.stat().st_size for path in (PACKAGE / "models").rglob("*") if path.is_file()]
    assert sum(sizes) <= 80e6
    assert max(sizes) <= 50e6
