"""One module for each agent. Its vocabulary goes no further than that module."""

import json
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any, NamedTuple, cast

from nudges.core.event import TOOLS, Edit, Event, Kind, Swap
from nudges.core.verdict import Verdict, is_ours
from nudges.harnesses.patch import BadPatch, parse_patch
from nudges.harnesses.search import pointed_at
from nudges.project import Source
from nudges.system import SHELL_LANGUAGE, fs

Payload = dict[str, Any]
Tools = Mapping[str, str]  # `tool_event` explains the entries.

NAMES = ("claude", "codex", "gemini", "copilot", "opencode", "openclaw", "cursor")
ATTUNES = ("claude", "codex", "cursor")  # For these, attunehq/nudge has `nudge AGENT hook`.
# The hook commands of @snevins/nudges, each of which handles its own moment only.
ONE_MOMENT = {
    "stop-hook": "stop",
    "subagent-stop-hook": "subagent-stop",
    "exit-plan-hook": "exit-plan-mode",
    "user-prompt-submit-hook": "prompt",
}
LANGUAGES = {"shell": "bash", "powershell": "powershell", "system-shell": SHELL_LANGUAGE}
# The first words in a table of tools that are not themselves kinds of event.
KIND_OF_ROLE = {
    **dict.fromkeys(LANGUAGES, "shell"),
    "remove": "edit",
    "write": "edit",
    "swap": "edit",
    "patch": "edit",
    "question": "tool",
}


class Harness(NamedTuple):
    """`delivers` maps a kind of event to its capabilities: what the reply to it can carry.

    `tool` stands for every kind of tool that has no entry, and `after-tool`
    for all of them afterwards. The words:

    context     text for the model
    later       that text is kept, and rides on the next reply after a tool that can carry it at once
    block, ask  a refusal; a question for the user (without it, a question becomes a refusal)
    input       a changed command or task
    limit       a subagent's run limit
    note        text for the user (without it, the model is asked to pass a fault on)
    toast       that text is shown, but only in the agent's terminal interface
    message     the event has the model's last message
    failures    a tool that fails has an event afterwards, as one that succeeds does
    optimize    a nested run of this agent can rewrite the prompt
    supersede   the model takes context in place of the prompt, so nothing has to be resubmitted
    if-lasting  a held stop is continued only if the agent's process outlives the turn
    if-harmless a held stop is continued only if the turn had no side effects, such as a command or an edit

    `loads` maps a sort of instruction file (see config/instructions.py) to when the agent loads it by itself:

    start       always, if the file applies everywhere
    launch      always, if the agent was started in or below the file's folder
    read, edit  when its own tool reads or changes a matching file
    plain-read  when a line is one command that shows one matching file, such as `cat FILE`
    """

    name: str
    title: str
    version: str  # The one that was run. It is empty if none was.
    # From the payload and the event's name on the command line; None for an event that is nothing to us.
    parse: Callable[[Payload, str], Event | None]
    render: Callable[[Verdict, Event, Payload], Payload]
    delivers: Mapping[str, str]
    tools: Tools
    # Of an MCP tool's name. With none, every tool that is not in `tools` is taken for one.
    mcp_prefix: str = ""
    marks: tuple[str, ...] = ()  # Variables that it sets for its shell commands, and so for Git's hooks.
    project_variable: str = ""
    loads: Mapping[str, str] = {}
    unheard_after: tuple[str, ...] = ()  # Tools after which our entries spare it a hook.
    shell_moves: bool = False  # After a command, the payload has the folder in which that command ended.
    nested: tuple[str, ...] = ()  # Runs it read-only on a prompt from stdin, and prints only the answer.
    # Adds what is costly to learn, once it is known that some rule is concerned.
    refine: Callable[[Event, Payload], Event] | None = None
    # Names the harness that really sent a payload, where another one also runs this one's entries.
    caller: Callable[[Payload], str] | None = None
    # Rules that come with a payload, from the harness's own settings.
    source: Callable[[Payload], Source] | None = None

    def capabilities(self, kind: str) -> frozenset[str]:
        words = self.delivers.get(kind, self.delivers["tool"] if kind in TOOLS else "")
        return frozenset(words.split())

    def kinds_of_tools(self) -> dict[str, Kind]:
        """By each tool's name, the kind of event that a call to it is."""
        roles = {name: entry.split()[0] for name, entry in self.tools.items()}
        return {name: cast(Kind, KIND_OF_ROLE.get(role, role)) for name, role in roles.items()}

    def with_capabilities(self, event: Event) -> Event:
        """The event, with what a reply to it can carry, and with its MCP tool recognised."""
        can = self.capabilities("after-tool" if event.after else event.kind)
        # `parse` says `later` itself where only some replies to a kind of event never reach the model.
        can |= event.can & {"later"}
        is_mcp = (
            event.kind == "tool" and event.tool.startswith(self.mcp_prefix) and event.tool not in self.tools
        )
        mcp = event.mcp or (event.tool.removeprefix(self.mcp_prefix) if is_mcp else "")
        return event._replace(harness=self.name, can=can, mcp=mcp, loads=tuple(self.loads.items()))


def load(name: str) -> Harness:
    if name not in NAMES:
        raise LookupError(f'unknown agent "{name}"; choose from {", ".join(NAMES)}')
    harness: Harness = import_module(f"nudges.harnesses.{name}").HARNESS
    return harness


def parse_json(data: bytes) -> Any:
    """What an agent has written. Raises ValueError for anything but one JSON value."""
    try:
        return json.loads(data.decode("utf-8-sig", "replace"), strict=False)
    except RecursionError:
        raise ValueError("the JSON nests too deeply") from None


def text(source: object, key: str) -> str:
    """A payload's field if it is text, and otherwise empty: no part of a payload is taken on trust."""
    value = source.get(key) if isinstance(source, dict) else None
    return value if isinstance(value, str) else ""


def table(source: object, key: str) -> Payload:
    value = source.get(key) if isinstance(source, dict) else None
    return value if isinstance(value, dict) else {}


def decoded(value: object) -> object:
    """For a field that may be JSON inside a text."""
    try:
        return parse_json(value.encode("utf-8", "replace")) if isinstance(value, str) else value
    except ValueError:
        return value


def tool_input(source: Payload, key: str) -> Payload:
    """A call's arguments. Some versions of some agents send them as JSON inside a text."""
    value = decoded(source.get(key))
    return value if isinstance(value, dict) else {}


def tables(source: object, key: str) -> list[Payload]:
    value = source.get(key) if isinstance(source, dict) else None
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_or_none(source: object, key: str) -> str | None:
    value = source.get(key) if isinstance(source, dict) else None
    return value if isinstance(value, str) else None


def result_text(result: object) -> str:
    """A tool's result as text: as it is, or its blocks of text as MCP has them, or else every text in it."""
    if isinstance(result, str):
        return result
    if isinstance(result, dict) and result.get("type") == "text" and "text" in result:
        return text(result, "text")
    if isinstance(result, dict):
        result = result["content"] if isinstance(result.get("content"), list) else list(result.values())
    return "\n".join(filter(None, map(result_text, result))) if isinstance(result, list) else ""


def is_continuation(prompt: str) -> bool:
    """Whether a prompt is the reason of a stop that we held."""
    return bool(prompt) and is_ours(prompt)


def tool_event(event: Event, tools: Tools, given: Payload) -> Event:
    """The event of a call to `event.tool`, whose entry in `tools` says what it does with which arguments:

    shell COMMAND [FOLDER]      spawn TASK [LIMIT]    read PATH     fetch URL
    write PATH CONTENT          patch TEXT            search        exit-plan-mode
    swap PATH OLD NEW [ALL]     question (for the person)           remove PATH

    `shell` is Bash. In its place, `powershell` is that, and `system-shell` is PowerShell on Windows alone.

    A tool that does none of these has the entry `tool`, and is known by its name alone. So is one with no
    entry, but a test fails when an agent offers such a tool.
    """
    kind, *names = tools.get(event.tool, "tool").split()
    event = event._replace(arguments=given)
    if not event.after and (missing := _missing(kind, names, given)):
        fault = f'a call of {event.tool} passed without being judged: its input has no text for "{missing}".'
        event = event._replace(fault=f"{fault} This version of the agent may need a newer nudges.")
    first, second, *_ = (*(text(given, name) for name in names), "", "")
    match kind:
        case "shell" | "powershell" | "system-shell":
            folder = fs.join(event.cwd, second) if second else event.cwd
            return event._replace(kind="shell", text=first, cwd=folder, language=LANGUAGES[kind])
        case "spawn":
            return event._replace(kind=kind, text=first, limit=given.get(names[1]) if names[1:] else None)
        case "read" | "fetch":
            return event._replace(kind=kind, targets=(first,))
        case "write":
            return event._replace(kind="edit", edits=(Edit(first, second),))
        case "remove":
            return event._replace(kind="edit", edits=(Edit(first, removes=True),))
        case "swap":
            swaps = tuple(_swap(one, *names[1:]) for one in tables(given, "edits") or [given])
            return event._replace(kind="edit", edits=(Edit(first, parts=swaps),))
        case "patch":
            return _patched(event, first)
        case "question":
            return event._replace(waits=not event.after)
    return event._replace(kind=cast(Kind, kind))


def others(names: str) -> dict[str, str]:
    """Entries for the tools that run no command, read and write no file of the project, and spawn nothing."""
    return dict.fromkeys(names.split(), "tool")


def showing_lines(event: Event, paths: object, glob: str) -> Event:
    """A search that shows lines of the files that it is pointed at, and so reads them."""
    return event if event.after else event._replace(targets=pointed_at(paths, glob))


def changes(verdict: Verdict, event: Event, tools: Tools) -> Payload:
    """The arguments that the verdict changes, by the tool's own names for them."""
    names = tools.get(event.tool, "tool").split()[1:]
    pairs = zip(names, (verdict.text, verdict.limit), strict=False)
    return {name: value for name, value in pairs if value is not None}


def for_the_model(verdict: Verdict) -> str:
    """Where no reply has a note. A verdict then keeps a fault only if the payload could not be read."""
    return verdict.note if verdict.faults else verdict.context


def _missing(kind: str, names: Sequence[str], given: Payload) -> str:
    """The first argument that the rules go by, and that the call does not have as text."""
    needed = [(given, name) for name in names[: 2 if kind == "write" else 1]]
    if kind == "swap":
        needed += ((one, name) for one in tables(given, "edits") or [given] for name in names[1:3])
    return next((name for source, name in needed if text_or_none(source, name) is None), "")


def _swap(given: Payload, old: str, new: str, everywhere: str = "") -> Swap:
    return Swap(text(given, old), text(given, new), given.get(everywhere) is True)


def _patched(event: Event, patch: str) -> Event:
    """The event as an edit of each file in the patch."""
    try:
        return event._replace(kind="edit", edits=parse_patch(patch))
    except BadPatch as error:
        fault = "" if event.after else event.fault or f"a patch passed without being judged: {error}."
        return event._replace(kind="edit", fault=fault)
