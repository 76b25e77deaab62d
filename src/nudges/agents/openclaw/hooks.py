"""OpenClaw, through bridge/.

A payload is a hook's `event` and `ctx`, and what they leave out: the plugin's `config`, the `workspace`,
and for a subagent the `parent` session. The reply is what that hook returns to OpenClaw.
"""

import json

from nudges.agents.adapter import Adapter, Layout, as_blocks, is_continuation
from nudges.agents.payloads import Payload, result_text, table, tables, text, text_or_none
from nudges.agents.tools import changed_input, others, tool_event
from nudges.model.event import Event, Kind
from nudges.model.verdict import Verdict
from nudges.projects.project import Source

REVISIONS = 3
KINDS: dict[str, Kind] = {
    "session_start": "session-start",
    "before_prompt_build": "prompt",
    "before_tool_call": "tool",
    "after_tool_call": "tool",
    "tool_result_middleware": "tool",
    "before_agent_finalize": "stop",
    "before_compaction": "pre-compact",
    "after_compaction": "compact",
    "session_end": "session-end",
}
TOOLS = {
    "exec": "system-shell command workdir",
    "read": "read path",
    "write": "write path content",
    "edit": "swap path oldText newText",
    "apply_patch": "patch input",
    "ls": "search",
    "web_fetch": "fetch url",
    "sessions_spawn": "spawn task runTimeoutSeconds",
    "ask_user": "question",
    # Some of these act on paired devices or in the person's terminals, which are no part of the project.
    **others(
        "agents_list agents_wait automations browser canvas conversations_list conversations_send "
        "conversations_turn create_goal dashboard dir_fetch dir_list file_fetch file_write gateway get_goal "
        "message mobile_ui node_inference nodes openclaw plugins portal process progress_card secrets "
        "session_status sessions sessions_history sessions_list sessions_search sessions_send sessions_yield "
        "skill_workshop subagents talk_voice terminal theme tool_call tool_describe tool_search transcripts "
        "tts update_goal web_search"
    ),
}
INNER_CALL = "tool_search_code:"  # How the id starts of a call made through `tool_call` or Code Mode.
REVISION = "Before accepting the previous final answer"
WORKERS = ("subagent", "acp", "cron", "hook")
DIRECT, GROUPS = ("direct", "dm"), ("group", "channel")


def parse(payload: Payload, name: str = "") -> Event | None:
    if name not in KINDS:
        return None
    given, context = table(payload, "event"), table(payload, "ctx")
    own, key = text(context, "sessionId"), text(context, "sessionKey").lower().split(":")[2:]
    is_worker = any(part in WORKERS for part in key[:-1])
    event = Event(
        KINDS[name],
        cwd=text(context, "workspaceDir") or text(payload, "workspace") or text(given, "cwd"),
        session=text(payload, "parent") or own,
        subagent_id=own if is_worker else "",
        turn=text(context, "runId"),
        chat="" if is_worker else _chat(key),
        origin="resumed" if given.get("resumedFrom") else "",
        holds=REVISIONS,
        message=text_or_none(given, "lastAssistantMessage"),
    )
    if event.kind == "tool":
        return _tool(event._replace(after=name != "before_tool_call"), given, name)
    if event.kind == "prompt":
        prompt = text(given, "prompt")
        return event._replace(text=prompt, automatic=not _is_typed(prompt, context))
    if is_worker and event.kind == "stop":
        return event._replace(kind="subagent-stop")
    return None if is_worker and event.kind in ("session-start", "session-end") else event


def render(verdict: Verdict, event: Event, payload: Payload) -> Payload:
    if verdict.faults:  # Left in the verdict only when the payload could not be read at all.
        return {"unjudged": True}
    if verdict.refusal:
        return _refusal(verdict.refusal, event)
    reply: Payload = {}
    if (changed := changed_input(verdict, event)) is not None:
        reply["params"] = changed
    if verdict.question:
        answers = ["allow-once", "deny"]
        reply["requireApproval"] = {
            "title": "nudges",
            "description": verdict.question,
            "allowedDecisions": answers,
        }
    if event.after and (verdict.hints or verdict.result is not None):
        changed_result = as_blocks(verdict.result, event)
        result = (
            changed_result if isinstance(changed_result, dict) else table(table(payload, "event"), "result")
        )
        hints = [{"type": "text", "text": verdict.context}] if verdict.hints else []
        return {"result": result | {"content": [*tables(result, "content"), *hints]}}
    # Before a call, a hint is only ever the news of a crash, which must not displace the question.
    if not verdict.hints or event.tool:
        return reply
    return {"prependContext" if event.kind == "prompt" else "appendSystemContext": verdict.context}


def source(payload: Payload) -> Source:
    config = payload.get("config")
    written = json.dumps({} if config is None else config)
    return Source("OpenClaw's plugins.entries.nudges.config", "headcrab", personal=True, text=written)


def _is_typed(prompt: str, context: Payload) -> bool:
    """Revisions, heartbeats and the reports of subagents arrive as prompts too."""
    if not prompt or prompt.startswith(REVISION) or is_continuation(prompt):
        return False
    sender = text(table(context, "inputProvenance"), "kind")
    return sender in ("", "external_user") and text(context, "trigger") in ("", "user")


def _refusal(reason: str, event: Event) -> Payload:
    if event.tool:
        return {"block": True, "blockReason": reason}
    if event.kind == "prompt":  # The bridge returns this from before_agent_run, which comes next.
        return {"outcome": "block", "reason": "nudges", "message": reason}
    return {"action": "revise", "reason": reason}


def _chat(key: list[str]) -> str:
    """From the parts of a session key after `agent:<name>`: `main`, or `[channel:[account:]]direct:<id>`."""
    if key[:2] in (["main"], ["main", "thread"]):
        return "dm:"
    for position, part in enumerate(key[:3]):
        if part in GROUPS:
            break
        if part in DIRECT and (peer := ":".join(key[position + 1 :]).partition(":thread:")[0]):
            return f"dm:{peer}"
    return ""


def _tool(event: Event, given: Payload, name: str) -> Event | None:
    tool, call = text(given, "toolName"), text(given, "toolCallId")
    arguments = table(given, "params") or table(given, "args")
    # Code Mode's JavaScript comes as `exec` too. Only before the call is it marked.
    is_code = "code" in arguments if event.after else given.get("toolKind") == "code_mode_exec"
    # What a wrapper calls is judged under its own name. Its own result has the hints and the masks.
    if tool == "tool_call" or (tool == "exec" and is_code):
        return event._replace(result=given.get("result")) if name == "tool_result_middleware" else None
    if name == "after_tool_call":
        if not call.startswith(INNER_CALL):
            return None  # The middleware has seen this one.
        was_blocked = table(table(given, "result"), "details").get("status") == "blocked"
        if was_blocked or is_continuation(text(given, "error")):
            return None  # It never ran, so it has neither failed nor changed anything.
        event = event._replace(can=frozenset({"later"}))
    event = tool_event(event._replace(tool=tool, call=call), TOOLS, arguments)
    return _with_result(event, given) if event.after else event


def _with_result(event: Event, given: Payload) -> Event:
    result = table(given, "result")
    event = event._replace(result=result)
    said, details = result_text(result.get("content")), table(result, "details")
    if isinstance(code := details.get("exitCode"), int):
        said = said.removesuffix(f"(Command exited with code {code})")
        return event._replace(succeeded=code == 0, status=code, output="" if said == "(no output)" else said)
    if event.kind == "shell":  # It was refused, or goes on in the background.
        return event._replace(output=said)
    return event._replace(succeeded=not (given.get("isError") or given.get("error")), output=said)


ADAPTER = Adapter(
    name="openclaw",
    title="OpenClaw",
    version="2026.9.6",
    parse=parse,
    render=render,
    tools=TOOLS,
    layout=Layout(
        events={"before_tool_call": False, "after_tool_call": True, "tool_result_middleware": True},
        session=("parent", "ctx.sessionId"),
        context=(
            "ctx.sessionId",
            "ctx.sessionKey",
            "ctx.runId",
            "ctx.workspaceDir",
            "workspace",
            "event.cwd",
            "config",
        ),
        tool=("event.toolName",),
        arguments=("event.params", "event.args"),
        call=("event.toolCallId",),
        results=("event.result",),
        special=("edit",),
    ),
    source=source,
    events=KINDS,
    mcp_separator="__",
    delivers={
        "session-start": "context resume",
        "prompt": "context block",
        "tool": "context later block ask input",
        "spawn": "context later block ask input limit",
        "after-tool": "context failures result failed-result",
        "stop": "block if-harmless message",
        "subagent-stop": "block if-harmless message",
        **dict.fromkeys(("pre-compact", "compact", "session-end"), "no-reply"),
    },
    counterparts={"ask_user": "AskUserQuestion", "web_search": "WebSearch"},
    marks=("OPENCLAW_SHELL",),
)
