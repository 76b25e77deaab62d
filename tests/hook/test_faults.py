"""A fault in nudges never stops the agent, and is never silent."""

import json
import os
import sys

import pytest

from tests.scratch import NUDGES

RULES = """
    rules:
      paced: {shell: ls, hint: Paced., every: 1h}
      guard: {shell: rm, block: Guarded.}
      review: {on: stop, checklist: [Review.]}
"""
# Runs the hook, and kills it just before its nth contact with the disk or the journal.
KILLED = """
import os, sys, nudges.hook, nudges.rules.load
left = int(sys.argv[1])
contacts = ("open", "write", "replace", "mkdir", "execute", "close", "__exit__")
def count(frame, event, called):
    global left
    if event == "c_call" and called.__name__ in contacts:
        if "importlib" not in frame.f_code.co_filename and not (left := left - 1):
            os.kill(os.getpid(), 9)
sys.setprofile(count)
nudges.hook.main(["claude"])
"""


@pytest.fixture(autouse=True)
def rules(scratch):
    scratch.rules(RULES)


def test_a_hook_killed_at_any_point_leaves_nothing_that_harms_the_next(scratch, bash, tmp_path):
    payload = json.dumps(scratch.payload("claude/PreToolUse-Bash", tool_input={"command": "ls"}))
    for point in range(1, 200):
        env = {
            "XDG_CACHE_HOME": str(tmp_path / f"cache{point}"),
            "NUDGE_STATE_DIR": str(tmp_path / f"state{point}"),
        }
        if scratch.run(sys.executable, "-c", KILLED, point, stdin=payload, env=env).returncode == 0:
            break
        assert bash("ls", env, session_id="next") == {"hint": "Paced.", "refusal": None, "note": None}
    assert 15 < point < 199


@pytest.mark.parametrize("prepare", ["mount -o remount,ro $0", "cat /dev/zero > $0/filler 2> /dev/null"])
def test_on_a_read_only_or_full_disk_blocks_hold_and_nothing_loops(scratch, tmp_path, prepare):
    (disk := tmp_path / "disk").mkdir()
    isolated = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    if sys.platform != "linux" or scratch.run(*isolated, "mount -t tmpfs none $0", disk).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("cannot mount a disk of our own")

    def hook(name, **changes):
        script = f'mount -t tmpfs -o size=64k none $0; {prepare}; "$1" hook claude'
        env = dict.fromkeys(("XDG_CACHE_HOME", "XDG_STATE_HOME", "NUDGE_STATE_DIR"), str(disk))
        stdin = json.dumps(scratch.payload(name, **changes))
        return scratch.run(*isolated, script, disk, NUDGES, stdin=stdin, env=env, check=True).stdout

    assert "Guarded." in hook("claude/PreToolUse-Bash", tool_input={"command": "rm a"})
    assert "Paced." not in hook("claude/PreToolUse-Bash", tool_input={"command": "ls"})
    assert list(stop := json.loads(hook("claude/Stop"))) == ["systemMessage"]
    assert "cannot be used" in stop["systemMessage"]


def test_a_crash_is_told_once_and_logged_without_the_call(scratch):
    crash = "from nudges import hook\nhook.respond = lambda event, *_: {}[event.text]; hook.main(['claude'])"
    payload = json.dumps(scratch.payload("claude/PreToolUse-Bash", tool_input={"command": "rm hunter2"}))
    first, second = (scratch.run(sys.executable, "-c", crash, stdin=payload, check=True) for _ in range(2))
    assert "KeyError" in json.loads(first.stdout)["systemMessage"]
    assert second.stdout == ""
    log = (scratch.home / ".local/state/nudges/faults.log").read_text()
    assert "hook.py" in log
    assert "hunter2" not in log + first.stdout


def test_nothing_private_is_kept_but_a_snapshots_copy_of_an_uncommitted_file(scratch, bash):
    scratch.rules("""
        use: [delegate]
        rules:
          a: {shell: {regex: 'echo (.*)'}, hint: '{{ 1 }}', every: turn}
          b: {shell: {regex: '^cat (.*)'}, rewrite: 'bat {{ 1 }}'}
          c: {edit: '*.py', adds: {regex: 'hunter.'}, block: '{{ 0 }}'}
          d: {on: stop, changed: '*.py', needs: pytest, block: No.}
    """)
    scratch.write("dirty.py", "hunter2 = 1\n")
    private = {"session_id": "hunter2", "prompt_id": "hunter2", "tool_use_id": "hunter2"}
    scratch.hook(scratch.payload("claude/UserPromptSubmit", prompt="hunter2", **private), "claude")
    assert bash("echo hunter2; cat hunter2", agent_id="hunter2", **private)["hint"]
    given = {"prompt": "hunter2", "file_path": "a.py", "content": "hunter2"}
    for name in ("PreToolUse-Agent", "PreToolUse-Write"):
        assert scratch.hook(scratch.payload(f"claude/{name}", tool_input=given, **private), "claude")
    kept = [
        path
        for folder in (scratch.root / ".git", scratch.home)
        for path in folder.rglob("*")
        if path.is_file()
    ]
    (copy,) = [path for path in kept if b"hunter2" in path.read_bytes() + bytes(path)]
    assert copy.parent.name == "objects" and copy.read_text() == "hunter2 = 1\n"
    assert (scratch.root / ".git/nudges").stat().st_mode & 0o077 == 0
