PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
BENCHMARKS ?= engine synthesis reading intake attribution comparing case markov load features

.PHONY: run test lint bench

run: .venv/has-app
	@$(BIN)/publius serve

test: .venv/has-dev
	$(BIN)/python -m chains.warmup
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/has-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PUBLIUS_HOME=.venv/lint-home $(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/has-dev .venv/has-bench
	$(BIN)/python -m chains.warmup
	for name in $(BENCHMARKS); do PATH="$$PWD/$(BIN):$$PATH" python -m tests.benchmarks.$$name || exit; done

.venv/has-app: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Publius and its libraries into .venv"
	$(INSTALL) .
	@touch $@

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[$*,shared]"
	@touch $@ .venv/has-app

$(BIN)/python:
	$(PYTHON) -m venv .venv
