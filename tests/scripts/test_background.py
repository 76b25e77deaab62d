"""Programs that nothing waits for, and the conditions and moments that real hooks need."""

import json
import time

import pytest

from tests.hooked import Hooked
from tests.scripts.team import RECORD, Team, command, group, printing

WAIT = "until test -e ~/go; do sleep 0.02; done"


def rules(**rule):
    return json.dumps({"rules": {"r": rule}})


def let_finish(scratch):
    """Until no process of ours with this home is left."""
    (scratch.home / "go").touch()
    for _ in range(600):
        processes = scratch.run("ps", "axeww").stdout.splitlines()
        if not any("nudges.runtime.background" in one and f"HOME={scratch.home}" in one for one in processes):
            return
        time.sleep(0.05)
    pytest.fail("the program did not finish")


def test_nothing_waits_and_a_failure_is_told_once_at_the_next_event(scratch):
    session = Hooked(
        scratch,
        rules(
            edit="*.py", run=f"touch ~/started; {WAIT}; echo BROKEN; exit 1", timeout="20s", background=True
        ),
    )
    assert not session.write("a.py").context
    scratch.run("sh", "-c", "until test -e ~/started; do sleep 0.02; done")
    assert not session.shell("echo 1 > b").context and not session.read("b").context
    let_finish(scratch)
    heard = session.read("b")
    assert "BROKEN" in heard.context and "failed in the background" in heard.shown and not heard.refusal
    assert not session.read("b").context


def test_a_stop_is_not_held_and_a_success_is_silent(scratch):
    session = Hooked(scratch, rules(on="stop", run=f"{WAIT}; test ! -e bad", background=True))
    assert not session.stop().refusal
    let_finish(scratch)
    heard = session.prompt()
    assert not (heard.context or heard.shown)
    scratch.write("bad")
    assert not session.stop().refusal
    let_finish(scratch)
    assert "failed with exit status 1" in session.prompt().context


def test_the_timeout_still_ends_it(scratch):
    session = Hooked(scratch, rules(shell="ls", run="sleep 30; touch ran", background=True, timeout="200ms"))
    session.intend("ls")
    let_finish(scratch)
    assert "still running after 0.2 s" in session.prompt().shown


def test_with_tell_the_model_hears_nothing(scratch):
    session = Hooked(scratch, rules(shell="ls", run="echo BROKEN; false", tell="Look.", background=True))
    session.intend("ls")
    let_finish(scratch)
    heard = session.prompt()
    assert "BROKEN" in heard.shown and not heard.context


def test_nothing_starts_for_a_refused_call_or_without_approval(scratch):
    late = {"shell": "rm", "run": "echo >> ~/ran", "background": True}
    session = Hooked(scratch, json.dumps({"rules": {"late": late, "no": {"shell": "rm -r", "block": "No."}}}))
    assert session.intend("rm -r a").refusal
    session.intend("rm a")
    scratch.rules(rules(**late))
    assert "not approved" in session.intend("rm b").shown
    let_finish(scratch)
    assert (scratch.home / "ran").read_text() == "\n"


def test_an_async_hook_decides_nothing_and_its_context_comes_later(scratch):
    reply = printing("PreToolUse", additionalContext="LATER", updatedInput={"command": "pwd"})
    team = Team(scratch, PreToolUse=group(command(f"{WAIT}; {reply}", **{"async": True})))
    assert team.before("ls").arguments is None
    let_finish(scratch)
    assert team.after("ls").context == "LATER"


def test_an_async_hook_starts_though_another_hook_refuses(scratch):
    team = Team(scratch, PreToolUse=group(command(RECORD, **{"async": True}), "exit 2"))
    assert team.before("ls").refusal
    let_finish(scratch)
    assert len(team.given()) == 1


ENDS = {
    "claude": ("claude/SessionEnd-other",),
    "codex": ("codex/SessionEnd-other",),
    "gemini": ("gemini/SessionEnd",),
    "copilot": ("copilot/sessionEnd", "sessionEnd"),
    "openclaw": ("openclaw/session_end", "session_end"),
}


@pytest.mark.parametrize("agent", ENDS)
def test_a_failure_at_a_sessions_end_is_told_in_the_next_session(scratch, agent):
    team = Team(scratch, agent, rules(on="session-end", run=f"{WAIT}; exit 3"))
    recording, *name = ENDS[agent]
    assert scratch.hook(scratch.payload(recording), agent, *name) == {}
    let_finish(scratch)
    heard = team.wire.send("start")
    assert "exit 3" in (heard.shown if agent in ("claude", "codex", "gemini", "copilot") else heard.context)


def test_a_compaction_waits_for_its_program_and_is_never_refused(scratch):
    team = Team(scratch, PreCompact=group(f"{RECORD}; echo NOT_NOW >&2; exit 2", matcher="manual"))
    for trigger in ("auto", "manual"):
        assert scratch.hook(scratch.payload(f"codex/PreCompact-{trigger}"), "codex") == {}
    assert [(one["hook_event_name"], one["trigger"]) for one in team.given()] == [("PreCompact", "manual")]
    assert "NOT_NOW" in team.before("ls").shown


@pytest.mark.parametrize("source", ["startup", "resume", "clear", "compact"])
def test_source(scratch, source):
    session = Hooked(scratch, rules(on="session-start", source=source, hint="HELLO"))
    sources = ("startup", "resume", "clear", "compact")
    assert [one for one in sources if session.send(f"SessionStart-{one}").context] == [source]
    assert "HELLO" in scratch.nudges("try", "--on", "session-start", "--source", source).stdout


@pytest.mark.parametrize(
    ("condition", "met", "unmet"),
    [
        ({"env": {"MODE": "prod*"}}, [{"MODE": "production"}], [{}, {"MODE": "dev"}]),
        (
            {"env": {"MODE": ["*", "!dev"], "CI": True}},
            [{"MODE": "", "CI": "true"}],
            [{"MODE": "dev", "CI": "true"}],
        ),
        ({"env": {"MODE": ""}}, [{}, {"MODE": ""}], [{"MODE": "dev"}]),
        ({"installed": ["git", "mine"]}, [{"PATH": "bin"}], [{}]),
    ],
)
def test_env_and_installed(scratch, bash, condition, met, unmet):
    scratch.write("bin/mine").chmod(0o755)
    scratch.rules(rules(shell="ls", block="No.", **condition))
    time.sleep(0.025)
    for env in (*unmet, *met, *unmet):
        path = {"PATH": f"{scratch.env['PATH']}:{scratch.root}/bin"} if "PATH" in env else {}
        assert bool(bash("ls", env | path)["refusal"]) == (env in met), env


@pytest.mark.parametrize(
    ("rule", "problem"),
    [
        ({"edit": "*", "run": "x {file}", "protocol": "claude"}, "Remove {file}"),
        ({"shell": "ls", "run": "x", "block": "No.", "protocol": "claude"}, "says by itself"),
        ({"on": "pre-commit", "run": "x", "protocol": "claude"}, "cannot work with pre-commit"),
        ({"shell": "ls", "block": "No.", "protocol": "claude"}, "only for run"),
        ({"shell": "ls", "run": "x", "block": "No.", "background": True}, "cannot block"),
        ({"on": "session-end", "block": "No."}, "cannot work with session-end"),
        ({"on": "stop", "source": "resume", "block": "No."}, "cannot work with stop"),
        ({"on": "session-start", "source": "resumed", "hint": "Hi."}, 'Did you mean "resume"'),
        ({"shell": "ls", "env": "CI", "block": "No."}, "a variable's name and a pattern"),
        ({"shell": "ls", "env": {"$CI": "1"}, "block": "No."}, "without $"),
        ({"shell": "ls", "installed": "uv run", "block": "No."}, "the name of a program"),
    ],
)
def test_a_rule_that_cannot_work_is_an_error(scratch, rule, problem):
    scratch.rules(rules(**rule))
    assert problem in json.loads(scratch.nudges("validate", "--json").stdout)["problems"][0]["message"]


def test_a_program_that_outlasts_a_commit_can_make_a_repository_of_its_own(scratch):
    Hooked(scratch, rules(on="pre-commit", run="git init ~/own", background=True))
    scratch.nudges("install", "git", check=True)
    scratch.git("--git-dir=.git", "--work-tree=.", "commit", "--allow-empty", "-mx")
    let_finish(scratch)
    assert (scratch.home / "own/.git/HEAD").exists()
