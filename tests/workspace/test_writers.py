"""A rule's program loses nobody's work: another agent's edit, a file's content, a conflict's markers."""

import json
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from nudges.workspace import writers
from tests.hooked import Hooked
from tests.programs import require
from tests.scratch import NUDGES

# Like a real formatter it reads the file, takes its time, and writes all of it.
SLOW_FORMATTER = """
text=$(tr a-z A-Z < "$1")
touch ~/started; while [ ! -e ~/go ]; do sleep 0.02; done
echo "$text" > "$1"
"""
BEFORE = "one\ntwo\n"


def formatting(scratch, script, **rule):
    agent = Hooked(scratch, json.dumps({"rules": {"r": {"edit": "*.txt", "run": "fmt {file}"} | rule}}))
    agent.program("fmt", script)
    return agent


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def edit_of(scratch, name, content, **fields):
    return {"tool_input": {"file_path": str(scratch.root / name), "content": content}, **fields}


@pytest.fixture
def meanwhile(scratch):
    with ThreadPoolExecutor() as pool:
        yield pool.submit
        (scratch.home / "go").touch()


@pytest.mark.parametrize("how", ["tool", "shell"])
def test_an_edit_waits_for_the_formatter_of_its_file_and_survives(scratch, meanwhile, how):
    agent = formatting(scratch, SLOW_FORMATTER)
    first = meanwhile(agent.write, "a.txt", "first\n", agent_id="one")
    until((scratch.home / "started").exists)
    if how == "tool":
        second = meanwhile(agent.write, "a.txt", "second\n", agent_id="two")
    else:
        second = meanwhile(agent.shell, "echo second > a.txt", agent_id="two")
    # Neither another file nor a command that only reads has to wait.
    assert not agent.send("PreToolUse-Write", **edit_of(scratch, "b.txt", "b")).refusal
    assert not agent.intend("cat a.txt").refusal
    time.sleep(0.3)
    assert (scratch.root / "a.txt").read_text() == "first\n"
    (scratch.home / "go").touch()
    first.result(), second.result()
    assert (scratch.root / "a.txt").read_text() == "SECOND\n"


def test_an_edit_also_waits_for_a_formatter_at_another_agents_stop(scratch, meanwhile):
    rules = "rules: {r: {on: subagent-stop, changed: '*.txt', run: 'fmt {files}'}}"
    agent = Hooked(scratch, rules)
    agent.program("fmt", SLOW_FORMATTER)
    agent.write("a.txt", "first\n", agent_id="one")
    stop = meanwhile(agent.stop, agent_id="one")
    until((scratch.home / "started").exists)
    second = meanwhile(agent.write, "a.txt", "second\n", agent_id="two")
    time.sleep(0.6)
    (scratch.home / "go").touch()
    stop.result(), second.result()
    assert (scratch.root / "a.txt").read_text() == "second\n"


def test_an_edit_that_cannot_wait_long_enough_is_held(scratch, meanwhile):
    agent = formatting(scratch, SLOW_FORMATTER)
    scratch.nudges("install", "gemini", check=True)
    settings = scratch.root / ".gemini/settings.json"
    settings.write_text(settings.read_text().replace("600000", "3200"))
    meanwhile(agent.write, "a.txt", "first\n")
    until((scratch.home / "started").exists)
    payload = scratch.payload("gemini/AfterAgent", hook_event_name="BeforeTool", tool_name="write_file")
    assert "still writing files" in scratch.hook(payload | edit_of(scratch, "a.txt", "x"), "gemini")["reason"]


def test_a_formatter_waits_for_an_edit_that_is_past_its_hook_or_else_the_loss_is_told(scratch, meanwhile):
    agent = formatting(scratch, SLOW_FORMATTER)
    late = edit_of(scratch, "a.txt", "second\n", agent_id="two")
    announced = time.time()
    agent.send("PreToolUse-Write", **late)  # It now waits for the person's approval.
    first = meanwhile(agent.write, "a.txt", "first\n", agent_id="one")
    until((scratch.home / "started").exists)
    assert time.time() - announced >= writers.TIME_TO_LAND
    scratch.write("a.txt", "second\n")
    (scratch.home / "go").touch()
    assert "overwritten" not in first.result().context
    assert "wrote a.txt at the same time as your edit" in agent.send("PostToolUse-Write", **late).context
    assert "overwritten" not in agent.write("a.txt", "second\n", agent_id="two").context


@pytest.mark.parametrize(
    "script",
    [
        ': > "$1"; sleep 600',
        'printf ONE > "$1"; sleep 600',
        'echo "the start of a longer text" > "$1"; sleep 600',
        'rm "$1"; sleep 600',
        'printf ONE > "$1"; kill -9 $$',
        'absent < "$1" > "$1"',
        ': > "$1"; exit 2',
    ],
)
def test_a_file_that_a_formatter_leaves_half_written_gets_its_content_back(scratch, script):
    heard = formatting(scratch, script, timeout="1s").write("a.txt", BEFORE)
    assert (scratch.root / "a.txt").read_text() == BEFORE
    assert "The earlier content of a.txt was put back" in heard.shown + heard.context
    assert "Read it again" not in heard.context


@pytest.mark.parametrize("run", ["fmt {files}", "fmt a.txt"])
@pytest.mark.parametrize("moment", ["stop", "pre-commit"])
def test_that_holds_at_a_stop_and_a_commit_too(scratch, moment, run):
    agent = Hooked(scratch, f"rules: {{r: {{on: {moment}, changed: '*.txt', run: '{run}', timeout: 1s}}}}")
    agent.program("fmt", ': > "$1"; sleep 600')
    agent.write("a.txt", BEFORE)
    agent.stop() if moment == "stop" else agent.commit()
    assert agent.runs() and (scratch.root / "a.txt").read_text() == BEFORE


@pytest.mark.parametrize(
    ("script", "in_place", "kept"),
    [('echo saved > "$1"', BEFORE, "saved\n"), ('echo saved >> "$1"', BEFORE + "saved\n", BEFORE)],
)
def test_what_the_person_saves_meanwhile_is_not_lost_either(scratch, script, in_place, kept):
    heard = formatting(scratch, f"{script}; sleep 600", timeout="1s").write("a.txt", BEFORE)
    assert (scratch.root / "a.txt").read_text() == in_place
    assert "`nudges undo PATH`" in heard.shown
    scratch.nudges("undo", "a.txt", check=True)
    assert (scratch.root / "a.txt").read_text() == kept


@pytest.mark.parametrize(("script", "after"), [(': > "$1"', ""), ('echo one > "$1"; exit 1', "one\n")])
def test_what_a_program_meant_to_write_stays(scratch, script, after):
    formatting(scratch, script).write("a.txt", BEFORE)
    assert (scratch.root / "a.txt").read_text() == after


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("caller", ["agent", "git"])
def test_a_program_ends_with_its_hook_and_its_file_is_put_back(scratch, number, caller):
    require("ps")
    rule = {"edit": "*.txt"} if caller == "agent" else {"on": "pre-commit", "changed": "*.txt"}
    agent = Hooked(scratch, json.dumps({"rules": {"r": {**rule, "run": "fmt {file}"}}}))
    agent.program(
        "fmt", 'trap "" TERM HUP; : > "$1"; sleep 600 & echo $! > ~/draft; mv ~/draft ~/child; wait'
    )
    scratch.write("a.txt", BEFORE)
    scratch.git("add", "a.txt")
    payload = scratch.payload("claude/PostToolUse-Write", **edit_of(scratch, "a.txt", BEFORE))
    argv = [NUDGES, "hook", "claude"] if caller == "agent" else [NUDGES, "event", "pre-commit"]
    argv = ["env", "--default-signal", *argv]  # Tests that run in the background ignore some signals.
    with subprocess.Popen(argv, stdin=subprocess.PIPE, cwd=scratch.root, env=scratch.env) as hook:
        hook.stdin.write(json.dumps(payload).encode())
        hook.stdin.close()
        until((scratch.home / "child").exists)
        hook.send_signal(number)
    assert caller == "agent" or hook.returncode, "the commit would go ahead unchecked"
    child = (scratch.home / "child").read_text().strip()
    until(lambda: scratch.run("ps", "-o", "state=", "-p", child).stdout.strip() in ("", "Z"))
    if number == signal.SIGKILL:
        assert "The earlier content of a.txt was put back" in agent.read("a.txt").shown
    assert (scratch.root / "a.txt").read_text() == BEFORE


def in_conflict(scratch):
    """Returns a.txt as it is once the first of its two conflicts is resolved."""

    def commit(word):
        scratch.write("a.txt", f"{word}\n" + "same\n" * 9 + f"{word}\n")
        scratch.commit()

    commit("base"), scratch.git("switch", "-c", "theirs"), commit("theirs")
    scratch.git("switch", "main"), commit("ours")
    assert scratch.git("merge", "theirs", check=False).returncode
    return "both\n" + (scratch.root / "a.txt").read_text().split(">>>>>>> theirs\n", 1)[1]


@pytest.mark.parametrize("run", ["fmt {file}", "fmt a.txt"])
def test_a_file_is_not_formatted_while_it_has_an_open_conflict(scratch, run):
    agent = formatting(scratch, """sed -i 's/>>/> > /g; s/both/BOTH/' "$1" """, run=run)
    half_resolved = in_conflict(scratch)
    assert not agent.write("a.txt", half_resolved).context
    agent.write("other.txt")
    assert (scratch.root / "a.txt").read_text() == half_resolved
    agent.write("a.txt", "both\n")
    assert (scratch.root / "a.txt").read_text() == "BOTH\n"


def test_markers_in_a_file_that_git_has_merged_are_just_text(scratch):
    agent = formatting(scratch, "")
    agent.write("about conflicts.txt", "<<<<<<< ours\n=======\n>>>>>>> theirs\n")
    assert agent.runs() == [["fmt", "about conflicts.txt"]]


@pytest.mark.parametrize("how", ["tool", "shell"])
def test_an_edit_through_a_link_gives_the_program_its_target(scratch, how):
    scratch.write("real/a.txt")
    (scratch.root / "link.txt").symlink_to("real/a.txt")
    agent = formatting(scratch, 'sed -i s/one/ONE/ "$1"')
    agent.write("link.txt", "one\n") if how == "tool" else agent.shell("echo one > link.txt")
    assert agent.runs() == [["fmt", "real/a.txt"]]
    assert (scratch.root / "link.txt").is_symlink() and (scratch.root / "link.txt").read_text() == "ONE\n"


def test_at_a_stop_an_edit_through_a_link_gives_the_target_too(scratch):
    scratch.write("real/a.txt")
    (scratch.root / "link.txt").symlink_to("real/a.txt")
    agent = Hooked(scratch, "rules: {r: {on: stop, changed: '*.txt', run: 'fmt {files}'}}")
    agent.program("fmt")
    agent.write("link.txt", "one\n"), agent.write("real/a.txt", "two\n"), agent.stop()
    assert agent.runs() == [["fmt", "real/a.txt"]]


def test_a_link_that_is_made_staged_or_pushed_is_left_out(scratch):
    scratch.write("old.txt")
    rules = {"edits": {"edit": "*.txt"}, "git": {"on": ["pre-commit", "pre-push"], "changed": "*.txt"}}
    agent = Hooked(
        scratch, json.dumps({"rules": {name: one | {"run": "fmt {files}"} for name, one in rules.items()}})
    )
    agent.program("fmt")
    agent.with_remote(), scratch.git("push", "origin", "main")
    agent.shell("ln -s old.txt link.txt; ln -s nowhere broken.txt; echo > new.txt")
    assert not agent.commit()
    scratch.git("push", "origin", "main")
    assert agent.runs() == [["fmt", "new.txt"]] * 3
