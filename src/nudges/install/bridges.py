"""The JavaScript that plugin hosts load, and OpenClaw's settings for it."""

import json
import re
from importlib import resources

from nudges.agents import entries, program
from nudges.agents.entries import ADVICE_LINE, COMMAND_LINE, FLAGS_LINE, PLUGIN_ID
from nudges.agents.payloads import table
from nudges.agents.settings import AgentSettings, Entry, flags
from nudges.install import changes, missing
from nudges.install.changes import Change, Refused
from nudges.install.jsonedit import Settings, branch, edited, prune
from nudges.system import fs

AGENTS = resources.files("nudges.agents")


def script(agent: AgentSettings, scope: str, old: str = "") -> str:
    source = _with((AGENTS / agent.name / "bridge.js").read_text("utf-8"), ADVICE_LINE, missing.advice(old))
    return source if scope == "project" else _filled(source, flags(scope))


def place_script(agent: AgentSettings, scope: str, old: str | None) -> str:
    if old and COMMAND_LINE not in old:
        raise Refused("this file is not ours. Give it another name, then try again.")
    return script(agent, scope, old or "")


def remove_script(old: str | None) -> str | None:
    return None if old and COMMAND_LINE in old else old


def plugin_files(agent: AgentSettings) -> dict[str, str]:
    """By the path where each belongs. The host's PATH is a service's, so the command is always absolute."""
    folder = entries.plugin_folder(agent)
    files = sorted((file for file in (AGENTS / agent.name / "bridge").iterdir() if file.is_file()), key=str)
    # A new copy of nudges may be at another path, so the plugin has to be written again.
    advice = f"{missing.how_to_install()} and then nudges install {agent.name}"
    return {
        fs.join(folder, file.name): _with(_filled(file.read_text("utf-8"), []), ADVICE_LINE, advice)
        for file in files
    }


def place_plugin(agent: AgentSettings) -> tuple[Change, ...]:
    """The files first: the host refuses to start with settings that name a folder that is not there."""
    files = (_whole(agent, path, text) for path, text in plugin_files(agent).items())
    settings = Change(
        agent.path("user", ""),
        lambda old: edited(old, lambda value: _enable(value, entries.plugin_folder(agent)), comments=True),
        mode=0o600,
    )
    return (*files, settings)


def remove_plugin(agent: AgentSettings) -> tuple[Change, ...]:
    settings = Change(
        agent.path("user", ""),
        lambda old: edited(old, lambda value: _disable(value, entries.plugin_folder(agent)), comments=True),
        hollow="{}\n",
    )
    return (settings, *(_whole(agent, path, None) for path in plugin_files(agent)))


def is_current(agent: AgentSettings, entry: Entry) -> bool:
    """Whether the installed copy is this version's, whichever command and source it names."""
    files = plugin_files(agent) if agent.shape == "plugin" else {entry.path: script(agent, entry.scope)}
    return all(_neutral(changes.text(path)) == _neutral(text) for path, text in files.items())


def _neutral(source: str) -> str:
    return _with(_filled(source, []), ADVICE_LINE, "")


def _whole(agent: AgentSettings, path: str, text: str | None) -> Change:
    return Change(path, lambda _: text, mode=0o644, tidy_to=fs.dirname(agent.folder))


def _filled(source: str, arguments: list[str]) -> str:
    return _with(_with(source, COMMAND_LINE, program.own()), FLAGS_LINE, arguments)


def _with(source: str, start: str, value: object) -> str:
    """The constant whose line starts so gets that value."""
    return re.sub(f"(?m)^{start}.*;$", lambda _: f"{start}{json.dumps(value)};", source)


def _enable(settings: Settings, folder: str) -> None:
    plugins = branch(settings, "plugins")
    if "$include" in plugins or ("$include" in settings and len(plugins) == 0):
        raise Refused('the plugins may be set in an "$include" file. Move "plugins" here, then try again.')
    paths = branch(branch(plugins, "load"), "paths", list)
    if folder not in paths:
        paths.append(folder)
    entry = branch(branch(plugins, "entries"), PLUGIN_ID)
    entry["enabled"] = True
    branch(entry, "hooks")["allowConversationAccess"] = True
    # With no list, or an empty one, every plugin is allowed: starting one would turn the others off.
    if plugins.get("allow") and PLUGIN_ID not in branch(plugins, "allow", list):
        plugins["allow"].append(PLUGIN_ID)


def _disable(settings: Settings, folder: str) -> None:
    plugins = table(settings, "plugins")
    if folder in (paths := table(plugins, "load").get("paths") or []):
        paths.remove(folder)
        prune(settings, "plugins", "load", "paths")
    # Emptying the list would allow every plugin.
    if isinstance(allowed := plugins.get("allow"), list) and PLUGIN_ID in allowed and len(allowed) > 1:
        allowed.remove(PLUGIN_ID)
    if entry := table(table(plugins, "entries"), PLUGIN_ID):
        entry.pop("enabled", None)
        table(entry, "hooks").pop("allowConversationAccess", None)
        prune(settings, "plugins", "entries", PLUGIN_ID, "hooks")
