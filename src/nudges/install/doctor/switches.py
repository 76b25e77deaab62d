"""Settings by which an agent ignores entries that are otherwise in order."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence

from nudges.harnesses import table
from nudges.install import codex_trust, entries
from nudges.install.agents import Agent
from nudges.install.doctor.findings import Finding, problem
from nudges.install.entries import PLUGIN_ID
from nudges.project import Project

Check = Callable[[object], bool]


def _leaves_us_out(allowed: object) -> bool:
    return isinstance(allowed, list) and bool(allowed) and PLUGIN_ID not in allowed


# For each agent: a setting, the test for a value that turns us off, and what to do.
OFF: Mapping[str, Sequence[tuple[str, Check, str]]] = {
    "claude": [("disableAllHooks", lambda value: value is True, "Remove it.")],
    "codex": [("features.hooks", lambda value: value is False, "Remove it.")],
    "gemini": [("hooksConfig.enabled", lambda value: value is False, "Remove it.")],
    "copilot": [("disableAllHooks", lambda value: value is True, "Remove it.")],
    "openclaw": [
        ("plugins.enabled", lambda value: value is False, "Remove it."),
        ("plugins.deny", lambda value: isinstance(value, list) and PLUGIN_ID in value, "Take nudges off it."),
        ("plugins.allow", _leaves_us_out, "Run `nudges install openclaw`."),
        *(
            (f"plugins.entries.{PLUGIN_ID}.{key}", lambda value: not value, "Run `nudges install openclaw`.")
            for key in ("enabled", "hooks.allowConversationAccess")
        ),
    ],
}
CODEX_KEYS = ("description", "hooks")


def findings(agent: Agent, paths: Sequence[str], project: Project) -> Iterator[Finding]:
    """`paths` are the files that the agent reads here."""
    settings = {path: value for path in paths if isinstance(value := entries.load(path), dict)}
    if agent.name == "codex":
        for path, value in settings.items():
            for key in (key for key in value if key not in CODEX_KEYS):
                yield problem(
                    f'Codex rejects all of {project.label(path)} for its key "{key}".', "Remove it."
                )
        settings = {os.path.join(agent.folder, "config.toml"): codex_trust.config(agent)}
    for path, value in settings.items():
        for name, is_off, fix in OFF.get(agent.name, ()):
            *outer, last = name.split(".")
            inner = value
            for key in outer:
                inner = table(inner, key)
            if is_off(inner.get(last)):
                yield problem(f"{name} in {project.label(path)} keeps nudges from working.", fix)
