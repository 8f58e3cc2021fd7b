# Each target makes the virtual environment that it needs. Options go in ARGS: make run ARGS="--port 9000"
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
# Node comes from a wheel, and only checks the JavaScript. `npm run format` tidies it.
NPM = PATH="$(abspath $(BIN)):$$PATH" npm
# On Linux, pip's usual torch brings gigabytes of CUDA. `make run TORCH_INDEX=` takes that build all the same.
ifeq ($(shell uname)$(CI),Linux)
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
endif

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

# Only the question whether the index answers has a time limit. The download may take as long as it needs.
$(VENV)/torch.stamp: | $(BIN)/python
ifneq ($(TORCH_INDEX),)
	@$(BIN)/pip show -qq torch 2>/dev/null || { \
	  timeout 8 $(BIN)/pip index versions torchvision --retries 0 -i $(TORCH_INDEX) 2>/dev/null | grep -qF +cpu && \
	  $(BIN)/pip install --no-deps -i $(TORCH_INDEX) $$(grep ^torch requirements.txt); \
	} || echo "The small CPU build of torch cannot be fetched, so pip's usual build (several GB) is installed."
endif
	@touch $@

$(VENV)/app.stamp: requirements.txt pyproject.toml | $(VENV)/torch.stamp
	$(BIN)/pip install -e .
	touch $@

$(VENV)/test.stamp: requirements.txt pyproject.toml | $(VENV)/torch.stamp
	$(BIN)/pip install -e ".[test]"
	touch $@

node_modules/checks.stamp: package.json | $(VENV)/test.stamp
	$(NPM) install --no-audit --no-fund
	touch $@

# torchattacks pins a release of requests that is too old for Streamlit, and does not use it here.
$(VENV)/benchmark.stamp: requirements.txt pyproject.toml | $(VENV)/torch.stamp
	$(BIN)/pip install -e ".[benchmark]"
	$(BIN)/pip install --no-deps torchattacks
	touch $@
