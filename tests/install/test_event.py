"""`event`, `status` and `reset`, as users of @snevins/nudges know them."""

import json
import re
import sys

import pytest

# Every one is past its imports before any begins.
RACERS = """
import os, sys
from nudges import cli

app, (wait, go) = cli.build("event"), os.pipe()
for _ in range(32):
    if not os.fork():
        os.close(go)
        os.read(wait, 1)
        os._exit(app(["event", "deploy"], standalone_mode=False) or 0)
os.close(go)
print(sum(os.wait()[1] != 0 for _ in range(32)))
"""


@pytest.fixture(autouse=True)
def checklists(machine):
    return machine.write(
        ".nudges.json", json.dumps({"deploy": ["One.", "Two."], "pre-commit": ["Diff."], "idle": []})
    )


def shown(nudges, event=""):
    return {row["event"]: row["shown"] for row in json.loads(nudges(f"status {event} --json"))}


def test_with_two_messages_the_third_attempt_passes_and_so_does_the_fourth(nudges):
    assert nudges("event deploy", 1) == "NUDGE deploy 1/2\n\nOne.\n\nThen run the same command again.\n"
    assert "NUDGE deploy 2/2" in nudges("event deploy", 1)
    assert nudges("event deploy") == nudges("event deploy") == ""


def test_a_missing_key_an_empty_list_and_a_missing_file_do_nothing(nudges, machine, checklists):
    assert nudges("event other") == nudges("event idle") == ""
    checklists.unlink()
    assert nudges("event deploy") == nudges("event pre-commit") == ""
    assert not (machine.root / ".git/nudges").exists()


def test_arguments_head_and_the_whole_file_each_start_a_new_cycle(nudges, machine, checklists):
    assert "1/2" in nudges("event deploy --env prod", 1)
    assert "1/2" in nudges("event deploy --help", 1)
    machine.commit()
    assert "1/2" in nudges("event deploy --help", 1)
    checklists.write_text(checklists.read_text().replace("Diff.", "Other."))
    assert "1/2" in nudges("event deploy --help", 1)


def test_a_wrappers_context_replaces_all_of_those(nudges, machine, monkeypatch):
    monkeypatch.setenv("NUDGE_CONTEXT", "release-1")
    nudges("event deploy a", 1)
    machine.commit()
    assert "2/2" in nudges("event deploy b", 1)
    monkeypatch.setenv("NUDGE_CONTEXT", "release-2")
    assert shown(nudges, "deploy") == {"deploy": 0}
    assert "1/2" in nudges("event deploy b", 1)


def test_the_environment_moves_the_project_the_file_and_the_state(nudges, machine, monkeypatch, tmp_path):
    machine.write("other.json", '{"deploy": ["Elsewhere."]}')
    monkeypatch.chdir(machine.home)
    monkeypatch.setenv("NUDGE_PROJECT_DIR", str(machine.root))
    monkeypatch.setenv("NUDGE_CONFIG_FILE", "other.json")
    monkeypatch.setenv("NUDGE_STATE_DIR", str(tmp_path / "state"))
    assert "Elsewhere." in nudges("event deploy", 1)
    assert shown(nudges) == {"deploy": 1}
    assert list((tmp_path / "state").iterdir()) and not (machine.root / ".git/nudges").exists()


def test_inside_the_optimiser_nothing_is_held(nudges, monkeypatch):
    monkeypatch.setenv("NUDGES_USER_PROMPT_SUBMIT_ACTIVE", "1")
    assert nudges("event deploy") == ""


def test_reset_starts_one_event_again_or_all(nudges):
    nudges("event deploy", 1)
    nudges("event pre-commit", 1)
    assert re.search(r"deploy +1/2 +under way", nudges("status"))
    assert nudges("reset deploy") == "Reset 1 cycle of deploy.\n"
    assert shown(nudges) == {"deploy": 0, "pre-commit": 1}
    assert "1/2" in nudges("event deploy", 1)
    nudges("reset")
    assert shown(nudges) == {"deploy": 0, "pre-commit": 0}


def test_status_follows_the_staged_tree_and_the_file(nudges, machine, checklists):
    nudges("event pre-commit", 1)
    nudges("event deploy", 1)
    machine.git("add", machine.write("a"))
    assert shown(nudges) == {"deploy": 1, "pre-commit": 0}
    checklists.write_text('{"deploy": ["Only this."]}')
    assert shown(nudges) == {"deploy": 0}


def test_status_of_a_misspelt_event_suggests_the_right_one(nudges):
    assert 'Did you mean "deploy"?' in nudges("status deplyo")


def test_32_attempts_at_once_deliver_each_message_once(machine, checklists):
    checklists.write_text(json.dumps({"deploy": [f"Step {n}." for n in range(20)]}))
    done = machine.run(sys.executable, "-c", RACERS, check=True)
    assert done.stdout == "20\n"
    assert sorted(map(int, re.findall(r"Step (\d+)\.", done.stderr))) == list(range(20))


@pytest.mark.parametrize("pattern", ['"deploy-*"', "{regex: ^deploy-}"])
def test_status_and_reset_know_the_events_that_a_pattern_stands_for(nudges, machine, pattern):
    machine.rules(f"rules: {{r: {{event: [{pattern}, '!deploy-docs'], checklist: [One., Two.]}}}}")

    def shown(name=""):
        report = json.loads(nudges(f"status {name} --json"))
        return {one["event"]: one["shown"] for one in report if one["rule"] == "r"}

    (source,) = shown()
    for name in ("deploy-web", "deploy-web", "deploy-api"):
        nudges(f"event {name}", 1)
    assert shown() == shown(source) == {"deploy-web": 2, "deploy-api": 1}
    assert shown("deploy-new") == {"deploy-new": 0}
    assert "Reset 1 cycle" in nudges("reset deploy-web")
    assert shown() == {"deploy-web": 0, "deploy-api": 1}
    assert "Reset 1 cycle" in nudges(f"reset {source}")
    assert "1/2" in nudges("event deploy-api", 1)
