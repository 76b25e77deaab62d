"""What only Claude Code and Codex have. What the model received, and what ran, is the proof."""

import json
import re

import pytest

from tests.agents.rig import call, say, shell, spawn
from tests.agents.rig.claude import exit_plan_mode
from tests.scratch import BIN, NUDGES

both = pytest.mark.parametrize("agent", ["claude", "codex"], indirect=True)
claude = pytest.mark.parametrize("agent", ["claude"], indirect=True)
codex = pytest.mark.parametrize("agent", ["codex"], indirect=True)

OPTIMISER = "rules: {sharpen: {on: prompt, optimize: NAME_THE_FILES}, guard: {on: stop, checklist: [REVIEW]}}"


@pytest.fixture
def wired(agent, project, home):
    """Given the rules, runs the agent in a project that `nudges init` has set up."""

    def run(rules, prompt, script, *, file="nudges.yaml", path=(), **options):
        (project / file).write_text(rules)
        done = agent.command(["nudges", "init", f"--{agent.name}"], project, home=home, path=[BIN])
        assert done.exit_code == 0, done.stderr
        return agent.run(project, prompt, script, home=home, path=[*path, BIN], **options)

    return run


def program(folder, name, script):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)
    return folder


def messages(text):
    return list(dict.fromkeys(re.findall(r"NUDGE \S+ \d+/\d+", text)))


@claude
@pytest.mark.parametrize(("allowed", "runs"), [("Bash(npm *)", False), ("Bash(pnpm *)", True)])
def test_a_rewritten_command_needs_its_own_place_on_the_allow_list(wired, project, tmp_path, allowed, runs):
    tools = program(tmp_path / "tools", "pnpm", "touch ran")
    wired("use: [pnpm]", "go", [shell("npm install")], approve=False, allow=[allowed], path=[tools])
    assert (project / "ran").exists() == runs


@claude
@pytest.mark.parametrize(("denied", "offered"), [([], True), (["Bash(touch *)"], False)])
def test_a_question_does_not_offer_a_call_that_the_deny_list_refuses(wired, denied, offered):
    args = ["--settings", json.dumps({"permissions": {"deny": denied}}), "--permission-prompt-tool", "stdio"]
    run = wired("rules: {r: {shell: touch, ask: Really.}}", "go", [shell("touch ran")], args=args)
    assert ("permission request" in run.seen().lower()) == offered


@codex
def test_a_rewrite_does_not_lift_the_sandbox(wired, project):
    rules = "rules: {r: {shell: echo, rewrite: touch}}"
    run = wired(rules, "go", [shell("echo ran")], sandbox="read-only")
    assert "`echo` to `touch`" in run.seen()
    assert not (project / "ran").exists()


@claude
def test_the_code_index_hint_reaches_the_main_agent_and_its_subagent_once_each(wired):
    searches = [shell("grep -r a ."), shell("grep -r b .")]
    run = wired("use: [code-index]", "go", [*searches, spawn("Look")], subagent=searches)
    assert [run.seen(thread=thread).count("codegraph_explore") for thread in ("main", "sub")] == [1, 1]


@both
def test_every_message_of_a_long_checklist_arrives(wired):
    run = wired(json.dumps({"stop": [f"STEP_{n}." for n in range(12)]}), "go", [], file=".nudges.json")
    assert messages(run.seen()) == [f"NUDGE stop {n}/12" for n in range(1, 13)]
    assert all(f"STEP_{n}." in run.seen() for n in range(12))


@both
def test_a_stop_that_can_never_pass_ends_after_three_holds(wired):
    attempts = [step for n in range(5) for step in (shell(f"touch {n}"), say("Now?"))]
    run = wired("rules: {never: {on: stop, block: NOT_YET}}", "go", attempts)
    assert "NOT_YET" in run.seen()
    assert len(run.bodies()) == 8


@both
def test_a_failure_that_the_agent_takes_lightly_is_no_success_for_needs(wired):
    rules = "rules: {r: {on: stop, changed: '*.py', needs: test -f, block: NOT_YET}}"
    run = wired(rules, "go", [shell("touch a.py"), shell("test -f absent")])
    assert "The last run failed." in run.seen()


@claude
def test_a_stop_while_a_subagent_runs_is_not_held_and_the_real_one_is(wired):
    background = call("Agent", {"description": "task", "prompt": "Look", "subagent_type": "general-purpose"})
    rules = "rules: {r: {on: stop, checklist: [REVIEW]}}"
    run = wired(rules, "go", [background, say("waiting")], subagent=[say("FOUND", delay=3)])
    seen = run.seen()
    assert messages(seen) == ["NUDGE stop 1/1"]
    assert seen.index("FOUND") < seen.index("REVIEW")


@claude
def test_leaving_plan_mode_is_held_once_for_each_message(wired):
    write_plan, leave = exit_plan_mode("# Plan")
    rules = "rules: {r: {on: exit-plan-mode, checklist: [RISKS, TESTS]}}"
    run = wired(rules, "plan", [write_plan, leave, leave, leave], plan=True)
    assert [len(messages(run.seen(index))) for index in range(5)] == [0, 0, 1, 2, 2]
    assert run.seen().count("TESTS") == 1


@both
def test_an_agents_commit_gets_the_checklist_that_is_meant_for_agents(agent, wired):
    commit = shell("git -c user.name=a -c user.email=a@example.com commit --allow-empty -m CHANGE_ONE")
    rules = "rules: {r: {on: pre-commit, by: agent, checklist: [READ_THE_DIFF]}}"
    options = {"sandbox": "danger-full-access"} if agent.name == "codex" else {}
    run = wired(rules, "go", [commit, commit], **options)
    assert "READ_THE_DIFF" in run.seen(1)
    assert ["(root-commit)" in run.seen(index) for index in (1, 2)] == [False, True]


@both
def test_the_first_prompt_is_optimised_by_the_same_agent_read_only(agent, wired, project):
    script = [shell("touch by-the-optimiser"), say("BETTER_PROMPT")]
    run = wired(OPTIMISER, "ROUGH_PROMPT", script)
    nested, outer = run.seen(0), run.seen(2)
    assert "NAME_THE_FILES" in nested
    assert "ROUGH_PROMPT" in nested
    assert "<optimized_prompt>\nBETTER_PROMPT\n</optimized_prompt>" in outer
    assert not (project / "by-the-optimiser").exists()
    assert len(run.transcripts) == 1
    assert ["REVIEW" in run.seen(index) for index in range(len(run.bodies()))] == [False, False, False, True]

    again = agent.run(project, "SECOND_PROMPT", home=run.home, path=[BIN], resume=True)
    assert "SECOND_PROMPT" in again.seen(0)
    assert "NAME_THE_FILES" not in again.seen(0)


@claude
def test_an_attended_prompt_is_blocked_and_passes_when_resubmitted_in_a_new_session(wired, tmp_path):
    # `-p` tells hooks that nobody attends it, so that one variable is put back as a terminal has it.
    attended = [
        program(tmp_path / "attended", "nudges", f'CLAUDE_CODE_SESSION_ATTENDED=1 exec "{NUDGES}" "$@"')
    ]
    blocked = wired(OPTIMISER, "ROUGH_PROMPT", [say("BETTER_PROMPT")], path=attended)
    assert len(blocked.bodies()) == 1
    assert "BETTER_PROMPT" in blocked.stdout
    resubmitted = wired(OPTIMISER, "BETTER_PROMPT", [], path=attended)
    assert "BETTER_PROMPT" in resubmitted.seen(0)
    assert "NAME_THE_FILES" not in resubmitted.seen(0)


@both
def test_when_the_optimiser_fails_a_headless_run_goes_on(agent, wired):
    failed = wired(OPTIMISER, "ROUGH_PROMPT", [say(" ")] * 3 if agent.name == "claude" else [say(" ")])
    assert "NAME_THE_FILES" in failed.seen(0)
    assert "ROUGH_PROMPT" in failed.seen() and "NAME_THE_FILES" not in failed.seen()
