"""The one table of scenarios, played on recorded payloads here and on the real programs in tests/agents.

Starting an agent is slow, so scenarios share a session: their rules and steps are joined in table order.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from nudges.engine.actions.ask import CANNOT_ASK
from nudges.model.event import Event
from tests.agents.rig import edit, read, say, shell, spawn, write

TASK = 'Look at "a b.txt" & $HOME,\n  then say <what> is in it: é.'
PROMPTS = {
    "talk": "hello",
    "work": "get to work",
    "unapproved": "go",
    "programs": "build it",
    "last words": "so?",
    "refused": "my password is 123",
}


@dataclass
class Outcome:
    """`main` and `sub` hold, for each request to the model, all that it had been told by then."""

    harness: object
    project: Path
    main: list[str]
    sub: list[str]
    shown: str | None  # To the user. None where a headless run prints nothing of what hooks say.

    def can(self, kind, word):
        return word in self.harness.with_capabilities(Event(kind)).can

    def times(self, text, thread="main"):
        return max((request.count(text) for request in getattr(self, thread)), default=0)

    def news(self, text, thread="main"):
        """For each request, whether it newly holds the text. Claude Code gives a stop's reason twice over."""
        counts = [request.count(text) for request in getattr(self, thread)]
        return [now > before for before, now in pairwise([0, *counts])]

    def shows(self, text):
        return self.shown is None or text in self.shown

    def given(self, name):
        """The events that a rule's program has appended to a file."""
        return [json.loads(line) for line in (self.project / f"{name}.jsonl").read_text().splitlines()]

    def made(self, name):
        return (self.project / name).exists()


@dataclass
class Scenario:
    session: str
    check: Callable[[Outcome], None]
    rule: str
    steps: Sequence[dict] = ()
    subagent: Sequence[dict] = ()
    holds: str = ""  # The moment that the harness has to be able to hold.
    unless: str = ""  # A word in that moment's entry that rules the scenario out.

    @property
    def name(self):
        return self.check.__name__

    def fits(self, harness):
        words = harness.with_capabilities(Event(self.holds)).can
        return not self.holds or ("block" in words and self.unless not in words)


TABLE = []


def scenario(session, rule, *steps, **options):
    return lambda check: TABLE.append(Scenario(session, check, rule, steps, **options))


def chosen(harness, session):
    return [one for one in TABLE if one.session == session and one.fits(harness)]


def set_up(scratch, scenarios):
    """Fill the project, and return the scripts of the main agent and of its subagent."""
    rules = [f"  {one.name.replace('_', '-')}: {{{one.rule}}}\n" for one in scenarios if one.rule]
    scratch.rules(f"use: [delegate]\nrules:\n{''.join(rules)}")
    scratch.write(".nudges.json", '{"stop": [')
    scratch.write("app.py", "one\n")
    scratch.write("sub/kept.txt")
    scratch.write("check", '#!/bin/sh\necho "Exit Code: 3"\nexit "$1"\n').chmod(0o755)
    scratch.nudges("trust", "--yes", check=True)
    scratch.commit()
    return [s for one in scenarios for s in one.steps], [s for one in scenarios for s in one.subagent]


@scenario("talk", "on: session-start, hint: WELCOME")
def a_session_starts_with_its_context(out):
    assert "WELCOME" in out.main[0]
    assert out.times("WELCOME") == 1


@scenario("talk", "prompt: hello, hint: GREETED")
def a_prompt_gets_its_context(out):
    assert "GREETED" in out.main[0]


@scenario("talk", "on: stop, checklist: [FIRST_ITEM, SECOND_ITEM]", say("a"), say("b"), holds="stop")
def a_stop_is_held_once_for_each_message(out):
    assert out.news("FIRST_ITEM") == [False, True, False]
    assert out.news("SECOND_ITEM") == [False, False, True]


@scenario("talk", "")
def a_forced_continuation_gets_no_second_reminder(out):
    assert out.news("one merged result") == [True, False, False]


@scenario("talk", "")
def a_broken_rule_file_is_told_and_the_others_hold(out):
    assert out.shows(".nudges.json") if out.can("session-start", "note") else ".nudges.json" in out.main[0]


@scenario("work", "shell: touch hinted, hint: A_HINT", shell("touch hinted"))
def a_hint_arrives_and_the_call_goes_on(out):
    assert "A_HINT" in out.main[1]
    assert out.made("hinted")


@scenario("work", "shell: touch paced, hint: PACED, every: 1h", shell("touch paced"), shell("touch paced 2"))
def a_hint_cools_down(out):
    assert out.times("PACED") == 1
    assert out.made("2")


@scenario("work", "shell: touch blocked, block: THE_REASON", shell("true && touch blocked"))
def a_block_stops_the_call_and_says_why(out):
    assert out.times("THE_REASON")
    assert not out.made("blocked")


@scenario("work", "shell: touch asked, ask: THE_QUESTION", shell("touch asked"))
def a_question_waits_for_the_user_or_becomes_a_block(out):
    assert not out.made("asked")
    assert bool(out.times(CANNOT_ASK.rstrip("."))) != out.can("shell", "ask")


@scenario("work", "shell: touch old, rewrite: touch new", shell("touch old 'and more'", folder="sub"))
def a_rewrite_keeps_the_rest_of_the_input(out):
    assert sorted(path.name for path in (out.project / "sub").iterdir()) == ["and more", "kept.txt", "new"]
    assert out.times("`touch old` to `touch new`") == 1


@scenario("work", "edit: '*.lock', block: LOCKED", write("deps.lock", "x\n"))
def a_blocked_edit_does_not_happen(out):
    assert out.times("LOCKED")
    assert not out.made("deps.lock")


@scenario("work", "edit: '*.md', adds: TODO, block: FINISH_IT", shell("cat > plan.md <<EOF\nTODO\nEOF"))
def a_heredoc_write_is_reported_once(out):
    assert out.made("plan.md")
    assert out.times("FINISH_IT") == 1


@scenario("work", "", spawn(TASK))
def a_worker_gets_the_brief_and_the_exact_task_but_no_reminder(out):
    assert "one merged result" in out.main[0]
    assert out.sub[0].count("Do only this slice") == 1
    assert TASK in out.sub[0]
    assert not out.times("one merged result", "sub")


@scenario("work", "on: subagent-stop, checklist: [WRAP_UP]", subagent=[say("a")], holds="subagent-stop")
def a_subagent_is_held_once(out):
    assert out.news("WRAP_UP", "sub") == [False, True]


@scenario(
    "work",
    "on: stop, changed: '*.py', needs: check, block: UNTESTED",
    read("app.py"),  # Claude Code 2.1.197 edits no file that it has not read.
    *(edit("app.py", "one", "two"), say("a"), shell("./check 3"), say("b"), shell("./check 0")),
    holds="stop",
    unless="if-harmless",
)
def a_stop_is_held_back_until_a_run_has_passed(out):
    assert out.news("UNTESTED")[-5:] == [False, True, False, True, False]
    assert out.news("The last run failed")[-5:] == [False, False, False, True, False]


@scenario("work", "on: subagent-stop, run: cat >> worker.jsonl")
def a_program_gets_a_subagents_last_message(out):
    given = out.given("worker")[-1]
    has_message = "message" in out.harness.capabilities("subagent-stop")
    assert (given["kind"], given.get("message")) == ("subagent-stop", "done" if has_message else None)


@scenario("programs", "on: session-start, run: echo BRIEFED")
def a_programs_output_is_in_front_of_the_model_at_the_start(out):
    assert "BRIEFED" in out.main[0]


@scenario(
    "programs",
    "edit: '*.py', run: 'ruff format --no-cache {file}'",
    *(
        write("new.py", "x=1\n"),
        read("new.py"),
        edit("new.py", "x = 1", "x = 2"),
        shell("echo y=1 > other.py"),
    ),
)
def a_formatter_changes_a_file_and_the_next_edit_succeeds(out):
    assert "changed new.py after your edit" in out.main[1]
    assert out.times("Read it again") == 2
    assert [(out.project / name).read_text() for name in ("new.py", "other.py")] == ["x = 2\n", "y = 1\n"]


@scenario("programs", "edit: '*.py', run: cat >> edits.jsonl")
def a_program_gets_the_same_edit_from_every_agent(out):
    edits = [(given["kind"], given["files"], given["succeeded"]) for given in out.given("edits")]
    assert edits == [("edit", ["new.py"], True)] * 2 + [("shell", ["other.py"], True)]


@scenario(
    "programs", "shell: {regex: '^touch (?P<name>probe)'}, run: cat >> calls.jsonl", shell("touch probe")
)
def a_program_gets_the_same_command_from_every_agent(out):
    (given,) = out.given("calls")
    assert given.pop("session") and given.pop("tool")
    assert given.pop("arguments")["command"] == "touch probe"
    assert Path(given.pop("cwd")) == out.project
    assert given == {
        "version": 1,
        "kind": "shell",
        "harness": out.harness.name,
        "role": "main",
        "text": "touch probe",
        "files": [],
        "groups": {"0": "touch probe", "1": "probe", "name": "probe"},
    }


@scenario(
    "programs",
    "shell: check, output: Exit Code, run: cat >> results.jsonl",
    shell("./check 3"),
    shell("./check 0"),
)
def a_program_gets_the_same_result_from_every_agent(out):
    results = [(given["output"], given["succeeded"]) for given in out.given("results")]
    assert results == [("Exit Code: 3", False), ("Exit Code: 3", True)]


@scenario("programs", "shell: check, failed: true, hint: IT_FAILED")
def a_failure_gets_its_hint(out):
    assert out.times("IT_FAILED") == 1


@scenario("programs", "tool: '*', args: {command: '*deploy*'}, run: ./check 1", shell("touch deployed"))
def a_program_that_fails_refuses_the_call(out):
    assert not out.made("deployed")
    assert out.times("`./check 1` failed with exit status 1.\nExit Code: 3")


@scenario("programs", "shell: touch probe, tell: FOR_THE_USER")
def a_note_never_reaches_the_model(out):
    assert not out.times("FOR_THE_USER")
    assert out.shows("FOR_THE_USER") or not out.can("shell", "note")


@scenario(
    "programs",
    "on: stop, changed: '*.py', run: 'test -e mended || ! grep -H x {files}'",
    *(say("a"), shell("mkdir mended")),
    holds="stop",
    unless="if-harmless",
)
def a_failing_check_holds_the_stop_and_the_model_gets_its_output(out):
    assert out.news("new.py:x = 2")[-2:] == [True, False]


@scenario(
    "last words", "on: stop, says: should work, block: TRY_IT", say("It Should Work now."), holds="stop"
)
def a_stop_is_judged_by_the_last_message(out):
    assert out.news("TRY_IT") == ([False, True] if out.can("stop", "message") else [False])


@scenario("unapproved", "shell: touch old, rewrite: touch new", shell("touch old"))
def a_rewrite_never_skips_approval(out):
    assert out.main
    assert not out.made("old")
    assert not out.made("new")


@scenario("refused", "prompt: password, block: NO_SECRETS", holds="prompt")
def a_blocked_prompt_never_reaches_the_model(out):
    assert not out.times("password is 123")
    assert out.shows("NO_SECRETS")
