"""The settings of OpenCode."""

import os
from collections.abc import Iterator

from nudges.agents import entries, permissions
from nudges.agents.opencode.hooks import ADAPTER
from nudges.agents.payloads import Payload, decoded, table
from nudges.agents.settings import AgentSettings
from nudges.engine.facts import Permission
from nudges.projects.project import Project, ancestors
from nudges.system.folders import files_in


def _permissions(launch: str, _project: Project) -> Iterator[Permission]:
    """In the order in which OpenCode merges its settings."""
    outside_in = ancestors(launch)[::-1]
    folders = (
        SETTINGS.folder,
        *outside_in,
        *(f"{folder}/.opencode" for folder in outside_in),
        "/etc/opencode",
    )
    paths = (os.environ.get("OPENCODE_CONFIG", ""), *files_in(folders, "opencode.json*"))
    settings = (*map(entries.load, paths), decoded(os.environ.get("OPENCODE_CONFIG_CONTENT")))
    for one in (
        *(table(one, "permission") for one in settings),
        decoded(os.environ.get("OPENCODE_PERMISSION")),
    ):
        for wildcard, decision in table(one, "bash").items():
            if decision in ("allow", "ask", "deny"):
                yield permissions.by_wildcard(decision, wildcard, wildcard)


def probe(arguments: Payload, _cwd: str) -> Payload:
    return {"input": {"tool": "bash", "sessionID": "doctor"}, "output": {"args": arguments}}


SETTINGS = AgentSettings(
    adapter=ADAPTER,
    shape="script",
    home="~/.config/opencode",
    moved_by="XDG_CONFIG_HOME/opencode",
    files={
        "project": ".opencode/plugins/nudges.js",
        "local": ".opencode/plugins/nudges.local.js",
        "user": "plugins/nudges.js",
    },
    reads={"project": "upwards", "local": "upwards"},
    skills=".opencode/skills",
    signs=(".opencode", "opencode.json", "opencode.jsonc"),
    default_timeout=30,
    permissions=_permissions,
    probe=probe,
    probe_event="tool.execute.before",
)
