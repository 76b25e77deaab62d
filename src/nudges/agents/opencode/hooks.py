"""OpenCode, through bridge.js.

A payload is a hook's arguments, and what they leave out: the `directory`, for a subagent the `parent`
session, for a prompt whether the run is `headless`, and for a stop the last `message` and whether the turn
was `continued`. OpenCode's hooks return nothing, so the reply is in words of our own.
"""

from nudges.agents.adapter import Adapter, Layout, as_blocks, is_continuation
from nudges.agents.payloads import Payload, result_text, table, tables, text, text_or_none
from nudges.agents.tools import changed_input, others, showing_lines, tool_event
from nudges.model.event import Event, Kind
from nudges.model.verdict import Verdict

KINDS: dict[str, Kind] = {
    "session.created": "session-start",
    "chat.message": "prompt",
    "tool.execute.before": "tool",
    "tool.execute.after": "tool",
    "session.idle": "stop",
    "experimental.session.compacting": "pre-compact",
    "session.compacted": "compact",
    "dispose": "session-end",
    "permission.asked": "waiting",
    "session.error": "waiting",
}
TOOLS = {
    "bash": "system-shell command workdir",
    "read": "read filePath",
    "write": "write filePath content",
    "edit": "swap filePath oldString newString replaceAll",
    "apply_patch": "patch patchText",
    "grep": "search path include",
    "glob": "search",
    "webfetch": "fetch url",
    "task": "spawn prompt",
    "plan_exit": "exit-plan-mode",
    "question": "question",
    **others("skill todowrite"),
}


def parse(payload: Payload, name: str = "") -> Event | None:
    if name not in KINDS:
        return None
    about = table(payload, "input") or table(table(payload, "event"), "properties")
    if text(table(about, "error"), "name") == "MessageAbortedError":  # The person cut the turn short.
        return None
    info, output = table(about, "info"), table(payload, "output")
    own, parent = text(about, "sessionID"), text(payload, "parent") or text(info, "parentID")
    event = Event(
        KINDS[name],
        cwd=text(payload, "directory") or text(info, "directory"),
        session=parent or own,
        subagent_id=own if parent else "",
        tool=text(about, "tool"),
        call=text(about, "callID"),
        after=name == "tool.execute.after",
        automatic=payload.get("continued") is True,
        waits=KINDS[name] == "waiting",
        succeeded=False if name == "session.error" else None,
        message=text_or_none(payload, "message"),
    )
    if event.kind == "tool":
        given = table(about if event.after else output, "args")
        event = tool_event(event, TOOLS, given)
        if event.tool == "grep":
            event = showing_lines(event, given.get("path"), text(given, "include"))
        return _with_result(event, output) if event.after else event
    if event.kind == "prompt":
        typed = [text(part, "text") for part in tables(output, "parts") if not part.get("synthetic")]
        prompt = "\n".join(filter(None, typed))
        return event._replace(
            text=prompt,
            automatic=not typed or is_continuation(prompt),
            headless=payload.get("headless") is True,
        )
    if parent and event.kind == "stop":
        return event._replace(kind="subagent-stop")
    return None if parent and event.kind == "session-start" else event


def render(verdict: Verdict, event: Event, _payload: Payload) -> Payload:
    result = verdict.result
    if isinstance(result, str):
        is_from_mcp = isinstance(event.result, dict) and "content" in event.result
        result = as_blocks(result, event) if is_from_mcp else {"output": result}
    reply = {
        "refusal": verdict.refusal,
        "args": changed_input(verdict, event),
        "result": result,
        "context": verdict.context,
        "note": verdict.note,
    }
    return {key: value for key, value in reply.items() if value}


def _with_result(event: Event, result: Payload) -> Event:
    event = event._replace(result=result)
    if event.kind != "shell":  # One that fails has no such event.
        said = result_text(result.get("content") or result.get("output"))
        return event._replace(succeeded=result.get("isError") is not True, output=said)
    code = table(result, "metadata").get("exit")
    said = text(result, "output")
    event = event._replace(output="" if said == "(no output)" else said)
    return event._replace(succeeded=code == 0, status=code) if isinstance(code, int) else event


ADAPTER = Adapter(
    name="opencode",
    title="OpenCode",
    version="1.19.5",
    parse=parse,
    render=render,
    tools=TOOLS,
    layout=Layout(
        events={"tool.execute.before": False, "tool.execute.after": True},
        session=("parent", "input.sessionID"),
        context=("input.sessionID", "directory"),
        tool=("input.tool",),
        arguments=("input.args", "output.args"),
        call=("input.callID",),
        results=("output.output", "output.content"),
    ),
    events=KINDS,
    mcp_separator="_",
    # No `note`: only the terminal interface shows one, and a fault has to be told everywhere.
    delivers={
        "session-start": "context toast",
        "prompt": "context block toast",
        "tool": "context later block input toast",
        "after-tool": "context toast result failed-result",
        "exit-plan-mode": "block toast",
        "stop": "block if-lasting message toast",
        "subagent-stop": "block message toast",
        **dict.fromkeys(("pre-compact", "compact", "waiting", "session-end"), "no-reply"),
    },
    counterparts={"question": "AskUserQuestion", "todowrite": "TodoWrite"},
    loads=dict.fromkeys(("AGENTS.md", "CLAUDE.md with no AGENTS.md"), "launch read"),
    marks=("OPENCODE",),
)
