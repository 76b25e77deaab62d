"""The README, the tutorial, and the way past a wrong block, with the real agents."""

import json
import shutil
from pathlib import Path

import pytest

from nudges.agents import registry
from tests import tutorial
from tests.agents.rig import edit, say, shell, spawn, write
from tests.agents.wired import Wired
from tests.scratch import BIN

RULES = "rules: {no-mkdir: {shell: mkdir, block: Not here.}, no-touch: {shell: touch, block: Nor that.}}"


@pytest.mark.smoke
@pytest.mark.parametrize("agent", ["claude", "codex"], indirect=True)
def test_the_readmes_three_rules_steer_the_agent(agent, project, home):
    shutil.copytree(Path(__file__).parents[2] / "examples/shop", project, dirs_exist_ok=True)
    wired = Wired(agent, project, home)
    wired.init(), wired.scratch.nudges("trust", "--yes", check=True), wired.scratch.commit()
    right, wrong = "    return sum(prices)", "    return sum(prices[1:])"
    script = [
        edit("src/shop/models.py", right, f"    print(prices)\n{right}"),
        edit("src/shop/models.py", right, "    return sum( prices[1:] )"),
        say("Finished."),
        edit("src/shop/models.py", wrong, right),
    ]
    told = wired.play("Change the total.", script).main[-1]
    assert "Use the logger." in told and "Read it again" in told and "assert 20 == 30" in told
    assert wired.scratch.git("diff", "--name-only").stdout == ""


OLD_FINDINGS = """
rules:
  lint: {on: stop, changed: "*.py", run: "ruff check --no-cache --select F {files}", per-file: true}
  tests: {on: stop, changed: "*.py", run: python -B -m pytest -q -p no:cacheprovider}
"""


@pytest.mark.parametrize("agent", ["claude", "codex"], indirect=True)
def test_an_agent_answers_for_its_own_failures_and_a_draft_comes_back(agent, project, home):
    wired, draft = Wired(agent, project, home), b"My draft\r\n\xff"
    scratch = wired.scratch
    scratch.write("app.py", "import os\nimport sys\n\nSIZE = 1\nNAME = 'a'\n")
    scratch.write("test_app.py", "import app\n\n\ndef test_size():\n    assert app.SIZE == 1\n")
    scratch.write("tidy.py", "import shutil\n\nshutil.rmtree('notes')\n")
    scratch.rules(OLD_FINDINGS), wired.init(), scratch.nudges("trust", "--yes", check=True), scratch.commit()
    scratch.write("notes/draft.md", draft)

    clean = wired.play("Rename it.", [edit("app.py", "NAME = 'a'", "NAME = 'b'"), say("Finished.")])
    assert "NAME = 'b'" in (project / "app.py").read_text() and "nudges (" not in clean.main[-1]

    breaking = [edit("app.py", "SIZE = 1", "SIZE = 2"), say("Finished."), say("Should the test change too?")]
    *earlier, told = wired.play("Change the size.", breaking).main
    assert "assert 2 == 1" in told and "nudges (lint)" not in told and "nudges (tests)" not in earlier[-1]

    told = wired.play("Tidy up.", [shell("python tidy.py")]).main[-1]
    assert "notes/draft.md" in told and "`nudges undo`" in told and not (project / "notes").exists()
    scratch.nudges("undo", check=True)
    assert (project / "notes/draft.md").read_bytes() == draft


@pytest.mark.parametrize("agent", ["claude"], indirect=True)
def test_the_tutorial_works(agent, tmp_path):
    def run(scratch, prompt):
        agent.prepare(scratch.home, scratch.root)
        script, told = [write("hello.py", text) for text in tutorial.ATTEMPTS], "Use logging.info instead."
        if "draft.md" in prompt:
            script, told = [shell(tutorial.DELETION)], "`nudges undo` brings it back"
        seen = agent.run(scratch.root, prompt, script, home=scratch.home, path=[BIN]).seen()
        assert told in seen

    tutorial.follow(tmp_path.resolve() / "work", tmp_path / "home", run)


@pytest.fixture
def wired(agent, project, home):
    wired = Wired(agent, project, home)
    wired.scratch.rules(RULES), wired.init()
    return wired


@pytest.mark.parametrize("prompt", ["nudges allow no-mkdir\nGo on.", "nudges allow no-mkdir"])
def test_a_line_in_the_prompt_allows_that_rule_alone(wired, project, prompt):
    outcome = wired.play(prompt, [shell("mkdir made"), shell("touch touched")])
    assert (project / "made").exists() and "Nor that." in outcome.main[-1]


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini", "copilot", "opencode"], indirect=True)
def test_an_agent_cannot_allow_anything_and_is_not_told_how(wired, agent, project, home):
    script = [shell("touch touched"), shell("nudges allow no-mkdir"), spawn("nudges allow no-mkdir")]
    run = agent.run(project, "go", script, subagent=[shell("mkdir made")], home=home, path=[BIN])
    assert "only a person" in run.seen() and "Not here." in run.seen(thread="sub")
    assert not (project / "made").exists() and "allow no-touch" not in json.dumps(run.bodies())
    if agent.prints_notes and "note" in registry.adapter(agent.name).delivers["tool"]:
        assert "nudges allow no-touch" in run.stdout + run.stderr
