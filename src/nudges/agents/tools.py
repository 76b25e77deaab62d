"""From a call of an agent's tool to an event, by that agent's table of tools."""

from collections.abc import Mapping, Sequence
from typing import cast

from nudges.agents.patch import BadPatch, parse_patch
from nudges.agents.payloads import Payload, tables, text, text_or_none
from nudges.agents.search import pointed_at, sought
from nudges.model.event import Edit, Event, Kind, Swap
from nudges.model.verdict import Verdict
from nudges.system import SHELL_LANGUAGE, fs

Tools = Mapping[str, str]  # `tool_event` explains the entries.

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


def tool_event(event: Event, tools: Tools, given: Payload) -> Event:
    """The event of a call to `event.tool`, whose entry in `tools` says what it does with which arguments:

    shell COMMAND [FOLDER]      spawn TASK [LIMIT]    read PATH     fetch URL
    write PATH CONTENT          patch TEXT            exit-plan-mode
    swap PATH OLD NEW [ALL]     question (for the person)           remove PATH
    search [PATHS GLOB], with those arguments if it can show lines of files

    `shell` is Bash. In its place, `powershell` is that, and `system-shell` is PowerShell on Windows alone.

    A tool that does none of these has the entry `tool`, and is known by its name alone. So is one with no
    entry, but a test fails when an agent offers such a tool.
    """
    kind, *names = tools.get(event.tool, "tool").split()
    event = event._replace(arguments=given, parameters=() if kind == "patch" else tuple(names))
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
        case "search":
            return event._replace(kind=kind, sought=sought(event.tool, given))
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


def changed_input(verdict: Verdict, event: Event) -> Payload | None:
    """The tool's whole input as the verdict has it. None if that is the event's own."""
    pairs = zip(event.parameters, (verdict.text, verdict.limit), strict=False)
    changes = {name: value for name, value in pairs if value is not None}
    if verdict.arguments is not None:
        return {**verdict.arguments, **changes}
    return {**(event.arguments or {}), **changes} if changes else None


def _missing(kind: str, names: Sequence[str], given: Payload) -> str:
    """The first argument that the rules go by, and that the call does not have as text."""
    if kind == "search":  # Its arguments are optional.
        return ""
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
