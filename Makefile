PYTHON ?= python3
BIN := .venv/bin
DEMO := --library build/demo
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: install demo test lint bench

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	$(BIN)/python -m compileall -q retrieval index
	touch $@

.venv/installed-dev: .venv/installed
	$(PIP) --editable ".[dev]"
	touch $@

demo: install
	$(BIN)/retrieve index examples/studio.mp4 --transcribe $(DEMO)
	$(BIN)/retrieve query "helen okafor" $(DEMO)
	@if $(BIN)/retrieve models 2>&1 | grep -q "^Whisper.*not downloaded"; \
	then echo "The search for spoken words needs the speech model, which could not be downloaded."; \
	else set -x; $(BIN)/retrieve query --says "magnetic tape" $(DEMO); fi

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# make bench VIDEOS=folder [KIT=classic] [RUNS=3]
VIDEOS ?= examples
KIT ?= auto
RUNS ?= 1
bench: install
	$(BIN)/python -m benchmarks.speed "$(VIDEOS)" --kit $(KIT) --runs $(RUNS)
	$(BIN)/python -m benchmarks.stages "$(VIDEOS)" --kit $(KIT)
	$(BIN)/python -m benchmarks.commands
