"""Which changes a check answers for at a stop, when it holds again, and what if it cannot finish."""

import json
import time

import pytest

from tests.hooked import Hooked
from tests.programs import require

CHECK = "! grep -Hn bad *.py"
MCP = {"tool_name": "mcp__files__write", "tool_input": {}}


@pytest.fixture(params=["with the front", "without it"])
def scratch(scratch, request):
    scratch.has_front = request.param == "with the front"
    return scratch


def checking(scratch, script=CHECK, **keys):
    scratch.write("a.py", "good\n")
    agent = Hooked(
        scratch, json.dumps({"rules": {"r": {"on": "stop", "changed": "*.py", "run": "check"} | keys}})
    )
    agent.program("check", script)
    agent.prompt()
    return agent


def test_a_stop_is_held_again_only_after_a_change_and_three_times_at_most(scratch):
    agent, held = checking(scratch), []
    agent.write("a.py", "bad\n")
    assert [bool(agent.stop().refusal) for _ in range(2)] == [True, False]
    agent.prompt()
    for n in range(4):
        agent.write("a.py", f"bad {n}\n")
        held.append(bool(agent.stop().refusal))
    assert held == [True, True, True, False]


def test_a_new_reason_holds_again_without_a_change(scratch):
    agent = checking(scratch, "cat ~/said; false")
    agent.write("a.py")
    for said, holds in (("error: one", True), ("error: two", True), ("error: two", False)):
        scratch.write(scratch.home / "said", said)
        assert bool(agent.stop().refusal) == holds


@pytest.mark.parametrize("output", ["", "Something is off.", "make: *** [test] Error 1"])
def test_a_failure_with_no_findings_is_never_known(scratch, output):
    agent = checking(scratch, f"echo '{output}'; false")
    for n in range(2):
        agent.prompt(), agent.write("a.py", f"{n}\n")
        assert agent.stop().refusal and not agent.stop().refusal


def test_what_a_subagent_has_left_still_holds_the_main_agent(scratch):
    agent = checking(scratch, on=["stop", "subagent-stop"])
    agent.write("a.py", "bad\n", agent_id="one")
    assert agent.stop(agent_id="one").refusal and not agent.stop(agent_id="one").refusal
    assert "a.py:1:bad" in agent.stop().refusal


@pytest.mark.parametrize("how", ["tool", "shell"])
def test_an_interrupted_turn_is_judged_at_the_next_stop(scratch, how):
    agent = checking(scratch)
    agent.write("b.py"), agent.write("a.py", "bad\n") if how == "tool" else agent.shell("echo bad > a.py")
    agent.prompt(), agent.prompt()
    assert "a.py:1:bad" in agent.stop().refusal


@pytest.mark.parametrize("was_interrupted", [False, True])
def test_what_the_person_changes_between_turns_is_not_the_agents(scratch, was_interrupted):
    agent = checking(scratch)
    agent.shell("make -v"), agent.send("PostToolUse-Bash", **MCP)
    if not was_interrupted:
        agent.stop()
    time.sleep(0.05)
    scratch.write("a.py", "bad\n")
    agent.prompt(), agent.shell("make -v")
    assert not agent.stop().refusal and not agent.runs()


@pytest.mark.parametrize("then", ["stop", "command", "interrupt"])
def test_a_write_by_an_mcp_tool_is_judged(scratch, then):
    agent = checking(scratch)
    (
        agent.send("PreToolUse-Bash", **MCP),
        scratch.write("a.py", "bad\n"),
        agent.send("PostToolUse-Bash", **MCP),
    )
    if then != "stop":
        agent.shell("make -v") if then == "command" else agent.prompt()
    assert "a.py:1:bad" in agent.stop().refusal


@pytest.mark.parametrize("when", ["in the turn", "between turns"])
def test_a_write_by_a_command_in_the_background_is_judged(scratch, when):
    agent = checking(scratch)
    agent.shell("sleep 0 &")
    if when == "between turns":
        agent.stop(background_tasks=[{"id": "b1", "type": "shell", "status": "running"}])
    scratch.write("a.py", "bad\n")
    if when == "between turns":
        agent.prompt()
    assert "a.py:1:bad" in agent.stop().refusal


@pytest.mark.parametrize("how", ["tool", "shell"])
def test_another_sessions_write_is_not(scratch, how):
    agent = checking(scratch)
    if how == "tool":
        agent.write("a.py", "bad\n", session_id="other")
    else:
        agent.shell("echo bad | tee a.py", session_id="other")
    assert not agent.stop().refusal and agent.stop(session_id="other").refusal


def test_without_a_journal_the_skipped_check_is_named(scratch):
    agent = checking(scratch)
    for path in scratch.root.glob(".git/nudges/journal*"):
        path.unlink()
    (scratch.root / ".git/nudges/journal.sqlite").symlink_to(scratch.home / "elsewhere")
    agent.write("a.py", "bad\n")
    assert 'rule "r"' in agent.stop().shown


@pytest.mark.parametrize("ending", ["absent-helper", "sleep 600"])
def test_what_a_program_printed_before_its_fault_is_shown(scratch, ending):
    agent = checking(scratch, f"echo FAILED test_total; {ending}", timeout="1s")
    agent.write("a.py")
    heard = agent.stop()
    assert "FAILED test_total" in heard.shown and not heard.refusal


def test_a_suite_that_is_too_slow_is_told_once_and_not_tried_again_in_the_session(scratch):
    agent, told = checking(scratch, "sleep 600", timeout="0.5s"), []
    for session in "sst":
        agent.write("a.py", str(len(told)), session_id=session)
        told.append("longer `timeout`" in agent.stop(session_id=session).shown)
        agent.prompt()
    assert told == [True, False, True] and len(agent.runs()) == 2


@pytest.mark.parametrize("runner", ["npx --no-install", "pnpm exec", "python -m", "uv run --no-project"])
def test_a_tool_that_is_missing_behind_a_runner_is_a_note_for_the_user(scratch, runner):
    require(runner.split()[0])
    scratch.write("package.json", "{}"), scratch.write(".npmrc", "offline=true\n")
    agent = Hooked(scratch, f"rules: {{r: {{edit: '*.py', run: '{runner} absent_tool {{file}}'}}}}")
    heard = agent.write("a.py")
    assert "absent_tool, is not installed" in heard.shown and not heard.context


def test_a_module_that_the_agents_code_cannot_import_is_a_failure(scratch):
    agent = Hooked(scratch, "rules: {r: {edit: '*.py', run: python -B -m a}}")
    assert "No module named 'absent'" in agent.write("a.py", "import absent\n").context
