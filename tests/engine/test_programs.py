"""`run`, through the real hook and with real programs."""

import json
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import nudges
from tests.hooked import Hooked
from tests.story import Story

FORMAT = "rules: {format: {edit: '*.py', run: 'fmt {file}'}}"
CHECK = "rules: {check: {on: [stop, subagent-stop, pre-commit], changed: '*.py', needs: check, run: check}}"
UPPER = 'for f; do tr a-z A-Z < "$f" > ~/new; cat ~/new > "$f"; done'


def hooked(scratch, rules, **programs):
    agent = Hooked(scratch, rules)
    for name, script in programs.items():
        agent.program(name, script)
    return agent


def test_a_formatter_is_silent_unless_it_changed_the_file(scratch):
    agent = hooked(scratch, FORMAT, fmt=UPPER)
    assert agent.write("a.py", "x").context == (
        "nudges (format) changed a.py after your edit. Read it again before you edit it."
    )
    assert not agent.write("a.py", "X").context
    agent.write("a.txt")
    assert agent.runs() == [["fmt", "a.py"]] * 2


def test_after_a_shell_call_it_gets_just_the_files_that_the_call_changed_and_left(scratch):
    for name in ("edited.py", "removed.py", "untouched.py"):
        scratch.write(name, "x")
    agent = hooked(scratch, FORMAT, fmt="")
    scratch.write("dirty.py")
    agent.shell("""sed -i s/x/y/ edited.py; rm removed.py; python -c 'open("made.py", "w")'""")
    assert agent.runs() == [["fmt", "edited.py"], ["fmt", "made.py"]]
    agent.shell("rm made.py; ls")
    assert agent.runs() == []


def test_an_edit_that_failed_is_not_formatted(scratch):
    agent = hooked(scratch, FORMAT, fmt="")
    call = {"tool_name": "Write", "tool_input": {"file_path": str(scratch.write("a.py")), "content": "x"}}
    agent.send("PostToolUseFailure-Read", **call)
    assert agent.runs() == []


def test_outside_git_the_targets_that_a_line_shows_are_formatted(scratch):
    agent = hooked(scratch, FORMAT, fmt="")
    (scratch.root / ".git").rename(scratch.home / "git")
    agent.shell("echo x > a.py")
    assert agent.runs() == [["fmt", "a.py"]]


def test_programs_run_in_file_order_and_what_they_write_starts_no_rule(scratch):
    rules = """
        rules:
          format: {edit: '*.py', run: 'fmt {file}'}
          lint: {edit: '*.py', run: 'lint {file}'}
          no-shouting: {edit: '*.py', adds: X, block: SHOUTING}
    """
    agent = hooked(scratch, rules, fmt=UPPER, lint='cat "$1"; exit 1')
    agent.send("PreToolUse-Bash", tool_input={"command": "sleep 9"}, tool_use_id="meanwhile")
    told = agent.shell("echo x > a.py").context
    assert "nudges (lint): `lint a.py` failed with exit status 1.\nX" in told
    told += agent.send("PostToolUse-Bash", tool_input={"command": "sleep 9"}, tool_use_id="meanwhile").context
    told += agent.shell("true").context
    assert "SHOUTING" not in told
    assert agent.runs() == [["fmt", "a.py"], ["lint", "a.py"]]


def test_parallel_edits_never_run_two_formatters_at_once(scratch):
    agent = hooked(scratch, FORMAT, fmt="mkdir ~/busy || exit 9; sleep 0.2; rmdir ~/busy")
    with ThreadPoolExecutor(6) as pool:
        told = [heard.context for heard in pool.map(agent.write, [f"{name}.py" for name in "abcdef"])]
    assert told == [""] * 6 and len(agent.runs()) == 6


@pytest.mark.parametrize(
    ("beside", "field", "first_line"),
    [
        ("", "refusal", "nudges (r): `check` failed with exit status 3."),
        (", block: Not yet.", "refusal", "nudges (r): Not yet."),
        (", hint: Take care.", "context", "nudges (r): Take care."),
        (", tell: It broke.", "shown", 'nudges: rule "r": It broke.'),
    ],
)
def test_the_action_beside_run_says_what_a_failure_does(scratch, beside, field, first_line):
    agent = hooked(
        scratch,
        f"rules: {{r: {{shell: deploy, run: check{beside}}}}}",
        check="echo out; echo err >&2; exit 3",
    )
    heard = vars(agent.send("PreToolUse-Bash", tool_input={"command": "deploy"}))
    text = heard.pop(field)
    assert text.startswith(f"{first_line}\n") and text.endswith("\nout\nerr")
    if field == "refusal":
        assert heard.pop("shown").startswith("nudges: if this block is wrong")
    assert not any(heard.values())
    agent.program("check", "echo fine")
    assert not any(vars(agent.send("PreToolUse-Bash", tool_input={"command": "deploy"})).values())


@pytest.mark.parametrize("other", ["block: No.", "checklist: [Wait.]", "run: 'false'"])
def test_nothing_runs_for_a_call_that_another_rule_refuses(scratch, other):
    agent = hooked(scratch, f"rules: {{a: {{shell: ls, {other}}}, b: {{shell: ls, run: note}}}}", note="")
    assert agent.shell("ls").refusal
    assert agent.runs() == []
    assert bool(agent.shell("ls").refusal) != bool(agent.runs())


def test_a_briefing_is_paced_and_then_not_even_run(scratch):
    agent = hooked(
        scratch, "rules: {r: {on: prompt, run: brief, max: 1}}", brief="echo facts; echo noise >&2"
    )
    assert [agent.prompt().context for _ in range(2)] == ["facts", ""]
    assert agent.runs() == [["brief"]]


def test_a_briefing_that_fails_is_a_note_and_holds_nothing_back(scratch):
    agent = hooked(scratch, "rules: {r: {on: prompt, run: brief}}", brief="echo why; exit 1")
    heard = agent.prompt()
    assert (heard.refusal, heard.context) == ("", "")
    assert heard.shown.endswith("`brief` failed with exit status 1.\nwhy")
    payload = scratch.payload("cursor-unrecorded/beforeSubmitPrompt")
    assert "`brief` failed" in scratch.hook(payload, "cursor")["additional_context"]


def test_a_check_that_has_failed_runs_again_at_the_next_attempt(scratch):
    agent = hooked(scratch, CHECK, check="echo FAILING; exit 1")
    assert not agent.stop().refusal and not agent.runs()
    agent.write("a.py")
    assert "FAILING" in agent.stop().refusal and "still not met" in agent.stop().shown
    assert len(agent.runs()) == 2


def test_a_pass_is_remembered_by_content_also_for_the_commit(scratch):
    agent = hooked(scratch, CHECK, check="! grep broken a.py")
    agent.write("a.py", "good")
    assert not agent.stop().refusal and len(agent.runs()) == 1
    agent.write("a.py", "broken")
    agent.write("a.py", "good")
    assert not agent.stop().refusal and not agent.commit() and not agent.runs()
    scratch.write("a.py", "broken")
    assert "`check` failed" in agent.commit()


def test_a_pass_is_remembered_even_if_a_later_rule_holds_the_stop(scratch):
    agent = hooked(scratch, CHECK[:-1] + ", other: {on: stop, run: 'false'}}", check="")
    agent.write("a.py")
    assert agent.stop().refusal and not agent.stop().refusal
    assert len(agent.runs()) == 1


@pytest.mark.parametrize(
    ("command", "further_runs"), [("check", 0), ("check | tail", 1), ("check; echo >> a.py", 1)]
)
def test_the_agents_own_pass_spares_a_second_run(scratch, command, further_runs):
    agent = hooked(scratch, CHECK, check="")
    agent.write("a.py")
    agent.shell(command)
    assert not agent.commit("a.py")
    assert len(agent.runs()) == 1 + further_runs
    agent.stop()
    assert len(agent.runs()) == further_runs


def test_a_pass_on_a_subagents_files_says_nothing_of_the_others(scratch):
    agent = hooked(scratch, CHECK.replace("run: check", "run: 'check {files}'"), check="")
    agent.prompt()
    agent.write("main.py")
    agent.write("sub.py", agent_id="sub")
    agent.stop(agent_id="sub")
    agent.stop()
    assert agent.runs() == [["check", "sub.py"], ["check", "main.py"]]


def test_a_change_that_is_made_while_the_check_runs_is_still_unchecked(scratch):
    edit = scratch.payload(
        "claude/PreToolUse-Write", session_id="s", prompt_id="1", tool_input={"file_path": "b.py"}
    )
    scratch.write(scratch.home / "edit.json", json.dumps(edit))
    agent = hooked(
        scratch,
        CHECK,
        check="[ -e b.py ] || { NUDGES_RUNNING= nudges hook claude < ~/edit.json; echo > b.py; }",
    )
    agent.write("a.py")
    assert [len((agent.stop(), agent.runs())[1]) for _ in range(3)] == [1, 1, 0]


def test_a_program_that_commits_does_not_start_itself_and_other_rules_still_apply(scratch):
    rules = "rules: {r: {on: [stop, pre-commit], run: save}, guard: {on: pre-commit, block: GUARDED}}"
    agent = hooked(scratch, rules, save="git commit --allow-empty -mx")
    scratch.nudges("install", "git", check=True)
    assert "GUARDED" in agent.stop().refusal
    scratch.rules(rules.replace("on: pre-commit, block", "on: pre-push, block"))
    assert not agent.stop().refusal
    assert len(agent.runs()) == 2


def test_a_projects_program_needs_approval_and_an_agent_cannot_give_it(scratch):
    agent = hooked(scratch, "", note="")
    scratch.rules("rules: {r: {on: stop, run: note}}")
    assert "not approved" in agent.stop().shown
    refused = scratch.nudges("trust", "--yes", env={"CODEX_THREAD_ID": "1"})
    assert refused.returncode == 2 and "CODEX_THREAD_ID is set" in refused.stderr
    agent.stop()
    assert not agent.runs()
    assert "whatever the agent has put in the Makefile" in scratch.nudges("trust", "--yes", check=True).stdout
    agent.stop()
    assert agent.runs()
    for changed in ("on: stop, run: note more", "on: stop, run: [note]", "on: [stop, prompt], run: note"):
        scratch.rules(f"rules: {{r: {{{changed}}}}}")
        agent.stop()
        assert not agent.runs()


def test_try_test_and_the_api_only_say_what_would_run(inside):
    agent = hooked(
        inside, FORMAT[:-2] + ", examples: {fires: [a.py], quiet: [a.txt]}}, s: {on: stop, run: fmt}}", fmt=""
    )
    assert inside.nudges("try", "--edit", "my app.py", check=True).stdout == "would run  fmt 'my app.py'\n"
    assert "would run  fmt b.py" in inside.nudges("try", "--shell", "echo > b.py", check=True).stdout
    assert "2 examples passed" in inside.nudges("test", check=True).stdout
    verdict = nudges.decide(nudges.Event("stop"), nudges.load_rules().rules, facts=nudges.project_facts())
    assert verdict.would_run == ("fmt",)
    assert not agent.runs()


def test_log_and_stats_show_runs_failures_and_time_and_the_journal_has_no_output(scratch):
    rules = "rules: {r: {on: stop, says: {regex: 'hunter.'}, run: check, tell: '{{ 0 }}'}}"
    agent = hooked(scratch, rules, check="sleep 0.05; echo hunter2; [ -e ok ]")
    assert "hunter2" in agent.stop(last_assistant_message="hunter2").shown
    scratch.write("ok")
    agent.stop(last_assistant_message="hunter2")
    assert re.findall(r"run +(\w+) after \d", scratch.nudges("log").stdout) == ["failed", "passed"]
    (figures,) = json.loads(scratch.nudges("stats", "--json").stdout)["rules"]
    assert (figures["action"], figures["runs"], figures["failures"], figures["fired"]) == ("run", 2, 1, 1)
    assert figures["seconds"] >= 0.1
    assert re.search(r"Runs +Failed +Time", scratch.nudges("stats").stdout)
    with closing(sqlite3.connect(scratch.root / ".git/nudges/journal.sqlite")) as db:
        assert "hunter" not in "".join(db.iterdump())


def test_the_prefilter_lets_every_moment_of_run_through():
    story = Story("""
        rules:
          a: {edit: '*.py', run: a}
          b: {tool: Re*, failed: true, run: b}
          c: {shell: make, output: Error, run: c}
          d: {on: session-start, run: d}
    """)
    assert story.write("a.py", "").would_run == ()
    assert story.write("a.py", "", after=True).would_run == ("a",)
    assert story.shell("echo > a.p'y'; m\\ake", after=True, output="Error").would_run == ("a", "c")
    assert story.tell("read", tool="Read", after=True, succeeded=False).would_run == ("b",)
    assert story.tell("session-start").would_run == ("d",)


@pytest.mark.parametrize(
    ("command", "counts"),
    [
        ("check -q", True),
        ("check tests", True),
        ("check a.py", False),
        ("check -k one", False),
        ("check -n", False),
    ],
)
def test_beside_run_a_narrower_command_of_the_agents_is_no_pass(scratch, command, counts):
    agent = hooked(scratch, CHECK.replace("run: check", "run: check tests"), check="")
    agent.write("a.py")
    agent.shell(command)
    agent.stop()
    assert len(agent.runs()) == (1 if counts else 2)


def test_a_file_that_failed_still_counts_when_a_later_one_takes_too_long(scratch):
    rules = "rules: {r: {on: pre-commit, changed: '*.py', run: 'check {file}', timeout: 2s}}"
    agent = hooked(scratch, rules, check='[ "$1" = b.py ] && sleep 600; exit 1')
    agent.shell("touch a.py b.py")
    refused = agent.commit()
    assert "`check a.py` failed" in refused and "still running" in refused


def test_each_turn_that_ends_unchecked_is_told(scratch):
    agent = hooked(scratch, "rules: {r: {on: stop, run: absent}}")
    for _ in range(2):
        agent.prompt()
        assert "was not found" in agent.stop().shown


@pytest.mark.parametrize(("old", "new"), [("'!keys/'", "keys/"), (", branch: main", ""), ("'*'", "'**'")])
def test_approval_covers_all_that_decides_when_a_program_runs(scratch, old, new):
    rules = "rules: {r: {on: stop, changed: ['*', '!keys/'], branch: main, run: note, tell: Failed.}}"
    hooked(scratch, rules)
    scratch.rules(rules.replace("Failed.", "Reworded., timeout: 5s"))
    assert "not approved" not in scratch.nudges("validate").stderr
    scratch.rules(rules.replace(old, new))
    assert "not approved" in scratch.nudges("validate").stderr


@pytest.mark.parametrize("action", ["run: note", "adds: {run: [note]}, block: No."])
@pytest.mark.parametrize("globs", ["['*', '!keys/']", "['*.py']", "['*.py', keys/]", "['*.py', '!docs/']"])
def test_an_approval_lapses_when_the_rules_globs_change(scratch, action, globs):
    hooked(scratch, f"rules: {{r: {{edit: ['*.py', '!keys/'], {action}}}}}")
    assert "not approved" not in scratch.nudges("validate").stderr
    scratch.rules(f"rules: {{r: {{edit: {globs}, {action}}}}}")
    assert "not approved" in scratch.nudges("validate").stderr
