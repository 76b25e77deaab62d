"""The person's commands, and the steps behind them."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from typer.testing import CliRunner

from nudges import cli
from nudges import desk as editor
from nudges.desk import focus, steps, store


@pytest.fixture
def nudges(unattended):
    def run(*arguments, stdin="", code=0):
        done = CliRunner().invoke(cli.build(arguments[0]), arguments, input=stdin, catch_exceptions=False)
        assert done.exit_code == code, done.output
        return json.loads(done.stdout) if "--json" in arguments else done.output

    return run


def states():
    return [step.state for step in steps.read()]


def test_the_three_switches_start_off_and_move_alone(nudges):
    def positions():
        found = nudges("notifications", "status", "--json")
        return {name for name in ("enabled", "muted", "speak") if found[name]}

    assert positions() == set()
    for command, expected in [
        ("speak", {"speak"}),
        ("on", {"enabled", "speak"}),
        ("mute", {"enabled", "muted", "speak"}),
        ("off", {"muted", "speak"}),
        ("unmute", {"speak"}),
        ("silent", set()),
    ]:
        nudges("notifications", command)
        assert positions() == expected


def test_status_says_why_the_last_one_was_or_was_not_delivered(nudges, unattended):
    for command in ("on", "mute"):
        nudges("notifications", command)
    nudges("steps", "add", "Ship", "Tag")
    unattended.tick(later=901)
    assert "held: notifications were muted" in nudges("notifications", "status")
    nudges("notifications", "unmute")
    unattended.tick(later=902)
    assert nudges("notifications", "status", "--json")["last"]["delivered"] is True


def test_status_says_how_to_lift_the_cap_and_that_lifts_it(nudges, unattended):
    nudges("notifications", "on")
    for task in "ABCD":
        nudges("steps", "add", task, "Start")
    assert "per-hour" not in nudges("notifications")
    assert unattended.tick(later=901) == ["notify"] * 3 + ["capped"]
    assert "The cap has held steps-idle back" in nudges("notifications")
    unattended.scratch.personal_rules("rules: {steps-idle: {per-hour: unlimited}}")
    assert unattended.tick(later=902) == ["notify"] and len(unattended.shown) == 4
    assert "per-hour" not in nudges("notifications")


def test_a_timer_that_runs_out_is_announced_unless_it_was_cancelled(nudges, unattended):
    nudges("notifications", "on")
    nudges("timer", "25m"), nudges("timer", "stop")
    assert unattended.tick(later=1501) == []
    nudges("timer", "25m")
    assert unattended.tick(later=1501) == ["notify"] and unattended.shown == ["Time is up."]


def test_status_says_that_unknown_focus_stops_the_timers_nudge(nudges):
    assert "away-from-timer cannot fire" in nudges("notifications")
    nudges("signal", "blur", "--source", "vim")
    assert "away, says vim" in nudges("notifications")


@pytest.mark.parametrize(
    ("own", "complaint"),
    [
        ("{steps-idle: {aftr: 5m}}", 'Did you mean "after"'),
        ("{morning-triage: {after: 25h}}", "under 24h"),
        ("{agent-waiting: {per-hour: 0}}", "or unlimited"),
    ],
)
def test_a_mistake_in_the_persons_file_is_shown_and_the_other_rules_hold(nudges, unattended, own, complaint):
    unattended.scratch.personal_rules(f"rules: {own}")
    nudges("notifications", "on")
    nudges("steps", "add", "Ship", "Tag")
    assert complaint in nudges("notifications", "status")
    assert complaint in nudges("tick", code=2)
    assert unattended.tick(later=901) == ["notify"]


def test_an_editor_feeds_the_bus_and_saying_blur_twice_is_one_absence(unattended):
    store.switch("on", True)
    editor.start_timer(1500)
    editor.signal("blur")
    assert unattended.tick(later=91) == ["notify"]
    editor.signal("blur")
    assert unattended.tick(later=92) == []
    editor.signal("focus")
    editor.signal("blur")
    assert unattended.tick(later=93) == ["notify"]


def test_stopping_the_timer_clears_its_nudge(nudges, unattended):
    nudges("notifications", "on")
    nudges("timer", "25m", "--detach")
    nudges("signal", "blur")
    assert 0 < nudges("timer", "status", "--json")["left"] <= 1500
    assert "running already" in nudges("timer", "5m", code=2)
    assert "was stopped" in nudges("timer", "stop")
    assert nudges("timer", "--json") == {"running": False}
    assert unattended.tick(later=91) == []


def test_a_report_ends_with_the_process_that_it_names(unattended):
    gone = int(unattended.scratch.run("sh", "-c", "echo $$").stdout)
    focus.report("gone", True, time.time(), pid=gone)
    focus.report("here", False, time.time(), pid=os.getpid())
    assert [report.source for report in focus.reports()] == ["here"]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (("timer", "25"), "like 90s, 5m"),
        (("timer", "0s"), "like 90s, 5m"),
        (("timer", "3d"), "between 1s and 24h"),
        (("timer", "stpo"), "or stop, or status"),
        (("signal", "away"), "focus, blur"),
        (("steps", "add", "Ship", " "), "need some text"),
        (("steps", "add", "42", "Tag"), '"#42"'),
        (("steps", "done", "1", "9"), 'no step or task "9"'),
        (("steps", "done", "Tag"), "Give a number: 1 or 2"),
        (("steps", "reopen", "1"), "already open"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(nudges, arguments, advice):
    before = editor.add_steps("Ship", "Tag") + editor.add_steps("Blog", "Tag")
    assert advice in nudges(*arguments, code=2)
    assert steps.read() == before
    assert not nudges("timer", "--json")["running"]


def test_a_folder_that_cannot_be_written_is_explained(nudges, unattended):
    unattended.scratch.write(unattended.folder, "a file in the folder's place")
    assert "cannot be used" in nudges("notifications", "on", code=2)
    unattended.folder.unlink()


def test_steps_are_completed_in_order_by_number_by_text_or_by_task(nudges):
    nudges("steps", "add", "Ship", "Notes", "Tag", "Upload", "Announce", "Rest")
    for names, count in [((), 4), (("3",), 3), (("Tag",), 2), (("Ship",), 0)]:
        nudges("steps", "done", *names)
        assert len(nudges("steps", "--json")) == count
    nudges("steps", "reopen", "2")
    assert [step["state"] for step in nudges("steps", "--all", "--json")] == ["done", "open"] + ["done"] * 3


def test_a_steps_text_is_kept_exactly_and_shown_harmlessly(nudges):
    text = "[bold]é\x1b]0;title\a {{ task }} \udcff"
    editor.add_steps("Ship", text)
    assert nudges("steps", "--json")[0]["text"] == text
    assert "[bold]é ]0;title {{ task }} ?" in nudges("steps")


@pytest.mark.parametrize(
    ("damage", "advice"),
    [
        (lambda text: text[:-20], "left as it is"),
        (lambda text: "", "left as it is"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer version"),
        (lambda text: text.replace('"open"', '"opne"'), "in entry 1"),
        (lambda text: text.replace('"number": 2', '"number": 1'), "in entry 2"),
        (lambda text: text.replace('"task"', '"note": "mine", "task"'), "exactly these fields"),
    ],
)
def test_a_steps_file_in_doubt_is_never_written_over(nudges, damage, advice):
    editor.add_steps("Ship", "Notes", "Tag")
    file = Path(steps.path())
    file.write_text(damaged := damage(file.read_text()))
    assert advice in nudges("steps", "add", "Blog", "Draft", code=2)
    assert advice in nudges("notifications", "status")
    assert file.read_text() == damaged


def test_a_full_disk_loses_no_step(unattended):
    before = editor.add_steps("Ship", "Notes")
    done = unattended.scratch.on_a_full_disk("steps", "add", "Blog", "x" * 5000)
    assert (done.returncode, "as they were" in done.stderr) == (2, True)
    assert steps.read() == before


def test_steps_added_at_once_are_all_kept(unattended):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: steps.add("Ship", [f"Step {number}"], 1.0), range(24)))
    assert [step.number for step in steps.read()] == list(range(1, 25))


def test_triage_saves_each_answer_and_keeps_the_rest(nudges):
    editor.add_steps("Ship", "Notes", "Tag", "Upload", "Announce")
    assert "2 kept, 1 done, 1 dropped." in nudges("triage", stdin="\nwhat\nd\ndrop\n")
    assert states() == ["open", "done", "dropped", "open"]


def test_showing_triage_clears_todays_reminder_but_reading_it_as_json_does_not(nudges):
    nudges("triage", "on")
    assert nudges("triage", "--json") == {"on": True, "shown_today": False, "open": []}
    assert [one["rule"] for one in nudges("notifications", "--json")["pending"]] == ["morning-triage"]
    nudges("triage")
    assert nudges("notifications", "--json")["pending"] == []
    nudges("triage", "off")
    assert nudges("triage", "--json") == {"on": False, "shown_today": True, "open": []}
