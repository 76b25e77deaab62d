"""What each harness makes of its payloads, beyond what the scenarios reach."""

import json

import pytest

from nudges.agents import registry
from nudges.model.event import Edit, Swap
from nudges.model.verdict import Verdict
from tests.scratch import PAYLOADS

RECORDINGS = [
    f"{path.parent.name}/{path.stem}"
    for path in sorted(PAYLOADS.glob("*/*.json"))
    if path.parent.name.partition("-")[0] in registry.NAMES
]
PROJECT = "/home/dev/project"
BUMP = (Swap("return 1", "return 2"),)


def recorded(name):
    return json.loads((PAYLOADS / f"{name}.json").read_text())


def parse(name, payload=None):
    folder, _, stem = name.partition("/")
    hook = stem.partition("-")[0] if "-" not in folder else ""
    return registry.adapter(folder.partition("-")[0]).parse(payload or recorded(name), hook)


def with_one_value_spoiled(node):
    for key, value in node.items() if isinstance(node, dict) else ():
        for other in (None, 7, "", [[]], {"": 1}, *with_one_value_spoiled(value)):
            yield {**node, key: other}


@pytest.mark.parametrize("folder", sorted({name.partition("/")[0] for name in RECORDINGS}))
def test_no_value_of_the_wrong_type_breaks_a_harness(folder):
    harness = registry.adapter(folder.partition("-")[0])
    names = [name for name in RECORDINGS if name.startswith(f"{folder}/")]
    assert names
    for name in names:
        for payload in with_one_value_spoiled(recorded(name)):
            if event := parse(name, payload):
                json.dumps(harness.render(Verdict(hints=("hint",), text="text"), event, payload))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("gemini/BeforeTool-replace", {"edits": (Edit("app.py", parts=BUMP),)}),
        ("gemini/BeforeTool-read_file", {"kind": "read", "targets": ("app.py",)}),
        ("gemini/BeforeTool-web_fetch", {"kind": "fetch", "targets": ("http://127.0.0.1:18080/page",)}),
        ("gemini/BeforeTool-grep_search", {"kind": "search"}),
        ("gemini/BeforeAgent", {"text": "MAIN_PROMPT", "automatic": False}),
        ("copilot/preToolUse-apply_patch", {"edits": (Edit("p.txt", "hi\n"),)}),
        ("copilot/preToolUse-edit", {"edits": (Edit(f"{PROJECT}/app.py", parts=BUMP),)}),
        ("copilot/preToolUse-rg", {"kind": "search"}),
        ("copilot-claude-format/PreToolUse-Edit-patch", {"edits": (Edit("p.txt", "hi\n"),)}),
        ("copilot-claude-format/PreToolUse-Write", {"edits": (Edit(f"{PROJECT}/new.txt", "hi\n"),)}),
        ("copilot-claude-format/PreToolUse-Read", {"targets": (f"{PROJECT}/app.py",)}),
        ("copilot-claude-format/PostToolUse-Bash", {"after": True, "succeeded": True}),
        ("opencode/tool.execute.before-apply_patch", {"edits": (Edit("p.txt", "hi\n"),)}),
        ("opencode/tool.execute.before-edit", {"edits": (Edit(f"{PROJECT}/app.py", parts=BUMP),)}),
        ("opencode/tool.execute.before-webfetch", {"targets": ("http://127.0.0.1:18080/page",)}),
        ("openclaw/before_tool_call-apply_patch", {"edits": (Edit("p.txt", "hi\n"),)}),
        ("openclaw/before_tool_call-edit", {"edits": (Edit("app.py", parts=BUMP),)}),
        ("openclaw/before_tool_call-web_fetch", {"kind": "fetch"}),
        ("openclaw/before_prompt_build", {"automatic": False, "chat": "dm:"}),
        ("openclaw/before_prompt_build-retry", {"automatic": True}),
        ("openclaw/before_prompt_build-announce", {"automatic": True}),
        ("openclaw/tool_result_middleware-exec", {"after": True, "succeeded": True}),
        ("openclaw/tool_result_middleware-tool_call", {"after": True, "tool": ""}),
    ],
)
def test_a_recording_means(name, expected):
    event = parse(name)
    assert {field: getattr(event, field) for field in expected} == expected


@pytest.mark.parametrize(
    "name",
    [
        "gemini/PreCompress",
        "copilot/agentStop-in_subagent",
        "copilot/permissionRequest-bash",
        "copilot-claude-format/Stop-in_subagent",
        "opencode/session.created-in_subagent",
        "openclaw/before_tool_call-exec-codemode",
        "openclaw/before_tool_call-tool_call",
        "openclaw/after_tool_call-exec",
    ],
)
def test_a_repeated_or_misleading_event_is_left_alone(name):
    assert parse(name) is None


def test_a_copilot_subagent_works_in_its_parents_session():
    main, worker = parse("copilot/preToolUse-bash"), parse("copilot/preToolUse-bash-in_subagent")
    ending = parse("copilot/subagentStop")
    assert main.session == worker.session == ending.session
    assert main.subagent_id != worker.subagent_id == ending.subagent_id


def test_the_caller_of_claudes_entries_is_known_by_its_payload():
    for name in RECORDINGS:
        if sender := {"claude": "claude", "copilot-claude-format": "copilot"}.get(name.partition("/")[0]):
            assert registry.adapter("claude").caller(recorded(name)) == sender, name


def test_cursor_gets_no_reply(scratch):
    scratch.rules("rules: {never: {tool: '*', block: Never.}}")
    payload = scratch.payload("claude/PreToolUse-Bash")
    assert scratch.hook(payload, "claude")
    assert scratch.hook(payload | {"cursor_version": "3.27"}, "claude") == {}


@pytest.mark.parametrize(
    ("output", "trailer", "succeeded"),
    [
        ("Exit Code: 3", "", True),
        ("fine", "\nExit Code: 3", False),
        ("", "\nExit Code: 1\nBackground PIDs: 7", False),
        ("", "\nSignal: 9", False),
        ("", "", True),
    ],
)
def test_geminis_exit_status_is_not_taken_from_the_output(output, trailer, succeeded):
    name = "gemini/AfterTool-run_shell_command"
    payload = recorded(name)
    said = payload["tool_response"]["llmContent"].replace("plain", (output or "(empty)") + trailer)
    payload["tool_response"] = {"llmContent": said, "returnDisplay": output}
    assert parse(name, payload).succeeded is succeeded


def test_a_copilot_command_that_still_runs_has_no_status():
    name = "copilot/postToolUse-bash"
    said = "<shellId: 0 completed with exit code 0>\n<command with shellId: 1 is still running>"
    assert parse(name, recorded(name) | {"toolResult": {"textResultForLlm": said}}).succeeded is None


@pytest.mark.parametrize("name", registry.NAMES)
def test_input_that_cannot_be_read_is_told_and_refuses_nothing(scratch, name):
    reply = scratch.hook("not an object", name)
    assert len(reply) == 1
    assert reply.keys() <= {"systemMessage", "message", "additional_context", "note", "unjudged"}


def test_a_gemini_subagent_does_not_loop_without_a_journal(scratch):
    scratch.rules("rules: {never: {on: subagent-stop, block: GO_ON}}")
    scratch.write(".git/nudges", "in the way of the journal's folder")
    reply = scratch.hook(scratch.payload("gemini/BeforeTool-complete_task"), "gemini")
    assert "decision" not in reply
    assert "let the action pass" in reply["systemMessage"]


@pytest.mark.parametrize("name", ["copilot", "gemini"])
def test_an_agent_that_would_ask_past_its_deny_list_is_never_told_to_ask(name):
    assert not any("ask" in words.split() for words in registry.adapter(name).delivers.values())
