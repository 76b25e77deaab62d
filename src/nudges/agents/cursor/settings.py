"""The settings of Cursor."""

from nudges.agents import dialect_settings
from nudges.agents.cursor.hooks import ADAPTER, KINDS
from nudges.agents.settings import AgentSettings

SETTINGS = AgentSettings(
    adapter=ADAPTER,
    shape="flat",
    home="~/.cursor",
    moved_by="",
    files={"project": ".cursor/hooks.json", "local": ".cursor/hooks.json", "user": "hooks.json"},
    reads={"project": "launch", "local": "launch"},
    skills=".cursor/skills",
    signs=(".cursor",),
    events=tuple(KINDS),
    # It may add the payload after the line, or pipe it in through PowerShell.
    # A hook that fails blocks nothing.
    lines={"command": "bare"},
    default_timeout=60,
    probe=lambda arguments, cwd: dialect_settings.probe(arguments, cwd, "preToolUse", "Shell"),
)
