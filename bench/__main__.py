import os
import platform
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from bench import setup
from bench.day import day, starter
from bench.growth import growth
from bench.measure import Case, Figure, interleave
from bench.pages import pages
from bench.setup import NUDGES, PYTHON, content_rules, mixed_rules, monorepo, payload, project, source
from nudges.engine.matching import tokens

ROUNDS = 100
FIRING = 8  # The budget of a hook in which a rule fires,
WITH_A_LIBRARY = 11.5  # and of one that also loads a library to search code.
HOOK = [NUDGES, "hook", "claude"]
QUIET = "git status --short && ls -la src"
WORDS = "cd infra && terraform task003 -auto 2>&1 | tail -5"
REWRITE = "cd infra && terraform task006 -auto 2>&1 | tail -5"
REGEX = "cd infra && terraform task007 --env prod"
QUERY = '((call function: (identifier) @name) @call (#eq? @name "eval"))'


def shell(folder: Path, command: str, reply: str = "", event: str = "PreToolUse") -> Case:
    return Case(HOOK, folder, payload(folder, "Bash", {"command": command}, event), reply)


def write(folder: Path, content: str, reply: str) -> Case:
    return Case(HOOK, folder, payload(folder, "Write", {"file_path": "app.py", "content": content}), reply)


def hook(scratch: Path) -> Iterator[Figure]:
    """One call: CPU time as a ratio to `python -I -S -c pass`"""
    cases: list[tuple[str, Case, float | None]] = []
    plain = [PYTHON, str(Path(__file__).with_name("plain_hook.py")), "nudges.yaml"]
    for count, quiet in ((50, 1.5), (500, 1.6)):
        folder = project(scratch / f"mixed{count}", mixed_rules(count))
        cases += [
            (f"{count} rules, none concerned, before a tool", shell(folder, QUIET), quiet),
            (
                f"{count} rules, none concerned, after a tool",
                shell(folder, QUIET, event="PostToolUse"),
                quiet,
            ),
            (f"{count} rules, one of shell words fires", shell(folder, WORDS, "Hint 3."), FIRING),
            (f"{count} rules, a rewrite fires", shell(folder, REWRITE, "terraform other6 -auto"), FIRING),
            (f"{count} rules, a regex fires", shell(folder, REGEX, "Reason 7."), FIRING),
            (
                f"{count} rules, a plain Python hook, none concerned",
                Case(plain, folder, shell(folder, QUIET).stdin),
                None,
            ),
        ]
    folder = monorepo(scratch / "monorepo", packages=50, rules=10)
    cases.append(("50 packages of 10 rules, none concerned", shell(folder, QUIET), 2.0))
    shell(folder / "packages/p7", "terraform task003", "Hint 3.").run()  # The packages' rules are live.
    rule = {"edit": "*.py", "adds": {"query": QUERY}, "block": "No eval."}
    folder = project(scratch / "syntax", {"no-eval": rule})
    (folder / "app.py").write_text(source(500))
    change = {"file_path": "app.py", "old_string": "limit=50)", "new_string": 'limit=eval("50"))'}
    cases.append(
        (
            "a tree-sitter rule on a 500-line file",
            Case(HOOK, folder, payload(folder, "Edit", change), "app.py:251"),
            WITH_A_LIBRARY,
        )
    )
    rule = {"edit": "*.py", "adds": {"pattern": "eval($$$)"}, "block": "No eval."}
    searched = project(scratch / "pattern", {"no-eval": rule})
    (searched / "app.py").write_text(source(500) + "eval(old)\n")  # So both of its versions are searched.
    edit = Case(HOOK, searched, payload(searched, "Edit", change), "app.py:251")
    cases.append(("a code pattern on a 500-line file", edit, WITH_A_LIBRARY))
    if peer := setup.peer():
        cases.append(("cc-safety-net, allowing", Case(peer, folder, shell(folder, QUIET).stdin), None))
        cases.append(
            (
                "cc-safety-net, blocking",
                Case(peer, folder, shell(folder, "git reset --hard").stdin, "deny"),
                None,
            )
        )
    baseline = interleave(scratch, [case for _, case, _ in cases], ROUNDS)
    yield "the baseline, in ms", baseline.cpu * 1000, None
    yield from ((name, case.cpu / baseline.cpu, budget) for name, case, budget in cases)


def programs(scratch: Path) -> Iterator[Figure]:
    """What `run` adds to a rule that fires, beyond the program itself, as a ratio to the baseline"""
    program = ["/bin/sh", "-c", "/bin/true"]
    before = {"shell": "terraform task003"}
    hinting = shell(project(scratch / "hinting", {"r": before | {"hint": "Hint."}}), WORDS, "Hint.")
    running = shell(project(scratch / "running", {"r": before | {"run": "/bin/true"}}), WORDS)
    folder = project(scratch / "formatting", {"r": {"edit": "*.py", "run": "/bin/true {file}"}})
    (folder / "app.py").write_text(source(500))
    edit = {"file_path": "app.py", "content": source(500)}
    formatting = Case(HOOK, folder, payload(folder, "Write", edit, "PostToolUse"))
    edit_hinting = write(
        project(scratch / "edit", {"r": {"edit": "*.py", "hint": "Hint."}}), source(500), "Hint."
    )
    for case in (running, formatting):
        Case([NUDGES, "trust", "--yes"], case.folder, reply="Approved 1 rule").run()
    alone = Case(program, scratch)
    baseline = interleave(scratch, [hinting, running, edit_hinting, formatting, alone], ROUNDS)
    for case in (running, formatting):  # They print nothing, so the journal has to show that they ran.
        Case([NUDGES, "stats", "--json"], case.folder, reply=f'"runs": {ROUNDS + 1},').run()
    yield "before a command", (running.cpu - hinting.cpu - alone.cpu) / baseline.cpu, 1.5
    yield "after an edit", (formatting.cpu - edit_hinting.cpu - alone.cpu) / baseline.cpu, 1.5


def large_input(scratch: Path) -> Iterator[Figure]:
    """A large write against 50 content rules, one of which fires"""
    folder = project(scratch / "content", content_rules(50))
    text = source(500_000)
    one, ten = (write(folder, text[:size] + "\nold_api_48(1)\n", "Reason 48.") for size in (10**6, 10**7))
    blind = {
        f"rule-{n}": {"edit": "*.py", "adds": {"regex": f"[A-Z]{{{n + 5}}}"}, "block": "No."}
        for n in range(50)
    }
    scanned = write(project(scratch / "no-literals", blind), text[: 10**6], "")
    baseline = interleave(scratch, [one, ten, scanned], ROUNDS // 3)
    yield "1 MB, as a ratio to the baseline", one.cpu / baseline.cpu, 15
    yield "1 MB, where all 50 are regexes with no literal", scanned.cpu / baseline.cpu, None
    yield "10 MB, as a ratio to 1 MB", ten.cpu / one.cpu, 10
    yield "10 MB, peak memory in MB", ten.megabytes(), 150


def large_result(scratch: Path) -> Iterator[Figure]:
    """A large result with a secret at its end, and with near misses throughout"""
    folder = project(scratch / "mask", {}, use=["secrets"])
    (folder / ".env").write_text("API_KEY=made-up-value\n")
    near_misses = " ".join([*tokens.MARKS, "sk-sk-sk- -----BEGIN PRIVATE KEY----- https://a:1/@b"])
    text = (source(100) + near_misses) * 3000
    given = (
        payload(folder, "Bash", {"command": "ls"}, "PostToolUse", f"{text[:size]} made-up-value")
        for size in (10**6, 10**7)
    )
    one, ten = (Case(HOOK, folder, stdin, "[masked by nudges: API_KEY]") for stdin in given)
    baseline = interleave(scratch, [one, ten], ROUNDS // 10)
    yield "1 MB, as a ratio to the baseline", one.cpu / baseline.cpu, None
    yield "10 MB, as a ratio to 1 MB", ten.cpu / one.cpu, 10
    yield "10 MB, in seconds", ten.wall, None


def journal(scratch: Path) -> Iterator[Figure]:
    """A paced hint, as the journal fills"""
    cases = []
    for rows in (10_000, 100_000):
        rule = {"shell": "terraform", "hint": "Paced.", "every": "1ms", "wants": {"shell": "helm"}}
        cases.append(shell(folder := project(scratch / f"journal{rows}", {"paced": rule}), WORDS, "Paced."))
        cases[-1].run()
        with closing(sqlite3.connect(folder / ".git/nudges/journal.sqlite")) as db, db:
            old = ((time.time(), f"{n // 50:032x}") for n in range(rows))
            db.executemany(
                "INSERT INTO rows (at, harness, session, agent, rule, what, key, value, size) "
                "VALUES (?, 'claude', ?, '', 'paced', 'hint', '', '', 6)",
                old,
            )
    interleave(scratch, cases, ROUNDS)
    yield "100,000 rows, as a ratio to 10,000", cases[1].cpu / cases[0].cpu, 1.1


def tree(scratch: Path) -> Iterator[Figure]:
    """Large repositories"""
    tested = {"on": "stop", "changed": "*.py", "needs": "pytest", "block": "Run pytest."}
    unwatched = project(scratch / "unwatched", mixed_rules(50))
    checks = []
    for files in (5_000, 50_000):
        folder = project(scratch / f"tree{files}", content_rules(10) | {"tested": tested}, files)
        for n in range(5):
            (folder / f"src/part0/module{n}.py").write_text("# Dirty before the call.\n")
        time.sleep(1.1)  # Git reads in full every file that is as new as its index.
        Case(["git", "status", "--porcelain"], folder, reply="module0.py").run()
        status = Case(["git", "--no-optional-locks", "status", "--porcelain"], folder, reply="module0.py")
        watched, quiet = (
            [shell(one, "make build", event=e) for e in ("PreToolUse", "PostToolUse")]
            for one in (folder, unwatched)
        )
        firing = shell(unwatched, WORDS, "Hint 3.")
        interleave(scratch, [status, watched, quiet, firing], ROUNDS // 3)
        added = sum(case.cpu for case in watched) - sum(case.cpu for case in quiet)
        yield f"{files:,} files, one git status, in ms", status.cpu * 1000, None
        yield (
            f"{files:,} files, watching adds to a shell call, in ms",
            added * 1000,
            (3 * status.cpu + firing.cpu) * 1000,
        )
        checks.append(Case([NUDGES, "check"], folder, reply=f"{files:,} files"))
    interleave(scratch, checks, 3)
    yield "check, 50,000 files, in seconds on the clock", checks[1].wall, None
    yield "check, 50,000 files, cores in use", checks[1].cpu / checks[1].wall, None
    yield "check, 50,000 files, CPU as a ratio to 5,000", checks[1].cpu / checks[0].cpu, 10
    yield "check, 50,000 files, peak memory of a process in MB", checks[1].megabytes(), 300


def snapshots(scratch: Path) -> Iterator[Figure]:
    """A snapshot of 100,000 files, of which 5,000 are changed"""
    folder = project(scratch / "snapshots", {}, 100_000, use=["safe-git"])
    for n in range(0, 100_000, 20):
        (folder / f"src/part{n // 100}/module{n}.py").write_text(f"# Changed {n}\n{source(40)}")
    time.sleep(1.1)  # Git reads in full every file that is as new as its index.
    Case(["git", "status", "--porcelain"], folder, reply="module0.py").run()
    status = Case(["git", "--no-optional-locks", "status", "--porcelain"], folder, reply="module0.py")
    hook, firing = shell(folder, "make build"), shell(folder, "git push -f", "no-force-push")
    first, _ = hook.run()
    interleave(scratch, [status, hook, firing], ROUNDS // 5)
    yield "one git status, in ms", status.cpu * 1000, None
    yield "the hook that takes the first snapshot, in ms", first * 1000, None
    yield "a later snapshot, as a ratio to git status", (hook.cpu - firing.cpu) / status.cpu, 1.5
    yield "peak memory in MB", hook.megabytes(), 100
    yield "stored contents", len(list(folder.glob(".git/nudges/snapshots/objects/*"))), 5000


PARTS = {
    "day": day,
    "init": starter,
    "hook": hook,
    "pages": pages,
    "run": programs,
    "input": large_input,
    "mask": large_result,
    "journal": journal,
    "tree": tree,
    "snapshot": snapshots,
    "growth": growth,
}


def main(names: list[str]) -> int:
    if set(names) - set(PARTS):
        raise SystemExit(f"usage: python -m bench [{'] ['.join(PARTS)}]")
    setup.install()
    print(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {sys.version.split()[0]}"
    )
    over = 0
    for name in names or PARTS:
        print(f"\n{PARTS[name].__doc__}")
        with tempfile.TemporaryDirectory() as scratch:
            for label, figure, budget in PARTS[name](Path(scratch)):
                missed = budget is not None and figure > budget
                over += missed
                bound = "" if budget is None else f"  budget {budget:.4g}"
                if missed:
                    bound += "  OVER"
                print(f"  {label:54}{figure:8.2f}{bound}", flush=True)
    return 1 if over else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
