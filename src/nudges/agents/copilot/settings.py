"""The settings of GitHub Copilot CLI."""

import os
from collections.abc import Iterator

from nudges.agents import entries, permissions
from nudges.agents.copilot.hooks import ADAPTER
from nudges.agents.payloads import Payload
from nudges.agents.settings import AgentSettings, Entry, OffSwitch
from nudges.engine.facts import Permission
from nudges.front.paths import within
from nudges.projects.project import Project
from nudges.system import fs, processes


def approved(listed: list[Entry], launch: str, _project: Project) -> list[Entry]:
    config = entries.load(fs.join(SETTINGS.folder, "config.json"))
    folders = config.get("trustedFolders") if isinstance(config, dict) else None
    trusted = os.environ.get("COPILOT_ALLOW_ALL") == "true" or (
        isinstance(folders, list)
        and any(within(fs.normcase(launch), fs.normcase(str(folder))) for folder in folders)
    )
    return [entry for entry in listed if trusted or entry.scope == "user"]


def _permissions(_launch: str, _project: Project) -> Iterator[Permission]:
    """Only its command line can deny a command."""
    denied = permissions.option("--deny-tool", processes.line_of(ADAPTER.name))
    return permissions.of_tools("deny", "shell", denied, is_start=True)


def probe(arguments: Payload, cwd: str) -> Payload:
    return {"sessionId": "doctor", "cwd": cwd, "toolName": "bash", "toolArgs": arguments}


SETTINGS = AgentSettings(
    adapter=ADAPTER,
    shape="flat",
    home="~/.copilot",
    moved_by="COPILOT_HOME",
    files={
        "project": ".github/hooks/nudges.json",
        "local": ".github/hooks/nudges.local.json",
        "user": "hooks/nudges.json",
    },
    reads={"project": "root", "local": "root"},
    skills=".github/skills",
    signs=(".github/hooks", ".github/copilot-instructions.md"),
    events=(
        *("sessionStart", "userPromptSubmitted", "preToolUse", "postToolUse", "postToolUseFailure"),
        *("subagentStop", "agentStop", "preCompact", "notification"),
    ),
    further_events=("errorOccurred", "sessionEnd"),
    lines={"bash": "modern", "powershell": "powershell"},
    timeout_key="timeoutSec",
    default_timeout=30,
    warns_by=("additionalContext", "systemMessage"),  # The second is for VS Code.
    approval="Start `copilot` here and trust the folder for future sessions.",
    approved=approved,
    probe=probe,
    permissions=_permissions,
    off_switches=[OffSwitch("disableAllHooks", lambda value: value is True)],
)
