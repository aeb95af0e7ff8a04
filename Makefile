# Each target sets up .venv by itself. Choose the interpreter with `make test PYTHON=python3.13`.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: audit test lint benchmarks docs

audit: .venv/.core
	$(BIN)/verisci figures
	$(BIN)/python reports/tables/generate.py
	$(BIN)/verisci audit

test: .venv/.test
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/.benchmarks
	$(BIN)/python -m compileall -q verisci proofs_check
	$(BIN)/python -m benchmarks.run

docs: .venv/.core
	$(BIN)/python docs/generate_formulas.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
