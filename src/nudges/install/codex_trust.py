"""Reading which hook entries the person has trusted in Codex. We never grant that trust ourselves."""

from __future__ import annotations

import hashlib
import json
import os
import re
import tomllib
from collections.abc import Sequence
from typing import Any

from nudges.harnesses import table
from nudges.install.agents import Agent
from nudges.install.entries import Entry

DEFAULT_TIMEOUT = 600


def trusted(agent: Agent, listed: list[Entry], folders: Sequence[str]) -> list[Entry]:
    """`folders` are those whose trust would count for the project, the nearest first."""
    settings = config(agent)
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


def config(agent: Agent) -> dict[str, Any]:
    try:
        with open(os.path.join(agent.folder, "config.toml"), "rb") as file:
            return tomllib.load(file)
    except (OSError, ValueError):
        return {}


def key(entry: Entry) -> str:
    return f"{entry.path}:{_label(entry.event)}:{entry.position[0]}:{entry.position[1]}"


def digest(entry: Entry) -> str:
    """Codex hashes the entry with its defaults filled in, as sorted and compact JSON."""
    given = entry.handler or {}
    handler = {"type": "command", "command": entry.command, "async": False, "timeout": DEFAULT_TIMEOUT}
    handler |= {name: given[name] for name in ("async", "timeout", "statusMessage") if name in given}
    identity = {"event_name": _label(entry.event), "hooks": [handler]}
    if entry.matcher and entry.event not in ("UserPromptSubmit", "Stop"):
        identity["matcher"] = entry.matcher
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()


def _label(event: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()
