import json

import pytest

from nudges.agents import active_entries, registry
from nudges.projects.project import discover
from tests.install.files import commands, script, trust_in_codex


@pytest.fixture
def yields(machine, monkeypatch):
    def ask(name, scope="user", *, entry=None, started_in=""):
        folder = (machine.root / started_in).resolve()
        folder.mkdir(exist_ok=True)
        monkeypatch.chdir(folder)
        return active_entries.yields(
            registry.adapter(name), registry.adapter(entry or name), scope, discover()
        )

    return ask


def test_of_three_entries_exactly_one_answers(nudges, machine):
    machine.rules("rules: {no: {shell: ls, block: Not that.}}")
    for flag in ("", "--local", "--user"):
        nudges(f"install claude {flag}")
    files = (".claude/settings.json", ".claude/settings.local.json", machine.home / ".claude/settings.json")
    payload = json.dumps(machine.payload("claude/PreToolUse-Bash", tool_input={"command": "ls"}))
    lines = [commands(machine.root / file)["PreToolUse"][0] for file in files]
    assert [bool(machine.run("sh", "-c", line, stdin=payload).stdout) for line in lines] == [
        True,
        False,
        False,
    ]


def test_nothing_is_yielded_to_entries_that_a_subfolder_launch_skips(nudges, yields):
    nudges("install claude")
    assert yields("claude", started_in="web")
    nudges("uninstall claude --local")
    assert yields("claude") and not yields("claude", started_in="web")
    nudges("install claude --local")
    assert yields("claude", started_in="web") and not yields("claude", "local", started_in="web")


def test_nothing_is_yielded_to_a_name_that_is_missing_or_another_programs(
    nudges, machine, yields, monkeypatch
):
    nudges("install claude")
    monkeypatch.setenv("PATH", str(machine.tools))
    assert not yields("claude")
    script(machine, machine.tools / "nudges", "#!/bin/sh\n")
    assert not yields("claude")


def test_nothing_is_yielded_to_part_of_a_set(nudges, yields):
    nudges("install agent-launch-guard claude")
    assert not yields("claude")


def test_codex_yields_only_to_trusted_entries_of_the_main_checkout(nudges, machine, yields):
    machine.commit()
    machine.git("worktree", "add", "../linked")
    nudges("install codex")
    hooks = machine.root / ".codex/hooks.json"
    trust_in_codex(machine.home, None, hooks)
    assert not yields("codex")
    trust_in_codex(machine.home, machine.root)
    assert yields("codex") and yields("codex", started_in="web") and yields("codex", started_in="../linked")
    hooks.write_text(hooks.read_text().replace("120", "121"))
    assert not yields("codex")


def test_gemini_yields_only_in_a_trusted_folder(nudges, machine, yields):
    nudges("install gemini")
    assert not yields("gemini")
    trust = {str(machine.root): "TRUST_FOLDER"}
    machine.write(machine.home / ".gemini/trustedFolders.json", json.dumps(trust))
    assert yields("gemini") and not yields("gemini", started_in="web")


def test_copilot_leaves_claudes_entries_once_it_has_its_own(nudges, machine, yields):
    machine.write(machine.home / ".copilot/config.json", json.dumps({"trustedFolders": [str(machine.root)]}))
    nudges("install claude")
    assert not yields("copilot", "project", entry="claude")
    nudges("install copilot --user")
    assert yields("copilot", "project", entry="claude") and not yields("copilot")
    nudges("install copilot")
    assert yields("copilot")


def test_opencode_yields_to_a_plugin_further_up(nudges, yields):
    assert not yields("opencode")
    nudges("install opencode")
    assert yields("opencode", started_in="web")
