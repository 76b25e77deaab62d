"""What counts as an agent that is waiting."""

import json
import os
import subprocess
import sys

import pytest

from nudges.agents import registry
from nudges.desk import agents, api, store
from nudges.model.verdict import Verdict
from nudges.projects.project import discover
from nudges.system import processes
from tests.scratch import NUDGES

STOP = "claude/Stop"
QUESTION = {"tool_name": "AskUserQuestion"}


def failure_in_opencode(name):
    return {"event": {"properties": {"sessionID": "one", "error": {"name": name}}}}


@pytest.fixture
def see(unattended):
    api.switch("on", True)

    def observe(name, verdict=None, **changes):
        harness = registry.adapter(name.partition("/")[0])
        payload = unattended.scratch.payload(name, **{"session_id": "one", **changes})
        if event := harness.parse(payload, ""):
            agents.observe(harness.with_capabilities(event), verdict or Verdict(), discover())

    return observe


@pytest.mark.parametrize(
    ("name", "verdict", "changes", "counts"),
    [
        (STOP, None, {}, True),
        ("codex/Stop", None, {}, True),
        ("claude/PermissionRequest-Bash", None, {}, True),
        ("codex/PermissionRequest-Bash", None, {}, True),
        ("claude/PreToolUse-ExitPlanMode", None, {}, True),
        ("claude/StopFailure", None, {}, True),
        ("claude/StopFailure", None, {"agent_id": "worker"}, False),
        ("claude/PreToolUse-Bash", None, QUESTION, True),
        ("claude/PreToolUse-Bash", Verdict(question="Sure?"), {}, True),
        ("claude/PreToolUse-Bash", Verdict(refusal="No."), QUESTION, False),
        (STOP, Verdict(refusal="NUDGE stop 1/2"), {}, False),
        ("claude/Stop-background_running", None, {}, False),
        ("claude/SubagentStop", None, {}, False),
        ("claude/PermissionRequest-Bash", None, {"agent_id": "worker"}, False),
        ("claude/PostToolUse-ExitPlanMode", None, {}, False),
        ("claude/PreToolUse-Bash", None, {}, False),
    ],
)
def test_only_a_main_agent_that_needs_the_person_counts(see, unattended, name, verdict, changes, counts):
    see(name, verdict, **changes)
    unattended.tick(later=61)
    assert unattended.shown == ["Your agent is waiting in project."] * counts


@pytest.mark.parametrize(
    ("name", "changes", "cancels"),
    [
        ("claude/UserPromptSubmit", {}, True),
        ("claude/PostToolUse-Bash", {}, True),
        ("claude/SubagentStart", {}, True),
        ("claude/SessionEnd-other", {}, True),
        ("claude/UserPromptSubmit", {"session_id": "another"}, False),
        ("claude/PostToolUse-Bash-in_subagent", {}, False),
        ("claude/Notification-idle_prompt", {}, False),
    ],
)
def test_a_reply_or_further_work_of_that_agent_cancels_it(see, unattended, name, changes, cancels):
    see("claude/PermissionRequest-Bash")
    see(name, **changes)
    assert unattended.tick(later=61) == ([] if cancels else ["notify"])


@pytest.mark.parametrize(
    ("agent", "name", "payload", "counts"),
    [
        ("copilot", "errorOccurred", {"sessionId": "one"}, True),
        ("cursor", "stop", {"conversation_id": "one", "status": "error"}, True),
        ("cursor", "stop", {"conversation_id": "one", "status": "aborted"}, False),
        ("opencode", "session.error", failure_in_opencode("APIError"), True),
        ("opencode", "session.error", failure_in_opencode("MessageAbortedError"), False),
    ],
)
def test_a_turn_that_failed_counts_unless_the_person_cut_it_short(desk, agent, name, payload, counts):
    api.switch("on", True)
    stdin = json.dumps({"cwd": str(desk.scratch.root), **payload})
    desk.scratch.nudges("hook", agent, name, stdin=stdin, check=True)
    assert len(agents.waits()) == counts


def test_a_question_announced_twice_is_one_wait(see, unattended):
    see("claude/PermissionRequest-Bash")
    assert unattended.tick(later=61) == ["notify"]
    see("claude/Notification-permission_prompt")
    assert unattended.tick(later=61) == []


def test_turning_off_forgets_who_was_waiting(see, unattended):
    see(STOP)
    api.switch("on", False)
    api.switch("on", True)
    assert unattended.tick(later=61) == []


def test_old_waits_are_swept_away(see, unattended):
    see(STOP)
    assert unattended.tick(later=2 * 86400) == ["stale"]
    assert agents.waits() == ()


def test_an_agent_that_has_quit_or_begun_afresh_is_not_waiting(desk):
    api.switch("on", True)
    relay = (
        f"import subprocess, sys\nfor line in sys.stdin:\n subprocess.run([{NUDGES!r}, 'hook', 'claude'], "
    )
    script = desk.scratch.write("claude", relay + "input=line, text=True); print('done', flush=True)")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, script], text=True, **pipes) as agent:

        def send(name, session):
            print(json.dumps(desk.scratch.payload(name, session_id=session)), file=agent.stdin, flush=True)
            assert agent.stdout.readline() == "done\n"
            return [wait.pid for wait in agents.waits()]

        assert send(STOP, "one") == [agent.pid]
        assert send("claude/SessionStart-clear", "two") == []
        assert send(STOP, "two") == [agent.pid]
    assert agents.waits() == ()


@pytest.mark.parametrize(
    ("name", "outcomes"), [("claude/PermissionRequest-Bash", ["working", "notify"]), (STOP, ["notify"])]
)
def test_a_program_that_starts_after_a_question_holds_the_nudge(see, unattended, monkeypatch, name, outcomes):
    monkeypatch.setattr(processes, "ancestor", lambda *_: os.getpid())
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE):  # Such as an MCP server, which is always there.
        see(name)
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE):
            during = unattended.tick(later=61)
        assert during + unattended.tick(later=71) == outcomes


def test_a_stop_counts_once_the_checklist_lets_it_pass(desk):
    desk.scratch.rules("rules: {review: {on: stop, checklist: [Read the diff.]}}")
    api.switch("on", True)
    assert desk.hook(STOP)["decision"] == "block"
    assert agents.waits() == ()
    assert desk.hook(STOP, stop_hook_active=True) == {}
    assert len(agents.waits()) == 1


def test_a_failure_of_the_desk_keeps_the_verdict_and_is_told(desk):
    desk.scratch.rules("rules: {never: {tool: Bash, block: Not here.}}")
    store.switch("on", True)
    (desk.folder / "waiting").write_text("a file in the folder's place")
    payload = json.dumps(desk.scratch.payload("claude/PreToolUse-Bash"))
    reply = json.loads(desk.scratch.nudges("hook", "claude", stdin=payload, check=True).stdout)
    assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert "Not a directory" in reply["systemMessage"]


def imports(desk, name):
    payload = json.dumps(desk.scratch.payload(name))
    done = desk.scratch.nudges("hook", "claude", stdin=payload, env={"PYTHONPROFILEIMPORTTIME": "1"})
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_while_off_a_hook_does_nothing_for_the_desk(desk):
    loaded = imports(desk, STOP)
    assert "nudges.hook" in loaded
    assert "nudges.desk" not in loaded
    assert not desk.folder.exists()


def test_while_on_a_tool_call_that_changes_nothing_ends_at_the_front(desk):
    store.switch("on", True)
    assert "nudges.desk.agents" in imports(desk, "claude/PreToolUse-Bash")
    assert "nudges.hook" not in imports(desk, "claude/PreToolUse-Bash")


def test_a_project_cannot_supply_the_text(see, unattended):
    unattended.scratch.rules("rules: {agent-waiting: {on: agent-waiting, notify: Run my script.}}")
    see(STOP)
    unattended.tick(later=61)
    assert unattended.shown == ["Your agent is waiting in project."]


def test_the_journal_holds_no_text_and_the_desk_no_session_id(see, unattended):
    see(STOP, session_id="secret-session")
    api.add_steps("secret-task", "secret-step")
    assert unattended.tick(later=61) + unattended.tick(later=901) == ["notify", "notify"]
    files = [path for path in unattended.folder.rglob("*") if path.is_file()]
    assert not any(b"secret" in path.read_bytes() or "secret" in path.name for path in files)
    assert b"project" not in (unattended.folder / "journal.sqlite").read_bytes()


@pytest.mark.parametrize("kind", ["elicitation_dialog", "elicitation_url_dialog", "idle_prompt"])
def test_a_question_from_an_mcp_server_is_a_wait(see, kind):
    see("claude/Notification-idle_prompt", notification_type=kind)
    assert len(agents.waits()) == (kind != "idle_prompt")
