"""What a script gets on its standard input and in its environment."""

from collections.abc import Sequence
from typing import Any

from nudges.engine import stops
from nudges.engine.context import Context
from nudges.engine.facts import PROJECT_VARIABLE, Script
from nudges.engine.hit import Hit
from nudges.engine.scripts import calls
from nudges.engine.scripts.calls import Call
from nudges.model.event import TOOLS, Edit, Event
from nudges.model.rule import Rule

# By kind, Claude Code's name for an event that is not about a tool, and the field that a matcher is for.
MOMENTS = {
    "session-start": ("SessionStart", "source"),
    "prompt": ("UserPromptSubmit", ""),
    "stop": ("Stop", ""),
    "subagent-start": ("SubagentStart", "agent_type"),
    "subagent-stop": ("SubagentStop", "agent_type"),
    "pre-compact": ("PreCompact", "trigger"),
    "compact": ("PostCompact", "trigger"),
    "waiting": ("Notification", "notification_type"),
    "session-end": ("SessionEnd", "reason"),
}
REASONS = ("clear", "resume", "logout", "prompt_input_exit")  # Of a session's end. Any other is "other".
# To Claude Code, these have not failed when they exit 1.
ANSWERING = ("grep", "rg", "diff", "find", "test", "[")


def seen_by(hit: Hit, context: Context) -> Event:
    """The event for the script. Files that a rule has found behind a command are a read or an edit."""
    event, facts = context.as_it_stands(), context.facts
    if not (hit.files and event.kind in TOOLS):
        return event
    paths = tuple(place.path for place in hit.files)
    if event.kind == "edit":
        return event._replace(edits=tuple(one for one in event.edits if _is_among(one, paths, context)))
    if event.kind == "read":
        return event
    event = event._replace(text="", arguments=None, parameters=(), payload=None, result=None, output=None)
    if not event.after:
        return event._replace(kind="read", targets=paths)
    edits = tuple(Edit(path, text) for path in paths if (text := facts.read(path)) is not None)
    return event._replace(kind="edit", edits=edits, succeeded=True)


def name_of(event: Event, context: Context) -> str:
    if event.payload and calls.is_claudes_own(event):
        return str(event.payload["hook_event_name"])
    if event.kind == "waiting" and event.succeeded is False:
        return "StopFailure"
    if event.kind in MOMENTS:
        return MOMENTS[event.kind][0]
    if not event.after:
        return "PreToolUse"
    commands = context.shell.line.commands if context.shell and event.status == 1 else ()
    is_answer = bool(commands and commands[-1].layers) and commands[-1].innermost.scope in ANSWERING
    return "PostToolUseFailure" if event.succeeded is False and not is_answer else "PostToolUse"


def subject(event: Event, context: Context) -> str:
    """What a matcher is compared with, at an event that is not about a tool."""
    return str(_of_moment(event, context)[MOMENTS[event.kind][1]])


def script(rule: Rule, event: Event, chosen: Sequence[Call], context: Context) -> Script:
    """`chosen` are the calls that it is for, if the event is about a tool."""
    common = _common(event, context)
    if event.kind in MOMENTS:
        inputs = [common if calls.is_claudes_own(event) else common | _of_moment(event, context)]
    else:
        inputs = [common | _of_call(call, common["hook_event_name"], event, context) for call in chosen]
    variables = {
        **dict(rule.handler.variables if rule.handler else ()),
        PROJECT_VARIABLE: context.facts.area.root,
        "CLAUDECODE": "1",
        "CLAUDE_CODE_SESSION_ID": event.session,
    }
    if event.kind == "session-start" and not calls.is_claudes_own(event):
        variables["CLAUDE_ENV_FILE"] = "/dev/null"  # No hook of ours can set variables for an agent's shell.
    return Script(tuple(inputs), variables)


def _is_among(edit: Edit, paths: Sequence[str], context: Context) -> bool:
    return any(place.path in paths for place in context.facts.places(edit.path))


def _common(event: Event, context: Context) -> dict[str, Any]:
    if event.payload and calls.is_claudes_own(event):
        return dict(event.payload)
    sent = event.payload or {}
    return {
        "session_id": event.session,
        # A script would not understand another agent's.
        "transcript_path": sent.get("transcript_path", "") if event.agent == "claude" else "",
        "cwd": event.cwd,
        "permission_mode": sent.get("permission_mode", "default"),
        "hook_event_name": name_of(event, context),
        **(_of_subagent(event) if event.subagent_id else {}),
    }


def _of_subagent(event: Event) -> dict[str, Any]:
    sent = event.payload or {}
    kind = sent.get("agent_type") or "default"
    return {
        "agent_id": event.subagent_id or sent.get("agent_id", "subagent"),
        "agent_type": "general-purpose" if kind == "default" else kind,
    }


def _of_moment(event: Event, context: Context) -> dict[str, Any]:
    """Where other agents know a field, they mostly have Claude Code's name for it."""
    sent = event.payload or {}
    match event.kind:
        case "session-start":
            return {"source": event.source}
        case "prompt":
            return {"prompt": event.text}
        case "stop":
            return _of_stop(event, context)
        case "subagent-start":
            return _of_subagent(event)
        case "subagent-stop":
            return _of_subagent(event) | _of_stop(event, context) | {"agent_transcript_path": ""}
        case "pre-compact" | "compact":
            return {"trigger": sent.get("trigger", "auto"), "custom_instructions": None}
        case "waiting":
            message = sent.get("message") or "The agent needs your permission"
            return {"message": message, "notification_type": "permission_prompt"}
    return {"reason": sent["reason"] if sent.get("reason") in REASONS else "other"}


def _of_stop(event: Event, context: Context) -> dict[str, Any]:
    """Not every agent says whether a stop was held back before."""
    session = context.session
    was_held = bool(stops.earlier_holds(session)) if stops.can_count(session) else event.automatic
    is_active = was_held or (event.automatic and event.kind == "stop")
    return {"stop_hook_active": is_active, "last_assistant_message": event.message or ""}


def _of_call(call: Call, name: str, event: Event, context: Context) -> dict[str, Any]:
    fields = {"tool_name": call.tool, "tool_input": call.input, "tool_use_id": event.call}
    if calls.is_claudes_own(event) or not event.after:
        return fields
    if name == "PostToolUse":
        return fields | {"tool_response": calls.response(call, event, context.facts)}
    first_line = f"Exit code {event.status}\n" if event.status else ""
    return fields | {"error": first_line + (event.output or "").rstrip("\n"), "is_interrupt": False}
