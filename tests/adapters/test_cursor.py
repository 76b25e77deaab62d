"""Cursor, on payloads that were written from its protocol. The program itself has not been run."""

import json

import pytest

from tests.install.files import commands

RULES = """
    use: [pnpm, secrets]
    rules:
      no-print: {edit: "*.py", adds: print(, block: No print.}
      keep: {edit: keep.txt, block: Keep it.}
      careful: {shell: deploy, ask: Sure?}
      tip: {shell: make, hint: Use -j.}
      down: {shell: pytest, failed: true, output: refused, hint: Start the database.}
      no-drop: {tool: mcp__my_db__query, args: {sql: drop*}, block: No dropping.}
      db-tip: {tool: mcp__my-db__*, hint: It is slow.}
      brief: {on: spawn, wrap: Do not commit.}
      opening: {on: session-start, hint: Welcome., every: session}
      password: {prompt: password, block: Not here.}
      finish: {on: [stop, subagent-stop], block: Go on.}
"""


@pytest.fixture
def send(scratch):
    scratch.rules(RULES), scratch.commit()

    def call(event, entry=("cursor",), **fields):
        return scratch.hook(scratch.payload(f"cursor-unrecorded/{event}", **fields), *entry)

    return call


def tool(name, **given):
    return {"tool_name": name, "tool_input": given}


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (tool("Write", file_path="a.py", content="print(1)"), "No print."),
        (tool("Write", file_path="a.py", old_string="", new_string="print(1)"), "No print."),
        (tool("StrReplace", path="a.py", old_string="", new_string="print(1)"), "No print."),
        (
            tool("ApplyPatch", patch="*** Begin Patch\n*** Add File: a.py\n+print(1)\n*** End Patch"),
            "No print.",
        ),
        (tool("Delete", file_path="keep.txt"), "Keep it."),
        (tool("Read", file_path=".env"), "has secrets"),
        (tool("Grep", pattern="KEY", file_path=".env", output_mode="content"), "has secrets"),
        (tool("Shell", command="rm ../keep.txt", working_directory="src"), "Keep it."),
        (tool("Shell", command="rm ../keep.txt", cwd="src") | {"cwd": "src"}, "Keep it."),
        (tool("Shell", command="deploy"), "needs the user's approval"),
    ],
)
def test_a_refusal_is_in_both_of_its_messages(send, call, reason):
    reply = send("preToolUse", **call)
    assert reply["permission"] == "deny" and reason in reply["user_message"] == reply["agent_message"]


def test_a_rewrite_and_a_hint_approve_nothing(send):
    reply = send("preToolUse", **tool("Shell", command="npm i zod && make"))
    assert (
        reply.keys() == {"updated_input", "additional_context"} and "Use -j." in reply["additional_context"]
    )
    assert reply["updated_input"] == {"command": "pnpm install zod && make"}


@pytest.mark.parametrize(
    ("result", "is_hinted"),
    [
        ({"output": "refused", "exitCode": 1}, True),
        ({"output": "refused", "exitCode": 0}, False),
        ({"pid": 7}, False),
    ],
)
def test_a_commands_result_is_read(send, result, is_hinted):
    reply = send("postToolUse", **tool("Shell", command="pytest"), tool_output=json.dumps(result))
    assert bool(reply) == is_hinted


def test_an_mcp_tool_is_judged_once_where_its_server_is_named(send):
    send("sessionStart")
    assert send("preToolUse", **tool("MCP:query", sql="drop table users")) == {}
    assert "No dropping." in send("beforeMCPExecution")["user_message"]
    assert send("beforeMCPExecution", tool_input='{"sql": "select 1"}') == {}
    assert send("postToolUse", **tool("MCP:query")) == {"additional_context": "It is slow."}


@pytest.mark.parametrize("entry", ["cursor", "claude"])
def test_where_no_event_names_the_server_an_mcp_tool_is_judged_by_its_own_name(send, entry):
    """Cloud agents send neither `sessionStart` nor `beforeMCPExecution`."""
    if entry == "claude":
        send("sessionStart", [entry])
    said = send("preToolUse", [entry], **tool("MCP:search", sql="drop table users"))["additional_context"]
    assert 'rule "db-tip" was skipped: it names only an MCP server' in said
    assert send("preToolUse", [entry], **tool("MCP:query", sql="select 1")) == {}
    assert "No dropping." in send("preToolUse", [entry], **tool("MCP:query", sql="drop it"))["user_message"]


def test_an_mcp_tools_result_is_judged_by_the_name_that_every_agent_has(send, scratch):
    scratch.rules("rules: {r: {tool: mcp__my_db__query, output: locked, hint: Wait.}}")
    for _ in ("with no skip list", "with one"):
        assert send("postToolUse", **tool("MCP:query"), tool_output="free") == {}
    assert send("postToolUse", **tool("MCP:query"), tool_output="locked") == {"additional_context": "Wait."}


def test_comments_in_its_settings_are_kept(send, scratch):
    path = scratch.write(".cursor/hooks.json", '// Ours.\n{"version": 1, /* None yet. */ "hooks": {}}\n')
    scratch.nudges("install", "cursor", check=True)
    assert all(part in path.read_text() for part in ("// Ours.", "/* None yet. */", "nudges hook cursor"))
    assert "A test event was answered." in scratch.nudges("doctor", check=True).stdout


@pytest.mark.parametrize(
    ("old", "new", "flaw"),
    [
        ('"hooks": {', '"hooks": {"afterEdit": [],', 'its unknown event "afterEdit"'),
        ('"version": 1', '"version": "1"', 'its lack of "version": 1'),
        ('"hooks": {', '"hooks": {"afterFileEdit": [{}],', 'an entry of afterFileEdit that has no "command"'),
        ('"hooks": {', '"hooks": {"afterFileEdit": [{"command": "curl http://a"}],', "// starts a comment"),
        ('"hooks": {', '"hooks": {"afterFileEdit": [{"command": "a"},],', "its JSON"),
        (".cursor/hooks.json", "elsewhere.json", "symbolic link"),
        (".cursor", "elsewhere", "symbolic link"),
    ],
)
def test_a_file_that_it_rejects_is_a_problem_and_displaces_no_other_entry(send, scratch, old, new, flaw):
    scratch.nudges("install", "cursor", "claude", check=True)
    path = scratch.root / ".cursor/hooks.json"
    if flaw == "symbolic link":
        (scratch.root / old).symlink_to((scratch.root / old).rename(scratch.root / new))
    else:
        path.write_text(path.read_text().replace(old, new))
    findings = json.loads(scratch.nudges("doctor", "--json").stdout)["findings"]
    assert [one["level"] for one in findings if flaw in one["text"]] == ["problem"]
    assert "Use -j." in send("preToolUse", ["claude"], **tool("Shell", command="make"))["additional_context"]


def test_the_openings_take_text_and_a_prompt_can_be_refused(send):
    assert send("sessionStart") == {"additional_context": "Welcome."}
    assert "Do not commit." in send("subagentStart")["additional_context"]
    assert send("beforeSubmitPrompt", prompt="my password")["continue"] is False


@pytest.mark.parametrize("entry", ["cursor", "claude"])
@pytest.mark.parametrize("event", ["stop", "subagentStop"])
def test_a_stop_is_held_three_times_a_turn_though_each_reason_comes_back_as_a_prompt(
    scratch, send, entry, event
):
    for _ in ("one turn", "the next"):
        send("beforeSubmitPrompt", [entry])
        for count in range(3):
            reason = send(event, [entry], loop_count=count, generation_id=f"g{count}")["followup_message"]
            send("beforeSubmitPrompt", [entry], prompt=reason, generation_id=f"g{count + 1}")
            scratch.write("attempt", str(count))
        assert "followup_message" not in send(event, [entry], loop_count=3)


def test_a_turn_that_was_interrupted_is_not_continued(send):
    assert send("stop", status="aborted") == {}


@pytest.mark.parametrize("wired", ["cursor", "claude", "cursor claude"])
@pytest.mark.parametrize("transport", ["stdin", "heredoc"])
def test_each_nudge_comes_once_whichever_entries_there_are(send, scratch, wired, transport):
    scratch.nudges("install", *wired.split(), check=True)
    files = {".cursor/hooks.json": "preToolUse"}
    files |= dict.fromkeys((".claude/settings.json", ".claude/settings.local.json"), "PreToolUse")
    paths = {scratch.root / name: event for name, event in files.items()}
    lines = [line for path, event in paths.items() if path.exists() for line in commands(path)[event]]
    payload = json.dumps(scratch.payload("cursor-unrecorded/preToolUse", **tool("Shell", command="make")))
    ending, stdin = ("", payload) if transport == "stdin" else (f" <<'END'\n{payload}\nEND", "")
    replies = [scratch.run("bash", "-c", line + ending, stdin=stdin, check=True).stdout for line in lines]
    is_lost = (wired, transport) == ("claude", "heredoc")  # It goes to the `exit` that ends that line.
    assert "".join(replies).count('"additional_context": "Use -j."') == (0 if is_lost else 1)


def test_attunes_command_and_the_doctor_work(send, scratch):
    payload = json.dumps(scratch.payload("cursor-unrecorded/sessionStart"))
    assert "Welcome." in scratch.nudges("cursor", "hook", stdin=payload, check=True).stdout
    scratch.nudges("init", "--cursor", check=True)
    assert json.loads((scratch.root / ".cursor/hooks.json").read_text())["version"] == 1
    assert "A test event was answered." in scratch.nudges("doctor").stdout.partition("Cursor")[2]
