PYTHON ?= python3
# For a second Python: make test PYTHON=python3.15 VENV=.venv-3.15
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test check test-hook test-smoke test-all test-agents test-oldest test-packaging test-windows bench picture

demo: $(VENV)/installed
	@$(BIN)/python examples/demo.py

test: check
	$(BIN)/pytest -q -n auto --ignore tests/agents --ignore tests/packaging $(OPTIONS)

check: $(VENV)/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-hook: $(VENV)/ready
	$(BIN)/pytest -q -n auto tests/hook tests/adapters tests/workspace/test_jobs.py

test-smoke: $(VENV)/ready
	$(BIN)/python -m tests.agents.install
	$(BIN)/pytest -q -n 2 -m smoke tests/agents tests/packaging

test-all: demo test test-agents test-oldest test-packaging test-windows
	$(MAKE) demo test test-agents PYTHON=python3.15 VENV=.venv-3.15 OPTIONS=--without-front

# One agent alone: make test-agents AGENT=codex
test-agents: $(VENV)/ready
	$(BIN)/python -m tests.agents.install $(AGENT)
	$(BIN)/pytest -q -n 2 tests/agents $(addprefix --agent=,$(AGENT))

# Another version of one agent: make test-oldest AGENT=codex VERSION=0.147.0
test-oldest: AGENT = claude codex copilot
test-oldest: VERSION = oldest
test-oldest: $(VENV)/ready
	NUDGES_AGENT_VERSION=$(VERSION) $(BIN)/python -m tests.agents.install $(AGENT)
	NUDGES_AGENT_VERSION=$(VERSION) $(BIN)/pytest -q -n 2 -m oldest tests/agents $(addprefix --agent=,$(AGENT)) $(OPTIONS)

test-packaging: $(VENV)/ready
	$(BIN)/pytest -q -n 2 tests/packaging

test-windows: $(VENV)/ready
	$(BIN)/python -m tests.systems.wine

bench: $(VENV)/ready
	$(BIN)/python -m bench $(ONLY)

picture: $(VENV)/ready
	$(BIN)/python docs/picture.py

# Enough for the demo.
$(VENV)/installed: pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint requirements-dev.txt --upgrade pip
	$(BIN)/python -m pip install --quiet --constraint requirements-dev.txt --editable '.[patterns]' pytest ruff
	touch $@

$(VENV)/ready: $(VENV)/installed
	$(BIN)/python -m pip install --quiet --requirement requirements-dev.txt
	touch $@
