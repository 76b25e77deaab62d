name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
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
      - name: Allow the user namespaces that isolate the agents
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - name: Run the README's commands
        run: .ci/run
