# For Python projects that are managed with uv.
rules:
  uv-pip-install:
    shell: pip install
    rewrite: uv pip install
    examples:
      fires: [pip install httpx, cd api && pip3 install -r requirements.txt]
      quiet: [uv pip install httpx, pipx install ruff, echo pip install httpx]

  uv-pip-uninstall:
    shell: pip uninstall
    rewrite: uv pip uninstall
    examples:
      fires: [pip uninstall httpx]
      quiet: [uv pip uninstall httpx]

  uv-run-pytest:
    shell: [pytest, "!uv run", "!uvx"]
    rewrite: uv run pytest
    examples:
      fires: [pytest -q, timeout 60 pytest tests/]
      quiet: [uv run pytest, uv run --frozen python -m pytest, cat pytest.ini]
