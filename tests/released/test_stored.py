"""What a release stored keeps working, with no `init` or `trust` being run again."""

import json
import shutil
from pathlib import Path

import pytest

from tests.programs import require
from tests.released.machine import JOURNAL, PLACE, RELEASES, Machine
from tests.scratch import NUDGES

BLOCKED = {"command": "touch blocked"}
# For each file of entries: the event before a tool, and a recorded call with the field for its arguments.
ENTRIES = {
    ".claude/settings.json": ("PreToolUse", "claude/PreToolUse-Bash", "tool_input"),
    ".claude/settings.local.json": ("PreToolUse", "claude/PreToolUse-Bash", "tool_input"),
    ".codex/hooks.json": ("PreToolUse", "codex/PreToolUse-Bash", "tool_input"),
    ".gemini/settings.json": ("BeforeTool", "gemini/BeforeTool-run_shell_command", "tool_input"),
    ".github/hooks/nudges.json": ("preToolUse", "copilot/preToolUse-bash", "toolArgs"),
}


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def machine(request, tmp_path):
    machine = Machine(tmp_path, NUDGES)
    machine.restore(request.param)
    return machine


def test_checklists_go_on_from_where_they_were(machine):
    status = json.loads(machine.nudges("status", "--json", env={"NUDGE_CONTEXT": "one"}).stdout)
    assert {one["event"]: one["shown"] for one in status}.items() >= {
        "pre-commit": 1,
        "deploy to prod": 1,
    }.items()
    status = json.loads(machine.nudges("status", "--json").stdout)
    assert {one["event"]: one["shown"] for one in status}.items() >= {
        "subagent-stop": 1,
        "publish": 1,
    }.items()
    assert "NUDGE subagent-stop 2/3" in machine.claude("SubagentStop")
    assert "NUDGE publish 2/3" in machine.bash("npm publish")
    commit = machine.git("commit", "--allow-empty", "-mx", check=False, env={"NUDGE_CONTEXT": "one"})
    assert "NUDGE pre-commit 2/3" in commit.stderr


def test_a_checklist_can_be_reset(machine):
    assert "Reset 1 cycle" in machine.nudges("reset", "deploy to prod").stdout
    assert "1/3" in machine.nudges("event", "deploy to prod", env={"NUDGE_CONTEXT": "one"}).stderr


def test_untested_changes_are_still_untested(machine):
    assert "UNTESTED\\nChanged: my app.py" in machine.claude("Stop")
    machine.bash("sh test.sh")
    assert "UNTESTED" not in machine.claude("Stop")


def test_a_spent_hint_stays_spent(machine):
    assert "PACED" not in machine.bash("ls")
    machine.claude("PostCompact-manual")
    assert "PACED" in machine.bash("ls")


def test_a_guarded_file_may_still_be_put_right(machine):
    assert "LOCKED" in machine.edit("my deps.lock", "other\n")
    assert "LOCKED" not in machine.edit("my deps.lock", "old\n")


@pytest.mark.parametrize(
    ("prompt", "passes"),
    [("A rough prompt.", True), ("A better prompt.", True), ("Another rough one.", False)],
)
def test_an_optimised_prompt_may_still_be_submitted(machine, prompt, passes):
    machine.rules(machine.root.joinpath("nudges.yaml").read_text().replace("prompt: rough", "on: prompt"))
    assert ('"block"' not in machine.claude("UserPromptSubmit", prompt=prompt, session_id="new")) == passes


def test_reports_read_the_journal_as_it_is(machine):
    before = (machine.folder / JOURNAL).read_bytes()
    log = json.loads(machine.nudges("log", "--json", check=True).stdout)
    assert ("deploy", "checklist", "1/3 deploy to prod") in [
        (r["rule"], r["action"], r["detail"]) for r in log
    ]
    assert [row["rule"] for row in log if row["action"] == "fault"] == ['say "no"']
    stats = json.loads(machine.nudges("stats", "--json", check=True).stdout)
    assert {one["rule"]: one["fired"] for one in stats["rules"]}.items() >= {"review": 2, "paced": 1}.items()
    assert (machine.folder / JOURNAL).read_bytes() == before
    machine.claude("Stop")
    assert json.loads(machine.nudges("log", "--json").stdout)[: len(log)] == log


def test_an_approval_still_counts(machine):
    assert "LINT" in machine.edit("a.txt", "bad\n")
    shutil.rmtree(machine.home / ".local/state/nudges/trust")
    assert "not approved" in machine.edit("a.txt", "bad\n")


def test_steps_are_all_there(machine):
    machine.nudges("steps", "add", "Ship it", "Tell", check=True)
    steps = json.loads((machine.home / ".local/state/nudges/steps.json").read_text())["steps"]
    assert [(step["text"], step["state"]) for step in steps] == [
        ("Write", "done"),
        ("Test", "open"),
        ("Tell", "open"),
    ]


@pytest.mark.parametrize("file", ENTRIES)
def test_an_entry_still_reaches_the_rules(machine, file):
    event, recording, field = ENTRIES[file]
    (group,) = json.loads((machine.root / file).read_text())["hooks"][event]
    line = group.get("bash") or group["hooks"][0]["command"]
    if "local" in file:
        (machine.root / ".claude/settings.json").unlink()
    payload = json.dumps(machine.payload(recording, **{field: BLOCKED}))
    assert "THE_REASON" in machine.run("sh", "-c", line, stdin=payload).stdout


@pytest.mark.parametrize("agent", ["opencode", "openclaw"])
def test_a_bridge_still_reaches_the_rules(machine, agent):
    require("node")
    if agent == "opencode":
        shutil.copy(machine.root / ".opencode/plugins/nudges.js", machine.folder / "bridge.mjs")
        bridge, call = "bridge.mjs", ["tool.execute.before", {"tool": "bash"}, {"args": BLOCKED}]
    else:
        bridge = "home/.openclaw/nudges-plugin/index.js"
        call = [
            "before_tool_call",
            {"toolName": "exec", "params": BLOCKED},
            {"sessionKey": "agent:main:main"},
        ]
    job = json.dumps({"bridge": f"{PLACE}/{bridge}", "calls": [call]})
    host = Path(__file__).parents[1] / "adapters/host.mjs"
    assert "THE_REASON" in machine.run("node", host, stdin=job, check=True).stdout


def test_doctor_names_the_entries_that_differ_until_they_are_written_anew(machine):
    def findings():
        return " ".join(machine.nudges("doctor").stdout.split()).count("not those that this version")

    path = machine.root / ".codex/hooks.json"
    settings = json.loads(path.read_text())
    settings["hooks"].pop("SessionEnd", None)
    path.write_text(json.dumps(settings))
    before = findings()
    assert "approve them again" in " ".join(machine.nudges("install", "codex", check=True).stdout.split())
    assert findings() == before - 1


def test_an_approval_of_a_run_action_still_counts(machine):
    if "format:" not in (machine.root / "nudges.yaml").read_text():
        pytest.skip("this release had no such action")
    machine.write("a.css", "")
    reply = machine.claude("PostToolUse-Write", tool_input={"file_path": "a.css", "content": ""})
    assert "FORMATTED a.css" in reply and "CHECKED a.css" in reply


def test_a_learned_note_is_still_found(machine):
    if not (machine.root / ".nudges/notes").exists():
        pytest.skip("this release had no notes")
    assert "Warm the frobnicator" in machine.nudges("learn", "search", "frobnicator", check=True).stdout
