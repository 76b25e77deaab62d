"""Wiring Codex, and reading which entries the person has trusted there. We never grant that trust."""

from __future__ import annotations

import os

from nudges.harnesses import table
from nudges.wiring import Agent, OffSwitch, dialect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nudges.harnesses import Payload
    from nudges.project import Project
    from nudges.wiring.entries import Entry

DEFAULT_TIMEOUT = 600


def approved(listed: list[Entry], launch: str, project: Project) -> list[Entry]:
    (settings,) = config().values()
    folders = launch, project.git_root, project.main_checkout  # The nearest that has a say decides.
    levels = (table(table(settings, "projects"), folder).get("trust_level") for folder in folders)
    project_trusted = next(filter(None, levels), "") == "trusted"
    states = table(table(settings, "hooks"), "state")
    return [
        entry
        for entry in listed
        if (project_trusted or entry.scope == "user")
        and (state := table(states, key(entry))).get("trusted_hash") == digest(entry)
        and state.get("enabled") is not False
    ]


def config() -> dict[str, Payload]:
    """The person's settings, under their path."""
    import tomllib

    path = os.path.join(AGENT.folder, "config.toml")
    try:
        with open(path, "rb") as file:
            return {path: tomllib.load(file)}
    except (OSError, ValueError):
        return {path: {}}


def key(entry: Entry) -> str:
    return f"{entry.path}:{_label(entry.event)}:{entry.position[0]}:{entry.position[1]}"


def digest(entry: Entry) -> str:
    """Codex hashes the entry with its defaults filled in, as sorted and compact JSON."""
    import hashlib
    import json

    given = entry.handler or {}
    handler = {"type": "command", "command": entry.command, "async": False, "timeout": DEFAULT_TIMEOUT}
    handler |= {name: given[name] for name in ("async", "timeout", "statusMessage") if name in given}
    identity = {"event_name": _label(entry.event), "hooks": [handler]}
    if entry.matcher and entry.event not in ("UserPromptSubmit", "Stop"):
        identity["matcher"] = entry.matcher
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()


def _label(event: str) -> str:
    """As in `pre_tool_use`."""
    return "".join(f"_{letter}" if letter.isupper() else letter for letter in event).lower().removeprefix("_")


AGENT = Agent(
    name="codex",
    shape="grouped",
    home="~/.codex",
    moved_by="CODEX_HOME",
    files={"project": ".codex/hooks.json", "local": ".codex/hooks.json", "user": "hooks.json"},
    reads={"project": "main", "local": "main"},
    skills=".codex/skills",
    signs=(".codex",),
    events=dialect.EVENTS,
    approval="Start `codex` here, trust the folder, and trust the hooks when it asks (or in /hooks).",
    approved=approved,
    probe=dialect.probe,
    off_switches=[OffSwitch("features.hooks", lambda value: value is False)],
    switch_settings=config,
    only_keys=("description", "hooks"),
)
