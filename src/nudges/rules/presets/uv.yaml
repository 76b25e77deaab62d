# For Python projects that are managed with uv.
# A pip command with an option that its rule does not list is blocked, and the agent is told what to write.
rules:
  uv-pip-install:
    shell: [pip install, python -m pip install]
    rewrite: uv pip install
    options:
      - --requirement *
      - --constraint *
      - --editable *
      - --target *
      - --index-url *
      - --find-links *
      - --no-binary *
      - --only-binary *
      - --upgrade
      - --force-reinstall
      - --pre
      - --no-index
      - --no-deps
      - --no-build-isolation
      - --no-cache-dir
      - --require-hashes
      - --break-system-packages
      - --dry-run
      - --quiet
      - --verbose
      - --help
      - {--disable-pip-version-check: "", --no-input: "", --no-warn-script-location: ""}
    examples:
      fires: [pip install httpx, cd api && pip3 install -r requirements.txt, python3 -m pip install httpx]
      quiet: [uv pip install httpx, pipx install ruff, echo pip install httpx]

  uv-pip-uninstall:
    shell: [pip uninstall, python -m pip uninstall]
    rewrite: uv pip uninstall
    options: [--requirement *, --break-system-packages, --quiet, --verbose, --help, {--yes: ""}]
    examples:
      fires: [pip uninstall -y httpx]
      quiet: [uv pip uninstall httpx]

  uv-run-pytest:
    shell: [pytest, "!uv run", "!uvx"]
    rewrite: uv run pytest
    examples:
      fires: [pytest -q, timeout 60 pytest tests/, python -m pytest -q]
      quiet: [uv run pytest, uv run --frozen python -m pytest, cat pytest.ini]
