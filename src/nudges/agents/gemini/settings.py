"""The settings of Gemini CLI."""

import os

from nudges.agents import dialect_settings, entries
from nudges.agents.gemini import policies
from nudges.agents.gemini.hooks import ADAPTER
from nudges.agents.payloads import table
from nudges.agents.settings import AgentSettings, Entry, OffSwitch
from nudges.front.paths import within
from nudges.projects.project import Project
from nudges.system import fs


def approved(listed: list[Entry], launch: str, _project: Project) -> list[Entry]:
    security = table(entries.load(SETTINGS.path("user", "")), "security")
    verdicts = entries.load(fs.join(SETTINGS.folder, "trustedFolders.json"))
    if not isinstance(verdicts, dict):
        verdicts = {}
    rules = {
        fs.normcase(fs.dirname(folder) if verdict == "TRUST_PARENT" else folder): verdict != "DO_NOT_TRUST"
        for folder, verdict in verdicts.items()
    }
    nearest = max((folder for folder in rules if within(fs.normcase(launch), folder)), key=len, default="")
    trusted = (
        rules.get(nearest)
        or os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true"
        or table(security, "folderTrust").get("enabled") is False
    )
    return [entry for entry in listed if trusted or entry.scope == "user"]


SETTINGS: AgentSettings = AgentSettings(
    adapter=ADAPTER,
    shape="grouped",
    home="~/.gemini",
    moved_by="GEMINI_CLI_HOME/.gemini",
    files={"project": ".gemini/settings.json", "local": ".gemini/settings.json", "user": "settings.json"},
    reads={"project": "launch", "local": "launch"},
    skills=".gemini/skills",
    signs=(".gemini", "GEMINI.md"),
    events=("SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "Notification"),
    further_events=("SessionEnd",),
    lines={"command": "portable"},
    timeout_unit=0.001,
    default_timeout=60,
    comments=True,
    approval="Start `gemini` here and trust the folder.",
    approved=approved,
    probe=lambda arguments, cwd: dialect_settings.probe(arguments, cwd, "BeforeTool", "run_shell_command"),
    off_switches=[OffSwitch("hooksConfig.enabled", lambda value: value is False)],
    permissions=lambda launch, _: policies.read(SETTINGS.folder, launch),
    runs_git_hooks=False,
)
