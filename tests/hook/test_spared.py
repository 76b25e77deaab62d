"""Calls that a hook ends early although a rule listens to their kind."""

import json

import pytest

from tests.hook.test_input import imported
from tests.hooked import Hooked

ENGINE = "nudges.hook"


def wakes_the_engine(scratch, name, **changes):
    return ENGINE in imported(
        scratch, scratch.payload(f"claude/{name}", session_id="s", prompt_id="1", **changes)
    )


@pytest.mark.parametrize("event", ["PreToolUse-Bash", "PostToolUse-Bash"])
def test_a_line_that_only_reads_is_not_watched(scratch, event):
    scratch.rules(
        "rules: {r: {edit: a, adds: x, block: No.}, t: {on: stop, changed: a, needs: pytest, block: No.}}"
    )
    assert not wakes_the_engine(scratch, event, tool_input={"command": "ls 2>&1 | sort"})
    assert wakes_the_engine(scratch, event, tool_input={"command": "ls | sort -o a"})


def test_a_line_that_a_rewrite_makes_write_is_watched(scratch):
    agent = Hooked(scratch, "rules: {r: {edit: a.py, block: No.}, w: {shell: ls, rewrite: generate}}")
    agent.program("generate", "touch a.py")
    agent.intend("ls")
    scratch.run("generate")
    assert "No." in agent.send("PostToolUse-Bash", tool_input={"command": "generate"}).context


def test_a_needed_command_that_only_reads_still_counts(scratch):
    agent = Hooked(scratch, "rules: {r: {on: stop, changed: a, needs: git diff, block: Look.}}")
    agent.write("a"), agent.shell("git diff")
    assert not agent.stop().refusal


@pytest.fixture
def resting(scratch):
    agent = Hooked(scratch, "rules: {tip: {read: '*', hint: A tip., max: 1, wants: {shell: index}}}")
    assert [agent.read("a").context for _ in range(4)] == ["A tip.", "", "", ""]
    return agent


def test_a_spent_hint_stops_waking_the_engine_but_still_hears_what_it_wants(resting, scratch):
    scratch.has_front = True  # A call that goes on to the engine is counted.
    assert not wakes_the_engine(scratch, "PreToolUse-Read")
    resting.intend("index")
    (figures,) = json.loads(scratch.nudges("stats", "--json").stdout)["rules"]
    assert (figures["paced"], figures["followed"]) == (3, 1)


def test_a_rest_is_one_agents_and_ends_with_a_compaction_or_a_change_of_the_rule(resting, scratch):
    assert resting.send("PreToolUse-Read", agent_id="a").context
    assert resting.send("PreToolUse-Read", session_id="another").context
    resting.send("PostCompact-manual")
    assert [resting.read("a").context for _ in range(4)] == ["A tip.", "", "", ""]
    scratch.rules("rules: {tip: {read: '*', hint: A tip., max: 2}}")
    assert resting.read("a").context


def test_a_program_runs_every_time_although_its_hint_is_spent(scratch):
    agent = Hooked(scratch, "rules: {r: {read: '*', run: check, hint: It failed., max: 1}}")
    agent.program("check", "false")
    assert [bool(agent.read("a").context) for _ in range(6)] == [True] + [False] * 5
    assert len(agent.runs()) == 6


def test_the_result_of_a_tool_that_gets_no_second_hook_cannot_be_asked_for(scratch):
    scratch.rules("""
        rules:
          named: {tool: Read, output: x, hint: Hi.}
          any: {tool: "*", output: x, hint: Hi.}
          other: {tool: Read, harness: gemini, failed: true, hint: Hi.}
    """)
    report = json.loads(scratch.nudges("validate", "--json").stdout)
    assert [one["rule"] for one in report["problems"]] == ["named"]
    assert ['rule "any"' in note for note in report["notes"]] == [True]
