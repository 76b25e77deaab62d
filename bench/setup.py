"""The installed programs, and the projects and payloads that they are measured on."""

import json
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
WORK = REPOSITORY / ".bench"
PYTHON = str(WORK / "venv/bin/python")
NUDGES = str(WORK / "venv/bin/nudges")
PEER = "cc-safety-net@2.4.5"

PROGRAMS = ("terraform", "kubectl", "docker", "cargo", "helm", "gradle", "poetry", "yarn", "aws", "psql")


def install() -> None:
    """As users get it: a wheel in an environment of its own, with its bytecode compiled."""
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--allow-existing", "--python", sys.executable, WORK / "venv"], check=True)
    options = [
        "--compile-bytecode",
        "--reinstall-package",
        "nudges",
        "-c",
        REPOSITORY / "requirements-dev.txt",
    ]
    subprocess.run(
        [*uv, "pip", "install", "--python", PYTHON, *options, f"{REPOSITORY}[patterns]"], check=True
    )


def peer() -> list[str] | None:
    """The hook command of a well-known tool on Node, if npm is there to install it."""
    if not shutil.which("npm"):
        return None
    options = ["--silent", "--no-package-lock", "--no-save", "--ignore-scripts", "--prefix", WORK / "peer"]
    subprocess.run(["npm", "install", *options, PEER], check=True)
    return [str(WORK / "peer/node_modules/.bin/cc-safety-net"), "hook", "--claude-code"]


def mixed_rules(count: int) -> dict[str, dict[str, object]]:
    """Of every ten: six of shell words, a rewrite, a shell regex, a path and a prompt."""
    rules: dict[str, dict[str, object]] = {}
    for n in range(count):
        program = PROGRAMS[n // 10 % len(PROGRAMS)]
        kinds: list[dict[str, object]] = [
            *[{"shell": f"{program} task{n:03} --force", "block": f"Reason {n}."}] * 3,
            *[{"shell": f"{program} task{n:03}", "hint": f"Hint {n}."}] * 3,
            {"shell": f"{program} task{n:03}", "rewrite": f"{program} other{n}"},
            {"shell": {"regex": rf"^{program} task{n:03}\s+--env[= ](prod|live)\b"}, "block": f"Reason {n}."},
            {"read": f"secrets/**/*.key{n}", "block": f"Reason {n}."},
            {"prompt": f"topic {n}", "hint": f"Hint {n}."},
        ]
        rules[f"rule-{n}"] = kinds[n % 10]
    return rules


def content_rules(count: int) -> dict[str, dict[str, object]]:
    """Half of them text and half regexes, all on every Python file."""
    finders = (f"legacy_call_{n}(" if n % 2 else {"regex": rf"\bold_api_{n}\s*\("} for n in range(count))
    return {
        f"rule-{n}": {"edit": "*.py", "adds": one, "block": f"Reason {n}."} for n, one in enumerate(finders)
    }


def source(lines: int) -> str:
    function = (
        "def step_{0}(items, limit={0}):\n    kept = [i for i in items if i < limit]\n    total = sum(kept)\n"
    )
    return "".join(
        (function + "    return total / max(1, len(kept))\n\n").format(n) for n in range(lines // 5)
    )


def project(
    folder: Path, rules: dict[str, dict[str, object]], files: int = 0, use: Sequence[str] = ()
) -> Path:
    folder.mkdir()
    (folder / "nudges.yaml").write_text(json.dumps({"use": use, "rules": rules}, indent=1))
    for n in range(files):
        path = folder / f"src/part{n // 100}/module{n}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"# {n}\n{source(40)}")
    subprocess.run(["git", "init", "-q", folder], check=True)
    commit(folder)
    return folder


def commit(folder: Path) -> None:
    git = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    for arguments in (["add", "-A"], ["commit", "-q", "--no-verify", "--no-gpg-sign", "-m", "Change"]):
        subprocess.run([*git, *arguments], cwd=folder, check=True)


def monorepo(folder: Path, packages: int, rules: int) -> Path:
    (project(folder, {}) / "nudges.yaml").write_text("packages: [packages/*]")
    for n in range(packages):
        (folder / f"packages/p{n}").mkdir(parents=True)
        (folder / f"packages/p{n}/nudges.yaml").write_text(
            json.dumps({"rules": mixed_rules(rules)}, indent=1)
        )
    return folder


def payload(
    folder: Path, tool: str, given: dict[str, str], event: str = "PreToolUse", output: str = ""
) -> str:
    ids = {"session_id": "bench", "prompt_id": "turn", "tool_use_id": "call"}
    result = {"tool_response": {"stdout": output}} if output and event == "PostToolUse" else {}
    return json.dumps(
        {
            **ids,
            "cwd": str(folder),
            "hook_event_name": event,
            "tool_name": tool,
            "tool_input": given,
            **result,
        }
    )
