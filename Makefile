PYTHON ?= python3
VENV ?= .venv
SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := $(VENV)/$(SCRIPTS)

ifneq ($(wildcard ../shared/mirror),)
export EVIDENCEQA_MIRROR ?= $(abspath ../shared/mirror)
endif

.PHONY: lab app test test-wheel install

lab: $(VENV)/installed
	$(BIN)/evidenceqa lab --folder workspace $(OPTIONS)

app: $(VENV)/installed
	$(BIN)/evidenceqa app $(OPTIONS)

test: $(VENV)/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/pytest

# Asks the sample as a user would: from the wheel, in a new environment, away from this folder.
test-wheel: $(VENV)/installed-test
	set -e; away=$$(mktemp -d); trap 'rm -rf "$$away"' EXIT; \
	$(BIN)/python -m build --wheel --outdir "$$away"; \
	$(BIN)/python -m venv "$$away/venv"; \
	cd "$$away"; \
	venv/$(SCRIPTS)/python -m pip install --quiet --no-compile *.whl; \
	venv/$(SCRIPTS)/evidenceqa ask "Do steroid injections help tennis elbow?" --sample --out answer.json >/dev/null; \
	venv/$(SCRIPTS)/python -c "$$CHECK_INSTALLED"

define CHECK_INSTALLED
import pathlib, sys
import evidenceqa as eq
from evidenceqa.locations import NOTEBOOKS
assert pathlib.Path(eq.__file__).is_relative_to(sys.prefix), f"{eq.__file__} is not the installed package"
assert list(NOTEBOOKS.glob("*.ipynb")), "The wheel has no notebooks"
answer = eq.load_answer("answer.json")
assert answer.sentences and answer.outcomes, "The answer is empty"
assert any(finding.verdict == "better" for finding in answer.findings), "The answer shows no benefit"
for ending in ("html", "docx", "md", "csv", "ris"):
    answer.save(f"answer.{ending}")
print(f"The wheel answers with {len(answer.sentences)} quotes and {len(answer.findings)} findings.")
endef
export CHECK_INSTALLED

install: $(VENV)/installed

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/installed-test: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[test]"
	touch $@ $(VENV)/installed
