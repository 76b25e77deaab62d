"""How the cost of one turn grows with ten times the packages, changed files, rules or instruction files."""

import json
import shutil
import sqlite3
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from bench.measure import Case, Figure
from bench.pages import SCOPED
from bench.setup import NUDGES, commit, payload, project, source

ROUNDS = 2
BUDGET = 12  # Ten times the work, and a fifth more for the noise of a busy machine.
HOOK = [NUDGES, "hook", "claude"]
CLEAN = source(10)
OFFENDING = f"{CLEAN}print(1)\n"
NO_PRINT = {"adds": "print(", "block": "No print."}
GUARD = {"edit": "*.py", **NO_PRINT}
COMMITTED = {"on": "pre-commit", "changed": "*.py", **NO_PRINT}
TESTED = {"on": "stop", "changed": "*.py", "needs": "pytest", "block": "Run pytest."}
CHECKED = {"on": ["stop", "pre-commit"], "changed": "*.py", "run": "true"}


class Work(NamedTuple):
    """A project in which one command is going to add a `print` to each of some files."""

    folder: Path
    files: list[str]
    copies: int  # How often it has each of GUARD, COMMITTED and TESTED.
    programs: int  # How often it has CHECKED.
    findings: int  # The pairs of a file and a GUARD that concerns it.
    reply: str = "No print."  # What the model has to get after the command.


def packages(folder: Path, count: int) -> Work:
    """Each has a rule file of its own, and the root gives every fifth a rule with a program."""
    root = {"packages": "packages/*", "rules": {"checked": {"packages": "packages/*[05]", **CHECKED}}}
    own = {"rules": {"guard": GUARD, "committed": COMMITTED, "tested": TESTED}}
    texts = {f"packages/p{n}/nudges.yaml": json.dumps(own) for n in range(count)}
    files = [f"packages/p{n}/src/app.py" for n in range(count)]
    _fill(folder, root, texts, files)
    return Work(folder, files, copies=count, programs=count // 5, findings=count)


def changed_files(folder: Path, count: int) -> Work:
    files = [f"src/part{n // 20}/module{n}.py" for n in range(count)]
    _fill(folder, {"rules": _rules(1)}, {}, files)
    return Work(folder, files, copies=1, programs=1, findings=count)


def rules(folder: Path, count: int) -> Work:
    files = [f"src/module{n}.py" for n in range(10)]
    copies = count // 4
    _fill(folder, {"rules": _rules(copies)}, {}, files)
    return Work(folder, files, copies=copies, programs=copies, findings=copies * len(files))


def instruction_files(folder: Path, count: int) -> Work:
    """Each is for a folder of its own, in which one file changes."""
    texts = {}
    for n in range(count):
        name, start = SCOPED[n % len(SCOPED)]
        texts[name.format(n)] = f"{start.format(n)}Keep part {n} tidy."
    files = [f"src/part{n}/app.py" for n in range(count)]
    _fill(folder, {"instructions": "all", "rules": _rules(1)}, texts, files)
    return Work(folder, files, copies=1, programs=1, findings=count, reply="Instructions from")


# What grows, how a project with so many is made, and the smaller number.
KINDS: dict[str, tuple[Callable[[Path, int], Work], int]] = {
    "packages": (packages, 50),
    "changed files": (changed_files, 100),
    "rules": (rules, 40),
    "instruction files": (instruction_files, 50),
}


def growth(scratch: Path) -> Iterator[Figure]:
    """Ten times the work: CPU time as a ratio, and in brackets the two times in seconds"""
    for kind, (make, count) in KINDS.items():
        few, many = (make(scratch / f"{make.__name__}{n}", n) for n in (count, 10 * count))
        times: dict[str, tuple[list[float], list[float]]] = {}
        for number in range(ROUNDS):
            for size, work in enumerate((few, many)):
                for step, seconds in turn(work, f"session{number}"):
                    times.setdefault(step, ([], []))[size].append(seconds)
        for step, both in times.items():
            small, large = map(min, both)
            yield f"{10 * count:,} {kind}, {step} ({small:.2f}, {large:.2f})", large / small, BUDGET


def turn(work: Work, session: str) -> Iterator[tuple[str, float]]:
    """Each step with its CPU time. A step that leaves anything unjudged ends the benchmark."""
    folder, copies = work.folder, work.copies

    def hook(event: str, tool: str, given: dict[str, str], reply: str | None, **rows: int) -> float:
        stdin = payload(folder, tool, given, event).replace('"bench"', f'"{session}"')
        return _judged(Case(HOOK, folder, stdin, reply), rows)

    shutil.rmtree(folder.parent / ".cache", ignore_errors=True)
    yield "cold", hook("UserPromptSubmit", "", {}, "")
    command = {"command": "make generate"}
    yield "before", hook("PreToolUse", "Bash", command, "")
    for name in work.files:
        (folder / name).write_text(OFFENDING)
    # TESTED records each of its files, and so does CHECKED.
    rows = {"report": copies, "changed": work.findings + work.findings * work.programs // copies}
    yield "after", hook("PostToolUse", "Bash", command, work.reply, **rows)
    edit = {"file_path": work.files[-1], "content": f"{OFFENDING}print(2)\n"}
    yield "edit", hook("PreToolUse", "Write", edit, "No print.")
    yield "stop", hook("Stop", "", {}, "Run pytest.", block=copies)
    command = {"command": "pytest"}
    hook("PreToolUse", "Bash", command, "")
    yield "needed run", hook("PostToolUse", "Bash", command, "", passed=copies)
    yield "stop that runs", hook("Stop", "", {}, "", run=work.programs)

    subprocess.run(["git", "add", "-A"], cwd=folder, check=True)
    pre_commit = [NUDGES, "event", "pre-commit"]
    yield "commit refused", _judged(Case(pre_commit, folder, reply="No print.", status=1), {"block": copies})
    yield "check", _judged(Case([NUDGES, "check"], folder, reply=f"{work.findings:,} errors", status=1), {})
    for name in work.files:
        (folder / name).write_text(f"{CLEAN}# {session}\n")
    subprocess.run(["git", "add", "-A"], cwd=folder, check=True)
    yield "commit that runs", _judged(Case(pre_commit, folder), {"run": work.programs})
    commit(folder)


def _rules(copies: int) -> dict[str, dict[str, object]]:
    kinds = {"guard": GUARD, "committed": COMMITTED, "tested": TESTED, "checked": CHECKED}
    return {f"{name}-{n}": rule for n in range(copies) for name, rule in kinds.items()}


def _fill(folder: Path, root: dict[str, object], texts: dict[str, str], files: list[str]) -> None:
    project(folder, {})
    for name, text in {"nudges.yaml": json.dumps(root), **texts, **dict.fromkeys(files, CLEAN)}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    commit(folder)
    Case([NUDGES, "trust", "--yes"], folder, reply="Approved").run()


def _judged(case: Case, expected: dict[str, int]) -> float:
    """A reply is cut to fit, so the rows that the call adds to the journal have to show that it is whole.

    A rule that is skipped and a file that is left out each add a fault.
    """
    before = _rows(case.folder)
    seconds, _ = case.run()
    after = _rows(case.folder)
    for what, count in {"fault": 0, **expected}.items():
        if (added := after.get(what, 0) - before.get(what, 0)) != count:
            raise SystemExit(f"{' '.join(case.argv)} in {case.folder}: {added} rows of {what}, not {count}")
    return seconds


def _rows(folder: Path) -> dict[str, int]:
    if not (journal := folder / ".git/nudges/journal.sqlite").exists():
        return {}
    with closing(sqlite3.connect(journal)) as db:
        return dict(db.execute("SELECT what, count(*) FROM rows GROUP BY what"))
