"""What Codex's payloads leave out, and the hook commands of @snevins/nudges that depend on it."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nudges.agents.codex import rollout
from nudges.agents.patch import BadPatch, parse_patch
from nudges.engine.matching.edits import outcome
from tests.scratch import PAYLOADS

PLANNED = PAYLOADS / "codex-transcripts/plan-then-default.jsonl"
PLAN_TURN, NEXT_TURN = "01a2ab64-f5d5-75b3-91b9-eb42b6969b0b", "01a2ab65-1146-7ea1-b9fe-d6226c794ec2"
COMMANDS = ("stop-hook", "subagent-stop-hook", "exit-plan-hook", "user-prompt-submit-hook")


@pytest.fixture(autouse=True)
def checklists(scratch):
    events = ("stop", "subagent-stop", "exit-plan-mode")
    scratch.write(".nudges.json", json.dumps({event: ["One.", "Two."] for event in events}))


def headers(scratch, payload, agent="codex", commands=("hook",)):
    replies = (
        scratch.nudges(command, agent, stdin=json.dumps(payload), check=True).stdout for command in commands
    )
    return [reply[reply.index("NUDGE") :].partition("\\n")[0] for reply in replies if reply]


@pytest.mark.parametrize(
    ("turn", "event"), [(PLAN_TURN, "exit-plan-mode"), (NEXT_TURN, "stop"), ("unknown", "stop")]
)
@pytest.mark.parametrize("commands", [("hook",), COMMANDS])
def test_one_codex_stop_advances_the_one_checklist_that_its_turn_calls_for(scratch, turn, event, commands):
    payload = scratch.payload("codex/Stop-plan_mode", transcript_path=str(PLANNED), turn_id=turn)
    attempts = [headers(scratch, payload, commands=commands) for _ in range(3)]
    assert attempts == [[f"NUDGE {event} 1/2"], [f"NUDGE {event} 2/2"], []]


@pytest.mark.parametrize(
    ("meta", "event"),
    [
        ({"thread_source": "subagent"}, "subagent-stop"),
        ({"source": {"subagent": {"thread_spawn": {}}}}, "subagent-stop"),
        ({"thread_source": "user"}, "stop"),
        ({"source": "cli"}, "stop"),
        ("broken", "stop"),
    ],
)
def test_an_older_codex_subagent_is_told_from_its_transcript(scratch, meta, event):
    transcript = scratch.write("../rollout.jsonl", json.dumps({"type": "session_meta", "payload": meta}))
    payload = scratch.payload("codex/Stop", transcript_path=str(transcript))
    assert headers(scratch, payload, commands=COMMANDS) == [f"NUDGE {event} 1/2"]


@pytest.mark.parametrize("path", [None, "/", "/no/such/file", "\0"])
def test_with_no_usable_transcript_a_stop_is_the_main_agents(scratch, path):
    assert headers(scratch, scratch.payload("codex/Stop", transcript_path=path)) == ["NUDGE stop 1/2"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Stop", ["NUDGE stop 1/2"]),
        ("SubagentStop", ["NUDGE subagent-stop 1/2"]),
        ("PreToolUse-ExitPlanMode", ["NUDGE exit-plan-mode 1/2"]),
        ("Stop-background_running", []),
        ("SubagentStop-compaction", []),
        ("PostToolUse-ExitPlanMode", []),
        ("PermissionRequest-ExitPlanMode", []),
    ],
)
def test_in_claude_code_only_a_real_ending_is_held(scratch, name, expected):
    assert headers(scratch, scratch.payload(f"claude/{name}"), "claude", COMMANDS) == expected


def test_two_optimiser_instructions_block_the_prompt(scratch):
    scratch.write(".nudges.json", '{"user-prompt-submit": ["a", "b"]}')
    reply = scratch.hook(scratch.payload("claude/UserPromptSubmit"), "claude")
    assert reply["decision"] == "block"
    assert "takes one instruction" in reply["reason"]


def test_a_malformed_file_is_a_note_to_the_user_in_an_agent(scratch):
    scratch.write(".nudges.json", '{"stop": ["a",]}')
    reply = scratch.hook(scratch.payload("claude/Stop"), "claude")
    assert reply == {"systemMessage": "nudges: .nudges.json:1: JSON allows no trailing comma. Remove it."}


def test_only_the_end_of_a_huge_transcript_is_read(tmp_path):
    with (path := tmp_path / "huge.jsonl").open("wb") as file:
        file.seek(1 << 40)  # A hole of a terabyte, which no test would live to read.
        file.write(b"\n" + b"x" * 100_000 + b"\n" + PLANNED.read_bytes())
    assert rollout.is_planning(str(path), PLAN_TURN)
    assert rollout.exit_code(str(path), "absent", PLAN_TURN) is None


@given(st.lists(st.binary(max_size=20)), st.integers(0, 255), st.integers(1, 40))
def test_an_exit_code_is_found_among_any_lines(tmp_path_factory, noise, code, block):
    entry = {"payload": {"type": "item_completed", "item": {"id": "call", "exit_code": code}}}
    path = tmp_path_factory.getbasetemp() / "noisy.jsonl"
    path.write_bytes(
        b"\n".join([*noise, json.dumps(entry).encode(), *noise, b'{"payload": {"item": {"id": "call"'])
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("nudges.agents.transcripts.tail.BLOCK", block)
        assert rollout.exit_code(str(path), "call", "turn") == code


LINES = st.lists(st.text("ab *@+-", max_size=3), max_size=6)
PATCH_LINES = [
    "*** Begin Patch",
    "*** End Patch",
    "*** Add File: a",
    "*** Update File: a",
    "*** Update File:",
]
PATCH_LINES += [
    "*** Delete File: a",
    "*** Move to: b",
    "*** End of File",
    "@@",
    "@@ a",
    " a",
    "+b",
    "-a",
    "",
    "x",
]


@given(LINES, LINES, LINES, LINES)
def test_a_patch_gives_the_file_that_it_was_made_from(head, old, new, tail):
    before, after = (["start", *head, *middle, *tail] for middle in (old, new))
    marked = [(" ", ["start", *head]), ("-", old), ("+", new), (" ", tail)]
    body = [mark + line for mark, lines in marked for line in lines]
    (edit,) = parse_patch("\n".join(["*** Begin Patch", "*** Update File: a", "@@", *body, "*** End Patch"]))
    assert outcome(edit, "\n".join(before) + "\n").after == "\n".join(after) + "\n"


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PATCH_LINES), max_size=10), LINES)
def test_any_patch_is_read_or_refused(lines, current):
    try:
        edits = parse_patch("\n".join(["*** Begin Patch", *lines, "*** End Patch"]))
    except BadPatch:
        return
    assert edits
    for edit in edits:
        assert (outcome(edit, "\n".join(current)).after is None) == edit.removes


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_command_for_one_moment_needs_no_name_of_the_event(scratch, agent):
    payload = scratch.payload(f"{agent}/Stop")
    del payload["hook_event_name"]
    assert "decision" not in scratch.hook(payload, agent)
    assert len(headers(scratch, payload, agent, ("stop-hook",))) == 1
