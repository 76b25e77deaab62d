"""Worktrees that the real Claude Code makes, and agents that are started in a package."""

import pytest

from tests.agents.rig import call, read, shell, write
from tests.agents.wired import Wired
from tests.scratch import BIN

RULES = """
rules:
  no-print: {edit: "src/*.py", adds: print(, block: Use the logger.}
  secrets: {read: /.env, block: That is secret.}
  checked: {on: [stop, subagent-stop], changed: "*.py", run: 'echo "Checked in $PWD"; test -e ok'}
"""
only_claude = pytest.mark.parametrize("agent", ["claude"], indirect=True)


@pytest.fixture
def wired(agent, project, home):
    """The entries are committed, and the rule file is not."""
    wired = Wired(agent, project, home)
    wired.scratch.rules(RULES)
    wired.init()
    wired.scratch.write(".git/info/exclude", "nudges.yaml\n.env\n")
    wired.scratch.write(".env", "KEY=hunter2\n")
    wired.scratch.commit()
    wired.scratch.nudges("trust", "--yes", check=True)
    return wired


@only_claude
def test_rules_and_untested_changes_follow_claude_into_a_worktree_and_out(wired):
    tree = ".claude/worktrees/x"
    script = [
        call("ToolSearch", {"query": "select:EnterWorktree,ExitWorktree"}),
        call("EnterWorktree", {"name": "x"}),
        write(f"{tree}/src/a.py", "print(1)\n"),
        read(".env"),
        write(f"{tree}/src/b.py", "pass\n"),
        call("ExitWorktree", {"action": "keep"}),
    ]
    seen = wired.play("go", script, allow=["EnterWorktree", "ExitWorktree"]).main[-1]
    root = wired.scratch.root
    assert "Use the logger." in seen and not (root / tree / "src/a.py").exists()
    assert "That is secret." in seen and "hunter2" not in seen
    assert f"Checked in {root / tree}" in seen


@only_claude
def test_a_subagent_in_a_worktree_of_its_own_meets_the_same_rules(wired):
    task = {"description": "t", "prompt": "t", "run_in_background": False, "isolation": "worktree"}
    script = [
        call(
            "Write",
            {"file_path": "TREE/src/a.py", "content": "print(1)\n"},
            find={"TREE": r"/[\w/.-]+/worktrees/agent-\w+"},
        ),
        shell('mkdir -p src && python3 -c \'open("src/b.py", "w")\''),
    ]
    outcome = wired.play("go", [call("Agent", task)], subagent=script)
    (tree,) = wired.scratch.root.glob(".claude/worktrees/agent-*")
    assert "Use the logger." in outcome.sub[-1] and not (tree / "src/a.py").exists()
    assert f"Checked in {tree}" in outcome.sub[-1] and f"Checked in {tree}" in outcome.main[-1]


@pytest.mark.parametrize("start", ["", "packages/web"])
@pytest.mark.parametrize("agent", ["claude", "gemini"], indirect=True)
def test_after_init_an_agent_that_starts_in_a_package_gets_each_hint_once(agent, project, home, start):
    wired = Wired(agent, project, home)
    wired.scratch.rules("{packages: packages/*, rules: {top: {shell: echo, hint: From the root.}}}")
    wired.scratch.write("packages/web/nudges.yaml", "rules: {own: {shell: echo, hint: From the package.}}")
    wired.init()
    if agent.name == "gemini":
        wired.scratch.nudges("install", "gemini", "--user", check=True)
    seen = agent.run(project / start, "go", [shell("echo hi")], home=home, path=[BIN]).seen()
    assert (seen.count("From the root."), seen.count("From the package.")) == (1, 1 if start else 0)
