"""Wiring Claude Code."""

from __future__ import annotations

from nudges.wiring import Agent, OffSwitch, dialect

AGENT = Agent(
    name="claude",
    shape="grouped",
    home="~/.claude",
    moved_by="CLAUDE_CONFIG_DIR",
    files={
        "project": ".claude/settings.json",
        "local": ".claude/settings.local.json",
        "user": "settings.json",
    },
    reads={"project": "launch", "local": "upwards"},
    skills=".claude/skills",
    signs=(".claude", "CLAUDE.md"),
    events=(*dialect.EVENTS, "PostToolUseFailure", "Notification"),
    probe=dialect.probe,
    off_switches=[OffSwitch("disableAllHooks", lambda value: value is True)],
)
