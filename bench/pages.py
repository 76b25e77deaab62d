"""What instruction files and learned notes make a call cost, and how that grows with their number."""

import json
import random
import time
from collections.abc import Iterator
from pathlib import Path

from bench.measure import Case, Figure, interleave
from bench.setup import NUDGES, commit, payload, project

ROUNDS = 100
NOTES, INSTRUCTIONS = 200, 50
HOOK = [NUDGES, "hook", "claude"]
SCOPED = (
    (".cursor/rules/part{}.mdc", "---\nglobs: src/part{}/**/*.py\n---\n"),
    (".claude/rules/part{}.md", "---\npaths: src/part{}/**\n---\n"),
    (".github/instructions/part{}.instructions.md", "---\napplyTo: src/part{}/*.py\n---\n"),
    ("src/part{}/AGENTS.md", ""),
)
ERROR = "StoreError: the {} of table 'users' is locked by {}"
# For each call, its budget with these files and with ten times as many.
BUDGETS = {
    "no file is concerned": (2.0, 3.0),
    "a prompt is searched": (11.5, 20.0),
    "a failure is searched": (11.5, 20.0),
}


def pages(scratch: Path) -> Iterator[Figure]:
    """200 notes and 50 instruction files: CPU time as a ratio to `python -I -S -c pass`"""
    few, many = (_calls(scratch / f"times{times}", times) for times in (1, 10))
    # Any command may change a file that has instructions, so the hook before it has work to do too.
    folder = few[0].folder
    command = [
        Case(HOOK, folder, payload(folder, "Bash", {"command": "make"}, event))
        for event in ("PreToolUse", "PostToolUse")
    ]
    baseline = interleave(scratch, [*few, *many, command], ROUNDS)
    for (name, budgets), some, more in zip(BUDGETS.items(), few, many, strict=True):
        yield name, some.cpu / baseline.cpu, budgets[0]
        yield "  with ten times as many", more.cpu / baseline.cpu, budgets[1]
    yield "the hook before a command that may write", command[0].cpu / baseline.cpu, None


def _calls(folder: Path, times: int) -> list[Case]:
    """One for each of BUDGETS. The two that are searched do find a note, which is the dearest case."""
    (project(folder, {}, files=200) / "nudges.yaml").write_text("instructions: all")
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdfghklmnoprtuw", k=7)) for _ in range(5000)]
    files = {}
    for n in range(INSTRUCTIONS * times):
        name, start = SCOPED[n % len(SCOPED)]
        files[name.format(n)] = start.format(n) + " ".join(chance.choices(words, k=200))
    for n in range(NOTES * times):
        title = chance.sample(words, 6)
        front = (
            f'---\nerror: "{ERROR.format(" ".join(title[:3]), " ".join(title[3:]))}"\n---\n' if n % 2 else ""
        )
        files[f".nudges/notes/{n}.md"] = (
            f"{front}# {' '.join(title)}\n\n{' '.join(chance.choices(words, k=200))}"
        )
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    time.sleep(1.1)  # Git reads in full every file that is as new as its index.
    commit(folder)
    output = "collecting ...\n" * 50 + ERROR.format(" ".join(title[:3]), " ".join(title[3:]))
    failure = json.loads(payload(folder, "Bash", {"command": "make test"}, "PostToolUseFailure"))
    prompt = json.loads(payload(folder, "", {}, "UserPromptSubmit"))
    searched = [
        prompt | {"prompt": f"Why is the {' '.join(title)} so slow?"},
        failure | {"error": f"Exit code 1\n{output}"},
    ]
    Case(HOOK, folder, payload(folder, "Read", {"file_path": "src/part0/a.py"}), "part0.mdc").run()
    return [
        Case(HOOK, folder, payload(folder, "Read", {"file_path": "docs/index.md"})),
        # A note comes once in a session.
        *(
            Case(HOOK, folder, json.dumps(one), "A note from earlier", is_new_session=True)
            for one in searched
        ),
    ]
