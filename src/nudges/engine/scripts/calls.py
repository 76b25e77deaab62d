"""Any agent's call of a tool, under Claude Code's names and in its shapes, and the way back."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from nudges.engine.facts import Facts
from nudges.engine.matching.edits import fragments
from nudges.model.event import Edit, Event, Kind, Swap

Fields = Mapping[str, Any]

# Claude Code's tools that are of a kind, each with its arguments in the order of `Event.parameters`.
TOOLS: dict[str, tuple[Kind, tuple[str, ...]]] = {
    "Bash": ("shell", ("command",)),
    "PowerShell": ("shell", ("command",)),
    "Monitor": ("shell", ("command",)),
    "Read": ("read", ("file_path",)),
    "Write": ("edit", ("file_path", "content")),
    "Edit": ("edit", ("file_path", "old_string", "new_string", "replace_all")),
    "MultiEdit": ("edit", ()),
    "NotebookEdit": ("edit", ()),
    "Grep": ("search", ("path", "glob")),
    "Glob": ("search", ()),
    "WebFetch": ("fetch", ("url",)),
    "Agent": ("spawn", ("prompt",)),
    "Workflow": ("spawn", ()),
    "ExitPlanMode": ("exit-plan-mode", ()),
}
MCP = "mcp__"


class Call(NamedTuple):
    tool: str
    input: Fields
    other_names: tuple[str, ...] = ()  # For an MCP tool: how else Claude Code may spell it.


def is_claudes_own(event: Event) -> bool:
    return event.agent == "claude" and event.payload is not None


def of(event: Event, facts: Facts) -> list[Call]:
    """There is one for each file of a patch, and for each URL."""
    given = event.arguments or {}
    if is_claudes_own(event):
        return [Call(event.tool, {**given, "command": event.text} if event.kind == "shell" else given)]

    def whole(path: str) -> str:
        return facts.places(path)[0].path

    match event.kind:
        case "shell":
            return [Call("Bash", {"command": event.text, **_some(given, "description")})]
        case "read":
            window = _some(given, "offset", "limit")
            return [Call("Read", {"file_path": whole(path), **window}) for path in event.targets]
        case "edit":
            left = (edit for edit in event.edits if not (edit.removes and event.after))
            return [_of_edit(edit, whole(edit.path)) for edit in left]
        case "search":
            return [_of_search(event)]
        case "fetch":
            return [
                Call("WebFetch", {"url": url, "prompt": given.get("prompt", "")}) for url in event.targets
            ]
        case "spawn":
            usual = {"prompt": event.text, "description": "", "subagent_type": "general-purpose"}
            return [Call("Agent", usual | _some(given, "description", "subagent_type"))]
        case "exit-plan-mode":
            return [Call("ExitPlanMode", {"plan": given.get("plan") or event.message or ""})]
    if event.mcp:
        name, *others = dict.fromkeys(_spellings(event.mcp))
        return [Call(name, given, tuple(others))]
    return [Call(event.counterpart or event.tool, given)]


def response(call: Call, event: Event, facts: Facts) -> object:
    """What the tool gave back, with the fields that can be known."""
    output, given = event.output or "", call.input
    match call.tool:
        case "Bash":
            return {"stdout": output.rstrip("\n"), "stderr": "", "interrupted": False, "isImage": False}
        case "Read":
            return {"type": "text", "file": {"filePath": given["file_path"], "content": output}}
        case "Write":
            kind = "create" if facts.is_new(given["file_path"]) else "update"
            return {"type": kind, "filePath": given["file_path"], "content": given["content"]}
        case "Edit":
            old, new = given["old_string"], given["new_string"]
            return {"filePath": given["file_path"], "oldString": old, "newString": new}
        case "Grep":
            return {"mode": "content", "content": output}
        case "Glob":
            return {"filenames": output.splitlines()}
        case "Agent":
            return {"status": "completed", "content": [{"type": "text", "text": output}]}
    return [{"type": "text", "text": output}] if event.mcp else output


def text_of(call: Call, result: Any) -> str | None:
    """The way back from `response`. None if the result does not have that shape."""
    try:
        match call.tool:
            case "Bash":
                parts = [result["stdout"], result.get("stderr", "")]
            case "Read":
                parts = [result["file"]["content"]]
            case "Glob":
                parts = result["filenames"]
            case _:
                content = result["content"] if isinstance(result, dict) else result
                parts = [content] if isinstance(content, str) else [block["text"] for block in content]
        return "\n".join(filter(None, parts))
    except (LookupError, TypeError, AttributeError):
        return None


def is_changed(call: Call, new: Fields, event: Event) -> bool:
    """Other agents have nothing in place of a further argument, such as a command's `description`."""
    if is_claudes_own(event) or call.tool not in TOOLS:
        return new != call.input
    return bool(_changed_names(call, new))


def with_input(event: Event, call: Call, new: Fields) -> Event | None:
    """The event as it is with that input. None if the agent's own tool cannot be given it."""
    arguments = dict(new) if is_claudes_own(event) or call.tool not in TOOLS else _own(event, call, new)
    if arguments is None or "input" not in event.can:
        return None
    event = event._replace(arguments=arguments)
    match call.tool:
        case "Bash" | "PowerShell" | "Monitor":
            return event._replace(text=new.get("command", ""))
        case "Agent":
            return event._replace(text=new["prompt"])
        case "Read" | "WebFetch":
            return event._replace(targets=(new[TOOLS[call.tool][1][0]],))
        case "Write":
            return event._replace(edits=(Edit(new["file_path"], new["content"]),))
        case "Edit":
            swap = Swap(new["old_string"], new["new_string"], new.get("replace_all") is True)
            return event._replace(edits=(Edit(new["file_path"], parts=(swap,)),))
    return event


def lacking(call: Call, new: Fields) -> str:
    """An argument that the tool needs as text, and that the new input has lost."""
    names = TOOLS[call.tool][1] if call.tool in TOOLS and call.tool != "Grep" else ()
    lost = (name for name in names if isinstance(call.input.get(name), str))
    return next((name for name in lost if not isinstance(new.get(name), str)), "")


def _changed_names(call: Call, new: Fields) -> list[str]:
    names = (*TOOLS[call.tool][1], "pattern")
    return [name for name in names if new.get(name, False) != call.input.get(name, False)]


def _own(event: Event, call: Call, new: Fields) -> dict[str, Any] | None:
    arguments = dict(event.arguments or {})
    own_names = dict(zip(TOOLS[call.tool][1], event.parameters, strict=False))
    if "pattern" in arguments:
        own_names["pattern"] = "pattern"
    for name in _changed_names(call, new):
        # A tool that takes a list of edits, or its URLs in a prompt, has no place for the value.
        if name not in own_names or (call.input.get(name) and own_names[name] not in arguments):
            return None
        arguments[own_names[name]] = new.get(name)
    return arguments


def _of_edit(edit: Edit, path: str) -> Call:
    """Claude Code has no tool that deletes. So that a guard on a file holds, it is shown the file emptied."""
    if edit.removes or edit.content is not None:
        return Call("Write", {"file_path": path, "content": edit.content or ""})
    first, *others = edit.parts or [Swap("", "")]
    if others or not isinstance(first, Swap):
        joined = fragments(edit)
        first = Swap(joined.before, joined.after or "")
    swap = {"old_string": first.old, "new_string": first.new, "replace_all": first.everywhere}
    return Call("Edit", {"file_path": path, **swap})


def _of_search(event: Event) -> Call:
    given = event.arguments or {}
    pattern = {"pattern": given.get("pattern", "*")}
    if not (event.parameters or event.tool == "Grep"):
        folder = given.get("path") or given.get("dir_path")
        return Call("Glob", pattern | ({"path": folder} if folder else {}))
    named = zip(TOOLS["Grep"][1], event.parameters, strict=False)
    return Call("Grep", pattern | {name: given[own] for name, own in named if given.get(own)})


def _spellings(name: str) -> Iterator[str]:
    """Some agents put one underscore between a server's name and its tool's, and some replace dashes."""
    gaps = list(re.finditer("__", name)) or list(re.finditer("_", name)) or list(re.finditer("-", name))
    for gap in gaps:
        server, tool = name[: gap.start()], name[gap.end() :]
        for one in (server, server.replace("_", "-")):
            yield from (f"{MCP}{one}__{tool}", f"{MCP}{one}__{tool.replace('_', '-')}")
    if not gaps:
        yield name


def _some(given: Fields, *names: str) -> dict[str, Any]:
    return {name: given[name] for name in names if given.get(name) is not None}
