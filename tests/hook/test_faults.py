"""A fault in nudges never stops the agent, and is never silent."""

import json
import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from nudges.core.memory import Row
from nudges.journal import store
from nudges.journal.store import Journal
from tests.scratch import NUDGES

RULES = """
    rules:
      paced: {shell: ls, hint: Paced., every: 1h}
      guard: {shell: rm, block: Guarded.}
      review: {on: stop, checklist: [Review.]}
"""
# Runs the hook, and kills it just before its nth contact with the disk or the journal.
KILLED = """
import os, sys, nudges.hook, nudges.runtime.engine, nudges.config.load, nudges.core.features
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


@pytest.fixture
def journal(scratch):
    return scratch.root / ".git/nudges/journal.sqlite"


def query(path, sql):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(sql).fetchall()


def assert_degraded(scratch, bash, says, env=None):
    first = bash("ls", env)
    assert first["hint"] is None
    assert says in first["note"]
    assert bash("ls", env) == {"hint": None, "refusal": None, "note": None}
    assert "Guarded." in bash("rm a", env)["refusal"]
    stop = scratch.hook(scratch.payload("claude/Stop"), "claude", env=env)
    assert "decision" not in stop
    assert 'rule "review" let the action pass' in stop["systemMessage"]


def test_64_hooks_on_a_new_journal_give_one_hint_and_lose_no_row(scratch, journal):
    payload = json.dumps(scratch.payload("claude/PreToolUse-Bash", tool_input={"command": "ls"}))
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    hooks = [
        subprocess.Popen([NUDGES, "hook", "claude"], env=scratch.env, text=True, **pipes) for _ in range(64)
    ]
    with ThreadPoolExecutor(64) as pool:
        outputs = list(pool.map(lambda hook: "".join(hook.communicate(payload)), hooks))
    assert [list(json.loads(output)) for output in outputs if output] == [["hookSpecificOutput"]]
    assert query(journal, "SELECT what, count(*) FROM rows GROUP BY what") == [("hint", 1), ("paced", 63)]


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


@pytest.mark.parametrize(
    "damage", [lambda data: b"not a database" * 100, lambda data: data[:4096] + b"\xff" * 8192]
)
def test_a_corrupt_journal_is_set_aside_and_work_goes_on(bash, journal, damage):
    bash("rm a")
    journal.write_bytes(damaged := damage(journal.read_bytes()))
    reply = bash("ls")
    assert reply["hint"] == "Paced."
    assert "corrupt" in reply["note"]
    assert [path.read_bytes() for path in journal.parent.glob("*corrupt*[0-9]")] == [damaged]
    assert bash("ls")["hint"] is None


def test_a_journal_from_a_newer_version_is_left_alone(scratch, bash, journal):
    bash("rm a")
    query(journal, "PRAGMA user_version = 99")
    before = journal.read_bytes()
    assert_degraded(scratch, bash, "a newer version of nudges")
    assert journal.read_bytes() == before


@pytest.mark.parametrize("linked", ["folder", "file"])
def test_state_behind_a_link_is_not_used(scratch, bash, journal, tmp_path, linked):
    (target := tmp_path / "elsewhere").mkdir()
    if linked == "file":
        journal.parent.mkdir()
        journal.symlink_to(target / "journal")
    else:
        journal.parent.symlink_to(target)
    assert_degraded(scratch, bash, "symbolic link")
    assert not list(target.iterdir())


def test_another_users_state_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: tmp_path.stat().st_uid + 1)
    journal = Journal(str(tmp_path))
    assert not journal.usable()
    assert "belongs to another user" in journal.faults[0]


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


def test_a_corrupt_cache_is_made_again(scratch, bash):
    bash("ls")
    (cache,) = scratch.home.glob(".cache/nudges/*/rules")
    good = cache.read_bytes()
    for damaged in (
        b"",
        good[: len(good) // 2],
        good[:4] + good[4:][::-1],
        b"Gutted!.".join(good.rsplit(b"Guarded.", 2)),
    ):
        cache.write_bytes(damaged)
        assert "Guarded." in bash("rm a")["refusal"]


def test_a_change_that_keeps_the_files_size_and_time_is_seen(scratch, bash):
    assert bash("rm a")["refusal"]
    before = (scratch.root / "nudges.yaml").stat()
    os.utime(scratch.rules(RULES.replace("rm,", "mv,")), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not bash("rm a")["refusal"]
    assert bash("mv a b")["refusal"]


def test_a_file_saved_halfway_keeps_its_last_good_rules_and_the_user_hears_once_a_session(scratch, bash):
    bash("ls")
    for cut in (RULES.index("Paced."), RULES.index("every")):
        scratch.rules("")
        bash("pwd")
        scratch.rules(RULES[:cut])
        reply = bash("rm a", session_id=str(cut))
        assert "Guarded." in reply["refusal"]
        assert "nudges.yaml:3" in reply["note"]
        assert "last good rules" in reply["note"]
        assert bash("pwd", session_id=str(cut))["note"] is None
    scratch.rules("")
    assert bash("rm a") == {"hint": None, "refusal": None, "note": None}


@pytest.mark.parametrize("folder", ["", "apps/web"])
@pytest.mark.parametrize("personal", [False, True])
def test_the_rules_of_a_deleted_file_do_not_return_with_a_new_one_that_is_broken(
    scratch, bash, folder, personal
):
    (scratch.root / "nudges.yaml").unlink()
    if personal:
        scratch.personal_rules("rules: {mine: {shell: pwd, hint: Mine.}}")
    file, cwd = scratch.write(f"./{folder}/nudges.yaml", RULES), str(scratch.root / folder)
    assert bash("rm a", cwd=cwd)["refusal"]
    file.unlink()
    assert not bash("rm a", cwd=cwd)["refusal"]
    file.write_text("rules: {broken")
    reply = bash("rm a", cwd=cwd)
    assert not reply["refusal"]
    assert "nudges.yaml:1" in reply["note"]
    assert "last good" not in reply["note"]


def test_gits_hooks_forget_a_deleted_file_too(scratch):
    file = scratch.rules("rules: {r: {on: pre-commit, block: No.}}")
    assert scratch.nudges("event", "pre-commit").returncode == 1
    file.unlink()
    scratch.nudges("event", "pre-commit", check=True)
    file.write_text("rules: [")
    assert "nudges.yaml:1" in scratch.nudges("event", "pre-commit", check=True).stderr


def test_a_call_in_a_subfolder_leaves_the_persons_last_good_rules_alone(scratch, bash, tmp_path):
    (inner := tmp_path / "outside-git/inner").mkdir(parents=True)
    file = scratch.personal_rules("rules: {mine: {shell: rm, block: Mine.}}")
    for cwd in (inner.parent, inner):
        bash("ls", {"CLAUDE_PROJECT_DIR": str(cwd)}, cwd=str(cwd))
    file.write_text("rules: [")
    assert (
        "Mine." in bash("rm a", {"CLAUDE_PROJECT_DIR": str(inner.parent)}, cwd=str(inner.parent))["refusal"]
    )


def test_a_crash_is_told_once_and_logged_without_the_call(scratch):
    crash = (
        "from nudges import hook; from nudges.runtime import engine\n"
        "engine.respond = lambda event, *_: {}[event.text]; hook.main(['claude'])"
    )
    payload = json.dumps(scratch.payload("claude/PreToolUse-Bash", tool_input={"command": "rm hunter2"}))
    first, second = (scratch.run(sys.executable, "-c", crash, stdin=payload, check=True) for _ in range(2))
    assert "KeyError" in json.loads(first.stdout)["systemMessage"]
    assert second.stdout == ""
    log = (scratch.home / ".local/state/nudges/faults.log").read_text()
    assert "hook.py" in log
    assert "hunter2" not in log + first.stdout


def test_nothing_private_is_kept(scratch, bash):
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
    assert any(path.parent.name == "watch" for path in kept)
    assert not [path for path in kept if b"hunter2" in path.read_bytes() + bytes(path)]
    assert (scratch.root / ".git/nudges").stat().st_mode & 0o077 == 0


def test_old_rows_are_pruned_a_few_at_a_time(tmp_path, monkeypatch):
    journal = Journal(str(tmp_path))
    journal.add(Row(at, "", "", "", "r", "hint") for at in range(300))
    monkeypatch.setattr(store, "MOST_ROWS", 100)
    counts = []
    for at in range(300, 305):
        journal.add([Row(at, "", "", "", "r", "hint")])
        counts.append(len(rows := journal.find("", "r", ("hint",))))
    journal.close()
    assert counts == [236, 172, 108, 100, 100]
    assert [row.at for row in rows] == list(range(205, 305))
