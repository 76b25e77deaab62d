"""Claude Code."""

from __future__ import annotations

import os

from nudges.core.event import Edit, Event, Swap
from nudges.harnesses import Harness, dialect, table, tables, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nudges.core.verdict import Verdict
    from nudges.harnesses import Payload

STOP_HOLDS = 8
REWRITABLE = {"shell": "command", "spawn": "prompt"}
QUESTIONS = ("permission_prompt", "elicitation_dialog")


def parse(payload: Payload, _name: str = "") -> Event | None:
    event = dialect.envelope(payload, "prompt_id")
    if event is None:
        return None
    if event.kind == "tool":
        return _tool(event, payload)
    if event.kind == "prompt":
        # The end of a background task arrives as a prompt.
        return event.replace(automatic=event.text.startswith("<task-notification>"), headless=_headless())
    if event.kind == "stop" and any(map(_is_running_agent, tables(payload, "background_tasks"))):
        return event.replace(kind="pause")
    if event.kind == "subagent-stop" and payload.get("agent_type") == "":
        return None  # Compaction, which is run as a subagent.
    if "notification_type" in payload and payload["notification_type"] not in QUESTIONS:
        return None
    cap = os.environ.get("CLAUDE_CODE_STOP_HOOK_BLOCK_CAP", "")
    return event.replace(holds=int(cap) if cap.isdecimal() else STOP_HOLDS)


def render(verdict: Verdict, event: Event, payload: Payload) -> Payload:
    # Never "allow": here that would skip the user's approval.
    extra: Payload = {}
    if verdict.question:
        extra |= {"permissionDecision": "ask", "permissionDecisionReason": verdict.question}
    if verdict.text is not None:
        extra["updatedInput"] = {**table(payload, "tool_input"), REWRITABLE[event.kind]: verdict.text}
    return dialect.reply(verdict, payload, extra)


def _tool(event: Event, payload: Payload) -> Event:
    given = table(payload, "tool_input")
    path = text(given, "file_path")
    match event.tool:
        case "Bash":
            return event.replace(kind="shell", text=text(given, "command"), succeeded=_succeeded(payload))
        case "Read":
            return event.replace(kind="read", targets=(path,))
        case "Write":
            return event.replace(kind="edit", edits=(Edit(path, text(given, "content")),))
        case "Edit" | "MultiEdit":
            swaps = tuple(
                Swap(text(one, "old_string"), text(one, "new_string"), one.get("replace_all") is True)
                for one in tables(given, "edits") or [given]
            )
            return event.replace(kind="edit", edits=(Edit(path, parts=swaps),))
        case "NotebookEdit":
            cell = "" if given.get("edit_mode") == "insert" else text(given, "cell_id")
            edit = Edit(text(given, "notebook_path"), text(given, "new_source"), cell=cell)
            return event.replace(kind="edit", edits=(edit,))
        case "Grep" | "Glob":
            return event.replace(kind="search")
        case "WebFetch":
            return event.replace(kind="fetch", targets=(text(given, "url"),))
        case "Agent" | "Task":
            return event.replace(kind="spawn", text=text(given, "prompt"))
        case "ExitPlanMode":
            return event.replace(kind="exit-plan-mode")
    return event.replace(waits=event.tool == "AskUserQuestion" and not event.after)


def _succeeded(payload: Payload) -> bool | None:
    if payload.get("hook_event_name") == "PostToolUseFailure":
        return False
    response = table(payload, "tool_response")
    # A command sent to the background is reported when it starts.
    unfinished = table(payload, "tool_input").get("run_in_background") or response.get("backgroundTaskId")
    return None if unfinished or response.get("interrupted") else True


def _is_running_agent(task: Payload) -> bool:
    # A background shell, such as a development server, may never end; the turn is over without it.
    return task.get("status") == "running" and task.get("type") == "subagent"


def _headless() -> bool:
    attended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED")
    return attended == "0" if attended else os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")


HARNESS = Harness(
    name="claude",
    title="Claude Code",
    version="2.1.358",
    parse=parse,
    render=render,
    delivers={
        "session-start": "context note",
        "prompt": "context block note optimize",
        "tool": "context block ask input note",
        "after-tool": "context note",
        "exit-plan-mode": "context block ask note",
        "stop": "block note",
        "subagent-stop": "block note",
    },
    marks=("CLAUDECODE", "AI_AGENT"),
    project_variable="CLAUDE_PROJECT_DIR",
    nested=(
        *("claude", "-p", "--no-session-persistence", "--strict-mcp-config"),
        *("--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob"),
    ),
)
