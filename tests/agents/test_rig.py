"""The rig drives each agent, with no hook of ours involved."""

import json
import sys

import pytest

from tests.agents.rig import edit, read, say, shell, spawn, write
from tests.agents.rig.claude import exit_plan_mode


def only(*names):
    return pytest.mark.parametrize("agent", names, indirect=True)


def add_hook(agent, project, event, command):
    settings = project / {"claude": ".claude/settings.json", "codex": ".codex/hooks.json"}[agent.name]
    settings.parent.mkdir()
    settings.write_text(
        json.dumps({"hooks": {event: [{"hooks": [{"type": "command", "command": command}]}]}})
    )


def test_each_step_runs_and_a_subagent_plays_its_own_script(agent, project, home, tmp_path):
    program = tmp_path / "bin" / "on-the-path"
    program.parent.mkdir()
    program.write_text("#!/bin/sh\necho MAIN_42\n")
    program.chmod(0o755)
    (project / "notes.txt").write_text("READ_ME\n")
    (project / "old.txt").write_text("one\ntwo\n")
    script = [
        shell("on-the-path"),
        write("new.txt", "written\n"),
        edit("old.txt", "two", "three"),
        read("notes.txt"),
        spawn("THE_TASK"),
        say("finished"),
    ]
    subagent = [shell("echo SUB_$((6 * 7))"), say("REPORT")]
    options = {"gateway": True} if agent.name == "openclaw" else {}
    run = agent.run(
        project, "THE_PROMPT", script, home=home, subagent=subagent, path=[program.parent], **options
    )

    assert run.exit_code == 0, run
    assert "THE_PROMPT" in run.seen(0)
    assert (project / "new.txt").read_text() == "written\n"
    assert (project / "old.txt").read_text() == "one\nthree\n"
    assert [text for text in ("MAIN_42", "READ_ME", "REPORT") if text not in run.seen()] == []
    assert "SUB_42" not in run.seen()
    assert "THE_TASK" in run.seen(0, "sub")
    assert "SUB_42" in run.seen(-1, "sub")
    assert len(run.bodies("sub")) == 2
    assert run.transcripts


@only("claude")
def test_a_run_has_no_network_and_sees_nothing_of_the_caller(agent, project, home, monkeypatch):
    monkeypatch.setenv("FROM_THE_CALLER", "1")
    probe = "import json, os; print(json.dumps([dict(os.environ), os.getppid()]))"
    env, parent = json.loads(agent.command([sys.executable, "-c", probe], project, home=home).stdout)
    links = agent.command(["ip", "-o", "link", "show", "up"], project, home=home).stdout

    assert "FROM_THE_CALLER" not in env
    assert env["HOME"] == str(home)
    assert parent == 1
    assert [line.split()[1] for line in links.splitlines()] == ["lo:"]


@only("claude", "codex", "gemini", "copilot", "opencode")
def test_a_session_can_be_resumed(agent, project, home):
    agent.run(project, "FIRST_PROMPT", home=home)
    assert "FIRST_PROMPT" in agent.run(project, "again", home=home, resume=True).seen()


@only("claude", "codex", "gemini", "copilot", "opencode")
def test_without_approval_a_command_is_refused(agent, project):
    run = agent.run(project, "go", [shell("touch made")], approve=False)
    assert run.bodies()
    assert not (project / "made").exists()


@only("claude", "copilot")
def test_an_allow_list_approves_only_what_it_names(agent, project):
    rule = {"claude": "Bash(touch *)", "copilot": "shell(touch:*)"}[agent.name]
    agent.run(project, "go", [shell("touch yes"), shell("mkdir no")], approve=False, allow=[rule])
    assert (project / "yes").exists()
    assert not (project / "no").exists()


@only("claude")
def test_leaving_plan_mode_reaches_a_hook(agent, project):
    add_hook(agent, project, "PreToolUse", "cat > last.json")
    agent.run(project, "go", exit_plan_mode("THE_PLAN"), plan=True)
    payload = json.loads((project / "last.json").read_text())
    assert (payload["tool_name"], payload["tool_input"]["plan"]) == ("ExitPlanMode", "THE_PLAN")


@only("claude", "codex")
def test_an_agent_started_by_a_hook_plays_the_next_turns(agent, project):
    nested = {"claude": "claude -p", "codex": "codex exec -"}[agent.name]
    add_hook(agent, project, "UserPromptSubmit", f'[ -n "$NESTED" ] || echo INNER | NESTED=1 {nested}')
    run = agent.run(project, "OUTER", [say("NESTED_ANSWER"), say("finished")])
    assert "INNER" in run.seen(0)
    assert "NESTED_ANSWER" in run.seen(1)


@only("opencode")
def test_a_server_lasts_long_enough_to_continue_a_stop(agent, project):
    plugin = project / ".opencode/plugins/continue.js"
    plugin.parent.mkdir(parents=True)
    plugin.write_text("""
        let held = false
        export const Continue = async ({ client }) => ({
          event: async ({ event }) => {
            if (event.type !== "session.idle" || held) return
            held = true
            const body = { parts: [{ type: "text", text: "GO_ON" }] }
            await client.session.promptAsync({ path: { id: event.properties.sessionID }, body })
          },
        })
    """)
    assert "GO_ON" in agent.run(project, "go", [say("first"), say("second")], serve=True).seen()


@only("openclaw")
def test_code_mode_calls_tools_from_javascript(agent, project):
    run = agent.run(project, "go", [write("a.txt", "SHOUTED"), shell("tr A-Z a-z < a.txt")], code_mode=True)
    assert "shouted" in run.seen()
