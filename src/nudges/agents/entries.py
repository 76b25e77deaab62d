"""Recognising our entries in an agent's files."""

import shlex
from collections.abc import Iterable, Iterator

from nudges.agents.payloads import Payload, parse_json, table, tables, text, texts
from nudges.agents.settings import ALL_BUT, AgentSettings, Entry
from nudges.front import ATTUNES, ONE_MOMENT
from nudges.system import fs

# The entries of 0.2 begin so. Its unmatched quote would hide the words that follow.
OLD_START = 'echo "\\" <#" >/dev/null; '
COMMAND_LINE, FLAGS_LINE = "const COMMAND = ", "const FLAGS = "
ADVICE_LINE = "const IF_MISSING = "
TIMEOUT_LINE = "const PATIENCE_MS = "
PLUGIN_ID = "nudges"
SCOPE_FLAGS = ("--local", "--user")


def recognise(command: str) -> Entry | None:
    """The call of a hook of ours in a line of shell, whatever stands around it."""
    words = _words(command.removeprefix(OLD_START))
    for program, verb, following in zip(words, words[1:], words[2:], strict=False):
        if fs.basename(program).partition("@")[0].removesuffix(".exe") != "nudges":
            continue
        if verb in ("hook", *ONE_MOMENT) or (verb in ATTUNES and following == "hook"):
            verb = verb if verb in ONE_MOMENT else "hook"
            return Entry(program=program, scope=scope_in(words), verb=verb, command=command)
    return None


def handlers(agent: AgentSettings, settings: object) -> Iterator[Entry]:
    """Every command in the settings, ours or not."""
    hooks = table(settings, "hooks")
    for event in hooks:
        for outer, group in enumerate(tables(hooks, event)):
            for inner, handler in enumerate(tables(group, "hooks") if agent.shape == "grouped" else [group]):
                yield Entry(
                    command=_line(handler, next(iter(agent.lines))),
                    event=event,
                    matcher=text(group, "matcher"),
                    position=(outer, inner),
                    handler=handler,
                    timeout=_seconds(handler.get(agent.timeout_key), agent.timeout_unit),
                )


def read(agent: AgentSettings, path: str) -> list[Entry]:
    """Our entries in one of the agent's files. A file that cannot be read has none."""
    if agent.shape == "script":
        return _in_bridge(path)
    if agent.shape == "plugin":
        folders = table(table(load(path), "plugins"), "load").get("paths")
        listed = isinstance(folders, list) and plugin_folder(agent) in folders
        found = _in_bridge(fs.join(plugin_folder(agent), "index.js")) if listed else []
        return [entry._replace(path=path, scope="user") for entry in found]
    return [
        one._replace(path=path, program=ours.program, scope=ours.scope, verb=ours.verb)
        for one in handlers(agent, load(path, comments=agent.comments))
        if "nudges" in one.command and (ours := recognise(one.command))
    ]


def missing(agent: AgentSettings, entries: list[Entry]) -> list[str]:
    """The agent's events for which none of the entries passes on every call."""
    general = (entry for entry in entries if entry.verb == "hook")
    served = {one.event for one in general if _passes_on_every_call(agent, one)}
    return [event for event in agent.events if event not in served]


def _passes_on_every_call(agent: AgentSettings, entry: Entry) -> bool:
    """Where our own entry leaves some tools out, one that leaves out others does as well."""
    is_like_ours = entry.event in agent.matchers and entry.matcher.startswith(ALL_BUT)
    return is_like_ours or entry.matcher in ("", "*", ".*")


def timeout(agent: AgentSettings, entries: list[Entry]) -> float:
    """The seconds for which the agent is sure to wait for any of these entries."""
    return min((entry.timeout or agent.default_timeout for entry in entries), default=agent.default_timeout)


def plugin_folder(agent: AgentSettings) -> str:
    return fs.join(agent.folder, f"{PLUGIN_ID}-plugin")


def load(path: str, *, comments: bool = True) -> object:
    """None for a file that is absent or does not parse."""
    try:
        with open(path, "rb") as file:
            data = file.read()
    except OSError:
        return None
    try:
        return parse_json(data)
    except ValueError:
        if not comments:
            return None
    from nudges.agents import jsontext  # noqa: PLC0415 - It is slow to import, and few files need it.

    try:
        return jsontext.parse(data.decode("utf-8", "replace")).value
    except jsontext.BadJson:
        return None


def load_toml(path: str) -> Payload:
    """Empty for a file that is absent or does not parse."""
    import tomllib  # noqa: PLC0415 - It is slow to import, and few hooks need it.

    try:
        with open(path, "rb") as file:
            return tomllib.load(file)
    except (OSError, ValueError):
        return {}


def _line(handler: Payload, key: str) -> str:
    """With `args`, the command is a program that is started without a shell."""
    command = text(handler, key)
    return shlex.join([command, *texts(handler, "args")]) if "args" in handler else command


def _seconds(number: object, unit: float) -> float | None:
    return number * unit if isinstance(number, int | float) and number > 0 else None


def _in_bridge(path: str) -> list[Entry]:
    try:
        with open(path, "rb") as file:
            lines = file.read().decode("utf-8", "replace").splitlines()
        program, flags = _constant(lines, COMMAND_LINE), _constant(lines, FLAGS_LINE)
    except (OSError, ValueError):
        return []
    written = next((line[len(TIMEOUT_LINE) :] for line in lines if line.startswith(TIMEOUT_LINE)), "")
    digits = written.partition(";")[0].replace("_", "")
    timeout = _seconds(int(digits), 0.001) if digits.isdecimal() else None
    return [Entry(path, str(program), scope_in(flags), timeout=timeout)] if isinstance(flags, list) else []


def _constant(lines: list[str], start: str) -> object:
    """Raises ValueError if no such line has JSON."""
    written = next((line[len(start) : -1] for line in lines if line.startswith(start)), "")
    return parse_json(written.encode())


def scope_in(words: Iterable[str]) -> str:
    return next((word[2:] for word in words if word in SCOPE_FLAGS), "project")


def _words(command: str) -> list[str]:
    """Enough of the shell's quoting to read a path."""
    words, quote = [""], ""
    for character in command:
        if character == quote or (not quote and character in "'\""):
            quote = "" if quote else character
        elif quote or character not in " \t\n;&|()":
            words[-1] += character
        elif words[-1]:
            words.append("")
    return words
