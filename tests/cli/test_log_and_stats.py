"""`log` and `stats`."""

import json
import os
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from nudges.model.row import Row
from nudges.state.journal.store import Journal
from tests.scratch import NUDGES

RULES = """
    rules:
      index: {shell: grep, hint: Use the index., every: 1h, wants: {shell: explore}}
      plain: {shell: ls, hint: Mind the size.}
      pnpm: {shell: npm install, rewrite: pnpm install}
      idle: {shell: terraform, block: Not here.}
"""
DAY = 86400
REPORTS = pytest.mark.parametrize("command", ["log", "stats"])


@pytest.fixture
def journal(inside):
    inside.rules(RULES)
    return inside.root / ".git/nudges/journal.sqlite"


def add(journal, *rows):
    store = Journal(str(journal.parent))
    store.add(rows)
    store.close()


def row(what, rule="index", *, ago=0, agent="", **fields):
    return Row(time.time() - ago, "claude", "session", agent, rule, what, **fields)


def shell(scratch, command):
    return scratch.hook(scratch.payload("claude/PreToolUse-Bash", tool_input={"command": command}), "claude")


def test_the_reports_show_what_real_hooks_did(inside, journal, report, nudges):
    for command in ("grep a b", "grep c d", "explore", "npm install"):
        shell(inside, command)
    rules = report("stats")["rules"]

    assert [(one["rule"], one["action"]) for one in report("log")] == [
        ("index", "hint"),
        ("index", "followed"),
        ("pnpm", "rewrite"),
    ]
    assert [one["action"] for one in report("log", "--all", "--rule", "index")] == [
        "hint",
        "paced",
        "followed",
    ]
    assert [rules["index"][key] for key in ("fired", "paced", "tokens", "follow_rate")] == [1, 1, 4, 1.0]
    assert rules["pnpm"]["retries_saved"] == 1
    assert "Did not fire: plain, idle." in nudges("stats").stdout


@pytest.mark.parametrize(
    ("story", "hinted", "followed", "unprompted", "rate"),
    [
        ("hint hint hint followed", 1, 1, 0, 1.0),
        ("hint paced", 1, 0, 0, 0.0),
        ("followed paced", 0, 0, 1, None),
        ("hint rearmed followed", 1, 0, 1, 0.0),
        ("hint followed rearmed hint", 2, 1, 0, 0.5),
        ("hint worker:followed", 1, 0, 1, 0.0),
        ("hint worker:hint worker:rearmed followed", 2, 1, 0, 0.5),
    ],
)
def test_a_hint_is_followed_only_by_an_agent_that_still_has_it(
    journal, report, story, hinted, followed, unprompted, rate
):
    steps = (step.rpartition(":") for step in story.split())
    add(journal, *(row(what, agent=agent) for agent, _, what in steps))
    index = report("stats")["rules"]["index"]
    found = [index[key] for key in ("hinted", "followed", "unprompted", "follow_rate")]
    assert found == [hinted, followed, unprompted, rate]


def test_no_rate_is_shown_for_a_hint_that_wants_nothing(journal, report, nudges):
    add(journal, row("hint", "plain", size=14))
    assert report("stats")["rules"]["plain"]["follow_rate"] is None
    assert "%" not in nudges("stats").stdout


def test_following_a_hint_from_before_the_period_counts_neither_way(journal, report):
    add(journal, row("hint", ago=9 * DAY), row("hint", ago=DAY), row("followed"))
    index = report("stats", "--since", "7d")["rules"]["index"]
    assert [index[key] for key in ("fired", "hinted", "followed", "unprompted")] == [1, 0, 0, 0]


def test_a_removed_rule_keeps_its_figures_and_a_broken_one_is_not_called_removed(inside, journal, nudges):
    add(journal, row("block", "gone", size=400), row("hint", "typo"))
    inside.rules(f"{RULES}      typo: {{shell: ls, hnit: Oops.}}\n")
    shown = nudges("stats").stdout
    assert "No longer among the rules: gone." in shown
    assert ["gone", "block", "1", "-", "100"] in [line.split()[:5] for line in shown.splitlines()]


def test_a_rules_log_has_the_faults_that_name_it(inside, journal, report):
    inside.rules(f"{RULES}      index-two: {{shell: ls, hnit: Oops.}}\n")
    shell(inside, "grep a b")
    (fault,) = report("log", "--rule", "index-two")

    assert (fault["rule"], fault["action"]) == ("index-two", "fault")
    assert "hnit" in fault["detail"]
    assert [one["action"] for one in report("log", "--rule", "index")] == ["hint"]
    assert report("stats")["rules"]["index-two"]["faults"] == 1


def test_the_log_shows_the_last_entries_unless_a_period_is_given(journal, report):
    add(journal, row("hint", ago=9 * DAY), *(row("hint", size=size) for size in range(30)))
    assert [one["characters"] for one in report("log")] == list(range(10, 30))
    assert [len(report("log", *words.split())) for words in ("-n 0", "-n 2", "--since 1d")] == [31, 2, 30]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("log --rule indx", 'Did you mean "index"?'),
        ("log --since yesterday", "like 90m, 7d"),
        ("stats --since 2026-13-01", "like 90m, 7d"),
        ("stats --since 7", "like 90m, 7d"),
    ],
)
def test_a_wrong_option_says_what_to_write(journal, nudges, arguments, advice):
    done = nudges(*arguments.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert advice in done.stderr


@REPORTS
def test_a_report_makes_no_journal(inside, journal, nudges, command):
    done = nudges(command)
    assert (done.exit_code, "Nothing has fired" in done.output) == (0, True)
    assert not journal.parent.exists()
    assert not list(inside.home.iterdir())


@REPORTS
def test_a_newer_journal_is_left_alone(journal, nudges, command):
    add(journal, row("hint"))
    with closing(sqlite3.connect(journal)) as db:
        db.execute("PRAGMA user_version = 99")
    before = journal.read_bytes()
    done = nudges(command)
    assert (done.exit_code, "newer version" in done.stderr) == (2, True)
    assert (journal.read_bytes(), os.listdir(journal.parent)) == (before, [journal.name])


@REPORTS
def test_corruption_is_reported_before_and_after_a_hook_sets_it_aside(inside, journal, nudges, command):
    inside.write(journal, b"no database" * 100)
    assert "is corrupt" in nudges(command).stderr
    assert os.listdir(journal.parent) == [journal.name]

    shell(inside, "ls")
    done = nudges(command)
    assert (done.exit_code, "was corrupt" in done.stderr, "plain" in done.stdout) == (0, True, True)


@REPORTS
def test_text_from_the_journal_stays_text(inside, journal, command):
    add(journal, row("hint", "[red]a\x1b[2J"), row("fault", "", value="b\x1b]0;title\x07"))
    shown = inside.nudges(command, check=True).stdout
    assert "[red]a\\x1b[2J" in shown
    assert not {"\x1b", "\x07"} & set(shown)


def test_following_goes_on_in_a_new_journal_and_ends_quietly(inside, journal):
    add(journal, row("hint", "first"), row("hint", "second"))
    argv = ["timeout", "--foreground", "60", NUDGES, "log", "--follow", "--json", "-n", "1"]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        seen = [process.stdout.readline()]
        add(journal, row("hint", "third"))
        seen.append(process.stdout.readline())
        journal.rename(f"{journal}.corrupt-1")
        add(journal, row("hint", "fourth"))
        seen.append(process.stdout.readline())
        process.send_signal(signal.SIGINT)
        assert process.communicate() == ("", "")
    assert [json.loads(line)["rule"] for line in seen] == ["second", "third", "fourth"]


def test_following_ends_when_its_reader_has_gone(inside, journal):
    add(journal, row("hint", "first"))
    argv = ["timeout", "--foreground", "60", NUDGES, "log", "--follow"]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        add(journal, row("hint", "second"))
        assert (process.stderr.read(), process.wait()) == (b"", 1)
