"""A team's scripts have the same outcomes in Claude Code, which runs them itself, as through nudges."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.agents.rig import edit, mcp, pins, read, say, shell, write
from tests.agents.test_tools import SERVER
from tests.agents.wired import Wired
from tests.scratch import BIN

TEAM = Path(__file__).parent / "team_hooks"
PATH = (BIN, pins.node("gemini").parent)
but_copilot = pytest.mark.parametrize(
    "agent", ["claude", "codex", "gemini", "opencode", "openclaw"], indirect=True
)


def wired_with(agent, project, home, rules):
    wired = Wired(agent, project, home)
    wired.scratch.rules(rules)
    wired.init()
    wired.scratch.nudges("trust", "--yes", check=True)
    return wired


def lasting(agent):
    return {"serve": True} if agent.name == "opencode" else {}


@but_copilot
def test_the_scripts_have_the_same_outcomes(agent, project, home):
    shutil.copytree(TEAM, project / ".claude")
    wired = wired_with(agent, project, home, "hooks: claude")
    for name, text in {
        "notes.txt": "one\n",
        "locked/old.txt": "one\n",
        "receipt": "card 4242 paid\n",
    }.items():
        wired.scratch.write(name, text)
    steps = [
        *map(
            shell,
            ["touch forbidden", "touch doubtful", "touch old-name", "touch advised", "true && mkdir made"],
        ),
        *map(shell, ["touch crashed", "touch slow", "touch once", "cat receipt", "sh -c 'exit 7'"]),
        write("locked/new.txt", "x\n"),
        write("paint.txt", "colour\n"),
        *(read(name) for name in ("locked/old.txt", "notes.txt")),
        edit("locked/old.txt", "one", "two"),
        edit("notes.txt", "one", "TODO"),
        say("Done."),
    ]
    out = wired.play("deploy it", steps, path=PATH, **lasting(agent))
    told = out.main[-1]
    print(told[-6000:])

    assert out.times("SH_GREETS blue") == out.times("SH_REMINDS") == 1 and not out.times("SH_RESUMES")
    assert "SH_REFUSES that" in told and "SH_KNOWS_MKDIR" in told and "NODE_ADVISES" in told
    assert [
        name for name in ("forbidden", "doubtful", "old-name", "made", "locked/new.txt") if out.made(name)
    ] == []
    assert [name for name in ("new-name", "advised", "crashed", "slow", "once") if not out.made(name)] == []
    assert "SH_CRASHES" not in told.replace("echo SH_CRASHES", "")
    assert len((project / "counted").read_text().splitlines()) == 1
    assert "NODE_HIDES the card paid" in told and "4242" not in told
    assert "PY_SAW Exit code 7" in told
    assert "PY_REFUSES Write of locked/new.txt" in told and "PY_REFUSES Edit of locked/old.txt" in told
    assert (project / "locked/old.txt").read_text() == "one\n"
    assert "PY_OBJECTS to Edit of notes.txt" in told
    if out.can("edit", "input"):
        assert (project / "paint.txt").read_text() == "color\n"
    else:
        assert not out.made("paint.txt") and '{"content": "color' in told.replace('\\"', '"')
    assert sum(out.news("PY_HOLDS")) == (0 if out.can("stop", "if-harmless") else 1)


@pytest.mark.parametrize("agent", ["copilot"], indirect=True)
def test_an_agent_that_runs_the_file_itself_runs_each_script_once(agent, project, home):
    hook = {"type": "command", "command": "echo ran >> counted"}
    Wired(agent, project, home).scratch.write(
        ".claude/settings.json", json.dumps({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [hook]}]}})
    )
    wired_with(agent, project, home, "hooks: claude").play("go", [shell("true")])
    assert (project / "counted").read_text() == "ran\n"


def test_a_rule_gives_one_script_claudes_input_in_every_agent(agent, project, home):
    shutil.copytree(TEAM / "hooks", project / "scripts")
    agent.add_mcp_server(home, "db", [sys.executable, str(SERVER), str(home / "calls")])
    rules = """
        rules:
          commands: {shell: touch, run: node scripts/commands.mjs, protocol: claude}
          files: {tool: [Edit, Write], run: python3 scripts/files.py, protocol: claude}
          queries:
            tool: mcp__db__run-query
            run: cat > query.json; echo NO_QUERY >&2; exit 2
            protocol: claude
        """
    steps = [shell("touch old-name"), write("locked/a", "x\n"), mcp("db", "run-query", {"query": "all"})]
    options = {"allow": ["mcp__db"]} if agent.name == "claude" else {}
    out = wired_with(agent, project, home, rules).play("go", steps, path=PATH, **options)
    assert out.made("new-name") and not out.made("old-name") and not out.made("locked/a")
    assert out.times("PY_REFUSES Write of locked/a") and out.times("NO_QUERY")
    query = json.loads((project / "query.json").read_text())
    assert (query["tool_name"], query["tool_input"]) == ("mcp__db__run-query", {"query": "all"})


def test_a_program_in_the_background_is_told_of_later(agent, project, home):
    wait = "until test -e second; do sleep 0.1; done; echo LATE_$((1 + 1)); exit 1"
    rules = json.dumps({"rules": {"late": {"shell": "touch first", "run": wait, "background": True}}})
    steps = [shell("touch first"), shell("touch second; sleep 3"), shell("true")]
    out = wired_with(agent, project, home, rules).play("go", steps)
    assert out.made("second") and out.times("LATE_2") == 1


# OpenClaw ends a session only under a gateway, when that is reset or shuts down.
@pytest.mark.parametrize("agent", ["claude", "codex", "gemini", "copilot", "opencode"], indirect=True)
def test_a_program_at_a_sessions_end_outlasts_the_agents_patience(agent, project, home):
    rules = "rules: {last: {on: session-end, run: 'sleep 3; cat > ended.part; mv ended.part ended'}}"
    wired = wired_with(agent, project, home, rules)
    wired.play("go", linger=project / "ended")
    assert json.loads((project / "ended").read_text())["kind"] == "session-end"


@pytest.mark.parametrize("agent", ["claude", "codex", "opencode"], indirect=True)
def test_a_program_runs_before_a_compaction(agent, project, home):
    wired = wired_with(agent, project, home, "rules: {save: {on: pre-compact, run: cat > saved}}")
    if agent.name == "opencode":  # It compacts only if it knows the model's limit.
        settings = home / ".config/opencode/opencode.json"
        limited = '{"name": "scripted", "limit": {"context": 200000, "output": 1000}}'
        settings.write_text(
            json.dumps(json.loads(settings.read_text())).replace('{"name": "scripted"}', limited)
        )
    wired.play("go", [shell("true"), say("Much.", tokens=900_000)])
    wired.play("/compact" if agent.name == "claude" else "go on", resume=True)
    assert json.loads((project / "saved").read_text())["kind"] == "pre-compact"
