PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

ifneq ($(wildcard ../shared/mirror),)
export EVIDENCEQA_MIRROR ?= $(abspath ../shared/mirror)
endif

.PHONY: lab app test install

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

install: $(VENV)/installed

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/installed-test: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[test]"
	touch $@ $(VENV)/installed
