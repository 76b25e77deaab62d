"""What is peculiar to one agent, on the real program."""

import pytest

from nudges.agents import registry
from tests.agents.rig import call, shell
from tests.agents.wired import Wired

RULES = """
rules:
  hinted: {shell: touch new, hint: A_HINT}
  renamed: {shell: touch old, rewrite: touch new}
  blocked: {shell: touch blocked, block: THE_REASON}
  finished: {edit: "*.md", adds: TODO, block: FINISH_IT}
  no-javascript: {shell: {line: await}, block: TAKEN_FOR_SHELL}
"""


def only(*names):
    return pytest.mark.parametrize("agent", names, indirect=True)


@only("gemini", "copilot", "opencode")
def test_a_teammate_without_nudges_gets_a_warning_and_a_working_agent(agent, project, home):
    wired = Wired(agent, project, home)
    wired.init()
    out = wired.play("go", [shell("touch made")], path=())
    assert out.made("made")
    assert "nudges" in out.shown + out.main[0]


@only("openclaw")
def test_init_alone_gets_the_reminder_to_the_model(agent, project, home):
    wired = Wired(agent, project, home)
    wired.init()
    (project / "nudges.yaml").unlink(missing_ok=True)
    assert wired.play("hello").times("one merged result") == 1


@only("openclaw")
def test_code_mode_is_judged_by_the_calls_that_it_makes(agent, project, home):
    wired = Wired(agent, project, home)
    wired.scratch.rules(RULES)
    wired.init()
    script = [shell("touch old"), shell("touch blocked"), shell("echo TODO > plan.md")]
    out = wired.play("go", script, code_mode=True)

    assert [out.made(name) for name in ("old", "new", "blocked")] == [False, True, False]
    assert out.main[1].count("A_HINT") == 1
    assert "THE_REASON" in out.main[2]
    assert out.main[3].count("FINISH_IT") == 1
    assert not out.times("TAKEN_FOR_SHELL")


@only("openclaw")
def test_a_call_through_the_wrapper_is_judged_once(agent, project, home):
    wired = Wired(agent, project, home)
    wired.scratch.rules("rules: {any: {tool: '*', hint: A_HINT, max: 2}}")
    wired.init()
    out = wired.play("go", [call("tool_call", {"id": "session_status", "args": {}})] * 3)
    assert [request.count("A_HINT") for request in out.main] == [0, 1, 2, 2]


@only("gemini", "copilot", "opencode", "openclaw")
def test_a_program_can_take_longer_than_the_agent_would_wait_by_itself(agent, project, home):
    seconds = max(registry.settings(agent.name).default_timeout, 15) + 2
    wired = Wired(agent, project, home)
    wired.scratch.rules(
        f"rules: {{r: {{shell: touch, run: 'sleep {seconds}; exit 1', timeout: 2m, block: LATE}}}}"
    )
    wired.init()
    wired.scratch.nudges("trust", "--yes", check=True)
    out = wired.play("go", [shell("touch made")])
    assert out.times("LATE") and not out.made("made")
