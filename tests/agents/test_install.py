"""What `init` writes, as the real agents and the real husky take it."""

import json
import re
import subprocess

import pytest

from nudges.agents import registry
from nudges.state.journal.store import Journal
from tests.agents.rig import pins, shell, write
from tests.agents.wired import Wired
from tests.install.files import trust_in_codex
from tests.install.repository import attempts, with_remote
from tests.scratch import BIN, Scratch

HUSKY = "husky@9.1.7"
RULES = "rules: {greet: {shell: echo, hint: Somebody is listening.}}"
# Some agents list a skill's description, and some only its file.
SKILL = re.compile(r"Write or change a rule in nudges\.yaml|nudges/SKILL\.md")
IN_A_PROJECT = ["claude", "codex", "gemini", "copilot", "opencode"]


@pytest.fixture
def user(project, home):
    scratch = Scratch(project, home, git=False)
    scratch.rules(RULES)
    return scratch


def hints(user):
    journal = Journal(str(user.root / ".git/nudges"))
    rows = [row for row in journal.since("hint") if row.rule == "greet"]
    journal.close()
    return len(rows)


def test_with_every_entry_installed_one_call_is_handled_once_and_the_skill_is_offered(agent, user):
    user.nudges("init", f"--{agent.name}", check=True)
    user.nudges("install", agent.name, "--user", check=True)
    if agent.name in ("claude", "copilot", "opencode"):
        user.nudges("install", agent.name, "--local", check=True)
    if agent.name == "copilot":
        user.nudges("init", "--claude", "--no-skill", check=True)
    if agent.name == "codex":
        trust_in_codex(user.home, None, user.root / ".codex/hooks.json", user.home / ".codex/hooks.json")
    if agent.name != "openclaw":
        user.nudges("uninstall", "skill", "--user", check=True)
    options = {"trust_hooks": False} if agent.name == "codex" else {}

    run = agent.run(user.root, "go", [shell("echo hi")], home=user.home, path=[BIN], **options)

    assert "Somebody is listening." in run.seen()
    assert hints(user) == 1
    assert SKILL.search(json.dumps(run.bodies()[0]))
    assert "Last heard from" in user.nudges("doctor", check=True).stdout


@pytest.mark.parametrize("agent", IN_A_PROJECT, indirect=True)
def test_a_teammate_without_nudges_gets_a_warning_and_a_working_agent(agent, user):
    user.nudges("init", f"--{agent.name}", "--claude", check=True)
    # More than a pipe holds, and nobody reads it.
    script = [write("big.txt", "a line of text\n" * 6000), shell("touch ran")]

    run = agent.run(user.root, "go", script, home=user.home)

    assert (user.root / "ran").exists() and (user.root / "big.txt").exists()
    if agent.name != "codex":  # `codex exec` prints no hook's note; its terminal interface does.
        said = run.stdout + run.stderr + run.seen()
        assert "nudges did not run" in said or "nudges: rules are not being applied" in said


@pytest.mark.parametrize("agent", IN_A_PROJECT, indirect=True)
def test_started_in_a_subfolder_one_call_is_still_handled_once(agent, user):
    user.nudges("init", f"--{agent.name}", check=True)
    user.nudges("install", agent.name, "--user", check=True)
    if agent.name == "codex":
        trust_in_codex(user.home, None, user.root / ".codex/hooks.json", user.home / ".codex/hooks.json")
    options = {"trust_hooks": False} if agent.name == "codex" else {}

    agent.run(user.write("web/a").parent, "go", [shell("echo hi")], home=user.home, path=[BIN], **options)

    assert hints(user) == 1


@pytest.mark.parametrize("agent", ["codex"], indirect=True)
def test_doctor_and_codex_agree_on_what_is_trusted_in_a_linked_worktree(agent, user):
    user.nudges("init", "--codex", check=True)
    user.commit()
    user.git("worktree", "add", "../linked")
    hooks = user.root / ".codex/hooks.json"
    trust_in_codex(user.home, None, hooks)

    def heard_by_both():
        linked = user.root.parent / "linked"
        run = agent.run(linked, "go", [shell("echo hi")], home=user.home, path=[BIN], trust_hooks=False)
        return "Somebody is listening." in run.seen(), user.nudges("doctor", cwd=linked).returncode == 0

    assert heard_by_both() == (True, True)
    settings = json.loads(hooks.read_text())
    settings["hooks"]["PreToolUse"][0]["hooks"][0]["timeout"] = 30
    hooks.write_text(json.dumps(settings))
    assert heard_by_both() == (False, False)


@pytest.fixture
def husky():
    folder = pins.ROOT / HUSKY
    program = folder / "node_modules/.bin/husky"
    if not program.exists():
        flags = ["--no-package-lock", "--no-audit", "--no-fund", "--prefer-offline", "--ignore-scripts"]
        subprocess.run(["npm", "install", "--prefix", folder, *flags, HUSKY], check=True)
    return program


@pytest.mark.parametrize("husky_first", [True, False], ids=["husky first", "fresh clone"])
def test_under_husky_each_message_comes_once_and_the_old_commands_go_on(husky, scratch, husky_first):
    scratch.write(".nudges.json", '{"pre-commit": ["One.", "Two."], "pre-push": ["Three."]}')
    old = {"pre-commit": "test ! -e forbidden\n", "pre-push": "cat >../refs"}
    for hook, text in old.items():
        scratch.write(f".husky/{hook}", text)
    with_remote(scratch)
    steps = [(husky,), ("nudges", "install", "git")]
    for step in steps if husky_first else reversed(steps):
        scratch.run(*step, check=True)

    assert attempts(scratch, "commit", "-amx") == ["pre-commit 1/2", "pre-commit 2/2"]
    assert attempts(scratch, "push", "origin", "main") == ["pre-push 1/1"]
    assert (scratch.root / "../refs").read_text().startswith("refs/heads/main ")
    assert "Wired in .husky/pre-commit" in scratch.nudges("doctor", check=True).stdout
    assert str(BIN) not in (scratch.root / ".husky/pre-commit").read_text()
    scratch.write("forbidden")
    assert "pre-commit script failed" in scratch.git("commit", "--amend", "-my", check=False).stderr

    scratch.nudges("uninstall", "git", check=True)
    assert {hook: (scratch.root / ".husky" / hook).read_text() for hook in old} == old
    assert not (scratch.root / ".git/hooks/pre-commit").exists()


def test_the_doctor_reads_the_version_of_the_real_agent(agent, project, home):
    wired = Wired(agent, project, home)
    wired.init()
    done = agent.command(["nudges", "doctor"], project, home=home, path=[BIN])
    assert f"Version {registry.adapter(agent.name).version}." in done.stdout
