"""GitHub Copilot CLI, through its own entries or through those of Claude Code, which it also runs."""

import os
import re

from nudges.agents import dialect
from nudges.agents.adapter import Adapter, Layout, is_continuation, is_headless, options_of
from nudges.agents.payloads import Payload, decoded, table, text, text_or_none
from nudges.agents.tools import changed_input, others, showing_lines, tool_event
from nudges.model.event import Event, Kind
from nudges.model.verdict import Verdict

STOP_HOLDS = 8
# In lower case, which is all that most of the two formats' names differ by.
# Not permissionRequest: it also fires for calls that are then allowed unasked.
KINDS: dict[str, Kind] = {
    "sessionstart": "session-start",
    "userpromptsubmitted": "prompt",
    "userpromptsubmit": "prompt",
    "pretooluse": "tool",
    "posttooluse": "tool",
    "posttoolusefailure": "tool",
    "agentstop": "stop",
    "stop": "stop",
    "subagentstop": "subagent-stop",
    "precompact": "pre-compact",
    "notification": "waiting",
    # Even an error that ends the turn is called recoverable. If work does follow, that ends the wait.
    "erroroccurred": "waiting",
    "sessionend": "session-end",
}
QUESTIONS = ("permission_prompt", "elicitation_dialog")
NOT_TYPED = "<system_notification>"  # The end of a command or a subagent in the background is a prompt.
MARKUP = r"[\\`*_~\[<&#]"
TOOLS = {
    "bash": "shell command",
    "powershell": "powershell command",
    "view": "read path",
    "create": "write path file_text",
    "edit": "swap path old_str new_str",
    "apply_patch": "patch input",
    "grep": "search paths glob",
    "rg": "search paths glob",
    "glob": "search",
    "web_fetch": "fetch url",
    "task": "spawn prompt",
    "exit_plan_mode": "exit-plan-mode",
    "ask_user": "question",
    **others(
        "fetch_copilot_cli_documentation list_agents list_bash read_agent read_bash session_store_sql skill "
        "sql stop_bash write_agent"
    ),
}
# Claude's format renames the tools, but not their arguments.
OWN_TOOLS = {
    "Bash": "bash",
    "Read": "view",
    "Write": "create",
    "Edit": "edit",
    "Grep": "grep",
    "Glob": "glob",
    "WebFetch": "web_fetch",
    "Agent": "task",
    "AskUserQuestion": "ask_user",
}
OWN_FIELDS = {
    "session_id": "sessionId",
    "agent_id": "agentId",
    "parent_agent_id": "parentAgentId",
    "tool_name": "toolName",
    "tool_input": "toolArgs",
    "tool_result": "toolResult",
    "last_assistant_message": "response",
}


def caller(payload: Payload) -> str:
    return "vscode" if dialect.is_from_vscode(payload) else "copilot"


def parse(payload: Payload, name: str = "") -> Event | None:
    name = (name or text(payload, "hook_event_name")).lower()
    payload = _in_own_words(payload)
    kind, agent, prompt = KINDS.get(name), text(payload, "agentId"), text(payload, "prompt")
    if kind is None or (kind == "stop" and agent):  # A subagent's end fires both stops.
        return None
    if name == "notification" and payload.get("notification_type") not in QUESTIONS:
        return None
    event = Event(
        kind,
        cwd=text(payload, "cwd"),
        session=text(payload, "parentAgentId") or text(payload, "sessionId"),
        subagent_id=agent,
        text=prompt,
        after=name.startswith("posttooluse"),
        origin="resumed" if payload.get("source") == "resume" else "",
        automatic=payload.get("stop_hook_active") is True or not _is_typed(prompt),
        waits=kind == "waiting",
        holds=STOP_HOLDS,
        # The main agent's stop has none, and the transcript on disk lags far behind.
        message=text_or_none(payload, "response"),
    )
    if agent and kind != "subagent-stop":  # It shows no line that a subagent's hook prints.
        event = event._replace(can=frozenset({"note-later"}))
    return _tool(event, payload) if kind == "tool" else event


def refine(event: Event, _payload: Payload) -> Event:
    if event.kind != "prompt":
        return event
    is_in_the_cloud = "COPILOT_AGENT_PROMPT" in os.environ
    return event._replace(
        headless=is_in_the_cloud or is_headless(ADAPTER.name),
        cannot=frozenset({"optimize"} if _may_hide_a_provider() else ()),
    )


def render(verdict: Verdict, event: Event, payload: Payload) -> Payload:
    # Never "allow": that would skip the user's approval.
    reply: Payload = {"additionalContext": verdict.context} if verdict.hints else {}
    if event.kind == "prompt" and verdict.text is not None:
        reply["modifiedPrompt"] = verdict.text
    if verdict.result is not None:
        reply["modifiedResult"] = {"resultType": "success", "textResultForLlm": verdict.result}
    if not event.tool or event.after:
        return {"decision": "block", "reason": verdict.refusal} if verdict.refusal else reply
    if verdict.refusal:
        reply = {"permissionDecision": "deny", "permissionDecisionReason": verdict.refusal}
    in_claudes_format = "hook_event_name" in payload
    if (changed := changed_input(verdict, event)) is not None:
        reply["updatedInput" if in_claudes_format else "modifiedArgs"] = changed
    if reply and in_claudes_format:  # Only before a tool does it read Claude's nesting.
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **reply}}
    return reply


def preface(verdict: Verdict) -> list[Payload]:
    """It shows such a line to the user, as Markdown."""
    return [{"type": "progress", "message": re.sub(MARKUP, r"\\\g<0>", verdict.note)}] if verdict.note else []


def _may_hide_a_provider() -> bool:
    """It keeps a custom provider's variables from hooks, so a nested run would send the prompt to GitHub.

    The one sign of such a provider is that it needs a model to be named.
    """
    names_a_model = "COPILOT_MODEL" in os.environ or "--model" in options_of(ADAPTER.name)
    return names_a_model and "COPILOT_PROVIDER_BASE_URL" not in os.environ


def _is_typed(prompt: str) -> bool:
    return not (is_continuation(prompt) or prompt.lstrip().startswith(NOT_TYPED))


def _in_own_words(payload: Payload) -> Payload:
    return {OWN_FIELDS.get(key, key): value for key, value in payload.items()}


def _tool(event: Event, payload: Payload) -> Event:
    tool = text(payload, "toolName")
    tool, sent = OWN_TOOLS.get(tool, tool), decoded(payload.get("toolArgs"))  # It is text up to 1.0.80.
    given = sent if isinstance(sent, dict) else {}
    if tool in ("edit", "apply_patch") and isinstance(sent, str):
        tool, given = "apply_patch", {"input": sent}
    event = tool_event(event._replace(tool=tool), TOOLS, given)
    if tool in ("grep", "rg") and given.get("output_mode") == "content":
        event = showing_lines(event, given.get("paths"), text(given, "glob"))
    return _with_result(event, payload) if event.after else event


def _with_result(event: Event, payload: Payload) -> Event:
    if "error" in payload:
        return event._replace(succeeded=False, output=text(payload, "error"))
    result = table(payload, "toolResult")
    said = text(result, "textResultForLlm") or text(result, "text_result_for_llm")
    event = event._replace(result=said)
    if event.kind != "shell":
        return event._replace(succeeded=True, output=said)
    output, _, last = said.rstrip().rpartition("<shellId: ")
    code = last.partition(" completed with exit code ")[2] if "\n" not in last else ""
    if not code:
        return event._replace(output=said)
    code = code.removesuffix(">")
    return event._replace(
        succeeded=code == "0", output=output, status=int(code) if code.isdecimal() else None
    )


ADAPTER = Adapter(
    name="copilot",
    title="Copilot CLI",
    version="1.0.102",
    oldest="1.0.102",
    parse=parse,
    render=render,
    preface=preface,
    caller=caller,
    shared_with=("vscode",),
    refine=refine,
    tools=TOOLS,
    layout=Layout(
        events={"preToolUse": False, "postToolUse": True, "postToolUseFailure": True},
        session=("parentAgentId", "sessionId"),
        context=("agentId", "cwd"),
        tool=("toolName",),
        arguments=("toolArgs",),
        results=("toolResult", "error"),
        special=tuple(OWN_TOOLS),
    ),
    # To an entry of Claude Code's, a subagent's start comes with no name.
    events=(*KINDS, "permissionRequest", "subagentStart", ""),
    mcp_separator="-",
    delivers={
        "session-start": "context note resume",
        "prompt": "context block input note optimize",
        # No `ask`: a call that the user approves there runs even if Copilot's own deny list refuses it.
        "tool": "context block input note",
        "after-tool": "context note failures result failed-result",
        "exit-plan-mode": "context block note",
        "stop": "block note",
        "subagent-stop": "block note message",
        **dict.fromkeys(("pre-compact", "session-end"), "no-reply note"),
    },
    counterparts={"ask_user": "AskUserQuestion"},
    runs_claudes_hooks=True,
    loads={
        **dict.fromkeys(("claude", "copilot"), "start read"),
        **dict.fromkeys(("AGENTS.md", "CLAUDE.md", "GEMINI.md"), "cwd read"),
        **dict.fromkeys(("irregular claude", "irregular copilot"), "always"),
        ".claude/CLAUDE.md": "cwd-below read",
    },
    marks=("COPILOT_CLI",),
    project_variable="COPILOT_PROJECT_DIR",
    nested=("copilot", "--silent", "--disable-builtin-mcps", "--available-tools=view,grep,rg,glob"),
)
