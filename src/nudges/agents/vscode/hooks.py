"""VS Code's own agent, which it calls Local. It has not been run: this follows the source of 1.151.

It runs the entries of Copilot CLI, and with a setting those of Claude Code, and sends both the same payloads.
"""

import re
import shlex

from nudges.agents import dialect
from nudges.agents.adapter import Adapter
from nudges.agents.payloads import Payload, table, tables, text, texts, tool_input
from nudges.agents.tools import others, showing_lines, tool_event
from nudges.model.event import STOPS, Edit, Event, Swap
from nudges.model.verdict import Verdict
from nudges.system import fs

TOOLS = {
    "run_in_terminal": "system-shell command",
    "send_to_terminal": "system-shell command",
    "create_and_run_task": "system-shell command workspaceFolder",
    **dict.fromkeys(
        ("read_file", "view_image", "copilot_getNotebookSummary", "read_notebook_cell_output"),
        "read filePath",
    ),
    "create_file": "write filePath content",
    "insert_edit_into_file": "write filePath code",
    "edit_notebook_file": "write filePath newCode",
    "replace_string_in_file": "swap filePath oldString newString",
    "multi_replace_string_in_file": "swap filePath oldString newString",
    "apply_patch": "patch input",
    **dict.fromkeys(("grep_search", "file_search", "semantic_search", "list_dir"), "search"),
    "fetch_webpage": "fetch urls",
    "runSubagent": "spawn prompt",
    "execution_subagent": "spawn query",
    "vscode_reviewPlan": "exit-plan-mode",
    "vscode_askQuestions": "question",
    **others(
        "click_element create_directory create_new_jupyter_notebook drag_element explore_subagent "
        "get_changed_files get_errors get_task_output get_terminal_output get_vscode_api github_repo "
        "github_text_search handle_dialog hover_element kill_terminal manage_todo_list memory navigate_page "
        "open_browser_page read_page read_project_structure resolve_memory_file_uri run_notebook_cell "
        "run_playwright_code run_task runTests screenshot_page search_subagent search_workspace_symbols "
        "session_store_sql skill switch_agent task_complete terminal_last_command terminal_selection "
        "test_search testFailure tool_search type_in_page vscode_get_confirmation "
        "vscode_get_confirmation_with_options vscode_get_terminal_confirmation vscode_listCodeUsages "
        "vscode_renameSymbol"
    ),
}
NOT_TYPED = r"\[Terminal \S+ notification: "  # News of a command in the background is a prompt.
SKIPPED = "The user chose to skip the tool call"
# The result of a command that has not ended, or in whose place the person has run another.
NO_OUTCOME = (
    r"(?m)^Note: .*(may be waiting for input|timed out|moved to (the )?background|been cancelled)"
    r"|^Note: The user manually edited the command|^The command opened the alternate buffer"
)
HINTS = "\n\n<PreToolUse-context>\n"  # What hooks have said before a call follows its result.
FAILED = r"\s*Command exited with code (\d+)\s*\Z"


def parse(payload: Payload, _name: str = "") -> Event | None:
    event = dialect.envelope(payload, "")
    if event is None or text(payload, "tool_response").startswith(SKIPPED):
        return None
    # A subagent's calls have no id, so its stop has to go by the main agent's.
    event = event._replace(subagent_id="", spawn_seen=event.kind == "subagent-start")
    if event.kind == "prompt":
        return event._replace(automatic=bool(re.match(NOT_TYPED, event.text)))
    if event.kind != "tool":
        return event
    given = tool_input(payload, "tool_input")
    event = _tool(event, given)._replace(arguments=given)
    return _with_result(event, text(payload, "tool_response")) if event.after else event


def render(verdict: Verdict, event: Event, payload: Payload) -> Payload:
    extra = dialect.question_and_input(verdict, event)
    if verdict.refusal and event.kind in STOPS:  # Its documentation has a subagent's at the top, in error.
        verdict, extra = verdict._replace(refusal=""), {"decision": "block", "reason": verdict.refusal}
    return dialect.reply(verdict, payload, extra)


def _tool(event: Event, given: Payload) -> Event:
    match event.tool:
        case "run_in_terminal":  # One in the background gets a terminal of its own.
            is_waited_for = given.get("mode", "async" if given.get("isBackground") else "sync") == "sync"
            return tool_event(event._replace(in_last_folder=is_waited_for), TOOLS, given)
        case "create_and_run_task":
            task = table(given, "task")
            line = " ".join([text(task, "command"), *map(shlex.quote, texts(task, "args"))])
            whole = given | {"command": line or None}
            return tool_event(event._replace(cannot=frozenset({"input"})), TOOLS, whole)
        case "insert_edit_into_file":  # It has only the changed parts, and another model places them.
            edit = Edit(text(given, "filePath"), parts=(Swap("", text(given, "code")),))
            return tool_event(event, TOOLS, given)._replace(edits=(edit,))
        case "edit_notebook_file":
            event = tool_event(event, TOOLS, given | {"newCode": "\n".join(texts(given, "newCode"))})
            cell = "" if given.get("editType") == "insert" else text(given, "cellId")
            return event._replace(edits=(event.edits[0]._replace(cell=cell),))
        case "multi_replace_string_in_file":
            return _replacements(event, tables(given, "replacements") or [given])
        case "grep_search":
            path, glob = _split(text(given, "includePattern"))
            return showing_lines(tool_event(event, TOOLS, {"path": path, "glob": glob}), path, glob)
        case "file_search":
            path, glob = _split(text(given, "query"))
            return tool_event(event, TOOLS, {"path": path, "glob": glob})
        case "fetch_webpage":
            urls = texts(given, "urls")
            return tool_event(event, TOOLS, {"urls": urls[0]} if urls else {})._replace(targets=tuple(urls))
    return tool_event(event, TOOLS, given)


def _split(pattern: str) -> tuple[str, str]:
    """An absolute pattern is a path, and from its first part with a wildcard a glob within that."""
    if not fs.isabs(pattern):
        return "", pattern
    path, *glob = re.split(r"[/\\](?=[^/\\]*[*?{])", pattern, maxsplit=1)
    return path, "".join(glob)


def _replacements(event: Event, replacements: list[Payload]) -> Event:
    """Each names its own file."""
    by_file: dict[str, list[Payload]] = {}
    for one in replacements:
        by_file.setdefault(text(one, "filePath"), []).append(one)
    events = [tool_event(event, TOOLS, own[0] | {"edits": own}) for own in by_file.values()]
    return events[0]._replace(
        edits=tuple(edit for one in events for edit in one.edits),
        fault=next((one.fault for one in events if one.fault), ""),
    )


def _with_result(event: Event, said: str) -> Event:
    said = said.partition(HINTS)[0]
    if event.kind != "shell":  # One that fails has no such event.
        return event._replace(succeeded=True, output=said)
    if not event.in_last_folder or re.search(NO_OUTCOME, said):
        return event._replace(output=said)
    if failure := re.search(FAILED, said[-200:]):
        return event._replace(succeeded=False, status=int(failure[1]), output=said.removesuffix(failure[0]))
    return event._replace(succeeded=True, output=said)


ADAPTER = Adapter(
    name="vscode",
    title="VS Code",
    version="",
    parse=parse,
    render=render,
    tools=TOOLS,
    layout=dialect.LAYOUT._replace(
        context=("cwd", "tool_input.mode", "tool_input.isBackground"),
        new_shell=("Note: Command timed out after", "was moved to background terminal"),
        special=(
            *("create_and_run_task", "insert_edit_into_file", "edit_notebook_file", "send_to_terminal"),
            *("multi_replace_string_in_file", "grep_search", "fetch_webpage"),
        ),
    ),
    events=dialect.KINDS,
    delivers={
        "session-start": "context note",
        "prompt": "context block note",
        "tool": "context block ask input note",
        "after-tool": "context note",
        "exit-plan-mode": "context block ask note",
        "stop": "block note",
        "subagent-stop": "block note",
        "pre-compact": "no-reply note",
    },
    counterparts={"vscode_askQuestions": "AskUserQuestion"},
    loads={
        **dict.fromkeys(("claude", "copilot"), "start"),
        **dict.fromkeys(("AGENTS.md", "CLAUDE.md"), "launch"),
    },
    mcp_prefix="mcp_",
    marks=("COPILOT_AGENT",),
    shell_folder="unreported",
)
