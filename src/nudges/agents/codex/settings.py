"""The settings of Codex, and which entries the person has trusted there. We never grant that trust."""

import hashlib
import json

from nudges.agents import dialect_settings, entries
from nudges.agents.codex import command_rules
from nudges.agents.codex.hooks import ADAPTER
from nudges.agents.payloads import Payload, table
from nudges.agents.settings import AgentSettings, Entry, OffSwitch
from nudges.projects.project import Project
from nudges.system import fs, processes

DEFAULT_TIMEOUT, SESSION_END_TIMEOUT = 600, 1
TRUST_FOR_ONE_RUN = "--dangerously-bypass-hook-trust"


def approved(listed: list[Entry], launch: str, project: Project) -> list[Entry]:
    settings = _config()
    projects = _by_path(table(settings, "projects"))
    states = _by_path(table(table(settings, "hooks"), "state"))
    folders = launch, project.git_root, project.main_checkout  # The nearest that has a say decides.
    levels = (table(projects, fs.normcase(folder)).get("trust_level") for folder in folders)
    project_trusted = next(filter(None, levels), "") == "trusted"
    loaded = (entry for entry in listed if project_trusted or entry.scope == "user")
    with_states = ((entry, table(states, fs.normcase(key(entry)))) for entry in loaded)
    enabled = [(entry, state) for entry, state in with_states if state.get("enabled") is not False]
    trusted = [entry for entry, state in enabled if state.get("trusted_hash") == digest(entry)]
    if len(trusted) < len(enabled) and TRUST_FOR_ONE_RUN in processes.line_of(ADAPTER.name).split():
        return [entry for entry, _ in enabled]
    return trusted


def _by_path(settings: Payload) -> Payload:
    return {fs.normcase(path): value for path, value in settings.items()}


def _config_path() -> str:
    return fs.join(SETTINGS.folder, "config.toml")


def _config() -> Payload:
    return entries.load_toml(_config_path())


def key(entry: Entry) -> str:
    return f"{entry.path}:{_label(entry.event)}:{entry.position[0]}:{entry.position[1]}"


def digest(entry: Entry) -> str:
    """Codex hashes the entry with its defaults filled in and the line that it runs, as compact JSON."""
    given = entry.handler or {}
    handler = {
        "type": "command",
        "command": given.get(SETTINGS.line_key, entry.command),
        "async": False,
        "timeout": SESSION_END_TIMEOUT if entry.event == "SessionEnd" else DEFAULT_TIMEOUT,
    }
    handler |= {name: given[name] for name in ("async", "timeout", "statusMessage") if name in given}
    identity = {"event_name": _label(entry.event), "hooks": [handler]}
    if entry.matcher and entry.event not in ("UserPromptSubmit", "Stop"):
        identity["matcher"] = entry.matcher
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()


def _label(event: str) -> str:
    """As in `pre_tool_use`."""
    return "".join(f"_{letter}" if letter.isupper() else letter for letter in event).lower().removeprefix("_")


def _flaws(path: str) -> list[str]:
    settings = entries.load(path)
    keys = settings if isinstance(settings, dict) else {}
    return [f'its key "{key}"' for key in keys if key not in ("description", "hooks")]


SETTINGS: AgentSettings = AgentSettings(
    adapter=ADAPTER,
    shape="grouped",
    home="~/.codex",
    moved_by="CODEX_HOME",
    files={"project": ".codex/hooks.json", "local": ".codex/hooks.json", "user": "hooks.json"},
    reads={"project": "main", "local": "main"},
    skills=".codex/skills",
    signs=(".codex",),
    events=dialect_settings.EVENTS,
    further_events=("SessionEnd", "PreCompact"),
    lines={"command": "sh", "commandWindows": "bare"},  # There it uses cmd.exe, or PowerShell.
    distrusts_edits=True,
    approval="Start `codex` here, trust the folder, and trust the hooks when it asks (or in /hooks).",
    approved=approved,
    probe=dialect_settings.probe,
    off_switches=[OffSwitch("features.hooks", lambda value: value is False)],
    switch_settings=lambda: {_config_path(): _config()},
    permissions=lambda launch, _: command_rules.read(SETTINGS.folder, launch),
    flaws=_flaws,
)
