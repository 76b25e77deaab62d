"""The settings of Claude Code."""

from nudges.agents import dialect_settings
from nudges.agents.claude.hooks import ADAPTER
from nudges.agents.settings import AgentSettings, OffSwitch, all_but

SETTINGS = AgentSettings(
    adapter=ADAPTER,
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
    events=(*dialect_settings.EVENTS, "PostToolUseFailure", "Notification"),
    further_events=("StopFailure", "SessionEnd", "PreCompact"),
    matchers={"PostToolUse": all_but(*ADAPTER.unheard_after)},
    # Copilot and Cursor run these too: on Windows they use PowerShell, and Cursor may put the
    # payload after the line.
    lines={"command": "sh-and-powershell"},
    probe=dialect_settings.probe,
    off_switches=[OffSwitch("disableAllHooks", lambda value: value is True)],
)
