"""What a file held before, as Git has it; and files that are too many or too large to read."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from nudges.engine.matching import moves
from nudges.workspace import contents, files, snapshot
from tests.programs import require
from tests.scratch import NUDGES
from tests.story import Work

RULES = """
rules:
  no-print: {edit: '*.py', adds: print(, block: Use the logger.}
  lock: {edit: uv.lock, block: Use uv.}
"""
NEW_GIT = Path(__file__).parents[2] / ".agents/git/bin"
# A child's peak memory starts from its parent's, so a small parent has to do the measuring.
PEAK = """
import os, sys
print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss, file=sys.stderr)
"""


def hook_and_megabytes(scratch, name, **changes):
    payload = json.dumps(scratch.payload(f"claude/{name}", **changes))
    done = scratch.run(sys.executable, "-c", PEAK, NUDGES, "hook", "claude", stdin=payload, check=True)
    return done.stdout, int(done.stderr) / (1e6 if sys.platform == "darwin" else 1e3)


@pytest.mark.parametrize(
    ("attribute", "encoding"),
    [("filter=secret", "utf-8"), ("working-tree-encoding=UTF-16", "utf-16"), ("ident", "utf-8")],
)
def test_old_matches_stay_old_behind_gits_filters(inside, attribute, encoding):
    for direction in ("clean", "smudge"):
        inside.git("config", f"filter.secret.{direction}", "tr a-z n-za-m")
    inside.write("app/nudges.yaml", RULES), inside.write(".gitattributes", f"*.py {attribute}\n")
    file = inside.write("app/a.py", "print('$Id$')\nx = 1\n".encode(encoding))
    inside.commit()
    file.unlink(), inside.git("checkout", ".")
    work, folder = Work(inside), str(file.parent)
    for old, new, is_new in (("x = 1", "x = 2", False), ("x = 1", "print(2)", True)):
        script = f"import pathlib; p, e = pathlib.Path('a.py'), '{encoding}'; "
        script += f"p.write_text(p.read_text(e).replace('{old}', '{new}'), e)"
        told = work.shell(f'python3 -c "{script}"', cwd=folder).context
        assert ("a.py:1:" in told, "a.py:2:" in told) == (False, is_new)
        found = json.loads(inside.nudges("check", "--since", "HEAD", "--json", cwd="app").stdout)["findings"]
        assert [one["line"] for one in found] == [2] * is_new
        inside.git("checkout", ".")


@pytest.fixture(params=["files", "reftable"])
def branches(request, inside, monkeypatch):
    """`other` has brought a violation, and both have changed one file."""
    if request.param == "reftable":
        inside.env["PATH"] = f"{NEW_GIT}:{inside.env['PATH']}"
        monkeypatch.setenv("PATH", inside.env["PATH"])
        shutil.rmtree(inside.root / ".git")
        if inside.git("init", "-q", "-b", "main", "--ref-format=reftable", check=False).returncode:
            require("git-2.45")
    inside.rules(RULES), inside.write("both.py", "a\n\n\n\nz\n"), inside.commit()
    inside.git("switch", "-qc", "other")
    inside.write("theirs.py", "print(1)\n"), inside.write("uv.lock", "theirs\n")
    inside.write("both.py", "print(2)\n\n\n\nz\n"), inside.commit()
    inside.git("switch", "-q", "main")
    inside.write("both.py", "a\n\n\n\nprint(3)\n"), inside.commit()
    inside.write("../script", "echo 'print(4)' >> $1")
    return Work(inside)


@pytest.mark.parametrize(
    ("line", "blamed"),
    [
        ("git merge other && git commit --allow-empty -m more", []),
        ("git merge other && for f in theirs.py; do echo 'print(4)' >> $f; done", ["theirs.py:2:1"]),
        ("git merge --squash other && git commit -m more", []),
        ("git merge other && sh ../script new.py && git add . && git commit -m more", ["new.py:1:1"]),
        ("git merge --no-commit other && sh ../script theirs.py && git commit -am more", ["theirs.py:2:1"]),
    ],
)
def test_what_a_merge_brings_is_gits_however_it_keeps_its_refs(branches, line, blamed):
    told = branches.shell(line).context
    assert [row for row in told.splitlines() if row.count(":") == 2] == blamed and "Use uv." not in told


def test_a_reset_that_touches_no_file_is_not_blamed(branches):
    branches.shell("git merge other")
    branches.scratch.git("rm", "--quiet", "uv.lock"), branches.scratch.commit()
    assert not branches.shell("git reset HEAD~1").hints


def test_undoing_a_change_to_a_large_binary_clears_it(inside):
    inside.rules("rules: {r: {on: stop, changed: '*.bin', needs: pytest, block: Test.}}")
    inside.write("a.bin", b"\0" * (files.SMALL + 1)), inside.commit()
    work = Work(inside)
    for line, is_held in (("echo x >> a.bin", True), ("git checkout a.bin", False)):
        work.shell(line)
        assert bool(work.stop().refusal) == is_held


def test_a_file_whose_name_is_not_utf_8_holds_a_stop(inside):
    inside.rules("rules: {r: {on: stop, changed: '*.py', needs: pytest, block: Test.}}")
    work = Work(inside)
    work.shell(r"echo x > $'caf\xe9.py'")
    assert work.stop().refusal
    inside.nudges("log", "--all", check=True)


@pytest.mark.parametrize(("added", "is_move"), [(1, True), (9, True), (11, False)])
@pytest.mark.parametrize("state", ["committed", "dirty"])
def test_the_hook_and_check_agree_on_what_is_a_move(inside, added, is_move, state):
    text = "print(1)\n" + "".join(f"line {n}\n" for n in range(9))
    inside.rules(RULES), inside.write("old.py", text), inside.commit()
    if state == "dirty":
        inside.write("old.py", f"{text}\n")
    assert bool(Work(inside).shell(f"mv old.py new.py; seq {added} >> new.py").hints) != is_move
    assert inside.nudges("check", "--since", "HEAD").returncode != is_move


def test_a_large_file_is_known_after_a_move_and_many_alike_are_paired_off():
    lines = [f"line {n}" for n in range(3000)]
    whole, most, little = (moves.sketch("\n".join(part)) for part in (lines, lines[500:], lines[2500:]))
    assert moves.origins({"a": whole}, {"b": little, "c": most}) == {"c": "a"}
    gone, new = ({f"{side}/{n}/x": whole for n in range(200)} for side in "ab")
    assert set(moves.origins(gone, new).values()) == set(gone)


def test_a_large_file_is_not_read_for_a_rule_on_its_path(inside, monkeypatch):
    inside.rules("rules: {r: {edit: data/**, block: Leave it.}}")
    inside.write("data/old", "x" * (files.SMALL + 1)), inside.commit()
    read, work = [], Work(inside)
    monkeypatch.setattr(files, "from_stream", lambda _, size, *rest, **more: read.append(size) or "")
    script = f"[open(f'data/{{n}}', 'a').write('x' * {snapshot.LARGEST_FILE + 1}) for n in ('old', 'new')]"
    for _ in range(2):
        assert "data/new\ndata/old" in work.shell(f'python3 -c "{script}"').context
    assert not work.shell("make --version").hints and not read


def test_what_there_is_no_time_or_room_to_read_is_named(inside, monkeypatch):
    inside.rules(RULES)
    work = Work(inside)
    monkeypatch.setattr(files, "LARGEST_UNICODE", 10)
    told = work.shell("echo 'print(1)  # café' > a.py; echo 'print(1)' > b.py")
    assert "did not judge a.py:" in told.note and "b.py:1:1" in told.context
    monkeypatch.setattr(contents, "SECONDS", -1)
    assert "did not judge c.py:" in work.shell("echo 'print(1)' > c.py").note


def test_large_files_are_held_one_at_a_time(scratch):
    scratch.rules(RULES + "  tested: {on: stop, changed: '*.py', needs: x, block: Test.}")
    call = {"tool_input": {"command": "./generate"}}
    for _ in range(2):  # The second time they are already dirty.
        peaks = [hook_and_megabytes(scratch, "PreToolUse-Bash", **call)[1]]
        for n in range(6):
            with (scratch.root / f"{n}.py").open("a") as file:
                file.write("x = 1  # a line\n" * 600_000 + "print(1)\n")
        reply, peak = hook_and_megabytes(scratch, "PostToolUse-Bash", **call)
        assert "5.py:" in reply or "1 more" in reply
        assert max(*peaks, peak) < 150


@pytest.mark.parametrize(
    ("adds", "text"),
    [
        ({"query": "(identifier) @name"}, "[" + "a," * 450_000 + "]\n"),
        ({"query": '((identifier) @name (#eq? @name "a"))'}, "a;" * 450_000 + "\n"),
        ({"regex": r"(print)\("}, "print(1)\n" * 100_000),
        ({"regex": r"(print)\("}, "print(1)\n" * 39_000),
    ],
    ids=["a dense tree", "a denser tree", "too many matches", "many matches"],
)
def test_a_dense_file_takes_no_more_memory_than_a_hook_may(scratch, adds, text):
    scratch.rules(json.dumps({"rules": {"r": {"edit": "*.py", "adds": adds, "block": "No."}}}))
    scratch.write("a.py", f"{text}# End\n")
    change = {"file_path": "a.py", "old_string": "# End", "new_string": "print(a)"}
    reply, peak = hook_and_megabytes(scratch, "PreToolUse-Edit", tool_input=change)
    assert peak < 150 and ("deny" in reply or "was skipped" in reply)


def test_a_journal_that_another_process_keeps_locked_is_given_up_with_a_note(scratch, bash):
    scratch.rules("rules: {r: {shell: rm, block: No.}}")
    bash("rm a")
    with closing(sqlite3.connect(scratch.root / ".git/nudges/journal.sqlite", isolation_level=None)) as db:
        db.execute("BEGIN EXCLUSIVE")
        reply = bash("rm a")
    assert reply["refusal"] and "locked" in reply["note"]
