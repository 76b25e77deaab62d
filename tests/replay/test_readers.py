"""Each agent's transcript, in the cases that the recorded sessions do not have."""

import json

import pytest

from nudges.agents.codex import code_mode
from nudges.agents.transcripts.lines import Reading
from nudges.cli.replay import sessions
from tests.replay.transcripts import START, Claude, Codex


def moments(session):
    return list(sessions.moments([sessions.identify(session.save())], Reading()))


def named(session, name):
    return [one for one in moments(session) if one.payload["hook_event_name"] == name]


def commands(session, name="PreToolUse"):
    return [one.payload["tool_input"]["command"] for one in named(session, name)]


def test_a_message_of_several_blocks_stops_once_and_an_interrupted_one_never(scratch):
    session = Claude(scratch).prompt("One.").say(message="a").say(message="a")
    session.prompt("Two.").say(reason=None).prompt("[Request interrupted by user]")
    assert [one.line for one in named(session, "Stop")] == [3]
    assert [one.payload["prompt"] for one in named(session, "UserPromptSubmit")] == ["One.", "Two."]


def test_a_prompt_that_a_hook_refused_is_still_a_prompt(scratch):
    notice = "UserPromptSubmit operation blocked by hook:\nNo.\n\nOriginal prompt: my key"
    session = Claude(scratch).entry("system", subtype="informational", content=notice)
    assert [one.payload["prompt"] for one in named(session, "UserPromptSubmit")] == ["my key"]


def test_calls_keep_their_order_whenever_their_results_come(scratch):
    session = Claude(scratch)
    first, second, _unanswered = (session.use("Bash", command=word) for word in "abc")
    session.result(second).result(first)
    assert (commands(session), commands(session, "PostToolUse")) == (["a", "b", "c"], ["b", "a"])


def test_a_powershell_command_has_an_end_like_any_other(scratch):
    session = Claude(scratch)
    session.result(session.use("PowerShell", command="pytest"))
    assert commands(session, "PostToolUse") == ["pytest"]


@pytest.mark.parametrize(
    ("command", "code", "output", "branch"),
    [
        ("git switch -c work", 0, "Switched to a new branch 'work'\n", "work"),
        ("git switch -q work", 0, "", None),
        ("git switch work", 128, "fatal: invalid reference: work\n", "main"),
        ("git checkout -- a.py", 0, "", "main"),
        ("cat notes", 0, "Switched to branch 'work'\n", "main"),
    ],
)
def test_the_branch_follows_what_git_said(scratch, command, code, output, branch):
    session = Codex(scratch).begin().ran(command, code, output).ran("git commit")
    assert named(session, "PreToolUse")[-1].branch == branch


def test_a_command_that_outlasts_its_script_is_one_call(scratch):
    session = Codex(scratch).begin().script("await tools.exec_command({cmd: 'pytest'})")
    session.script("await tools.exec_command({cmd: 'ls'})", "ls").ran("pytest", 1)
    assert commands(session) == ["pytest", "ls"]
    assert [one.refined["succeeded"] for one in named(session, "PostToolUse")] == [True, False]


def test_written_and_computed_commands_of_one_script_each_count_once(scratch):
    source = "for (const cmd of all) await tools.exec_command({cmd}); await tools.exec_command({cmd: 'c'})"
    assert sorted(commands(Codex(scratch).begin().script(source, "a", "b", "c"))) == ["a", "b", "c"]


def test_a_transcript_with_no_items_is_read_from_its_calls(scratch):
    arguments = json.dumps({"command": ["bash", "-lc", "pytest -q"], "workdir": "src"})
    session = Codex(scratch).begin().response("function_call", call_id="a", name="shell", arguments=arguments)
    session.response("function_call_output", call_id="a", output="Exit code: 1\nOutput:\nExit code: 0")
    (end,) = named(session, "PostToolUse")
    assert (end.payload["tool_input"]["command"], end.payload["cwd"]) == ("pytest -q", f"{scratch.root}/src")
    assert end.refined == {"succeeded": False}


def test_a_planning_turn_ends_by_leaving_plan_mode(scratch):
    session = Codex(scratch).begin().prompt("Plan.", collaboration_mode_kind="plan").say().prompt("Go.").say()
    assert [one.refined for one in named(session, "Stop")] == [{"kind": "exit-plan-mode"}, {}]


@pytest.mark.parametrize(("depth", "spawner"), [(1, ""), (2, "parent")])
def test_a_subagents_start_is_an_event_of_the_agent_that_spawns_it(scratch, depth, spawner):
    spawn = {"parent_thread_id": "parent", "depth": depth}
    session = Codex(scratch).begin(source={"subagent": {"thread_spawn": spawn}})
    assert [one.refined for one in named(session, "SubagentStart")] == [{"subagent_id": spawner}]


def test_a_fork_does_not_repeat_its_parents_turns(scratch):
    session = Codex(scratch).begin(forked_from_id="parent", timestamp="2026-03-01T12:00:00Z")
    session.prompt("Old.", started_at=int(START) - 60).ran("old").prompt("New.", started_at=int(START)).ran(
        "new"
    )
    assert commands(session) == ["new"]


@pytest.mark.parametrize(
    ("source", "argument", "certain"),
    [
        (r"tools.t('a\n\x41\u00e9\u{1F600}\ud83d\ude00\'')", "a\nAé😀😀'", True),
        ("const cmd = `a`; tools.t({cmd, 'b': \"c\", d: 1})", {"cmd": "a", "b": "c", "d": None}, True),
        ("let cmd = 'a'; cmd = 'b'; tools.t(cmd)", None, True),
        ("tools.t(`a ${b}`)", None, True),
        ("// tools.t('no')\ntext(\"tools.t('no')\"); tools.t(/* a */ 'b')", "b", True),
        ("await Promise.all([tools.t('a')])", "a", True),
        ("ok && tools.t('a')", "a", False),
        ("files.map(() => tools.t('a'))", "a", False),
    ],
)
def test_a_script_is_read_without_guessing(source, argument, certain):
    assert code_mode.calls(source) == [code_mode.Call("t", argument, certain)]


def test_a_constant_is_decoded_once_however_often_it_is_used():
    first, second = code_mode.calls(r"const patch = 'a\nb'; tools.t(patch); tools.t(patch)")
    assert first.argument == "a\nb"
    assert first.argument is second.argument
