"""The settings of Claude Code."""

from collections.abc import Iterator

from nudges.agents import active_entries, dialect_settings, entries, permissions
from nudges.agents.claude.hooks import ADAPTER
from nudges.agents.payloads import decoded, table, texts
from nudges.agents.settings import SCOPES, AgentSettings, OffSwitch, all_but
from nudges.engine.facts import Permission
from nudges.projects.project import Project
from nudges.system import fs, processes
from nudges.system.folders import files_in

MANAGED = ("/etc/claude-code", "/Library/Application Support/ClaudeCode", "C:/Program Files/ClaudeCode")
SHELLS = "Bash|PowerShell"


def _permissions(launch: str, project: Project) -> Iterator[Permission]:
    line = processes.line_of(ADAPTER.name)
    given = permissions.option("--settings", line)  # Each is a file's path, or JSON.
    paths = [
        *(path for scope in SCOPES for path in active_entries.files(SETTINGS, scope, launch, project)),
        *files_in(MANAGED, "managed-settings.json"),
        *files_in(MANAGED, "managed-settings.d/*.json"),
        *(fs.join(launch, one) for one in given),
    ]
    lists = [table(one, "permissions") for one in (*map(entries.load, paths), *map(decoded, given))]
    for decision in ("ask", "deny"):
        yield from permissions.of_tools(
            decision, SHELLS, (rule for one in lists for rule in texts(one, decision))
        )
    yield from permissions.of_tools("deny", SHELLS, permissions.option("--disallowed-?[Tt]ools", line))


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
    # Copilot and Cursor run these too, and on Windows they use PowerShell.
    lines={"command": "modern"},
    in_powershell={"shell": "powershell"},
    is_mirrored=True,
    probe=dialect_settings.probe,
    permissions=_permissions,
    off_switches=[OffSwitch("disableAllHooks", lambda value: value is True)],
)
