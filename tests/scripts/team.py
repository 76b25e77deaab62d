"""A project with hooks for Claude Code, and an agent's recorded payloads through the real hook."""

import json
import time

from tests.adapters.wires import WIRES
from tests.agents.rig import shell

SETTINGS = ".claude/settings.json"
RECORD = 'cat >> "$CLAUDE_PROJECT_DIR/given"'


def command(line, **keys):
    return {"type": "command", "command": line, **keys}


def group(*hooks, matcher=None):
    listed = [command(one) if isinstance(one, str) else one for one in hooks]
    return {"hooks": listed} | ({} if matcher is None else {"matcher": matcher})


def printing(event=None, **fields):
    """A line that prints this reply. With an event, the fields are its specific ones."""
    reply = {"hookSpecificOutput": {"hookEventName": event, **fields}} if event else fields
    return f"printf '%s' '{json.dumps(reply)}'"


class Team:
    def __init__(self, scratch, agent="codex", rules="hooks: claude", **events):
        self.scratch, self.wire = scratch, WIRES[agent](scratch)
        scratch.rules(rules)
        self.set(**events)

    def set(self, *, approve=True, **events):
        """Each event has a line, a group, or a list of groups."""
        groups = {name: group(one) if isinstance(one, str) else one for name, one in events.items()}
        hooks = {name: one if isinstance(one, list) else [one] for name, one in groups.items()}
        self.scratch.write(SETTINGS, json.dumps({"hooks": hooks}, indent=2))
        if approve:
            self.scratch.nudges("trust", "--yes", check=True)
        time.sleep(0.025)  # No skip list is written from a file that has only just changed.

    def before(self, step):
        return self._call("before", step)

    def after(self, step, **result):
        return self._call("after", step, **result)

    def _call(self, moment, step, **result):
        """The step is a command, one of the rig's, or a tool's name with its arguments."""
        step = shell(step) if isinstance(step, str) else step
        tool, arguments = step if isinstance(step, tuple) else self.wire.tool(step)
        return self.wire.send(moment, tool=tool, arguments=arguments, **result)

    def given(self):
        """What `RECORD` has got since this was last asked."""
        path = self.scratch.root / "given"
        lines = path.read_text().splitlines() if path.exists() else []
        path.unlink(missing_ok=True)
        return list(map(json.loads, lines))

    def notes(self):
        return json.loads(self.scratch.nudges("validate", "--json", check=True).stdout)["notes"]
