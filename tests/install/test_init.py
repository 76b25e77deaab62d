import json
import os
import re
import subprocess

import jsonschema
import pytest
import yaml

from nudges.agents import jsontext
from nudges.agents.every import AGENTS
from tests.install.files import EVERY_AGENT, commands, script, settings, snapshot
from tests.scratch import NUDGES


def test_the_starter_is_valid_for_us_and_for_an_editor(nudges, machine):
    nudges("init --no-agents")
    text = (machine.root / "nudges.yaml").read_text()
    schema = json.loads((machine.root / re.search(r"\$schema=(\S+)", text)[1]).read_text())
    for variant in (text, text.replace("\n  # ", "\n  ")):
        jsonschema.validate(yaml.safe_load(variant), schema)
        machine.rules(variant)
        nudges("test")


@pytest.mark.parametrize("name", ["nudges.yaml", ".nudges.json", ".nudge.yaml"])
def test_no_starter_is_written_beside_a_rule_file(nudges, machine, name):
    machine.write(name, "{}")
    nudges("init --no-agents")
    assert {path.name: path.read_text() for path in machine.root.glob("*nudge*")} == {name: "{}"}


def test_force_keeps_every_earlier_file(nudges, machine):
    for text in ("# first\n", "# second\n"):
        machine.rules(text)
        assert "Your earlier rules are in nudges.yaml.bak" in nudges("init --no-agents --force")
    assert sorted(path.read_text() for path in machine.root.glob("*.bak*")) == ["# first\n", "# second\n"]
    assert "safe-git" in (machine.root / "nudges.yaml").read_text()


def test_agents_are_found_by_program_home_folder_or_project_file(nudges, machine):
    script(machine, machine.tools / "codex", "")
    machine.write(machine.home / ".gemini/a"), machine.write(machine.home / ".openclaw/a")
    (machine.home / ".cursor").mkdir()
    machine.write("CLAUDE.md")
    said = nudges("init")
    assert {path.name for path in machine.root.glob(".*/")} == {".git", ".claude", ".codex", ".gemini"}
    assert "trust the hooks" in said
    assert "nudges init --openclaw" in said and len(list((machine.home / ".openclaw").iterdir())) == 1


def test_with_no_agent_found_init_says_how_to_name_one(nudges):
    assert "No agent was found. Name yours: nudges init --claude" in nudges("init")


def test_init_from_a_subfolder_wires_the_root(nudges, machine, monkeypatch):
    monkeypatch.chdir(machine.write("web/index.js").parent)
    nudges("init --claude")
    assert (machine.root / ".claude/settings.json").exists() and (machine.root / "nudges.yaml").exists()


@pytest.mark.parametrize("flag", ["", "--local", "--user"])
def test_a_second_init_changes_nothing_and_uninstall_leaves_only_the_rules(nudges, machine, flag):
    machine.rules("")
    machine.personal_rules("")
    before = snapshot(machine.root, machine.home)
    nudges(f"init {EVERY_AGENT} {flag}")
    wired = snapshot(machine.root, machine.home)
    assert "created" not in nudges(f"init {EVERY_AGENT} {flag}")
    assert snapshot(machine.root, machine.home) == wired != before
    nudges("uninstall")
    nudges("uninstall --user")
    assert snapshot(machine.root, machine.home) == before


def test_files_to_commit_name_no_path_of_this_machine(nudges, machine):
    nudges(f"init {EVERY_AGENT}")
    machine.commit()
    assert machine.git("grep", "-lF", "-e", NUDGES, "-e", machine.home.parent, check=False).stdout == ""


def test_local_entries_stay_out_of_commits(nudges, machine):
    machine.rules("")
    nudges(f"init {EVERY_AGENT} --local")
    assert machine.git("status", "--short").stdout == "?? nudges.yaml\n"
    assert commands(machine.root / ".claude/settings.local.json")["Stop"] == [
        f"{NUDGES} hook claude --local; exit 0"
    ]
    nudges("install codex")
    assert ".codex/hooks.json" in machine.git("status", "--short", "-uall").stdout


def test_local_refuses_a_file_that_is_committed(nudges, machine):
    machine.write(".codex/hooks.json", settings(Stop="true"))
    machine.commit()
    assert "Use --user instead" in nudges("install codex --local", 2)


def test_init_warns_of_a_nudges_that_is_missing_or_shadowed(nudges, machine, monkeypatch):
    script(machine, "node_modules/.bin/nudges", "#!/usr/bin/env node\n")
    monkeypatch.setenv("PATH", str(machine.tools))
    said = nudges("init --claude")
    assert "nudges is not on PATH" in said and "npm uninstall @snevins/nudges" in said


def test_one_broken_file_stops_init_before_anything_is_written(nudges, machine):
    machine.write(".codex/hooks.json", '{\n  "hooks": {,\n}')
    before = snapshot(machine.root)
    assert ".codex/hooks.json:2: not valid JSON" in nudges("init --claude --codex", 2)
    assert snapshot(machine.root) == before


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("install cluade", 'Did you mean "claude"?'),
        ("install git precommit", 'Did you mean "pre-commit"?'),
        ("install agent-stop", "Add claude or codex"),
        ("install claude --local --user", "choose one"),
        ("install git --user", "Leave out --user"),
        ("uninstall git --user", "Leave out --user"),
        ("uninstall direnv --local", "Leave out --local"),
        ("init --claude --no-agents", "choose one"),
    ],
)
def test_wrong_usage_says_what_to_type(nudges, line, advice):
    assert advice in nudges(line, 2)


def test_the_rule_in_the_skill_passes_its_own_examples(nudges, machine):
    nudges("install skill claude")
    skill = (machine.root / ".claude/skills/nudges/SKILL.md").read_text()
    assert yaml.safe_load(skill.split("---")[1])["name"] == "nudges"
    page = nudges(re.search(r"`nudges (docs \w+)`", skill)[1])
    machine.rules(re.search(r"```yaml\n(.*?) *```", page, re.S)[1])
    assert "2 examples" in nudges("test")


def test_a_skill_that_the_person_took_over_is_left_alone(nudges, machine):
    skill = machine.write(".claude/skills/nudges/SKILL.md", "mine")
    nudges("init --claude")
    nudges("uninstall")
    assert skill.read_text() == "mine"


OPENCLAW = """\
// My gateway.
{
  gateway: {port: 0x10}, /* kept */
  plugins: {
    allow: ['other'], // only these
    entries: {nudges: {config: {scope: ["dm:1"]}}},
  },
}
"""


def test_openclaw_keeps_its_comments_and_our_config(nudges, machine):
    config = machine.write(machine.home / ".openclaw/openclaw.json", OPENCLAW)
    nudges("install openclaw")
    plugins = jsontext.parse(config.read_text()).value["plugins"]
    assert plugins["allow"] == ["other", "nudges"]
    assert plugins["entries"]["nudges"] == {
        "config": {"scope": ["dm:1"]},
        "enabled": True,
        "hooks": {"allowConversationAccess": True},
    }
    bridge = (machine.root / plugins["load"]["paths"][0] / "index.js").read_text()
    assert f'const COMMAND = "{NUDGES}";\n' in bridge and "const FLAGS = [];\n" in bridge
    nudges("uninstall openclaw")
    assert config.read_text() == OPENCLAW


def test_openclaw_gets_no_allow_list_that_would_turn_other_plugins_off(nudges, machine):
    nudges("install openclaw")
    assert "allow" not in json.loads((machine.home / ".openclaw/openclaw.json").read_text())["plugins"]


def test_openclaw_settings_that_we_cannot_see_are_not_overridden(nudges, machine):
    machine.write(machine.home / ".openclaw/openclaw.json", '{plugins: {$include: "./plugins.json5"}}')
    assert '"$include" file' in nudges("install openclaw", 2)


@pytest.mark.parametrize("name", [name for name, agent in AGENTS.items() if agent.moved_by])
def test_a_moved_home_folder_is_followed(nudges, machine, monkeypatch, tmp_path, name):
    monkeypatch.setenv(AGENTS[name].moved_by.partition("/")[0], str(tmp_path / "moved"))
    nudges(f"install {name} --user")
    assert list((tmp_path / "moved").rglob("*.js*")) and not list(machine.home.iterdir())


def test_the_commands_of_the_other_nudge_work(nudges, machine):
    nudges("claude setup")
    nudges("codex setup")
    assert commands(machine.root / ".claude/settings.json") and commands(machine.root / ".codex/hooks.json")
    assert nudges("claude docs --schema") == nudges("docs --schema")


def test_a_reader_that_stops_reading_gets_no_complaint(scratch):
    reader, writer = os.pipe()
    os.close(reader)
    streams = {"stdin": subprocess.DEVNULL, "stdout": writer, "stderr": subprocess.PIPE}
    env = scratch.env | {"PYTHONUNBUFFERED": "1"}
    done = subprocess.run([NUDGES, "init", "--claude"], cwd=scratch.root, env=env, **streams)
    os.close(writer)
    assert done.stderr == b"" and (scratch.root / ".claude/settings.json").exists()
