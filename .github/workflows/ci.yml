name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # Together, these are `make test-all`.
  test:
    strategy:
      fail-fast: false
      matrix:
        targets:
          - demo test
          - demo test PYTHON=python3.15 VENV=.venv-3.15 OPTIONS=--without-front
          - test-agents
          - test-agents PYTHON=python3.15 VENV=.venv-3.15
          - test-oldest
          - test-packaging
          - test-windows
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: |
            3.15
            3.11
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Allow the user namespaces that isolate the agents
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run ${{ matrix.targets }}

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install --constraint requirements-dev.txt ".[patterns]" pytest
      - run: python -m pytest tests/systems --confcutdir=tests/systems
