"""Record what a release stores and offers: `python -m tests.released.record PATH-OF-ITS-NUDGES`.

Run it once for each release, with that release installed in an environment of its own.
"""

import json
import os
import pty
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.released.machine import JOURNAL, PLACE, Machine

RULES = """
    rules:
      guard: {shell: touch blocked, block: THE_REASON}
      paced: {shell: ls, hint: PACED, max: 1}
      review: {on: [subagent-stop, pre-commit], checklist: [One., Two., Three.]}
      deploy: {event: deploy to prod, checklist: [One., Two., Three.]}
      publish: {shell: npm publish, checklist: [One., Two., Three.]}
      tested: {on: stop, changed: "*.py", needs: sh test.sh, block: UNTESTED}
      lockfile: {edit: my deps.lock, block: LOCKED}
      lint: {edit: "*.txt", adds: {run: [sh, -c, "! grep bad"], timeout: 60s}, block: LINT}
      'say "no"': {edit: "*.md", adds: {run: [no-such-linter]}, block: MISSING}
      format: {edit: "*.css", run: "echo FORMATTED {file}; false"}
      check: {edit: "*.css", branch: main, run: "echo CHECKED {files}; false"}
      sharpen: {prompt: rough, optimize: Be specific.}
"""
AGENTS = ("--claude", "--codex", "--gemini", "--copilot", "--opencode")
NOT_STORED = ("bin/", "home/.cache/", "project/.git/", "project/.nudges.schema.json")


def use(machine):
    machine.rules(RULES)
    machine.write("test.sh")
    machine.write("my deps.lock", "old\n")
    machine.commit()
    machine.nudges("init", "--no-skill", *AGENTS, check=True)
    machine.nudges("install", "claude", "--local", check=True)
    machine.nudges("install", "openclaw", check=True)
    ours, theirs = pty.openpty()
    os.write(ours, b"y\n")
    machine.run("sh", "-c", f"nudges trust < {os.ttyname(theirs)}", check=True)
    machine.nudges("steps", "add", "Ship it", "Write", "Test", check=True)
    note = ("--title", "Warm the frobnicator", "--body", "It fails when cold. Run it twice.")
    machine.nudges("learn", "add", *note, check=True)
    machine.nudges("steps", "done", "1", check=True)

    machine.claude("UserPromptSubmit", prompt="A rough prompt.")
    machine.bash("ls")
    machine.bash("npm publish")
    machine.bash("echo 1 > 'my app.py'")
    machine.bash("echo new > \"$(printf '%s deps.lock' my)\"")  # No guard sees this beforehand.
    machine.edit("a.md", "text")
    machine.claude("SubagentStop")
    machine.nudges("event", "pre-commit", env={"NUDGE_CONTEXT": "one"})
    machine.nudges("event", "deploy to prod", env={"NUDGE_CONTEXT": "one"})


def main(program):
    with tempfile.TemporaryDirectory() as folder:
        machine = Machine(Path(folder), program)
        use(machine)
        paths = {str(path.relative_to(folder)): path for path in sorted(Path(folder).rglob("*"))}
        texts = {
            name: path.read_text()
            for name, path in paths.items()
            if path.is_file()
            and (not name.startswith(NOT_STORED) or name.endswith(("pre-commit", "pre-push")))
        }
        with closing(sqlite3.connect(paths[JOURNAL])) as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            texts[JOURNAL] = "\n".join(
                ["PRAGMA journal_mode = WAL;", f"PRAGMA user_version = {version};", *db.iterdump()]
            )
        assert folder not in str(texts) and PLACE in str(texts)
        release = machine.nudges("--version").stdout.split()[1]
    lines = {name: text.splitlines(keepends=True) for name, text in texts.items()}
    Path(__file__).with_name(f"{release}.json").write_text(json.dumps(lines, indent=1) + "\n")
    python = Path(program).resolve().with_name("python")
    promises = subprocess.check_output([python, "-I", Path(__file__).with_name("interface.py")], text=True)
    Path(__file__).with_name(f"{release}.txt").write_text(promises)


if __name__ == "__main__":
    main(sys.argv[1])
