"""Gemini CLI."""

from nudges.agents.adapter import Adapter, Layout, as_a_reason, is_continuation, is_headless
from nudges.agents.dialect import ORIGINS
from nudges.agents.payloads import Payload, parse_json, result_text, table, text, text_or_none, tool_input
from nudges.agents.tools import changed_input, others, showing_lines, tool_event
from nudges.agents.transcripts.tail import backwards
from nudges.model.event import Event, Kind
from nudges.model.verdict import Verdict

# Not PreCompress: it fires before every call to the model, whether or not anything is compressed.
KINDS: dict[str, Kind] = {
    "SessionStart": "session-start",
    "BeforeAgent": "prompt",
    "BeforeTool": "tool",
    "AfterTool": "tool",
    "AfterAgent": "stop",
    "Notification": "waiting",
    "SessionEnd": "session-end",
}
TOOLS = {
    "run_shell_command": "system-shell command dir_path",
    "read_file": "read file_path",
    "write_file": "write file_path content",
    "replace": "swap file_path old_string new_string allow_multiple",
    "grep_search": "search dir_path include_pattern",
    "glob": "search",
    "list_directory": "search",
    "web_fetch": "fetch url",
    "invoke_agent": "spawn prompt",
    "exit_plan_mode": "exit-plan-mode",
    "ask_user": "question",
    **others(
        "activate_skill enter_plan_mode google_web_search list_background_processes read_background_output "
        "update_topic write_todos"
    ),
}
# What the shell tool puts after a command's output when that did not simply succeed.
FAILURES = ("Exit Code: ", "Signal: ")


def parse(payload: Payload, _name: str = "") -> Event | None:
    name = text(payload, "hook_event_name")
    if name not in KINDS:
        return None
    prompt = _typed(text(payload, "prompt")) if name == "BeforeAgent" else ""
    event = Event(
        KINDS[name],
        cwd=text(payload, "cwd"),
        session=text(payload, "session_id"),
        text=prompt,
        after=name == "AfterTool",
        origin=ORIGINS.get(text(payload, "source"), ""),
        automatic=payload.get("stop_hook_active") is True or is_continuation(prompt),
        waits=name == "Notification",
        message=text_or_none(payload, "prompt_response"),
    )
    return _tool(event, payload) if event.kind == "tool" else event


def refine(event: Event, payload: Payload) -> Event:
    if event.kind == "prompt":
        return event._replace(headless=is_headless(ADAPTER.name))
    if event.kind == "stop" and event.message:
        return event._replace(message=_last_message(event.message, text(payload, "transcript_path")))
    if not event.after:
        return event
    response = table(payload, "tool_response")
    # For a command, what the model gets also has the exit status and the process group.
    is_plain = event.kind == "shell" and isinstance(response.get("returnDisplay"), str)
    said = result_text(response.get("returnDisplay" if is_plain else "llmContent"))
    return event._replace(
        output=said.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>"),
        result=response.get("llmContent"),
    )


def render(verdict: Verdict, event: Event, payload: Payload) -> Payload:
    reply: Payload = {"systemMessage": verdict.note} if verdict.note else {}
    if verdict.result is not None:
        reason = "\n\n".join([as_a_reason(result_text(verdict.result), event), *verdict.hints])
        return reply | {"decision": "deny", "reason": reason}
    if verdict.refusal:
        if verdict.note and not event.tool:  # Here the user is shown the message in place of the reason.
            reply["systemMessage"] = f"{verdict.refusal}\n{verdict.note}"
        return reply | {"decision": "deny", "reason": verdict.refusal}
    specific: Payload = {"additionalContext": verdict.context} if verdict.hints else {}
    if (changed := changed_input(verdict, event)) is not None:
        # Its documentation says that this is merged, but it replaces the input.
        specific["tool_input"] = changed
    if specific:
        reply["hookSpecificOutput"] = {"hookEventName": text(payload, "hook_event_name"), **specific}
    return reply


def _last_message(whole_turn: str, transcript: str) -> str:
    """A stop has all that the model said in the turn, and only the transcript shows the last part."""
    try:
        lines = (line for line in backwards(transcript) if b'"gemini"' in line)
        last = next((entry for entry in map(parse_json, lines) if text(entry, "type") == "gemini"), None)
    except (OSError, ValueError):
        return whole_turn
    said = result_text(last.get("content")).strip() if last else ""
    return said if said and whole_turn.rstrip().endswith(said) else whole_turn


def _typed(prompt: str) -> str:
    """The first prompt arrives behind the context from the session's start."""
    return prompt.partition("</hook_context>\n\n")[2] if prompt.startswith("<hook_context>") else prompt


def _tool(event: Event, payload: Payload) -> Event | None:
    tool, given = text(payload, "tool_name"), tool_input(payload, "tool_input")
    if tool == "complete_task":  # The only sign of a subagent that hooks get.
        if event.after:
            return None
        # Nothing says whether it was held before. Taking it so keeps a broken journal from looping it.
        return event._replace(kind="subagent-stop", automatic=True, message=result_text(given))
    event = tool_event(event._replace(tool=tool), TOOLS, given)
    if server := text(about := table(payload, "mcp_context"), "server_name"):
        event = event._replace(mcp=f"{server}__{text(about, 'tool_name')}")
    if event.after and table(payload, "tool_response").get("error"):
        # The model then gets the error alone, so text for it has to wait for the next result.
        event = event._replace(succeeded=False, can=frozenset({"later"}))
    elif event.after:
        event = event._replace(succeeded=True)
    if tool == "grep_search" and not given.get("names_only"):
        return showing_lines(event, given.get("dir_path"), text(given, "include_pattern"))
    if tool == "web_fetch":
        prompt = text(given, "prompt")  # It may have the URLs in place of `url`.
        return event._replace(
            targets=_urls(f"{text(given, 'url')} {prompt}"), fault="" if prompt else event.fault
        )
    if event.kind == "shell" and event.after:
        return _with_ending(event, given, table(payload, "tool_response"))
    return event


def _urls(prose: str) -> tuple[str, ...]:
    starts = ((word, word.lower().find("http")) for word in prose.split() if "://" in word)
    return tuple(word[start:].rstrip(".,;:!?)]>\"'`") for word, start in starts if start >= 0)


def _with_ending(event: Event, given: Payload, response: Payload) -> Event:
    if response.get("error"):
        return event
    said = text(response, "llmContent").removesuffix("\n</untrusted_context>")
    if given.get("is_background") or not said.rpartition("\n")[2].startswith("Process Group PGID: "):
        return event._replace(succeeded=None)
    # The command's own output, which is also on display, may say anything.
    _, shown, rest = said.partition(f"Output: {text(response, 'returnDisplay')}\n")
    failures = [line for line in (rest if shown else said).split("\n")[-4:] if line.startswith(FAILURES)]
    code = failures[0].removeprefix(FAILURES[0]) if failures else "0"
    return event._replace(succeeded=not failures, status=int(code) if code.isdecimal() else None)


ADAPTER = Adapter(
    name="gemini",
    title="Gemini CLI",
    version="0.72.0",
    parse=parse,
    render=render,
    refine=refine,
    tools=TOOLS,
    layout=Layout(
        events={"BeforeTool": False, "AfterTool": True},
        event=("hook_event_name",),
        session=("session_id",),
        context=("cwd",),
        tool=("tool_name",),
        arguments=("tool_input",),
        results=("tool_response",),
        special=("complete_task", "web_fetch"),
    ),
    events=KINDS,
    delivers={
        "session-start": "context note resume clear",
        "prompt": "context block note",
        # No `ask`: Gemini would put the question even where its own policy denies the call.
        "tool": "context later block input note",
        "after-tool": "context note failures result failed-result",
        "exit-plan-mode": "block note",
        "stop": "block note message",
        "subagent-stop": "block note message",
        **dict.fromkeys(("waiting", "session-end"), "no-reply note"),
    },
    counterparts={
        "ask_user": "AskUserQuestion",
        "google_web_search": "WebSearch",
        "write_todos": "TodoWrite",
    },
    loads={"GEMINI.md": "launch read edit"},
    mcp_prefix="mcp_",
    marks=("GEMINI_CLI",),
    project_variable="GEMINI_PROJECT_DIR",
)
