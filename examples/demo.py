"""Plays Claude Code in a copy of the example project, and prints what the real hook answers."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path
from typing import Any

NUDGES = Path(sys.executable).with_name("nudges")
MODELS = "src/shop/models.py"


class Agent:
    def __init__(self, project: Path) -> None:
        self.project = project

    def run(self, *argv: str | Path, given: str = "") -> subprocess.CompletedProcess[str]:
        env = {"HOME": str(self.project.parent), "PATH": f"{NUDGES.parent}:{os.environ['PATH']}"}
        return subprocess.run(argv, input=given, cwd=self.project, env=env, capture_output=True, text=True)

    def hook(self, event: str, **fields: object) -> bool:
        """Print the reply, and say whether the action may go on."""
        payload = {"hook_event_name": event, "session_id": "demo", "prompt_id": "1", **fields}
        reply: dict[str, Any] = json.loads(
            self.run(NUDGES, "hook", "claude", given=json.dumps(payload)).stdout or "{}"
        )
        inner = reply.get("hookSpecificOutput", {})
        refusal = reply.get("reason") or inner.get("permissionDecisionReason")
        parts = {
            "blocked": refusal,
            "becomes": inner.get("updatedInput", {}).get("command"),
            "told": inner.get("additionalContext"),
            "passes": "The agent may stop." if event == "Stop" and not refusal else "",
        }
        for label, text in parts.items():
            if text:
                print(f"  {label:9}{textwrap.indent(text, ' ' * 11).lstrip()}")
        return not refusal

    def shell(self, command: str, *, really: bool = False) -> None:
        print(f"\nThe agent runs: {command}")
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        if self.hook("PreToolUse", **call) and really:
            failed = self.run("sh", "-c", command).returncode
            self.hook("PostToolUseFailure" if failed else "PostToolUse", **call)

    def edit(self, old: str, new: str) -> None:
        print(f"\nThe agent edits {MODELS}: {new}")
        change = {"file_path": MODELS, "old_string": old, "new_string": new}
        if self.hook("PreToolUse", tool_name="Edit", tool_input=change):
            path = self.project / MODELS
            path.write_text(path.read_text().replace(old, new))

    def stop(self) -> None:
        print("\nThe agent tries to stop.")
        self.hook("Stop")


with tempfile.TemporaryDirectory() as scratch:
    agent = Agent(shutil.copytree(Path(__file__).with_name("shop"), Path(scratch, "shop")))
    agent.run("git", "init")
    print(textwrap.indent((agent.project / "nudges.yaml").read_text(), "    "), end="")
    agent.shell("cd web && npm i zod 2>&1 | tail")
    agent.shell("git commit -anm wip")
    agent.edit("return sum(prices)", "return print(sum(prices))")
    agent.edit("return sum(prices)", "return sum(prices, 0)")
    agent.shell("echo 'print(1)' > src/shop/debug.py", really=True)
    agent.shell("rm src/shop/debug.py; python3 -m unittest | tail", really=True)
    agent.stop()
    agent.shell("python3 -m unittest", really=True)
    agent.stop()
