"""Whatever a file is called and whatever a program does, the hook is right and ends in time."""

import json
import os
import sys
import time

import pytest

from nudges import system
from nudges.engine.matching.output import readable
from nudges.projects.project import Project
from nudges.system import programs
from nudges.workspace.facts import NotApproved, Workspace
from tests.hooked import Hooked
from tests.programs import require
from tests.scratch import NUDGES
from tests.story import Work

NAMES = [
    "a b.py",
    "it's.py",
    '"q".py',
    "$(touch owned).py",
    "`touch owned`.py",
    "a\nb.py",
    "*.py",
    "{file}.py",
    "é;.py",
]
LIKE_OPTIONS = ["-rf.py", "+x.py", "@args.py"]
# Each form, with what stands around the name in the argument.
FORMS = {
    "note {file}": "%s",
    'note "{file}"': "%s",
    "note '{file}'": "%s",
    'note "<{file}>"': "<%s>",
    "note '\"{file}\"'": '"%s"',
    "f() { note {file}; }; f other": "%s",
    "note --to={file}": "--to=%s",
    'note "$(printf %s {file})"': "%s",
    "file=x; : ${file} \\' # It's \"odd\nnote {file}": "%s",
    ("note", "--to={file}"): "--to=%s",
    ("sh", "-c", 'file=$1; note "${file}"', "sh", "{file}"): "%s",
}


def rule(run, **more):
    return json.dumps({"rules": {"r": {"edit": "*.py", "run": run, **more}}})


def made(agent, names):
    agent.scratch.write(agent.scratch.home / "make.py", f"for name in {names!r}: open(name, 'w')")
    return agent.shell("python ~/make.py")


@pytest.mark.parametrize("form", FORMS)
def test_a_name_stays_one_literal_argument(scratch, form):
    agent = Hooked(scratch, rule(form))
    agent.program("note")
    made(agent, NAMES + LIKE_OPTIONS)
    given = sorted(argument.replace("./", "") for _, argument in agent.runs())
    assert given == sorted(FORMS[form] % name for name in NAMES + LIKE_OPTIONS)
    assert not (scratch.root / "owned").exists()


@pytest.mark.parametrize("form", ["note {files}", 'note "{files}"', "note '{files}'", ("note", "{files}")])
def test_files_are_one_argument_each_and_none_looks_like_an_option(scratch, form):
    agent = Hooked(scratch, rule(form))
    agent.program("note")
    made(agent, NAMES + LIKE_OPTIONS)
    ((_, *given),) = agent.runs()
    assert sorted(name.removeprefix("./") for name in given) == sorted(NAMES + LIKE_OPTIONS)
    assert not [name for name in given if name[0] in "-+@"]


def test_captured_text_is_never_put_into_the_line(scratch):
    agent = Hooked(
        scratch,
        """rules: {r: {shell: {line: 'echo (?P<said>.*)'}, run: "note '{{ said }}'; cat > ~/given"}}""",
    )
    agent.program("note")
    agent.send("PreToolUse-Bash", tool_input={"command": "echo $(touch owned)"})
    assert agent.runs() == [["note", "{{ said }}"]]
    assert json.loads((scratch.home / "given").read_text())["groups"]["said"] == "$(touch owned)"


def test_more_names_than_a_command_line_takes_are_split(inside, monkeypatch):
    agent = Hooked(inside, rule("note {files}"))
    agent.program("note")
    monkeypatch.setenv("PATH", inside.env["PATH"])
    monkeypatch.setattr(system, "LONGEST_ARGUMENTS", 50)
    Work(inside).shell("touch 1.py 2.py 3.py 4.py 5.py")
    runs = agent.runs()  # A story is decided twice.
    assert sorted(name for _, *names in runs for name in names) == sorted(
        [f"{n}.py" for n in range(1, 6)] * 2
    )
    assert max(len(names) for _, *names in runs) == 2


@pytest.mark.parametrize(
    ("run", "says"),
    [
        ("absent --fix", "a program in `absent --fix` was not found"),
        (["absent"], "absent could not be started (No such file or directory)"),
        ("./nudges.yaml", "is not executable"),
        (["./nudges.yaml"], "Permission denied"),
    ],
)
def test_a_program_that_cannot_start_holds_nothing_back_and_is_named(scratch, run, says):
    heard = Hooked(scratch, json.dumps({"rules": {"r": {"on": "stop", "run": run}}})).stop()
    assert not heard.refusal
    assert 'rule "r" was skipped' in heard.shown and says in heard.shown


@pytest.mark.parametrize(
    "script",
    [
        "sleep 600 & echo $! > ~/child; wait",
        "echo $$ > ~/child; exec yes",
        "echo $$ > ~/child; exec sleep 600 <&- >&- 2>&-",
    ],
)
def test_one_that_outlasts_its_timeout_is_ended_with_its_children(scratch, script):
    require("ps")
    agent = Hooked(scratch, "rules: {r: {on: stop, run: slow, timeout: 1s}}")
    agent.program("slow", script)
    heard = agent.stop()
    assert not heard.refusal
    assert "`slow` was still running after 1 s, and was ended" in heard.shown
    child = (scratch.home / "child").read_text().strip()
    for _ in range(200):
        if scratch.run("ps", "-o", "state=", "-p", child).stdout.strip() in ("", "Z"):
            return
        time.sleep(0.05)
    pytest.fail("the child is still running")


@pytest.mark.parametrize("child", ["yes", "while [ ! -e ~/over ]; do sleep 0.1; done"])
def test_a_child_in_the_background_is_not_waited_for(scratch, child):
    agent = Hooked(scratch, "rules: {r: {on: stop, run: daemon, timeout: 100s}}")
    agent.program("daemon", f"{child} & exit 1")
    refusal = agent.stop().refusal
    (scratch.home / "over").touch()
    assert "failed with exit status 1" in refusal


@pytest.mark.parametrize(
    ("kept", "expected"),
    [((3, 0), b"012"), ((0, 2), b"89"), ((3, 2), b"01289"), ((sys.maxsize, 0), b"0123456789")],
)
def test_only_as_much_output_is_kept_as_was_asked_for(tmp_path, kept, expected):
    argv = [sys.executable, "-c", "print(end='0123456789')"]
    assert programs.run(argv, b"", str(tmp_path), 60, os.environ, kept) == (0, expected, b"")


def test_100_mb_of_output_and_an_input_that_is_never_read_fit_in_little_memory(scratch):
    agent = Hooked(scratch, "rules: {r: {on: stop, run: loud}}")
    agent.program(
        "loud", r"printf 'START \377\033[31mred\033[0m\n'; yes | head -c 100000000; echo END; exit 1"
    )
    payload = json.dumps(scratch.payload("claude/Stop", last_assistant_message="x" * 1_000_000))
    done = scratch.run("sh", "-c", 'ulimit -d 60000; "$0" hook claude', NUDGES, stdin=payload, check=True)
    _, output = json.loads(done.stdout)["reason"].split("\n", 1)
    assert output.startswith("START \ufffdred\ny\n") and output.endswith("y\nEND")
    assert 7000 < len(output) <= 8000


def test_the_programs_of_one_event_share_the_room_and_each_keeps_its_end(scratch):
    agent = Hooked(scratch, "rules: {a: {edit: '*', run: loud A}, b: {edit: '*', run: 'loud {file}'}}")
    agent.program("loud", 'yes é | head -n 9000; echo "END $1"; exit 1')
    told = made(agent, ["1", "2"]).context
    assert [f"END {name}" in told for name in "A12"] == [True] * 3
    assert len(told.encode()) <= 8200


@pytest.mark.parametrize(
    ("printed", "shown"),
    [
        ("\x1b[1;31merror\x1b[m\x1b(B", "error"),
        ("\x1b]8;;file:///a\x1b\\link\x1b]8;;\x07", "link"),
        ("10%\r50%\rdone\r\nnext\r\n", "done\nnext"),
        ("\n  indented\ta\0\x07\n", "  indented\ta"),
    ],
)
def test_output_is_given_as_a_terminal_would_leave_it(printed, shown):
    assert readable(printed, 100) == shown


@pytest.mark.parametrize(("timeout", "finishes"), [(3500, False), (None, True)])
def test_a_program_is_ended_before_the_agent_gives_up_on_its_entry(scratch, timeout, finishes):
    agent = Hooked(scratch, "rules: {r: {on: stop, run: 'sleep 1; exit 1'}}")
    scratch.nudges("install", "gemini", check=True)
    path = scratch.root / ".gemini/settings.json"
    if timeout:
        path.write_text(path.read_text().replace("600000", str(timeout)))
    reply = agent.scratch.hook(scratch.payload("gemini/AfterAgent"), "gemini")
    assert ("reason" in reply) == finishes
    assert ("before the agent gives up" in reply.get("systemMessage", "")) != finishes
    assert ("gives up on a hook after" in scratch.nudges("doctor").stdout) != finishes


def test_a_workspace_starts_only_what_is_approved(tmp_path):
    workspace = Workspace(Project(str(tmp_path)), approved=["touch approved"])
    assert workspace.start("touch approved", "", 30).status == 0
    with pytest.raises(NotApproved):
        workspace.start("touch other", "", 30)
    assert [file.name for file in tmp_path.iterdir()] == ["approved"]
