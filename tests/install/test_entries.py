import json
import re
import shutil

import pytest

from nudges.agents.every import AGENTS
from tests.install.files import commands, script, settings
from tests.scratch import NUDGES

CLAUDE, CODEX = ".claude/settings.json", ".codex/hooks.json"
OURS = "nudges hook claude; exit 0"
WITH_SETTINGS = [name for name, agent in AGENTS.items() if agent.events and name != "cursor"]


@pytest.mark.parametrize("name", WITH_SETTINGS)
@pytest.mark.parametrize("impostor", [None, "#!/bin/sh\necho usage >&2; exit 2\n", "#!/gone/python\n"])
def test_without_a_working_nudges_every_entry_passes_and_the_first_warns(nudges, machine, name, impostor):
    nudges(f"install {name}")
    if impostor:
        script(machine, machine.tools / "nudges", impostor)
    for event, [line] in commands(machine.root / AGENTS[name].files["project"]).items():
        done = machine.run("sh", "-c", line, env={"PATH": str(machine.tools)}, check=True)
        if event != AGENTS[name].events[0]:
            assert done.stdout == "" and len(line) <= 55
        elif not (impostor and name == "gemini"):  # That one shows the user what a hook prints as errors.
            warnings = [json.loads(done.stdout)[key] for key in AGENTS[name].warns_by]
            assert all("nudges did not run" in one and "uv tool install" in one for one in warnings)


def test_a_path_with_shell_syntax_in_it_stays_a_path(machine, tmp_path):
    odd = tmp_path / "it's $(touch hit) here" / "nudges"
    odd.parent.mkdir()
    shutil.copy(NUDGES, odd)
    machine.rules("rules: {no: {shell: ls, on: pre-commit, block: Not that.}}")
    machine.run(odd, "init", "--claude", "--local", check=True)
    [line] = commands(machine.root / ".claude/settings.local.json")["PreToolUse"]
    payload = json.dumps(machine.payload("claude/PreToolUse-Bash", tool_input={"command": "ls"}))
    bare = {"PATH": str(machine.tools)}
    assert "Not that." in machine.run("sh", "-c", line, stdin=payload, env=bare).stdout
    assert "Not that." in machine.git("commit", "--allow-empty", "-mx", env=bare, check=False).stderr
    assert machine.run(odd, "doctor", check=True).stdout.count("A test event was answered") == 2
    assert not (machine.root / "hit").exists()


def test_foreign_entries_keep_their_place(nudges, machine):
    path = machine.write(CLAUDE, settings(Stop="./notify.sh", Other="echo nudges"))
    nudges("install claude")
    assert commands(path)["Stop"] == ["./notify.sh", OURS]
    assert commands(path)["Other"] == ["echo nudges"]


@pytest.mark.parametrize(
    "old",
    [
        "nudges stop-hook claude",
        "NUDGES_MANAGED=1 nudges stop-hook claude",
        "npx --no-install @snevins/nudges stop-hook claude",
        '"$CLAUDE_PROJECT_DIR/node_modules/.bin/nudges" stop-hook claude',
        "command -v nudges >/dev/null 2>&1 && nudges stop-hook claude || true",
        "nudges claude hook",
    ],
)
def test_entries_of_the_npm_package_are_replaced(nudges, machine, old):
    path = machine.write(CLAUDE, settings(Stop=old))
    nudges("init --claude")
    assert commands(path)["Stop"] == [OURS]


def test_leftovers_of_its_old_line_stop_the_install(nudges, machine):
    text = settings(Stop="NUDGES_MANAGED=1 nudge-stop-hook claude")
    path = machine.write(CLAUDE, text)
    for line in ("init --claude", "install agent-stop claude"):
        assert "0.3 are left under Stop. Delete those marked NUDGES_MANAGED=1" in nudges(line, 2)
    assert path.read_text() == text


def test_a_line_shared_with_the_persons_own_command_is_neither_doubled_nor_removed(nudges, machine):
    line = "./log.sh && nudges hook claude"
    path = machine.write(CLAUDE, settings(Stop=line))
    nudges("install claude")
    assert commands(path)["Stop"] == [line]
    nudges("uninstall claude")
    assert commands(path) == {"Stop": [line]}


def test_a_handler_of_ours_leaves_a_shared_group_alone(nudges, machine):
    group = {"hooks": [{"type": "command", "command": line} for line in ("first", OURS, "last")]}
    path = machine.write(CLAUDE, json.dumps({"hooks": {"Stop": [group]}}))
    nudges("uninstall")
    assert commands(path) == {"Stop": ["first", "last"]}


def test_single_moments_come_and_go_one_by_one(nudges, machine):
    nudges("install agent-stop codex agent-exit-plan codex claude agent-launch-guard claude")
    path = machine.root / CODEX
    assert [line.split()[1] for line in commands(path)["Stop"]] == ["stop-hook", "exit-plan-hook"]
    claude = json.loads((machine.root / CLAUDE).read_text())["hooks"]
    assert (
        list(claude) == ["PreToolUse", "SessionStart"]
        and claude["PreToolUse"][0]["matcher"] == "ExitPlanMode"
    )
    nudges("uninstall agent-stop codex")
    assert [line.split()[1] for line in commands(path)["Stop"]] == ["exit-plan-hook"]
    nudges("uninstall agent-exit-plan codex claude agent-launch-guard claude")
    assert not path.exists() and not (machine.root / CLAUDE).exists()


def test_a_single_moment_is_not_added_to_the_whole_set_but_can_be_taken_from_it(nudges, machine):
    nudges("install codex claude")
    assert "unchanged" in nudges("install agent-stop codex")
    nudges("uninstall agent-stop codex")
    assert [line.split()[1] for line in commands(machine.root / CODEX)["Stop"]] == ["exit-plan-hook"]


@pytest.mark.parametrize("match", [re.search, re.fullmatch], ids=["as Claude Code does", "as Copilot does"])
def test_the_entry_after_a_tool_leaves_out_only_the_tools_that_read(nudges, machine, match):
    nudges("install claude")
    [group] = json.loads((machine.root / CLAUDE).read_text())["hooks"]["PostToolUse"]
    tools = ["Bash", "Read", "Edit", "Grep", "ReadMcpResource", "mcp__files__Read"]
    assert [tool for tool in tools if not match(group["matcher"], tool)] == ["Read"]


def test_claudes_plan_can_be_taken_from_the_entry_for_every_tool_and_put_back(nudges, machine):
    nudges("install claude")
    path = machine.root / CLAUDE
    whole = path.read_text()
    nudges("uninstall agent-exit-plan claude")
    [group] = json.loads(path.read_text())["hooks"]["PreToolUse"]
    tools = ["Bash", "ExitPlanMode", "mcp__plans__ExitPlanMode"]
    assert [bool(re.search(group["matcher"], tool)) for tool in tools] == [True, False, True]
    nudges("install agent-exit-plan claude")
    assert path.read_text() == whole


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_a_single_moment_says_that_nudges_is_missing(nudges, machine, name):
    nudges(f"install agent-stop {name}")
    [line] = commands(machine.root / AGENTS[name].files["project"])["Stop"]
    done = machine.run("sh", "-c", line, env={"PATH": str(machine.tools)}, check=True)
    assert "nudges did not run" in json.loads(done.stdout)["systemMessage"]


def test_several_moments_on_one_codex_stop_advance_one_step(nudges, machine):
    machine.write(".nudges.json", '{"stop": ["one", "two"], "exit-plan-mode": ["plan"]}')
    nudges("install agent-stop codex agent-exit-plan codex")
    payload = json.dumps(machine.payload("codex/Stop"))
    replies = [
        machine.run("sh", "-c", line, stdin=payload).stdout for line in commands(machine.root / CODEX)["Stop"]
    ]
    assert "NUDGE stop 1/2" in replies[0] and replies[1] == ""


def test_a_hooks_key_of_the_wrong_shape_is_refused(nudges, machine):
    machine.write(CLAUDE, '{"hooks": {"Stop": "x"}}')
    assert '.claude/settings.json: "Stop" has to be a list' in nudges("install claude", 2)


def test_a_plugin_of_the_same_name_is_not_overwritten(nudges, machine):
    path = machine.write(".opencode/plugins/nudges.js", "// my own nudges")
    assert "not ours" in nudges("install opencode", 2)
    nudges("uninstall opencode")
    assert path.read_text() == "// my own nudges"
