"""Waking, and many processes at one desk."""

import os
import signal
import subprocess
import sys
import time
from datetime import datetime
from pathlib import Path

import pytest

from nudges import desk as editor
from nudges.desk import agents, api, bus, store, waiter
from nudges.desk.situation import Triage, Wait
from tests.desk.desk import eventually
from tests.scratch import NUDGES

linux = pytest.mark.skipif(sys.platform != "linux", reason="waiters are found through /proc")


def wait(session, since):
    store.write(f"{agents.FOLDER}/{session}", Wait(session, session, since))


class Night:
    """A clock that only sleeping moves. `suspended` seconds pass during the first nap, unnoticed."""

    def __init__(self, now, suspended=0):
        self.now, self.suspended, self.naps = now, suspended, 0

    def sleep(self, seconds):
        self.now, self.suspended, self.naps = self.now + seconds + self.suspended, 0, self.naps + 1
        assert self.naps < 100

    def serve(self):
        waiter.serve(lambda: self.now, self.sleep)
        return self


@linux
def test_a_hook_leaves_a_waiter_that_delivers_and_goes(desk):
    desk.scratch.personal_rules("rules: {agent-waiting: {after: 300ms}}")
    store.switch("on", True)
    desk.hook("claude/Stop")
    assert eventually(lambda: desk.shown) == ["Your agent is waiting in project."]
    eventually(lambda: not desk.waiters())


@linux
def test_one_small_detached_waiter_is_replaced_if_killed_and_leaves_on_a_reply(desk):
    desk.scratch.personal_rules("rules: {agent-waiting: {after: 1h}}")
    store.switch("on", True)
    for _ in range(3):  # Each returns only once its pipes are closed.
        desk.hook("claude/Stop", session_id="one")
    first = eventually(waiter.running)
    eventually(lambda: desk.waiters() == [str(first)] and (desk.folder / "journal.sqlite").exists())
    assert os.getsid(first) != os.getsid(0)
    assert [os.readlink(f"/proc/{first}/{name}") for name in ("fd/0", "fd/1", "cwd")] == [os.devnull] * 2 + [
        "/"
    ]
    assert int(Path(f"/proc/{first}/status").read_text().partition("VmHWM:")[2].split()[0]) < 40_000

    os.kill(first, signal.SIGKILL)
    eventually(lambda: not desk.waiters())
    assert waiter.running() is None
    editor.tick()
    assert eventually(waiter.running) != first
    desk.hook("claude/UserPromptSubmit", session_id="one")
    eventually(lambda: not desk.waiters())
    assert desk.shown == []


@linux
def test_while_off_no_process_is_left(desk):
    editor.add_steps("Ship", "Tag")
    assert not desk.waiters()
    api.switch("on", True)
    eventually(waiter.running)
    api.switch("on", False)
    eventually(lambda: not desk.waiters())


def test_the_cap_holds_across_processes(desk):
    store.switch("on", True)
    for number in range(5):
        wait(f"s{number}", time.time() - 61)
    ticks = [subprocess.Popen([NUDGES, "tick"], stdout=subprocess.DEVNULL) for _ in range(6)]
    assert [tick.wait() for tick in ticks] == [0] * 6
    eventually(lambda: len(desk.shown) >= 3)
    assert desk.tick() == ["capped", "capped"]
    assert len(desk.shown) == len(set(desk.shown)) == 3


def test_the_waiter_wakes_when_the_nudge_is_due_and_seldom_before(unattended):
    store.switch("on", True)
    wait("shop", 1e9)
    night = Night(1e9 + 5).serve()
    assert (night.now, night.naps, unattended.shown) == (1e9 + 60, 2, ["Your agent is waiting in shop."])


def test_after_a_suspend_what_has_gone_stale_is_dropped_and_the_new_days_triage_comes(unattended):
    evening = datetime(2026, 6, 1, 23, 50).timestamp()
    for name in ("on", "ritual"):
        store.switch(name, True)
    store.write("triage", Triage(evening))
    wait("shop", evening)
    night = Night(evening, suspended=10 * 3600 + 8 * 60).serve()
    assert unattended.shown == ["Time to plan the day: nudges triage"]
    assert datetime.fromtimestamp(night.now) == datetime(2026, 6, 2, 10)


def test_without_a_journal_nothing_is_delivered_and_the_reason_is_given(unattended):
    store.switch("on", True)
    wait("shop", time.time() - 61)
    (unattended.folder / "journal.sqlite").mkdir()
    done = bus.tick()
    assert (unattended.shown, done.wake) == ([], None)
    assert "cannot be used" in done.problems[0]


@pytest.mark.parametrize("junk", ["", "{", "[]", '{"started": "x", "ends": 1e300, "pane": 3}'])
def test_damaged_passing_state_counts_as_absent(unattended, junk):
    store.switch("on", True)
    wait("shop", time.time() - 61)
    for name in ("timer", "triage", "visit", "waiting/other", "focus/other"):
        unattended.scratch.write(unattended.folder / name, junk)
    assert unattended.tick() == ["notify"]
