"""With the real agents: once `init`'s diff is merged, the rules hold in every clone, folder and container."""

import os
import re
import shutil

import pytest

from tests.agents.rig import shell, write
from tests.agents.rig.pins import CHECKOUT
from tests.agents.wired import Wired
from tests.scratch import BIN, NUDGES, Scratch

RULES = """
rules:
  finished: {on: pre-commit, changed: "b.*", adds: TODO, block: FINISH_IT}
  hinted: {shell: touch, hint: A_HINT}
  marked: {edit: "*.txt", run: "echo FORMATTED >> {file}"}
"""


def only(*names):
    return pytest.mark.parametrize("agent", names, indirect=True)


def cloned(agent, project, home, *names):
    """`project` becomes a fresh clone of a repository in which `init` was run."""
    origin = Scratch(project.parent / "origin", project.parent / "other-home")
    origin.rules(RULES), origin.write("src/a.md")
    origin.nudges("init", *(f"--{name}" for name in names or [agent.name]), check=True), origin.commit()
    shutil.rmtree(project)
    origin.git("clone", "--quiet", ".", project)
    wired = Wired(agent, project, home)
    (
        wired.scratch.git("config", "user.name", "Test"),
        wired.scratch.git("config", "user.email", "t@example.com"),
    )
    return wired


@only("claude", "gemini", "copilot", "opencode")
def test_a_commit_in_a_fresh_clone_is_judged_once(agent, project, home):
    wired = cloned(agent, project, home)
    commit = shell("git add -A && git commit -m mine")
    out = wired.play("go", [shell("echo TODO > b.md"), commit, shell("echo done > b.md"), commit])
    assert out.main[2].count("FINISH_IT") == out.main[4].count("FINISH_IT") == 1
    assert wired.scratch.git("log", "--format=%s").stdout.split() == ["mine", "Change"]
    assert wired.scratch.git("show", "--format=", "--name-only").stdout.split() == ["b.md"]


@only("claude")
def test_after_a_first_session_claude_has_the_rules_in_any_folder_and_answers_once(agent, project, home):
    wired = cloned(agent, project, home)
    wired.play("go")
    assert wired.play("go", [shell("touch a")]).times("A_HINT") == 1
    agent.configure(home, project / "src", True)
    assert (
        agent.run(project / "src", "go", [shell("touch a")], home=home, path=[BIN]).seen().count("A_HINT")
        == 1
    )
    path = project / ".claude/settings.json"
    path.write_text(path.read_text().replace("; exit 0", " || true"))
    assert wired.play("go", [shell("touch a"), shell("touch a")]).times("A_HINT") == 2


@only("copilot")
def test_an_agent_that_borrows_claudes_entries_and_their_mirror_answers_once(agent, project, home):
    wired = cloned(agent, project, home, "claude")
    wired.init("claude")
    assert wired.play("go", [shell("touch a"), shell("touch a")]).times("A_HINT") == 2


@only("gemini", "codex")
def test_personal_entries_serve_a_subfolder_and_yield_to_the_projects(agent, project, home):
    wired = cloned(agent, project, home)
    wired.scratch.run(NUDGES, "install", agent.name, "--user", check=True)
    for folder in (project, project / "src"):
        assert agent.run(folder, "go", [shell("touch a")], home=home, path=[BIN]).seen().count("A_HINT") == 1


@only("claude")
def test_the_guides_recipe_for_a_container_gives_a_clean_machine_every_rule(agent, project, home):
    wired = cloned(agent, project, home)
    guide = (CHECKOUT / "docs/guides/install-for-a-team.md").read_text()
    recipe = re.search(r"```sh title=set-up.sh\n(.*?)```", guide, re.S)[1]
    Scratch(project.parent / "source", home, git=False).git("clone", "--quiet", CHECKOUT, ".")
    # The installer needs the machine's own way to its packages. The agent gets nothing of that.
    env = {**os.environ, "UV_TOOL_DIR": home / "tools", "UV_TOOL_BIN_DIR": home / ".local/bin"}
    env |= {"NUDGES_SOURCE": f"git+file://{project.parent}/source", "PATH": f"{BIN}:{os.environ['PATH']}"}
    wired.scratch.run("sh", "-ec", recipe, env=env, check=True)

    script = [write(str(project / "b.txt"), "TODO\n"), shell("git add -A && git commit -m mine")]
    out = wired.play("go", script, path=[home / ".local/bin"], env={"NUDGES_TRUST": "1"})
    assert "FORMATTED" in (project / "b.txt").read_text() and "FINISH_IT" in out.main[2]
