"""Claude Code."""

import os

from nudges.agents import dialect
from nudges.agents.adapter import Adapter
from nudges.agents.payloads import Payload, result_text, table, tables, text, tool_input
from nudges.agents.tools import others, showing_lines, tool_event
from nudges.model.event import Event
from nudges.model.verdict import Verdict

STOP_HOLDS = 8
QUESTIONS = ("permission_prompt", "elicitation_dialog", "elicitation_url_dialog")
# The end of a background task arrives as a prompt, and so does a message from another agent.
NOT_TYPED = ("<task-notification>", "<agent-message", "<cross-session-message", "<teammate-message")
TOOLS = {
    "Bash": "shell command",
    "PowerShell": "powershell command",
    "Monitor": "shell command",
    "Read": "read file_path",
    "Write": "write file_path content",
    "Edit": "swap file_path old_string new_string replace_all",
    "MultiEdit": "swap file_path old_string new_string replace_all",
    "NotebookEdit": "write notebook_path new_source",
    "Grep": "search path glob",
    "Glob": "search",
    "WebFetch": "fetch url",
    "Agent": "spawn prompt",
    "Task": "spawn prompt",
    "Workflow": "spawn",
    "ExitPlanMode": "exit-plan-mode",
    "AskUserQuestion": "question",
    **others(
        "CronCreate CronDelete CronList DeferredToolPlaceholder EnterPlanMode EnterWorktree ExitWorktree "
        "ListAgents ListMcpResourcesTool LSP ReadMcpResourceTool ReportFindings ScheduleWakeup SendMessage "
        "Skill TaskStop TodoWrite ToolSearch WebSearch"
    ),
    **others("TaskCreate TaskGet TaskList TaskOutput TaskUpdate"),  # Older versions offer these.
}


def caller(payload: Payload) -> str:
    """Others run these entries too. Variables cannot tell, since one agent may have started the other."""
    if "cursor_version" in payload:
        return "cursor"
    if dialect.is_from_vscode(payload):
        return "vscode"
    transcript = text(payload, "transcript_path")
    is_copilot = "timestamp" in payload and (not transcript or transcript.endswith("events.jsonl"))
    return "copilot" if is_copilot else "claude"


def parse(payload: Payload, _name: str = "") -> Event | None:
    event = dialect.envelope(payload, "prompt_id")
    if event is None:
        return None
    if event.kind == "tool":
        return _tool(event, payload)
    if event.kind == "prompt":
        return event._replace(automatic=event.text.lstrip().startswith(NOT_TYPED), headless=_headless())
    if event.kind == "stop" and any(map(_is_running_agent, tables(payload, "background_tasks"))):
        return event._replace(kind="pause")
    if event.kind == "subagent-start":
        # A workflow's script starts its agents with no tool call. A brief depends on who spawns them.
        is_workflows = payload.get("agent_type") == "workflow-subagent"
        return event._replace(subagent_id="") if is_workflows else event._replace(spawn_seen=True)
    if event.kind == "subagent-stop" and payload.get("agent_type") == "":
        return None  # Compaction, which is run as a subagent.
    if "notification_type" in payload and payload["notification_type"] not in QUESTIONS:
        return None
    cap = os.environ.get("CLAUDE_CODE_STOP_HOOK_BLOCK_CAP", "")
    in_background = any(task.get("status") == "running" for task in tables(payload, "background_tasks"))
    return event._replace(holds=int(cap) if cap.isdecimal() else STOP_HOLDS, in_background=in_background)


def refine(event: Event, payload: Payload) -> Event:
    if not event.after:
        return event
    if error := text(payload, "error"):
        first, _, rest = error.partition("\n")
        return event._replace(output=rest if first.startswith("Exit code ") else error)
    response = payload.get("tool_response")
    event = event._replace(result=response)
    if event.kind == "shell":
        response = [text(response, "stdout"), text(response, "stderr")]
    return event._replace(output=result_text(response))


def render(verdict: Verdict, event: Event, payload: Payload) -> Payload:
    extra = dialect.question_and_input(verdict, event)
    if verdict.result is not None:
        extra["updatedToolOutput"] = verdict.result
    return dialect.reply(verdict, payload, extra)


def _tool(event: Event, payload: Payload) -> Event:
    given = tool_input(payload, "tool_input")
    event = tool_event(event, TOOLS, given)
    if event.tool == "NotebookEdit":
        cell = "" if given.get("edit_mode") == "insert" else text(given, "cell_id")
        event = event._replace(edits=(event.edits[0]._replace(cell=cell),))
        if given.get("edit_mode") == "delete" and event.edits[0].path:  # That needs no new source.
            event = event._replace(fault="")
    if event.tool == "Grep" and given.get("output_mode") == "content":
        event = showing_lines(event, given.get("path"), text(given, "glob"))
    if event.tool == "Monitor":  # It returns when its command starts, and may watch a socket instead.
        return event._replace(kind="tool", fault="") if given and "command" not in given else event
    return event._replace(succeeded=_succeeded(payload, given)) if event.after else event


def _succeeded(payload: Payload, given: Payload) -> bool | None:
    response = table(payload, "tool_response")
    # Exit 1 from `test`, `grep` or `diff` is reported as a success, with what it means.
    if payload.get("hook_event_name") == "PostToolUseFailure" or response.get("returnCodeInterpretation"):
        return False
    # A command sent to the background is reported when it starts.
    unfinished = given.get("run_in_background") or response.get("backgroundTaskId")
    return None if unfinished or response.get("interrupted") else True


def _is_running_agent(task: Payload) -> bool:
    # A background shell, such as a development server, may never end; the turn is over without it.
    return task.get("status") == "running" and task.get("type") in ("subagent", "workflow")


def _headless() -> bool:
    attended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED")
    return attended == "0" if attended else os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")


ADAPTER = Adapter(
    name="claude",
    title="Claude Code",
    version="2.1.358",
    oldest="2.1.197",
    parse=parse,
    render=render,
    refine=refine,
    tools=TOOLS,
    layout=dialect.LAYOUT._replace(
        context=(*dialect.LAYOUT.context, "prompt_id", "cursor_version"),
        special=("Monitor", "MultiEdit", "NotebookEdit"),
    ),
    caller=caller,
    events=dialect.KINDS,
    delivers={
        "session-start": "context note resume clear compact",
        "prompt": "context block note optimize",
        "tool": "context block ask input note",
        "after-tool": "context note failures result",
        "subagent-start": "context note",
        "exit-plan-mode": "context block ask note",
        "stop": "block note message",
        "subagent-stop": "block note message",
        **dict.fromkeys(("pre-compact", "session-end"), "no-reply note"),
    },
    mcp_prefix="mcp__",
    marks=("CLAUDECODE", "AI_AGENT"),
    session_variable="CLAUDE_CODE_SESSION_ID",
    project_variable="CLAUDE_PROJECT_DIR",
    loads={
        "claude": "start read edit plain-read",
        "irregular claude": "always",
        "CLAUDE.md": "launch read edit plain-read",
        "CLAUDE.local.md": "launch read edit plain-read",
        ".claude/CLAUDE.md": "launch read edit plain-read",
        "imported by CLAUDE.md": "launch read edit plain-read",
        "AGENTS.md with no CLAUDE.md": "launch read",
    },
    unheard_after=("Read", "Glob", "TodoWrite", "TaskCreate", "TaskUpdate", "TaskGet", "TaskList"),
    shell_folder="reported",
    runs_claudes_hooks=True,
    nested=(
        *("claude", "-p", "--no-session-persistence", "--strict-mcp-config"),
        *("--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob"),
    ),
)
