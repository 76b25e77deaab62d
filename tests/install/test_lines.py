"""Our entries' lines for Windows, as far as PowerShell for Linux shows how they behave."""

import json
import shutil

import pytest

from nudges.agents import entries
from nudges.agents.every import AGENTS
from tests.install.files import settings
from tests.programs import require

OLD_CODEX = "nudges hook codex 2>/dev/null || true"


def lines_for_windows(scratch, name):
    agent = AGENTS[name]
    scratch.nudges("install", name, check=True)
    listed = entries.read(agent, agent.path("project", str(scratch.root)))
    return {entry.event: entry.handler[list(agent.lines)[-1]] for entry in listed}


def in_powershell(scratch, line, **options):
    require("pwsh")
    return scratch.run(shutil.which("pwsh"), "-NoProfile", "-NonInteractive", "-Command", line, **options)


@pytest.mark.parametrize("name", ["claude", "codex", "gemini", "copilot", "cursor"])
def test_the_line_reaches_us_through_powershell(scratch, name):
    scratch.rules("rules: {r: {shell: deploy, block: Not today.}}")
    agent = AGENTS[name]
    payload = json.dumps(agent.probe({"command": "deploy"}, str(scratch.root)))
    done = in_powershell(
        scratch, lines_for_windows(scratch, name)[agent.tool_event], stdin=payload, check=True
    )
    assert "Not today." in str(json.loads(done.stdout.splitlines()[-1])) and not done.stderr


@pytest.mark.parametrize("name", ["claude", "gemini", "copilot"])
def test_without_nudges_the_line_passes_and_the_first_warns(scratch, name):
    agent, lines, bare = AGENTS[name], lines_for_windows(scratch, name), {"PATH": "/usr/bin:/bin"}
    start, tool = (in_powershell(scratch, lines[one], env=bare, check=True) for one in (agent.events[0:3:2]))
    assert "nudges did not run" in json.loads(start.stdout)[agent.warns_by[0]]
    assert tool.stdout == ""


def test_codexs_entries_are_renewed_and_the_person_hears_that_it_will_ask_again(scratch):
    path = scratch.write(".codex/hooks.json", settings(Stop=OLD_CODEX))
    assert "will ask you to approve them again" in scratch.nudges("install", "codex", check=True).stdout
    (handler,) = json.loads(path.read_text())["hooks"]["Stop"][0]["hooks"]
    assert handler["command"] == OLD_CODEX and "commandWindows" in handler
    assert "again" not in scratch.nudges("install", "codex", check=True).stdout
