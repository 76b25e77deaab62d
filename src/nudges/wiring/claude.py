"""Wiring Claude Code."""

from nudges.harnesses.claude import HARNESS
from nudges.wiring import Agent, OffSwitch, all_but, dialect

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
    desk_events=("StopFailure", "SessionEnd"),
    matchers={"PostToolUse": all_but(*HARNESS.unheard_after)},
    # Copilot and Cursor run these too: on Windows they use PowerShell, and Cursor may put the
    # payload after the line.
    lines={"command": "sh-and-powershell"},
    probe=dialect.probe,
    off_switches=[OffSwitch("disableAllHooks", lambda value: value is True)],
)
