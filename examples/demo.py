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


def show(label: str, text: str) -> None:
    print(f"  {label:9}{textwrap.indent(text, ' ' * 11).strip()}")


class Agent:
    def __init__(self, project: Path) -> None:
        self.project = project

    def run(self, *argv: str | Path, given: str = "") -> str:
        env = {"HOME": str(self.project.parent), "PATH": f"{NUDGES.parent}:{os.environ['PATH']}"}
        return subprocess.check_output(argv, input=given, cwd=self.project, env=env, text=True)

    def hook(self, event: str, **fields: object) -> bool:
        """Print the reply, and say whether the action may go on."""
        payload = {"hook_event_name": event, "session_id": "demo", "prompt_id": "1", **fields}
        output = self.run(NUDGES, "hook", "claude", given=json.dumps(payload))
        reply: dict[str, Any] = json.loads(output or "{}")
        inner = reply.get("hookSpecificOutput", {})
        refusal = reply.get("reason") or inner.get("permissionDecisionReason")
        parts = {
            "blocked": refusal,
            "told": inner.get("additionalContext"),
            "note": reply.get("systemMessage"),
        }
        for label, text in parts.items():
            if text:
                show(label, text)
        return not refusal

    def edit(self, new: str) -> None:
        """Replace the last line of the module."""
        print(f"\nThe agent writes in {MODELS}: {new}")
        path = self.project / MODELS
        old = self.last_line()
        call = {
            "tool_name": "Edit",
            "tool_input": {"file_path": MODELS, "old_string": old, "new_string": new},
        }
        if self.hook("PreToolUse", **call):
            path.write_text(path.read_text().replace(old, new))
            self.hook("PostToolUse", **call)
            show("saved", self.last_line())

    def shell(self, command: str) -> None:
        print(f"\nThe agent runs: {command}")
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        if self.hook("PreToolUse", **call):
            self.run("sh", "-c", command)
            self.hook("PostToolUse", **call)

    def last_line(self) -> str:
        return (self.project / MODELS).read_text().splitlines()[-1].strip()

    def stop(self) -> None:
        print("\nThe agent tries to stop.")
        if self.hook("Stop"):
            show("passes", "The agent may stop.")


with tempfile.TemporaryDirectory() as scratch:
    agent = Agent(shutil.copytree(Path(__file__).with_name("shop"), Path(scratch, "shop")))
    agent.run("git", "init", "--quiet")
    agent.run(NUDGES, "trust", "--yes")
    print(textwrap.indent((agent.project / "nudges.yaml").read_text(), "    "), end="")
    agent.edit("return print(sum(prices))")
    agent.edit("return sum( prices[ 1: ] )")
    agent.stop()
    agent.edit("return sum(prices)")
    agent.stop()
    print("\nYou write notes.md, and do not commit it.")
    (agent.project / "notes.md").write_text("My ideas\n")
    agent.shell("python -c \"import os; os.remove('notes.md')\"")
    print("\nYou run: nudges undo")
    show("undone", agent.run(NUDGES, "undo"))
    show("saved", (agent.project / "notes.md").read_text())
