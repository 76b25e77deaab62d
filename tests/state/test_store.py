"""Whatever happens to the journal, blocks still work and nothing loops."""

import json
import os
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from nudges.model.row import Row
from nudges.state.journal import store
from nudges.state.journal.store import Journal
from tests.scratch import NUDGES

RULES = """
    rules:
      paced: {shell: ls, hint: Paced., every: 1h}
      guard: {shell: rm, block: Guarded.}
      review: {on: stop, checklist: [Review.]}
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
    # Each has a turn of its own, or else a hook that starts late could rightly skip the silenced hint.
    call = scratch.payload("claude/PreToolUse-Bash", tool_input={"command": "ls"})
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    hooks = [
        subprocess.Popen([NUDGES, "hook", "claude"], env=scratch.env, text=True, **pipes) for _ in range(64)
    ]
    with ThreadPoolExecutor(64) as pool:
        outputs = list(
            pool.map(
                lambda hook: "".join(hook.communicate(json.dumps(call | {"prompt_id": str(hook.pid)}))), hooks
            )
        )
    assert [list(json.loads(output)) for output in outputs if output] == [["hookSpecificOutput"]]
    assert query(journal, "SELECT what, count(*) FROM rows GROUP BY what") == [("hint", 1), ("paced", 63)]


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
