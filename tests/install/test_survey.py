"""What `init` makes of a project."""

import json

import pytest

from nudges.projects.project import discover
from nudges.rules.load import load
from tests.hooked import Hooked

UV = {
    "pyproject.toml": "[tool.ruff]\n[tool.pytest.ini_options]\n",
    "uv.lock": '[[package]]\nname = "ruff"\n[[package]]\nname = "pytest"\n',
}
PNPM = {
    "package.json": '\ufeff{"prettier": {}}',
    "pnpm-workspace.yaml": "packages: ['{apps,packages}/*', '!apps/old', '.', 7]",
    "pnpm-lock.yaml": "",
    "apps/web/package.json": '{"scripts": {"test": "vitest"}}',
    "apps/old/package.json": '{"scripts": {"test": "jest"}}',
    "packages/ui/package.json": '{"scripts": {"test": "echo \\"Error: no test specified\\""}}',
}
PROJECTS = {
    "empty": ({}, "", {}),
    "uv": (
        UV,
        "uv lockfiles",
        {
            "format-python": "uv run ruff format --force-exclude {files}",
            "lint-python": "uv run ruff check --force-exclude {files}",
            "test-python": "uv run pytest -q || test $? = 5",
        },
    ),
    "pnpm": (
        PNPM,
        "pnpm lockfiles",
        {
            "format-web": "pnpm exec prettier --write --ignore-unknown {files}",
            "apps/web:test-web": "CI=true pnpm test",
        },
    ),
    "biome": (
        {"biome.jsonc": "// x\n{}", "package.json": "{broken", ".codegraph/index": ""},
        "code-index",
        {
            "format-web": "npx --no-install biome format --write --no-errors-on-unmatched {files}",
            "lint-web": "npx --no-install biome lint --no-errors-on-unmatched {files}",
        },
    ),
    "go.work": (
        {"go.work": "go 1.24\nuse (\n\t./cmd/api\n)\n", "cmd/api/go.mod": ""},
        "",
        {"format-go": "gofmt -w {files}", "cmd/api:test-go": "go test ./..."},
    ),
    "cargo": (
        {"Cargo.toml": '[workspace]\nmembers = ["a"]\npackage.edition = "2024"', "a/Cargo.toml": ""},
        "",
        {
            "format-rust": "rustfmt --edition 2024 --config skip_children=true {files}",
            "test-rust": "cargo test --workspace",
        },
    ),
    "make": (
        {"Makefile": "all:\ntest: all\n", "go.mod": "", "web/package.json": PNPM["apps/web/package.json"]},
        "",
        {"format-go": "gofmt -w {files}", "test": "make test"},
    ),
    "no workspace": (
        {"it's: #1/pytest.ini": "", "it's: #1/pyproject.toml": "", "examples/go.mod": "", "a/b/c/go.mod": ""},
        "",
        {"it's: #1:test-python": "pytest -q || test $? = 5"},
    ),
}


def made_of(scratch, files):
    for name, text in files.items():
        scratch.write(name, text)
    return scratch


def report(scratch):
    return json.loads(scratch.nudges("validate", "--json", check=True).stdout)


@pytest.mark.parametrize("kind", PROJECTS)
def test_init_chooses_what_fits_and_says_why(inside, kind):
    files, presets, programs = PROJECTS[kind]
    said = made_of(inside, files).typing("y", "init", "--no-agents").stdout
    rules = load(discover()).rules
    assert {rule.preset for rule in rules} - {""} == {"safe-git", "secrets", *presets.split()}
    assert {rule.name: rule.run.source for rule in rules if rule.run} == programs
    assert all(f"{rule.preset or rule.written_name}, because " in said for rule in rules)
    assert all(command in said for command in programs.values()) and report(inside)["notes"] == []
    inside.nudges("test", check=True)


@pytest.mark.parametrize("how", ["no terminal", "declined", "an agent"])
def test_without_a_persons_yes_the_programs_are_comments_that_work_once_uncommented(scratch, how):
    made_of(scratch, UV)
    if how == "no terminal":
        scratch.nudges("init", "--no-agents", stdin="y\n", check=True)
    elif how == "declined":
        scratch.typing("n", "init", "--no-agents")
    else:
        scratch.typing("y", "init", "--no-agents", env={"CLAUDECODE": "1"})
    assert "format-python" not in report(scratch)["rules"]
    scratch.rules((scratch.root / "nudges.yaml").read_text().replace("\n  # ", "\n  "))
    assert sum("is not approved yet" in note for note in report(scratch)["notes"]) == 3


def test_a_packages_own_rule_file_is_neither_replaced_nor_approved(scratch):
    own = "rules: {theirs: {on: stop, run: ./unseen}}"
    made_of(scratch, PNPM | {"apps/web/nudges.yaml": own}).typing("y", "init", "--no-agents", "--force")
    assert (scratch.root / "apps/web/nudges.yaml").read_text() == own
    (waiting,) = report(scratch)["notes"]
    assert '"apps/web:theirs" runs a program and is not approved' in waiting


def test_the_packages_that_it_finds_are_wired_at_once_and_a_second_run_changes_nothing(scratch):
    made_of(scratch, PNPM).nudges("init", "--gemini", check=True)
    assert (scratch.root / "packages/ui/.gemini/settings.json").exists()
    scratch.commit()
    scratch.nudges("init", "--gemini", "--force", check=True)
    assert not scratch.git("status", "--short").stdout


def test_its_rules_for_python_really_format_lint_and_test(scratch):
    made_of(scratch, {"pyproject.toml": UV["pyproject.toml"]}).typing("y", "init", "--no-agents", "--no-git")
    agent = Hooked(scratch, (scratch.root / "nudges.yaml").read_text())
    agent.prompt(), agent.write("a.py", "x = 1\n")
    assert not agent.stop().refusal
    agent.prompt(), agent.write("test_a.py", "import os\ndef test_a( ): assert 1==2\n")
    assert "def test_a():" in (scratch.root / "test_a.py").read_text() and "F401" in agent.stop().refusal
    agent.write("test_a.py", "def test_a():\n    assert len('ab') == 3\n")
    assert "1 failed" in agent.stop().refusal
