"""What is peculiar to one agent, on the real program."""

import pytest

from nudges.agents import registry
from tests.agents.rig import call, say, shell, spawn, write
from tests.agents.wired import Wired
from tests.scratch import NUDGES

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


@only("copilot")
@pytest.mark.parametrize("entries", ["copilot", "claude"])
def test_the_end_of_work_in_the_background_starts_no_turn(agent, project, home, entries):
    wired = Wired(agent, project, home)
    wired.scratch.rules("rules: {r: {on: stop, checklist: [REVIEW]}}")
    wired.init(entries)
    task = {"name": "t", "description": "t", "prompt": "t", "agent_type": "general-purpose"}
    script = [call("task", task | {"mode": "background"}), *[say("done")] * 6]
    out = wired.play("go", script, subagent=[shell("sleep 5")])
    assert "<system_notification>" in out.main[-1]
    assert out.main[-1].count("NUDGE stop 1/1") == 1


@only("copilot")
@pytest.mark.parametrize("entries", ["copilot", "claude"])
def test_the_prompt_is_replaced_and_the_user_is_shown_by_what(agent, project, home, entries):
    wired = Wired(agent, project, home)
    wired.scratch.rules("rules: {sharpen: {on: prompt, optimize: NAME_THE_FILES}}")
    wired.init(entries)
    # Copilot CLI keeps these from hooks, and without them a nested run would not reach the scripted model.
    hidden = " ".join(f"{name}={value}" for name, value in agent.environment().items())
    wired.scratch.write(home / "bin/nudges", f'#!/bin/sh\n{hidden} exec {NUDGES} "$@"\n').chmod(0o755)
    script = [shell("touch by-the-optimiser"), say("BETTER_PROMPT")]
    out = wired.play("ROUGH_PROMPT", script, path=[home / "bin"])
    nested, _, outer = out.main
    assert "NAME_THE_FILES" in nested and "ROUGH_PROMPT" in nested and not out.made("by-the-optimiser")
    assert "BETTER_PROMPT" in outer and "ROUGH_PROMPT" not in outer
    assert "in place of your prompt" in out.shown


@only("copilot")
def test_a_prompt_for_a_custom_provider_is_sent_to_no_other(agent, project, home):
    wired = Wired(agent, project, home)
    wired.scratch.rules("rules: {sharpen: {on: prompt, optimize: NAME_THE_FILES}}")
    wired.init()
    wired.scratch.write(home / "bin/copilot", "#!/bin/sh\ntouch nested\n").chmod(0o755)
    wired.scratch.write(home / "bin/nudges", f'#!/bin/sh\nPATH=~/bin:$PATH exec {NUDGES} "$@"\n').chmod(0o755)
    (home / "first").mkdir()
    (home / "first/nudges").symlink_to(home / "bin/nudges")
    out = wired.play("ROUGH_PROMPT", path=[home / "first"])
    assert "ROUGH_PROMPT" in out.main[0] and not out.made("nested") and "sharpen" in out.shown


@only("copilot")
def test_what_is_told_of_a_subagents_call_reaches_the_user_and_no_model(agent, project, home):
    wired = Wired(agent, project, home)
    wired.scratch.rules("rules: {r: {shell: touch, tell: '__FOR_THE_USER__'}}")
    wired.init()
    out = wired.play("go", [spawn("task")], subagent=[shell("touch made")])
    assert out.shown.count("__FOR_THE_USER__") == 1
    assert "FOR_THE_USER" not in out.main[-1] + out.sub[-1]


@only("copilot")
def test_the_changes_of_a_subagents_subagent_count_at_the_stop(agent, project, home):
    wired = Wired(agent, project, home)
    wired.scratch.rules("rules: {r: {on: stop, changed: '*.py', block: UNTESTED}}")
    wired.init()
    out = wired.play("go", [spawn("outer")], subagent=[spawn("inner"), write("a.py", "x")])
    assert out.made("a.py") and out.times("UNTESTED")
