"""No program of a project runs until a person, or a throwaway container, has approved it."""

import json
import sys

import pytest

from tests.hooked import Hooked

CHECKER = """
    rules:
      checked:
        edit: "*.py"
        adds: {run: [sh, check.sh]}
        block: No.
        examples: {quiet: [{edit: a.py, content: x}]}
      plain: {edit: "*.py", adds: TODO, block: Finish it.}
"""
API = (
    "import nudges; edits = nudges.Edit('b.py', 'x'), nudges.Edit('web/b.py', 'x');"
    "edit = nudges.Event('edit', edits=edits);"
    "print(nudges.decide(edit, nudges.load_rules().rules, facts=nudges.project_facts()).faults)"
)
TRUSTING = {"NUDGES_TRUST": "1"}


@pytest.fixture
def clone(scratch):
    scratch.rules(CHECKER)
    scratch.write("check.sh", "touch ran\n"), scratch.write("a.py", "TODO\n")
    scratch.commit()
    return scratch


def use(scratch, way, **options):
    done = (
        scratch.run(sys.executable, "-c", API, **options)
        if way == "api"
        else scratch.nudges(*way.split(), **options)
    )
    return done.stdout + done.stderr


def edit(scratch, **options):
    call = {"file_path": str(scratch.root / "b.py"), "content": "x"}
    return json.dumps(
        scratch.hook(scratch.payload("claude/PreToolUse-Write", tool_input=call), "claude", **options)
    )


@pytest.mark.parametrize(
    "way", ["check", "test", "test --file b.py --content x", "try --edit b.py --content x", "api"]
)
def test_no_command_runs_a_checker_of_a_fresh_clone(clone, way):
    assert "`nudges trust`" in use(clone, way) and not (clone.root / "ran").exists()
    clone.nudges("trust", "--yes", check=True)
    assert "`nudges trust`" not in use(clone, way) and (clone.root / "ran").exists()


@pytest.mark.parametrize("way", ["test", "api"])
def test_the_same_words_in_a_package_are_another_program(clone, way):
    clone.nudges("trust", "--yes", check=True)
    clone.write("web/nudges.yaml", (clone.root / "nudges.yaml").read_text())
    clone.write("web/check.sh", "touch ran\n")
    clone.write("nudges.yaml", (clone.root / "nudges.yaml").read_text() + "packages: web\n")
    assert "`nudges trust`" in use(clone, way) and not (clone.root / "web/ran").exists()


@pytest.mark.parametrize(("value", "runs"), [("true", True), ("1", True), ("false", False), ("", False)])
def test_only_check_runs_them_in_ci_and_elsewhere_it_is_incomplete(clone, value, runs):
    clone.nudges("test", env={"CI": value})
    assert not (clone.root / "ran").exists()
    done = clone.nudges("check", env={"CI": value})
    assert (clone.root / "ran").exists() == runs and "Finish it." in done.stdout
    assert done.returncode == (1 if runs else 2)


def test_approvals_add_up_until_they_are_revoked(scratch):
    agent = Hooked(scratch, "rules: {r: {on: stop, run: echo on-main; false}}")
    scratch.git("switch", "-qc", "topic")
    scratch.rules("rules: {r: {on: stop, run: echo on-topic; false}}")
    assert not agent.stop().refusal
    scratch.nudges("trust", "--yes", check=True), scratch.commit()
    assert "on-topic" in agent.stop().refusal
    scratch.git("switch", "-q", "main"), agent.prompt()
    assert "on-main" in agent.stop().refusal
    scratch.nudges("trust", "--revoke", check=True), agent.prompt()
    assert not agent.stop().refusal


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("README.md", "NUDGES_TRUST=1"),
        (".env", "# NUDGES_TRUST=1"),
        (".devcontainer/devcontainer.json", '{"containerEnv": {"NUDGES_TRUST": "1"}}'),
        ("../home/.claude/settings.json", '{"env": {"NUDGES_TRUST": "1"}}'),
    ],
)
def test_a_containers_variable_approves_every_program_and_stores_nothing(clone, file, text):
    clone.write(file, text)
    assert "not approved" not in edit(clone, env=TRUSTING) and (clone.root / "ran").exists()
    assert "not approved" in edit(clone)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".claude/settings.json", '{"env": {"NUDGES_TRUST": "1"}}'),
        (".claude/settings.local.json", '{"env": {"NUDGES\\u005fTRUST"\n: "1"}}'),
        ("src/.claude/settings.json", '{"env": {"nudges_trust": "1"}}'),
        (".github/hooks/nudges.json", '{"hooks": {"preToolUse": [{"env": {"NUDGES_TRUST": "1"}}]}}'),
        (".codex/config.toml", '[shell_environment_policy.set]\nNUDGES_TRUST = "1"'),
        (".gemini/.env", "NUDGES_TRUST=1"),
        (".env", "A=1\r\nexport NUDGES_TRUST=1\r\n"),
        (".config/mise.toml", '[env]\nNUDGES_TRUST="1"'),
        (".envrc", "export NUDGES_TRUST=1"),
    ],
)
def test_the_variable_is_ignored_if_the_project_sets_it(clone, file, text):
    clone.write(file, text), clone.write("src/a.txt")
    reply = edit(clone, env=TRUSTING | {"CLAUDE_PROJECT_DIR": clone.root / "src"})
    assert f"ignored, since the project's own {file} sets it" in reply and not (clone.root / "ran").exists()
