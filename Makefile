# Each target makes the virtual environment that it needs. Options go in ARGS: make run ARGS="--port 9000"
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
# Node comes from a wheel, and only checks the JavaScript. `npm run format` tidies it.
NPM = PATH="$(abspath $(BIN)):$$PATH" npm

.PHONY: run test benchmark

run: $(VENV)/app.stamp
	$(BIN)/robustlab $(ARGS)

test: $(VENV)/test.stamp node_modules/checks.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NPM) run --silent check
	OMP_NUM_THREADS=1 $(BIN)/pytest -ra --numprocesses 2 --dist loadfile $(ARGS)

benchmark: $(VENV)/benchmark.stamp
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/app.stamp: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install -e .
	touch $@

$(VENV)/test.stamp: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install -e ".[test]"
	touch $@

node_modules/checks.stamp: package.json | $(VENV)/test.stamp
	$(NPM) install --no-audit --no-fund
	touch $@

# torchattacks pins a release of requests that is too old for Streamlit, and does not use it here.
$(VENV)/benchmark.stamp: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install -e ".[benchmark]"
	$(BIN)/pip install --no-deps torchattacks
	touch $@
