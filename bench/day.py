"""What a user pays for a whole tool call: both hooks, through `sh -c`, from the entries that `init` wrote."""

import json
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from bench import setup
from bench.measure import Case, Figure, interleave
from bench.setup import NUDGES, PYTHON, payload, project, source

ROUNDS = 60
FILES = 2000
RULES = {
    "no-print": {"edit": "*.py", "adds": {"regex": r"\bprint\("}, "block": "Use the logger."},
    "lockfile": {"edit": "uv.lock", "made-by": ["uv add", "uv lock", "uv sync"], "block": "Use uv."},
    "secrets": {"read": [".env", ".env.*", "!.env.example"], "block": "This has secrets."},
    "migrations": {"edit": "src/**", "hint": "Keep the docs in step.", "every": "10m"},
    "tested": {"on": "stop", "changed": "*.py", "needs": "pytest", "block": "Run pytest."},
}
STARTING_FILES = {
    "pyproject.toml": "[project]\nname = 'app'\n[tool.ruff]\n[tool.pytest.ini_options]\n",
    "uv.lock": "",
    ".gitignore": ".env\n",
    ".env": "".join(f"PORT_{n}=800{n}\nAPI_KEY_{n}=made-up-value-{n}\n" for n in range(10)),
}
OUTPUT = source(100)  # Of every call: about 3 KB.
MODULE = "src/part0/module0.py"
# By kind of call: its share of real traffic, and the calls that stand for it.
TRAFFIC: dict[str, tuple[float, list[tuple[str, dict[str, str]]]]] = {
    "a command that only reads": (
        0.28 * 0.44,
        [
            ("Bash", {"command": line})
            for line in ("ls -la src/part0", "git diff | head -50", f"grep -n def {MODULE} 2>/dev/null")
        ],
    ),
    "any other command": (
        0.28 * 0.56,
        [
            ("Bash", {"command": line})
            for line in ("uv run pytest -q 2>&1 | tail -5", "make build", "git commit -am Fix")
        ],
    ),
    "Read": (0.24, [("Read", {"file_path": MODULE})]),
    "Edit": (0.22, [("Edit", {"file_path": MODULE, "old_string": "limit=3)", "new_string": "limit=30)"})]),
    "Grep": (0.12, [("Grep", {"pattern": "limit"})]),
    "other tools": (0.14, [("TodoWrite", {}), ("TaskUpdate", {}), ("WebSearch", {"query": "x"})]),
}


def day(scratch: Path) -> Iterator[Figure]:
    """A whole tool call, weighed as in real sessions: CPU time as a ratio to `python -I -S -c pass`"""
    folder = project(scratch / "day", RULES, FILES, use=["safe-git", "uv", "code-index"])
    plain = [PYTHON, str(Path(__file__).with_name("plain_hook.py")), "nudges.yaml"]
    peers = {"a plain Python hook": plain} | ({"cc-safety-net": peer} if (peer := setup.peer()) else {})
    return _weighed(folder, peers)


def starter(scratch: Path) -> Iterator[Figure]:
    """The same, with the rules that `init` writes for a Python project"""
    folder = project(scratch / "starter", {}, FILES)
    (folder / "nudges.yaml").unlink()
    for name, text in STARTING_FILES.items():
        (folder / name).write_text(text)
    setup.commit(folder)
    return _weighed(folder, {})


def _weighed(folder: Path, peers: Mapping[str, Sequence[str]]) -> Iterator[Figure]:
    Case([NUDGES, "init", "--claude"], folder, reply="settings.json").run()
    (folder / MODULE).write_text(source(500))
    time.sleep(1.1)  # Git reads in full every file that is as new as its index.
    Case(["git", "status", "--porcelain"], folder, reply="module0.py").run()
    files = [json.loads(path.read_text())["hooks"] for path in sorted(folder.glob(".claude/settings*.json"))]
    assert len(files) == 2, "the local entries are missing"
    hooks = files[0]
    Case(
        ["sh", "-c", hooks["PreToolUse"][0]["hooks"][0]["command"]],
        folder,
        payload(folder, "Read", {"file_path": ".env"}),
        "secrets",
    ).run()

    def ours(tool: str, given: dict[str, str]) -> list[Case]:
        """As Claude Code runs them: those of both files, and equal commands only once."""
        commands = dict.fromkeys(
            (event, handler["command"])
            for event in ("PreToolUse", "PostToolUse")
            for file in files
            for group in file[event]
            if re.search(group.get("matcher", ""), tool)
            for handler in group["hooks"]
        )
        return [
            Case(["sh", "-c", command], folder, payload(folder, tool, given, event, OUTPUT), None)
            for event, command in commands
        ]

    def theirs(argv: Sequence[str], tool: str, given: dict[str, str]) -> list[Case]:
        """One hook, before the call."""
        return [Case(["sh", "-c", '"$@"', "sh", *argv], folder, payload(folder, tool, given), None)]

    cases = {("nudges", kind): [ours(*call) for call in calls] for kind, (_, calls) in TRAFFIC.items()}
    for name, argv in peers.items():
        cases |= {(name, kind): [theirs(argv, *calls[0])] for kind, (_, calls) in TRAFFIC.items()}
    baseline = interleave(folder.parent, [call for calls in cases.values() for call in calls], ROUNDS)
    cost = {
        key: sum(case.cpu for call in calls for case in call) / len(calls) / baseline.cpu
        for key, calls in cases.items()
    }
    yield from ((kind, cost["nudges", kind], None) for kind in TRAFFIC)
    for name in ("nudges", *peers):
        mean = sum(share * cost[name, kind] for kind, (share, _) in TRAFFIC.items())
        yield f"the mean, for {name}", mean, 4.5 if name == "nudges" else None
