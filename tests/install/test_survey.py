"""What `init` makes of a project."""

import json
import re

import pytest

from nudges.projects.project import discover
from nudges.rules.load import load
from tests.hooked import Hooked
from tests.install.files import snapshot
from tests.programs import require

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
FOR_EVERYONE = ("safe-git", "safe-shell", "safe-data", "secrets", "guard-rules")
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
            "apps/web:test-web-in-web": "CI=true pnpm test",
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
        {"format-go": "gofmt -w {files}", "cmd/api:test-go-in-api": "go test ./..."},
    ),
    "cargo": (
        {
            "Cargo.toml": '[workspace]\nmembers = ["a", "b"]\npackage.edition = "2024"',
            "a/Cargo.toml": "[package]\nedition.workspace = true",
            "b/Cargo.toml": "[package]",
        },
        "",
        {
            "format-rust": "rustfmt --edition 2024 --config skip_children=true {files}",
            "b:format-rust-in-b": "rustfmt --edition 2015 --config skip_children=true {files}",
            "a:test-rust-in-packages": "cargo test",
            "b:test-rust-in-packages": "cargo test",
        },
    ),
    "make": (
        {"Makefile": "all:\ntest: all\n", "go.mod": "", "web/package.json": PNPM["apps/web/package.json"]},
        "",
        {"format-go": "gofmt -w {files}", "test": "make test", "web:test-web-in-web": "CI=true npm test"},
    ),
    "no workspace": (
        {"it's: #1/pytest.ini": "", "it's: #1/pyproject.toml": "", "examples/go.mod": "", "a/b/c/go.mod": ""},
        "",
        {"it's: #1:test-python-in-it-s-1": "pytest -q || test $? = 5"},
    ),
    "words in comments": (
        {
            "pyproject.toml": '# black, pytest\n[project]\ndescription = "black"\n[tool.ruff]',
            "tox.ini": "# pytest",
        },
        "",
        {
            "format-python": "ruff format --force-exclude {files}",
            "lint-python": "ruff check --force-exclude {files}",
        },
    ),
    "black": (
        {
            "pyproject.toml": '[dependency-groups]\ndev = ["Black>=24", "pytest-cov"]',
            "setup.cfg": "[tool:pytest]",
        },
        "",
        {"format-python": "black -q {file}", "test-python": "pytest -q || test $? = 5"},
    ),
    "ox": (
        {".oxfmtrc.json": "{}", "package.json": '{"devDependencies": {"prettier": "3", "oxlint": "1"}}'},
        "",
        {
            "format-web": "npx --no-install oxfmt --no-error-on-unmatched-pattern {files}",
            "lint-web": "npx --no-install oxlint {files}",
        },
    ),
    "uv groups": (
        {
            "pyproject.toml": '[dependency-groups]\nlint = ["ruff"]\ntests = ["pytest"]\n'
            'dev = [{include-group = "tests"}]\n[tool.ruff]\nfix = true',
            "uv.lock": UV["uv.lock"],
        },
        "uv lockfiles",
        {
            "format-python": "uv run --only-group lint ruff format --force-exclude {files}",
            "lint-python": "uv run --only-group lint ruff check --no-fix --force-exclude {files}",
            "test-python": "uv run pytest -q || test $? = 5",
        },
    ),
    "black at the root": (
        {"pyproject.toml": "[tool.black]\n[tool.ruff]", "libs/c/pyproject.toml": "[tool.ruff]"},
        "",
        {"format-python": "black -q {file}", "lint-python": "ruff check --force-exclude {files}"},
    ),
    "a workspace in a folder": (
        {
            "front/package.json": '{"workspaces": ["parts/*"], "packageManager": "yarn@1", "prettier": {}}',
            "front/parts/ui/package.json": "{}",
            "front/parts/ui/.oxfmtrc.json": "{}",
            "template-engine/setup.py": "",
            "template-engine/pytest.ini": "",
        },
        "",
        {
            "front:format-web-in-front": "yarn run prettier --write --ignore-unknown {files}",
            "front/parts/ui:format-web-in-ui": "yarn run oxfmt --no-error-on-unmatched-pattern {files}",
            "template-engine:test-python-in-template-engine": "pytest -q || test $? = 5",
        },
    ),
    "c": ({"Makefile": "test:\n\t./run\n", "src/a.c": ""}, "", {"test": "make test"}),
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
    said = made_of(inside, files).typing("y\n" * 9, "init", "--no-agents").stdout
    rules = load(discover()).rules
    assert {rule.preset for rule in rules} - {""} == {*FOR_EVERYONE, *presets.split()}
    assert {rule.name: rule.run.source for rule in rules if rule.run} == programs
    names = {rule.preset or rule.written_name.partition("-in-")[0] for rule in rules}
    assert all(re.search(f"{name}( in .*)?, because ", said) for name in names)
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
    scratch.rules(
        (scratch.root / "nudges.yaml").read_text().replace("\n  # ", "\n  ").replace("To turn", "#")
    )
    assert sum("is not approved yet" in note for note in report(scratch)["notes"]) == 3


def test_a_packages_own_rule_file_is_neither_replaced_nor_approved(scratch):
    own = "rules: {theirs: {on: stop, run: ./unseen}}"
    made_of(scratch, PNPM | {"apps/web/nudges.yaml": own}).typing("y", "init", "--no-agents", "--force")
    assert (scratch.root / "apps/web/nudges.yaml").read_text() == own
    (waiting,) = report(scratch)["notes"]
    assert '"apps/web:theirs" runs a program and is not approved' in waiting


@pytest.mark.parametrize(("answers", "waiting"), [("n\ny", 1), ("y\nn", 0)])
def test_hooks_are_approved_only_by_their_own_answer_whoever_turns_them_on(scratch, answers, waiting):
    scratch.personal_rules("hooks: claude")
    settings = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./theirs"}]}]}}
    made_of(scratch, {"Makefile": "test:\n", "go.mod": "", ".claude/settings.json": json.dumps(settings)})
    assert "at a stop?" in scratch.typing(answers, "init", "--no-agents").stdout
    assert sum("is not approved" in note for note in report(scratch)["notes"]) == waiting


def workspace(count):
    """Every package has tests of its own, and every tenth has Biome."""
    files = PNPM | {
        "pnpm-workspace.yaml": "packages: ['packages/**', '!**/dist-*']",
        ".husky/pre-commit": "true\n",
    }
    for number in range(count):
        files[f"packages/p{number}/package.json"] = json.dumps({"scripts": {"test": f"vitest p{number}"}})
        files[f"packages/p{number}/dist-x/package.json"] = files[f"packages/p{number}/e2e/a/package.json"] = (
            "{}"
        )
        files |= {f"packages/p{number}/biome.json": "{}"} if number % 10 == 0 else {}
    return files


@pytest.mark.parametrize("answers", ["", "y\n" + "y\nn\n" * 30])
def test_the_diff_is_small_whatever_the_number_of_packages_and_a_second_run_changes_nothing(scratch, answers):
    made_of(scratch, workspace(60)).commit()
    command = "init", "--claude", "--codex", "--opencode"
    assert scratch.typing(answers, *command).returncode == 0
    scratch.git("add", "--all")
    counts = [line.split() for line in scratch.git("diff", "--cached", "--numstat").stdout.splitlines()]
    assert len(counts) <= 10 and sum(int(added) for added, *_ in counts) <= 700, counts
    assert report(scratch)["notes"] == [] and '"**' not in (scratch.root / "nudges.yaml").read_text()
    assert sum(":test-web" in name for name in report(scratch)["rules"]) == answers.count("n")
    scratch.commit()
    scratch.typing(answers, *command, "--force")
    assert not scratch.git("status", "--short").stdout


def test_a_dry_run_shows_the_diff_that_a_real_one_makes_and_writes_nothing(scratch):
    made_of(scratch, PNPM | {".claude/settings.json": '{\n  "model": "x"\n}\n'}).commit()
    before = snapshot(scratch.root, scratch.home)
    said = scratch.typing("y", "init", "--claude", "--dry-run").stdout
    assert snapshot(scratch.root, scratch.home) == before and "[y/N]" not in said
    assert "created  .git/hooks/pre-commit" in said and "created  .claude/settings.local.json" in said
    scratch.git("apply", "--index", stdin=said[said.index("--- ") : said.index("\nNothing was written")])
    scratch.git("stash"), scratch.nudges("init", "--claude", check=True), scratch.git("add", "--all")
    assert not scratch.git("diff", "--cached", "stash").stdout


def test_each_test_command_is_asked_by_itself_and_runs_only_for_its_own_sources(scratch):
    files = {"Makefile": "test:\n\tgo test\n", "go.mod": ""}
    files |= {
        f"{name}/package.json": json.dumps({"scripts": {"test": f"{name}-tests"}}) for name in ("db", "web")
    }
    said = made_of(scratch, files).typing("y\ny\n\ny", "init", "--no-agents").stdout
    assert "# db-tests" in said and "Run `npm test` in db at a stop? [y/N]" in said
    agent = Hooked(scratch, (scratch.root / "nudges.yaml").read_text())
    for name in ("make", "npm", "gofmt"):
        agent.program(name)
    for path, ran in (
        ("CODEOWNERS", []),
        ("db/a.js", []),
        ("web/a.js", ["npm"]),
        ("a.go", ["gofmt", "make"]),
    ):
        agent.prompt(), agent.write(path), agent.stop()
        assert [name for name, *_ in agent.runs()] == ran


@pytest.mark.parametrize(
    ("at_the_root", "in_the_package", "tools"),
    [
        (".prettierrc", "biome.json", ["prettier", "biome"]),
        ("biome.json", ".prettierrc", ["biome", "prettier"]),
        (".prettierrc", ".prettierignore", ["prettier", "prettier"]),
    ],
)
def test_each_package_keeps_its_own_formatter_and_settings(scratch, at_the_root, in_the_package, tools):
    files = {f"apps/{name}/package.json": "{}" for name in "ab"} | {at_the_root: "{}"}
    made_of(scratch, files | {f"apps/a/{in_the_package}": "{}"}).typing("y", "init", "--no-agents")
    agent = Hooked(scratch, (scratch.root / "nudges.yaml").read_text())
    agent.program("npx")
    agent.write("apps/b/x.js"), agent.write("apps/a/x.js")
    ran = [
        (folder.removeprefix(str(scratch.root)), tool) for _, folder, _, tool, *_ in agent.runs(folders=True)
    ]
    assert ran == [("", tools[0]), ("/apps/a", tools[1])]


def test_ruff_gets_only_the_files_that_its_settings_include(scratch):
    made_of(scratch, {"ruff.toml": 'include = ["src/**/*.py", "pyproject.toml"]'}).typing(
        "y", "init", "--no-agents"
    )
    agent = Hooked(scratch, (scratch.root / "nudges.yaml").read_text())
    agent.write("src/a/b.py", "x=1\n"), agent.write("scripts/b.py", "x=1\n")
    assert [path.read_text() for path in sorted(scratch.root.glob("s*/**/b.py"))] == ["x=1\n", "x = 1\n"]


@pytest.mark.parametrize("style", ["{}", '{"singleQuote": true, "proseWrap": "always", "printWidth": 100}'])
@pytest.mark.parametrize("answer", ["", "y"])
def test_what_it_writes_passes_the_projects_own_format_check(scratch, style, answer):
    require("prettier")
    made_of(scratch, workspace(3) | {".prettierrc": style}).commit()
    scratch.typing(answer, "init", "--claude", "--codex", "--gemini", "--copilot")
    written = scratch.git("ls-files", "--others", "--exclude-standard", "*.*").stdout.split()
    assert len(written) >= 9
    scratch.run("prettier", "--check", "--ignore-unknown", *written, check=True)


def test_a_rule_file_that_is_only_for_oneself_stays_out_of_commits_until_the_team_gets_it(scratch):
    scratch.nudges("init", "--claude", "--local", check=True)
    assert not scratch.git("status", "--short").stdout
    scratch.nudges("init", "--no-agents", check=True)
    assert scratch.git("status", "--short").stdout == "?? nudges.yaml\n"


def test_a_preset_that_suits_only_some_packages_is_kept_to_those(scratch, bash):
    files = {f"{name}/package.json": "{}" for name in ("new", "old")} | {"new/pnpm-lock.yaml": ""}
    made_of(scratch, files).nudges("init", "--no-agents", check=True)
    assert "pnpm" in bash("cd new && npm install")["hint"] and not bash("cd old && npm install")["hint"]


def test_an_agent_that_drops_a_preset_or_empties_the_settings_is_asked(scratch):
    scratch.nudges("init", "--claude", check=True)
    agent = Hooked(scratch, (scratch.root / "nudges.yaml").read_text())
    for name in ("nudges.yaml", ".claude/settings.json"):
        assert agent.send("PreToolUse-Write", tool_input={"file_path": name, "content": "{}"}).asks


def test_it_says_how_often_each_guard_would_have_fired_in_past_sessions(scratch):
    def call(number, command):
        used = {"type": "tool_use", "id": str(number), "name": "Bash", "input": {"command": command}}
        about = {
            "sessionId": "s",
            "cwd": str(scratch.root),
            "timestamp": "2026-01-01T00:00:00Z",
            "uuid": str(number),
        }
        return json.dumps({"type": "assistant", "message": {"role": "assistant", "content": [used]}, **about})

    assert "would have fired" not in scratch.nudges("init", "--no-agents", check=True).stdout
    lines = (call(*one) for one in enumerate(["ls", "git push -f", "git push --force"]))
    folder = re.sub(r"\W|_", "-", str(scratch.root))
    scratch.write(scratch.home / ".claude/projects" / folder / "s.jsonl", "\n".join(lines) + "\n")
    said = scratch.nudges("init", "--no-agents", "--force", check=True).stdout
    assert "In 3 tool calls of your latest 1 session" in said and re.search(r"2  \S*force", said)


def test_its_rules_for_python_really_format_lint_and_test(scratch):
    made_of(scratch, {"pyproject.toml": UV["pyproject.toml"]}).typing(
        "y\ny", "init", "--no-agents", "--no-git"
    )
    agent = Hooked(scratch, (scratch.root / "nudges.yaml").read_text())
    agent.prompt(), agent.write("a.py", "x = 1\n")
    assert not agent.stop().refusal
    agent.prompt(), agent.write("test_a.py", "import os\ndef test_a( ): assert 1==2\n")
    assert "def test_a():" in (scratch.root / "test_a.py").read_text() and "F401" in agent.stop().refusal
    agent.write("test_a.py", "def test_a():\n    assert len('ab') == 3\n")
    assert "1 failed" in agent.stop().refusal
