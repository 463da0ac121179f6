import inspect
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

import evidenceqa as eq

ROOT = Path(__file__).parents[2]
api = SimpleNamespace(**runpy.run_path(str(ROOT / "docs" / "make_api.py")))
PAGE = api.PAGE.read_text(encoding="utf-8")
NAMES = {name: value for task in api.TASKS for _, name, value in api.public_names(task)}
MEMBERS = {f"{name}.{own}": each for name, value in NAMES.items() for own, each in api.members(value).items()}
CALLED = {name: each for name, each in (NAMES | MEMBERS).items() if callable(each) and api.is_called(each)}


def named(entries):
    return [name for entry in entries for name in (entry.name or entry.type).split(", ")]


def test_the_page_is_what_the_docstrings_make():
    assert api.make_page() == PAGE, "docs/api.md is out of date. Run: python docs/make_api.py"


def test_every_name_of_the_package_is_on_the_page():
    assert set(eq.__all__) <= set(re.findall(r"(?m)^### (\w+)$", PAGE))


def test_every_name_that_the_manual_or_a_notebook_imports_is_on_the_page():
    files = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/*.ipynb")]
    text = "\n".join(file.read_text(encoding="utf-8") for file in files if file.name != "api.md")
    imported = {*", ".join(re.findall(r"from evidenceqa\S* import ([\w, ]+)", text)).split(", ")}
    assert "Workbench" in imported
    assert imported <= set(NAMES), "Add them to TASKS in docs/make_api.py"


@pytest.mark.parametrize("name", CALLED)
def test_a_call_documents_its_parameters_and_its_result(name):
    doc, real = api.sections(CALLED[name]), api.parameters(CALLED[name])
    assert doc["Summary"]
    documented = sorted(each.lstrip("*") for each in named(doc["Parameters"]))
    assert documented == sorted(each.name for each in real)
    defaults = {each.name: repr(each.default).replace("'", '"') for each in real}
    for entry in doc["Parameters"]:
        stated = entry.type.partition(", default ")[2]
        assert not stated or stated == defaults[entry.name]
    if not inspect.isclass(CALLED[name]):
        gives_something = inspect.signature(CALLED[name]).return_annotation is not None
        assert bool(doc["Returns"] or doc["Yields"]) == gives_something


def test_every_documented_attribute_exists():
    classes = {name: value for name, value in NAMES.items() if inspect.isclass(value)}
    absent = [
        f"{name}.{attribute}"
        for name, value in classes.items()
        for attribute in named(api.sections(value)["Attributes"])
        if not hasattr(value, attribute)
        and attribute not in getattr(value, "__dataclass_fields__", ())
        and attribute not in value.__init__.__code__.co_names  # as in self.report = report
    ]
    assert len(classes) > 30
    assert absent == []
