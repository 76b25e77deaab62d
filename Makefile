PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test check test-agents test-packaging bench picture

demo: .venv/installed
	@$(BIN)/python examples/demo.py

test: check
	$(BIN)/pytest -q -n auto --ignore tests/agents --ignore tests/packaging

check: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# One agent alone: make test-agents AGENT=codex
test-agents: .venv/ready
	$(BIN)/python -m tests.agents.install $(AGENT)
	$(BIN)/pytest -q -n 2 tests/agents $(addprefix --agent=,$(AGENT))

test-packaging: .venv/ready
	$(BIN)/pytest -q -n 2 tests/packaging

bench: .venv/ready
	$(BIN)/python -m bench $(ONLY)

picture: .venv/ready
	$(BIN)/python docs/picture.py

.venv/installed: pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements-dev.txt --upgrade pip
	$(BIN)/python -m pip install --quiet --constraint requirements-dev.txt --editable .
	touch $@

.venv/ready: .venv/installed
	$(BIN)/python -m pip install --quiet --requirement requirements-dev.txt
	touch $@
