"""What each agent's tools mean to the rules. tests/agents/test_tools.py shows it on the real programs."""

import json

import pytest

from nudges.agents import registry
from nudges.model.event import Event
from tests.story import Story

SPELLINGS = {
    "claude": "mcp__my-db__drop-table",
    "codex": "mcp__my_db__drop_table",
    "gemini": "mcp_my-db_drop-table",
    "copilot": "my-db-drop-table",
    "opencode": "my-db_drop-table",
    "openclaw": "my-db__drop-table",
}


def refuses(story, event):
    return bool(story.tell(**event._asdict()).refusal)


@pytest.mark.parametrize("name", SPELLINGS)
@pytest.mark.parametrize(
    ("pattern", "fires"),
    [
        ("mcp__my-db__drop-table", True),
        ("mcp__my_db__drop_table", True),
        ("mcp__*__drop-*", True),
        ("mcp__*", True),
        ("mcp__my-db__drop", False),
        ("mcp__db__*", False),
        ("[mcp__my-db__*, '!mcp__my-db__drop-table']", False),
    ],
)
def test_one_spelling_of_an_mcp_tool_serves_every_agent(name, pattern, fires):
    story, harness = Story(f"rules:\n r:\n  tool: {pattern}\n  block: No."), registry.adapter(name)
    assert refuses(story, harness.with_capabilities(Event("tool", tool=SPELLINGS[name]))) == fires
    own = next(tool for tool, entry in harness.tools.items() if entry == "tool")
    assert not refuses(story, harness.with_capabilities(Event("tool", tool=own)))


@pytest.mark.parametrize(
    ("given", "blocked"),
    [
        ({"path": ".env"}, True),
        ({"path": "secrets"}, True),
        ({"glob": ".env*"}, True),
        ({"glob": "*env*"}, True),
        ({"glob": "*.py *.{crt,pem}"}, True),
        ({"glob": "*.py,**/*.pem", "path": "src"}, True),
        ({"glob": "secrets/*.txt"}, True),
        ({"glob": "{" * 40 + "a,b}" * 40}, False),
        ({"glob": "!.env"}, False),
        ({"glob": "**/*"}, False),
        ({"glob": "*.py", "path": "."}, False),
        ({"path": ".env", "output_mode": "files_with_matches"}, False),
        ({"path": [7], "glob": None}, False),
    ],
)
def test_a_search_reads_the_files_that_it_is_pointed_at(scratch, given, blocked):
    scratch.rules("rules: {r: {read: [.env, '*.pem', secrets/], block: No.}, h: {read: '*', hint: Noise.}}")
    scratch.write("secrets/a.txt")
    payload = scratch.payload(
        "claude/PreToolUse-Grep", tool_input={"pattern": "a", "output_mode": "content", **given}
    )
    reply = scratch.hook(payload, "claude")
    assert ("deny" in str(reply)) == blocked == bool(reply)


def before_tool(scratch, name, tool, given):
    """A payload of that agent before a call, and the arguments of its hook."""
    about = {"session_id": "s", "cwd": str(scratch.root), "tool_name": tool, "tool_input": given}
    return {
        "claude": (about | {"hook_event_name": "PreToolUse"},),
        "codex": (about | {"hook_event_name": "PreToolUse"},),
        "vscode": (about | {"hook_event_name": "PreToolUse"},),
        "gemini": (about | {"hook_event_name": "BeforeTool"},),
        "cursor": (about | {"hook_event_name": "preToolUse"},),
        "copilot": ({"sessionId": "s", "toolName": tool, "toolArgs": given}, "preToolUse"),
        "opencode": ({"input": {"tool": tool}, "output": {"args": given}}, "tool.execute.before"),
        "openclaw": ({"event": {"toolName": tool, "params": given}}, "before_tool_call"),
    }[name]


@pytest.mark.parametrize("name", registry.NAMES)
@pytest.mark.parametrize("given", [None, "{not JSON", ["rm"], {}, {"renamed": "rm -rf ~"}])
def test_a_known_tool_whose_input_cannot_be_read_is_a_fault(scratch, name, given):
    harness = registry.adapter(name)
    with_arguments = [
        tool
        for tool, entry in harness.tools.items()
        if " " in entry and tool != "Monitor" and "search" not in entry
    ]
    assert with_arguments
    for tool in with_arguments:
        assert "without being judged" in harness.parse(*before_tool(scratch, name, tool, given)).fault, tool


@pytest.mark.parametrize(
    ("tool", "given", "missing"),
    [
        ("Bash", {"command": ["rm", "-rf"]}, "command"),
        ("Write", {"file_path": "a", "text": "x"}, "content"),
        ("MultiEdit", {"file_path": "a", "edits": [{"old_string": "a", "new": "b"}]}, "new_string"),
    ],
)
def test_the_user_is_told_of_that_once(scratch, tool, given, missing):
    scratch.rules("rules: {r: {shell: rm, block: No.}}")
    replies = [scratch.hook(*before_tool(scratch, "claude", tool, given), "claude") for _ in range(2)]
    assert f'its input has no text for "{missing}"' in replies[0]["systemMessage"] and not replies[1]


def test_copilots_arguments_are_read_when_they_come_as_text(scratch):
    scratch.rules(
        "rules: {a: {shell: rm, block: No.}, b: {shell: npm, rewrite: pnpm}, c: {edit: a, block: No.}}"
    )

    def reply(tool, given):
        payload, event = before_tool(scratch, "copilot", tool, json.dumps(given))
        return scratch.hook(payload, "copilot", event)

    assert reply("bash", {"command": "rm a"})["permissionDecision"] == "deny"
    rewritten = reply("bash", {"command": "npm t", "mode": "sync"})["modifiedArgs"]
    assert rewritten == {"command": "pnpm t", "mode": "sync"}
    assert reply("edit", {"path": "a", "old_str": "x", "new_str": "y"})["permissionDecision"] == "deny"
    patch = "*** Begin Patch\n*** Add File: a\n+x\n*** End Patch"
    assert reply("apply_patch", patch)["permissionDecision"] == "deny"
    assert reply("apply_patch", {"input": patch})["permissionDecision"] == "deny"


def test_a_monitor_is_a_command_whose_end_is_unknown_or_else_just_a_tool(scratch):
    def parsed(**given):
        payload = scratch.payload("claude/PostToolUse-Bash", tool_name="Monitor", tool_input=given)
        return registry.adapter("claude").parse(payload, "")

    assert (parsed(command="pytest").kind, parsed(command="pytest").succeeded) == ("shell", None)
    assert parsed(ws={"url": "ws://a"}).kind == "tool"


@pytest.mark.parametrize("tag", ["agent-message", "cross-session-message", "teammate-message"])
def test_a_message_from_another_agent_is_not_typed_by_a_person(scratch, tag):
    scratch.rules("rules: {r: {on: prompt, block: No.}}")
    for prompt, typed in ((f'<{tag} from="a">hi</{tag}>', False), (f"What is <{tag}>?", True)):
        assert (
            bool(scratch.hook(scratch.payload("claude/UserPromptSubmit", prompt=prompt), "claude")) == typed
        )


@pytest.mark.parametrize(
    ("written", "message"), [("Now it works.", "Now it works."), ("It should work.", None)]
)
def test_geminis_last_message_is_the_end_of_its_turn_unless_the_transcript_lags(scratch, written, message):
    turn = "It should work.\nNow it works."
    transcript = scratch.write(
        "chat.jsonl", json.dumps({"type": "gemini", "content": written}) + '\n{"$set": {}}\n'
    )
    payload = scratch.payload("gemini/AfterAgent", prompt_response=turn, transcript_path=str(transcript))
    gemini = registry.adapter("gemini")
    assert gemini.refine(gemini.parse(payload, ""), payload).message == (message or turn)
