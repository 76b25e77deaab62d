"""A replay of the real agents' transcripts agrees with what their hooks did."""

import json

import pytest

from tests.agents.rig import say, shell
from tests.replay import record

pytestmark = pytest.mark.parametrize("agent", ["claude", "codex"], indirect=True)


def replayed(scratch):
    return json.loads(scratch.nudges("replay", "--json", check=True).stdout)


def test_a_replay_agrees_with_what_fired_live(agent, tmp_path):
    scratch = record.set_up(agent, tmp_path)
    record.play(agent, scratch)
    live, report = record.live(scratch), replayed(scratch)

    assert record.figures(report) == live
    assert {rule for rule, figures in live.items() if not figures["fired"]} <= {"plan", "unused"}
    assert not any(report["skipped_lines"].values())


def test_a_rule_can_be_tried_on_work_done_before_any_hook(agent, tmp_path):
    scratch = record.set_up(agent, tmp_path, hooks=False)
    script = [shell("echo old"), shell("rm -rf build"), shell("echo 1 > a.py"), say("Done.")]
    agent.run(scratch.root, "Go.", script, home=scratch.home)
    fired = {one["rule"]: one["examples"][0]["text"] for one in replayed(scratch)["rules"] if one["fired"]}

    assert fired == {"use-new": "echo old -> echo new", "no-wipe": "rm -rf build", "tested": "Changed: a.py"}
