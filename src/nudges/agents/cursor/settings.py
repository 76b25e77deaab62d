"""The settings of Cursor."""

import json
import os
import re
from collections.abc import Iterator

from nudges.agents import dialect_settings, entries, permissions
from nudges.agents.cursor.hooks import ADAPTER, KINDS
from nudges.agents.payloads import table, tables, text_or_none, texts
from nudges.agents.settings import AgentSettings
from nudges.engine.facts import Permission
from nudges.projects.project import Project
from nudges.system import fs

OTHER_EVENTS = (
    *("beforeShellExecution", "afterShellExecution", "afterMCPExecution", "beforeReadFile", "afterFileEdit"),
    *("beforeTabFileRead", "afterTabFileEdit", "afterAgentResponse", "afterAgentThought", "workspaceOpen"),
)


def _flaws(path: str) -> Iterator[str]:
    settings = entries.load(path)
    if not isinstance(settings, dict):
        return
    if path != SETTINGS.path("user", "") and (fs.islink(path) or fs.islink(fs.dirname(path))):
        yield "the symbolic link that leads to it"
    if not (_is_positive(settings.get("version")) and settings["version"] % 1 == 0):
        yield 'its lack of "version": 1'
    for event in table(settings, "hooks"):
        if event not in (*KINDS, *OTHER_EVENTS):
            yield f'its unknown event "{event}"'
        for handler in tables(settings["hooks"], event):
            if text_or_none(handler, "prompt" if handler.get("type") == "prompt" else "command") is None:
                yield f'an entry of {event} that has no "command"'
            if not _is_positive(handler.get("timeout", 1)):
                yield f"an entry of {event} whose timeout is not a positive number"
    with open(path, encoding="utf-8", errors="replace") as file:
        # It cuts out whatever looks like a comment, even within a string.
        rest = re.sub(r"(?s)/\*.*?\*/", "", re.sub(r"//.*", "", file.read().removeprefix("\ufeff")))
    try:
        json.loads(rest)
    except json.JSONDecodeError as error:
        yield f"its JSON, in which // starts a comment even within a string: {error.msg}"


def _is_positive(value: object) -> bool:
    return isinstance(value, int | float) and value > 0


def _permissions(launch: str, _project: Project) -> Iterator[Permission]:
    in_xdg = os.environ.get("XDG_CONFIG_HOME") and fs.join(os.environ["XDG_CONFIG_HOME"], "cursor")
    folder = os.environ.get("CURSOR_CONFIG_DIR") or in_xdg or SETTINGS.folder
    for path in (f"{folder}/cli-config.json", f"{launch}/.cursor/cli.json"):
        denied = texts(table(entries.load(path), "permissions"), "deny")
        yield from permissions.of_tools("deny", "Shell", denied, is_start=True)


SETTINGS: AgentSettings = AgentSettings(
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
    comments=True,
    flaws=_flaws,
    permissions=_permissions,
    probe=lambda arguments, cwd: dialect_settings.probe(arguments, cwd, "preToolUse", "Shell"),
)
