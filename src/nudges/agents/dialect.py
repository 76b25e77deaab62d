"""The hook dialect that Claude Code began and Codex speaks too."""

from nudges.agents.adapter import Layout
from nudges.agents.payloads import Payload, text
from nudges.agents.tools import changed_input
from nudges.model.event import Event, Kind
from nudges.model.verdict import Verdict

KINDS: dict[str, Kind] = {
    "SessionStart": "session-start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "tool",
    "PostToolUse": "tool",
    "PostToolUseFailure": "tool",
    "PermissionRequest": "waiting",
    "Notification": "waiting",
    "Stop": "stop",
    "StopFailure": "waiting",
    "SessionEnd": "session-end",
    "SubagentStart": "subagent-start",
    "SubagentStop": "subagent-stop",
    "PreCompact": "pre-compact",
    "PostCompact": "compact",
}
LAYOUT = Layout(
    events={"PreToolUse": False, "PostToolUse": True, "PostToolUseFailure": True},
    event=("hook_event_name",),
    session=("session_id",),
    context=("agent_id", "cwd"),
    tool=("tool_name",),
    arguments=("tool_input",),
    call=("tool_use_id",),
    results=("tool_response", "error"),
)
ORIGINS = {"resume": "resumed", "fork": "resumed", "clear": "cleared", "compact": "compacted"}


def envelope(payload: Payload, turn_field: str) -> Event | None:
    """The event, except for what depends on the tool."""
    name = text(payload, "hook_event_name")
    if name not in KINDS:
        return None
    kind = KINDS[name]
    return Event(
        kind,
        cwd=text(payload, "cwd"),
        session=text(payload, "session_id"),
        subagent_id=text(payload, "agent_id"),
        turn=text(payload, turn_field),
        tool=text(payload, "tool_name") if kind == "tool" else "",
        call=text(payload, "tool_use_id"),
        text=text(payload, "prompt"),
        after=name.startswith("PostToolUse"),
        origin=ORIGINS.get(text(payload, "source"), ""),
        automatic=payload.get("stop_hook_active") is True,
        waits=kind == "waiting",
        message=text(payload, "last_assistant_message") if "last_assistant_message" in payload else None,
    )


def is_from_vscode(payload: Payload) -> bool:
    """It speaks this dialect, whichever agent's entry it runs."""
    is_its_transcript = "copilot-chat" in text(payload, "transcript_path").lower()
    return "timestamp" in payload and (is_its_transcript or "__vscode-" in text(payload, "tool_use_id"))


def with_event_name(payload: Payload, moment: str) -> Payload:
    """For a hook command that serves one moment, and so needs no event's name in its payload."""
    # A plan ends with a tool in Claude Code, and with a stop in Codex.
    plan_ends_by = "PreToolUse" if "tool_name" in payload else "Stop"
    name = next((name for name, kind in KINDS.items() if kind == moment), plan_ends_by)
    return {"hook_event_name": name, **payload}


def question_and_input(verdict: Verdict, event: Event) -> Payload:
    """For a call that goes on. It never has "allow", which would skip the user's approval."""
    fields: Payload = {}
    if verdict.question:
        fields |= {"permissionDecision": "ask", "permissionDecisionReason": verdict.question}
    if (changed := changed_input(verdict, event)) is not None:
        fields["updatedInput"] = changed
    return fields


def reply(verdict: Verdict, payload: Payload, for_the_call: Payload) -> Payload:
    """`for_the_call` is what the agent adds for a call that goes on. Codex rejects any other field."""
    name = text(payload, "hook_event_name")
    top: Payload = {"systemMessage": verdict.note} if verdict.note else {}
    specific: Payload = {"additionalContext": verdict.context} if verdict.hints else {}
    if name == "PreToolUse":
        denial = {"permissionDecision": "deny", "permissionDecisionReason": verdict.refusal}
        specific |= denial if verdict.refusal else for_the_call
    elif verdict.refusal:
        top |= {"decision": "block", "reason": verdict.refusal}
    else:
        specific |= for_the_call
    if specific:
        top["hookSpecificOutput"] = {"hookEventName": name, **specific}
    return top
