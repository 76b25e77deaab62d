"""The settings of Cursor."""

from collections.abc import Iterator

from nudges.agents import dialect_settings, entries, permissions
from nudges.agents.cursor.hooks import ADAPTER, KINDS
from nudges.agents.payloads import table, texts
from nudges.agents.settings import AgentSettings
from nudges.engine.facts import Permission
from nudges.projects.project import Project


def _permissions(launch: str, _project: Project) -> Iterator[Permission]:
    for path in (f"{SETTINGS.folder}/cli-config.json", f"{launch}/.cursor/cli.json"):
        denied = texts(table(entries.load(path), "permissions"), "deny")
        yield from permissions.of_tools("deny", "Shell", denied, is_start=True)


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
    permissions=_permissions,
    probe=lambda arguments, cwd: dialect_settings.probe(arguments, cwd, "preToolUse", "Shell"),
)
