"""What the agents share whose settings follow Claude Code's."""

from nudges.agents.payloads import Payload

EVENTS = (
    *("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PermissionRequest", "Stop"),
    *("SubagentStart", "SubagentStop", "PostCompact"),
)


def probe(arguments: Payload, cwd: str, event: str = "PreToolUse", tool: str = "Bash") -> Payload:
    return {
        "hook_event_name": event,
        "session_id": "doctor",
        "cwd": cwd,
        "tool_name": tool,
        "tool_input": arguments,
    }
