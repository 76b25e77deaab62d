"""Cursor. It has not been run: this follows its documentation, and the runtime in its SDK 1.5.3."""

from nudges.agents.adapter import (
    Adapter,
    Layout,
    as_blocks,
    for_the_model,
    is_continuation,
    is_headless,
)
from nudges.agents.payloads import Payload, decoded, result_text, text
from nudges.agents.tools import changed_input, others, showing_lines, tool_event
from nudges.model.event import NO_SERVER, STOPS, Event, Kind
from nudges.model.verdict import Verdict

STOP_HOLDS = 5  # Its default `loop_limit`.
MCP = "MCP:"
KINDS: dict[str, Kind] = {
    "sessionStart": "session-start",
    "beforeSubmitPrompt": "prompt",
    **dict.fromkeys(("preToolUse", "postToolUse", "postToolUseFailure", "beforeMCPExecution"), "tool"),
    "subagentStart": "subagent-start",
    "subagentStop": "subagent-stop",
    "stop": "stop",
    "preCompact": "pre-compact",
    "sessionEnd": "session-end",
}
SWAP = "swap file_path old_string new_string replace_all"
TOOLS = {
    "Shell": "system-shell command cwd",
    "Read": "read file_path",
    "Write": "write file_path content",
    "StrReplace": SWAP,
    "ApplyPatch": "patch patch",
    "Delete": "remove file_path",
    "Grep": "search",
    "Glob": "search",
    "Fetch": "fetch url",
    "WebFetch": "fetch url",
    # A subagent is judged at its start, since the arguments of Task are not known.
    **others(
        "ComputerUse FetchMcpResource List ListMcpResources ReadLints RecordScreen Task WebSearch "
        "WriteShellStdin"
    ),
}
OTHER_NAMES = {"working_directory": "cwd", "path": "file_path", "contents": "content", "input": "patch"}


def parse(payload: Payload, name: str = "") -> Event | None:
    name = text(payload, "hook_event_name") or name
    if name not in KINDS or payload.get("failure_type") == "permission_denied":
        return None
    kind, roots, prompt = KINDS[name], payload.get("workspace_roots"), text(payload, "prompt")
    if kind == "stop" and payload.get("status") == "error":
        kind = "waiting"
    if kind in STOPS and payload.get("status") in ("aborted", "error"):
        return None
    event = Event(
        kind,
        cwd=result_text(roots[:1]) if isinstance(roots, list) else "",
        session=text(payload, "parent_conversation_id") or text(payload, "conversation_id"),
        subagent_id=text(payload, "parent_tool_call_id"),
        call=text(payload, "tool_use_id"),
        text=prompt or text(payload, "task"),
        after=name.startswith("post"),
        # A held stop's reason comes back as the next prompt.
        automatic=bool(payload.get("loop_count")) or is_continuation(prompt),
        waits=kind == "waiting",
        holds=STOP_HOLDS,
    )
    if kind == "subagent-stop":
        agent = event.subagent_id or text(payload, "subagent_id") or "subagent"
        return event._replace(subagent_id=agent, message=text(payload, "summary"))
    return _tool(event, payload, name) if kind == "tool" else event


def refine(event: Event, payload: Payload) -> Event:
    if event.kind == "prompt":
        return event._replace(headless=is_headless("cursor-agent"))
    if not event.after:
        return event
    result = decoded(payload.get("tool_output"))
    if event.tool.startswith(MCP):
        event = event._replace(result=result)
    return event._replace(output=text(payload, "error_message") or result_text(result))


def render(verdict: Verdict, event: Event, _payload: Payload) -> Payload:
    # Never "allow", and never "ask", which it ignores before a tool.
    if verdict.refusal and event.kind in STOPS:
        return {"followup_message": verdict.refusal}
    if verdict.refusal and event.kind == "prompt":
        return {"continue": False, "user_message": verdict.refusal}
    if verdict.refusal:  # Its local tools give the model `user_message`.
        return {"permission": "deny", "user_message": verdict.refusal, "agent_message": verdict.refusal}
    context = for_the_model(verdict)
    reply: Payload = {"additional_context": context} if context else {}
    if verdict.result is not None:
        reply["updated_mcp_tool_output"] = as_blocks(verdict.result, event)
    if (changed := changed_input(verdict, event)) is not None:  # It merges this with the input.
        given = event.arguments or {}
        reply["updated_input"] = {name: value for name, value in changed.items() if value != given.get(name)}
    return reply


def _tool(event: Event, payload: Payload, name: str) -> Event:
    tool, sent = text(payload, "tool_name"), decoded(payload.get("tool_input"))
    given = sent if isinstance(sent, dict) else {"patch": sent}
    if name == "beforeMCPExecution":
        # Only this event names the server. Its reply takes no text for the model.
        mcp = f"{text(payload, 'mcp_server_name')}__{tool.removeprefix(MCP)}"
        return event._replace(tool=f"mcp__{mcp}", mcp=mcp, arguments=given, can=frozenset({"later"}))
    if tool.startswith(MCP):
        event = event._replace(mcp=NO_SERVER + tool.removeprefix(MCP))
    known = {OTHER_NAMES.get(key, key): value for key, value in given.items()}
    known["cwd"] = known.get("cwd") or payload.get("cwd")
    tools = TOOLS | {"Write": SWAP} if "old_string" in known else TOOLS
    event = tool_event(event._replace(tool=tool), tools, known)
    event = event._replace(arguments=given, in_last_folder=event.kind == "shell" and not known["cwd"])
    if tool == "Grep" and known.get("output_mode") in (None, "content"):
        event = showing_lines(event, known.get("file_path"), text(known, "glob"))
    return event._replace(succeeded=_succeeded(event, payload, name)) if event.after else event


def _succeeded(event: Event, payload: Payload, name: str) -> bool | None:
    """A command that fails has the usual event. One that starts in the background has no exit code."""
    if payload.get("is_interrupt") is True:
        return None
    if name == "postToolUseFailure" or event.kind != "shell":
        return name == "postToolUse"
    result = decoded(payload.get("tool_output"))
    code = result.get("exitCode") if isinstance(result, dict) else None
    return None if code is None else code == 0


ADAPTER = Adapter(
    name="cursor",
    title="Cursor",
    version="",
    parse=parse,
    render=render,
    refine=refine,
    tools=TOOLS,
    layout=Layout(
        events={"preToolUse": False, "postToolUse": True, "postToolUseFailure": True},
        event=("hook_event_name",),
        session=("parent_conversation_id", "conversation_id"),
        context=("parent_tool_call_id", "workspace_roots", "cwd", "tool_input.working_directory"),
        tool=("tool_name",),
        arguments=("tool_input",),
        call=("tool_use_id",),
        results=("tool_output", "error_message"),
        special=("Grep", "Write"),
    ),
    events=KINDS,
    delivers={
        "session-start": "context",
        "prompt": "context block",
        "tool": "context block",
        "shell": "context block input",
        "after-tool": "context failures mcp-result",
        "subagent-start": "context block",
        "stop": "block",
        "subagent-stop": "block message",
        **dict.fromkeys(("pre-compact", "session-end"), "no-reply"),
    },
    runs_claudes_hooks=True,
    loads={"cursor": "start read edit", "AGENTS.md": "launch read edit"},
    mcp_prefix="mcp__",
    shell_folder="unreported",
    marks=("CURSOR_AGENT",),
    project_variable="CURSOR_PROJECT_DIR",
)
