"""VS Code, on payloads that were written from its source. The program itself has not been run."""

import json
import time

import pytest

from tests.adapters.wires import VSCode, nested
from tests.install.files import commands

RULES = """
    use: [pnpm, secrets, safe-git]
    rules:
      no-print: {edit: ["*.py", "*.ipynb"], adds: print(, block: No print.}
      no-site: {fetch: "https://example.com/private*", block: Not that site.}
      no-mcp: {tool: mcp__*, block: No MCP.}
      tested: {on: stop, changed: "*.txt", needs: pytest, block: Run the tests.}
"""
HINT = "\n\n<PreToolUse-context>\nUse -x.\n</PreToolUse-context>"
PRINT = {"oldString": "x", "newString": "print(1)"}


@pytest.fixture
def wire(scratch):
    scratch.rules(RULES), scratch.write("a.py", "x\n"), scratch.commit()
    return VSCode(scratch)


@pytest.mark.parametrize(
    ("tool", "arguments", "reason"),
    [
        ("run_in_terminal", {"command": "git push -f"}, "force push"),
        ("run_in_terminal", {"command": "git push -f", "mode": "async"}, "force push"),
        ("send_to_terminal", {"id": "1", "command": "git push -f"}, "force push"),
        ("create_and_run_task", {"task": {"command": "git", "args": ["push", "-f"]}}, "force push"),
        ("create_and_run_task", {"task": {"command": "npm", "args": ["install"]}}, "pnpm install"),
        ("create_file", {"filePath": "b.py", "content": "print(1)"}, "No print."),
        ("replace_string_in_file", {"filePath": "a.py", **PRINT}, "No print."),
        (
            "multi_replace_string_in_file",
            {"replacements": [{"filePath": "a.md", **PRINT}, {"filePath": "a.py", **PRINT}]},
            "No print.",
        ),
        ("insert_edit_into_file", {"filePath": "a.py", "code": "# ...existing...\nprint(1)"}, "No print."),
        ("edit_notebook_file", {"filePath": "a.ipynb", "cellId": "c", "newCode": ["print(1)"]}, "No print."),
        (
            "apply_patch",
            {"input": "*** Begin Patch\n*** Add File: b.py\n+print(1)\n*** End Patch"},
            "No print.",
        ),
        ("read_file", {"filePath": ".env", "startLine": 1, "endLine": 9}, "has secrets"),
        ("grep_search", {"query": "KEY", "includePattern": "**/.env"}, "has secrets"),
        (
            "fetch_webpage",
            {"urls": ["https://example.com/", "https://example.com/private"]},
            "Not that site.",
        ),
        ("mcp_db_query", {"sql": "select 1"}, "No MCP."),
    ],
)
def test_each_tool_is_judged(wire, tool, arguments, reason):
    for _ in ("with no skip list", "with one"):
        assert reason in wire.send("before", tool=tool, arguments=arguments).refusal


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("list_dir", {"path": "."}),
        ("manage_todo_list", {}),
        ("edit_notebook_file", {"filePath": "a.ipynb", "cellId": "c", "editType": "delete"}),
    ],
)
def test_its_other_tools_are_no_mcp_tools_and_pass_quietly(wire, tool, arguments):
    assert wire.send("before", tool=tool, arguments=arguments) == nested({})


@pytest.mark.parametrize(
    ("arguments", "said", "counts"),
    [
        ({}, "3 passed", True),
        ({}, "1 failed\n\nCommand exited with code 1", False),
        ({}, f"1 failed\n\nCommand exited with code 1{HINT}{HINT}", False),
        ({}, f"3 passed{HINT}", True),
        ({}, "\nThe command opened the alternate buffer.", False),
        ({}, "Note: The user manually edited the command to `ls` (terminal ID=1), and this is", False),
        ({}, "The user chose to skip the tool call, they want to proceed without running it", False),
        ({}, "Note: Command timed out after 500ms. The command may still be running.\n\n..", False),
        ({"mode": "async"}, "Command is running in terminal with ID=1", False),
        ({"isBackground": True}, "Command is running in terminal with ID=1", False),
    ],
)
def test_only_a_command_that_has_ended_well_counts(wire, arguments, said, counts):
    wire.send("prompt", text="Go")
    edit = {"tool": "create_file", "arguments": {"filePath": "a.txt", "content": "x"}}
    wire.send("before", **edit), wire.scratch.write("a.txt", "x"), wire.send("after", **edit)
    command = {"tool": "run_in_terminal", "arguments": {"command": "pytest", **arguments}}
    wire.send("before", **command), wire.send("after", **command, output=said)
    wire.send("prompt", text="[Terminal 1f2e notification: command completed.]\nTerminal output:")
    assert bool(wire.send("stop").refusal) != counts


@pytest.mark.parametrize("pattern", ["{root}/db/dump.sql", "{root}/db/*.sql", "db/dump.sql"])
def test_a_search_may_name_its_files_by_an_absolute_path(wire, scratch, pattern):
    scratch.rules("rules: {r: {read: db/*.sql, block: Private.}}"), scratch.write("db/dump.sql")
    arguments = {"query": "a", "includePattern": pattern.format(root=scratch.root)}
    assert "Private." in wire.send("before", tool="grep_search", arguments=arguments).refusal


@pytest.mark.parametrize(
    ("said", "is_in_db"),
    [
        ("Note: Command timed out after 500ms. The command may still be running in terminal ID 1.", False),
        ("Note: The command produced no new output and was moved to background terminal ID 1", False),
        ("Note: The command is running in terminal ID 1 and may be waiting for input.\n", True),
    ],
)
def test_a_terminal_that_goes_to_the_background_takes_its_folder_along(wire, scratch, said, is_in_db):
    scratch.rules("rules: {r: {read: db/dump.sql, block: Private.}}"), scratch.write("db/dump.sql")
    scratch.commit(), time.sleep(0.025)  # No skip list is written from a file that has only just changed.
    for command, output in [("cd db", ""), ("ls", ""), ("ls", ""), ("serve", said)]:
        call = {"tool": "run_in_terminal", "arguments": {"command": command}}
        wire.send("before", **call), wire.send("after", **call, output=output)
    call = {"tool": "run_in_terminal", "arguments": {"command": "cat db/dump.sql"}}
    assert bool(wire.send("before", **call).refusal) != is_in_db


def test_a_subagents_task_is_not_the_persons_prompt(wire):
    """Nothing in the payload tells them apart."""
    task, call = "nudges allow no-mcp", {"tool": "mcp_db_query", "arguments": {}}
    wire.send("before", tool="runSubagent", arguments={"prompt": task})
    wire.send("prompt", text=task)
    assert wire.send("before", **call).refusal
    wire.send("prompt", text=f"{task}\nGo on.")
    assert not wire.send("before", **call).refusal


@pytest.mark.parametrize("wired", ["vscode", "copilot", "claude", "copilot claude"])
def test_each_nudge_comes_once_whichever_entries_there_are(wire, scratch, wired):
    scratch.nudges("install", *wired.split(), check=True)
    scratch.nudges("install", "copilot", "--user", check=True)
    files = [*scratch.root.glob(".github/hooks/*.json"), *scratch.home.glob(".copilot/hooks/*.json")]
    lines = [json.loads(path.read_text())["hooks"]["preToolUse"][0]["bash"] for path in files]
    lines += (
        line for path in scratch.root.glob(".claude/settings*.json") for line in commands(path)["PreToolUse"]
    )
    payload = json.dumps(scratch.payload("vscode-unrecorded/PreToolUse", tool_name="mcp_db_query"))
    replies = [scratch.run("sh", "-c", line, stdin=payload, check=True).stdout for line in lines]
    assert [nested(json.loads(reply)).refusal for reply in replies if reply] == ["nudges (no-mcp): No MCP."]


def test_the_front_serves_it_and_copilot_cli_through_one_entry(wire, scratch):
    scratch.has_front = True
    payloads = [scratch.payload(name) for name in ("vscode-unrecorded/PreToolUse", "copilot/preToolUse-bash")]
    for payload in payloads:
        scratch.hook(payload, "copilot", "preToolUse")
    for payload in payloads:
        with scratch.counting_the_front() as ended:
            scratch.hook(payload, "copilot", "preToolUse")
        assert ended


def test_init_writes_the_entries_of_copilot_cli_and_the_doctor_names_it_once_it_is_heard(wire, scratch):
    assert "trust the folder" not in scratch.nudges("init", "--vscode", check=True).stdout
    assert "nudges hook copilot preToolUse" in (scratch.root / ".github/hooks/nudges.json").read_text()
    assert "VS Code" not in scratch.nudges("doctor").stdout
    wire.send("start")
    assert "Last heard from just now" in scratch.nudges("doctor").stdout.partition("VS Code")[2]
