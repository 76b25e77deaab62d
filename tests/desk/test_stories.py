"""Triggers and suppression, as stories on an injected clock."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nudges.desk import triggers
from nudges.desk.cap import Cap
from nudges.desk.plan import GLANCE, plan
from nudges.desk.situation import REPORT_LIFE, Report, Situation, Step, Switches, Timer, Wait
from nudges.desk.triggers import DAY, HOUR, Clock
from nudges.engine.memory import Memory
from nudges.rules.formats import native

T = datetime(2026, 6, 1, tzinfo=UTC).timestamp()
ON = Switches(on=True)
RITUAL = Switches(on=True, ritual=True)
TIMER = Timer(T, T + HOUR)
STEPS = (Step(1, "Ship", "Write notes", T), Step(2, "Ship", "Tag", T))
BUILT_IN = native.read("", "nudges.yaml", personal=True).rules


class Story:
    def __init__(self, own="", zone=UTC, **facts):
        loaded = native.read(own, "nudges.yaml", personal=True) if own else None
        assert not (loaded and loaded.problems)
        self.rules = loaded.rules if loaded else BUILT_IN
        self.situation = Situation(**{"switches": ON, **facts})
        self.zone, self.memory, self.rows = zone, Memory(), []

    def now(self, **facts):
        self.situation = self.situation._replace(**facts)
        return self

    def at(self, seconds):
        """The outcomes that long after T."""
        now = T + seconds
        nudges = triggers.nudges(self.situation, self.rules, Clock(now, self.zone))
        cap = Cap.of(self.rules, [row for row in self.rows if row.what == "notify"])
        self.plan = plan(self.situation, nudges, self.memory, cap, now)
        self.memory.add(self.plan.rows)
        self.rows += self.plan.rows
        self.texts = [nudge.text for nudge, _ in self.plan.outcomes]
        return [outcome for _, outcome in self.plan.outcomes]

    @property
    def delivered(self):
        return [row.at for row in self.rows if row.what == "notify"]


def waiting(*times, pane=""):
    return tuple(Wait(f"s{index}", "shop", T + at, pane) for index, at in enumerate(times))


def away(at, source="editor", pane=""):
    return Report(source, False, T + at, T + at, pane)


def focused(at, source="editor", pane=""):
    return Report(source, True, T + at, T + at, pane)


def test_a_waiting_agent_is_announced_once_after_a_minute_by_its_project():
    story = Story(waits=waiting(0))
    assert (story.at(59.9), story.plan.wake) == ([], T + 60)
    assert (story.at(60), story.texts) == (["notify"], ["Your agent is waiting in shop."])
    assert (story.at(61), story.plan.wake) == ([], None)


@pytest.mark.parametrize(("left", "due"), [(-300, 60), (-30, 60), (0, 90), (500, 590)])
def test_the_timer_has_to_be_a_minute_old_and_the_absence_ninety_seconds(left, due):
    story = Story(timer=TIMER, reports=(away(left),))
    assert story.at(due - 0.1) == []
    assert story.at(due) == ["notify"]


def test_each_absence_is_one_nudge():
    story = Story(timer=TIMER, reports=(away(0),))
    assert [story.at(90), story.at(400)] == [["notify"], []]
    assert story.now(reports=(focused(500),)).at(700) == []
    story.now(reports=(away(800),))
    assert [story.at(889), story.at(890)] == [[], ["notify"]]


@pytest.mark.parametrize(
    "facts",
    [
        pytest.param({"reports": ()}, id="focus is unknown"),
        pytest.param({"reports": (away(-REPORT_LIFE),)}, id="the report has lapsed"),
        pytest.param({"reports": (away(0), focused(-9, "another"))}, id="another source has the focus"),
        pytest.param({"reports": (away(0, pane="other"),)}, id="the report is of another pane"),
        pytest.param({"timer": None}, id="cancelled"),
        pytest.param({"timer": Timer(T, T + 101), "reports": (away(20),)}, id="it ends sooner"),
    ],
)
def test_nobody_is_away_from_the_timer_when(facts):
    assert Story(timer=TIMER, reports=(away(0),)).now(**facts).at(100) == []


def test_an_absence_begins_when_the_last_source_loses_focus():
    story = Story(timer=TIMER, reports=(away(0), away(50, "another")))
    assert [story.at(139), story.at(140)] == [[], ["notify"]]


def test_a_timers_pane_is_watched_only_while_it_runs():
    story = Story(timer=TIMER._replace(pane="p"))
    assert (story.at(5), story.plan.wake) == ([], T + 5 + GLANCE)
    assert (story.at(HOUR), story.plan.wake) == (["notify"], None)


@pytest.mark.parametrize(("at", "left"), [(90, "59 minutes"), (HOUR - 30, "1 minute")])
def test_the_nudge_during_a_timer_says_how_much_is_left(at, left):
    story = Story(timer=TIMER, reports=(away(at - 90),))
    assert (story.at(at), story.texts) == (["notify"], [f"Your timer is still running, with {left} left."])


@pytest.mark.parametrize(
    ("reports", "outcome"), [((), "notify"), ((away(HOUR - 9),), "notify"), ((focused(HOUR - 9),), "seen")]
)
def test_the_end_of_a_timer_calls_a_person_who_is_not_there(reports, outcome):
    story = Story(timer=TIMER, reports=reports)
    assert (story.at(HOUR - 1), story.plan.wake) == ([], T + HOUR)
    assert (story.at(HOUR), story.texts) == ([outcome], ["Time is up."])
    assert story.now(reports=(away(HOUR),)).at(HOUR + 100) == []


def test_triage_comes_at_ten_once_a_day():
    story = Story(switches=RITUAL)
    times = (10 * HOUR - 1, 10 * HOUR, DAY - 1, DAY + 1, DAY + 10 * HOUR)
    assert [story.at(at) for at in times] == [[], ["notify"], [], [], ["notify"]]


def test_triage_needs_the_ritual_and_not_to_have_been_shown_today():
    assert Story().at(11 * HOUR) == []
    assert Story(switches=RITUAL, triaged=T).at(11 * HOUR) == []
    assert Story(switches=RITUAL, triaged=T - 1).at(11 * HOUR) == ["notify"]


def test_triage_is_held_for_as_long_as_the_person_is_focused():
    story = Story(switches=RITUAL, reports=(focused(10 * HOUR),))
    assert [story.at(10 * HOUR), story.at(13 * HOUR)] == [["focused"], ["focused"]]
    assert story.now(reports=(away(13 * HOUR),)).at(13 * HOUR + 1) == ["notify"]
    assert [row.what for row in story.rows] == ["focused", "notify"]


@pytest.mark.parametrize("day", [(2026, 3, 8), (2026, 11, 1)])
def test_ten_is_ten_on_the_days_that_the_clocks_change(day):
    zone = ZoneInfo("America/New_York")
    ten = datetime(*day, 10, tzinfo=zone).timestamp() - T
    story = Story(zone=zone, switches=RITUAL)
    assert (story.at(ten - 9 * HOUR), story.plan.wake) == ([], T + ten)
    assert [story.at(ten - 1), story.at(ten), story.at(ten + 13.9 * HOUR)] == [[], ["notify"], []]


def test_idle_steps_name_the_first_open_one_after_fifteen_minutes():
    story = Story(steps=(STEPS[0]._replace(state="dropped", closed=T + 5), STEPS[1]))
    assert story.at(899) == []
    assert (story.at(900), story.texts) == (["notify"], ["Next step for Ship: Tag"])
    assert story.at(1800) == []


def test_progress_on_another_task_does_not_clear_idle_steps():
    assert Story(steps=(*STEPS, Step(3, "Another", "Tidy", T, "done", T + 899))).at(900) == ["notify"]


def test_a_completion_clears_its_tasks_idle_steps_until_more_are_added():
    done = Step(3, "Ship", "Tidy", T, "done", T + 899)
    story = Story(steps=(*STEPS, done))
    assert [story.at(900), story.at(1800)] == [[], []]
    assert story.now(steps=(*STEPS, done, Step(4, "Ship", "Announce", T + 2000))).at(2900) == ["notify"]


@pytest.mark.parametrize(
    ("facts", "reason"),
    [
        ({"switches": Switches()}, "off"),
        ({"switches": Switches(on=True, muted=True)}, "muted"),
        ({"reports": (focused(0),)}, "focused"),
    ],
)
def test_a_suppressed_nudge_is_held_and_does_not_use_the_cap(facts, reason):
    story = Story(waits=waiting(0, 0, 0), **facts)
    assert story.at(60) == [reason] * 3
    assert story.plan.wake == (T + 60 + GLANCE if reason == "focused" else None)
    assert story.now(switches=ON, reports=()).at(70) == ["notify"] * 3


def test_an_agent_whose_pane_is_watched_is_never_announced_but_its_neighbour_is():
    waits = (Wait("a", "shop", T, "left"), Wait("b", "blog", T, "right"))
    story = Story(waits=waits, reports=(focused(60, "tmux", "left"), away(60, "tmux", "right")))
    assert story.at(60) == ["seen", "notify"]
    assert story.now(reports=()).at(90) == []


def test_the_fourth_in_a_rolling_hour_waits_for_the_first_to_leave_it():
    story = Story(waits=waiting(0, 1000, 2000, 3500))
    assert [story.at(at) for at in (60, 1060, 2060, 3560)] == [["notify"]] * 3 + [["capped"]]
    assert story.plan.wake == T + 3660
    assert [story.at(3659.9), story.at(3660)] == [["capped"], ["notify"]]


@pytest.mark.parametrize(("allowed", "delivered"), [("1", 1), ("4", 4), ("unlimited", 5)])
def test_a_rule_with_a_cap_of_its_own_leaves_the_shared_one_to_the_others(allowed, delivered):
    steps = tuple(Step(number, f"Task {number}", "Start", T) for number in range(4))
    story = Story(f"rules: {{agent-waiting: {{per-hour: {allowed}}}}}", waits=waiting(*[0] * 5), steps=steps)
    assert story.at(60) == ["notify"] * delivered + ["capped"] * (5 - delivered)
    assert story.now(waits=()).at(900) == ["notify"] * 3 + ["capped"]
    again = story.now(waits=waiting(3000), steps=()).at(3060)
    assert again == ["notify" if allowed == "unlimited" else "capped"]


def test_a_stale_nudge_is_dropped():
    assert Story(waits=waiting(0)).at(659) == ["notify"]
    story = Story(waits=waiting(0))
    assert [story.at(660), story.at(661)] == [["stale"], []]


def test_a_clock_set_back_does_not_keep_the_cap_full():
    story = Story(waits=waiting(0, 0, 0))
    story.at(60)
    assert story.now(waits=waiting(-DAY)).at(60 - DAY) == ["notify"]


@given(st.lists(st.integers(0, 900), min_size=4, max_size=20))
def test_no_hour_ever_holds_more_than_three(gaps):
    starts = [sum(gaps[: index + 1]) for index in range(len(gaps))]
    story = Story(waits=waiting(*starts))
    for at in sorted(start + delay for start in starts for delay in (60, 400)):
        story.at(at)
    times = story.delivered
    assert len(times) >= 3
    assert all(later - first >= HOUR for first, later in zip(times, times[3:], strict=False))


def test_the_persons_file_can_reword_retime_turn_off_and_add():
    own = """
rules:
  agent-waiting: {after: 5s, notify: "{{ project }}!"}
  morning-triage: {after: 8h30m}
  steps-idle: off
  still-waiting: {on: agent-waiting, after: 5m, notify: Still.}
"""
    story = Story(own, switches=RITUAL, waits=waiting(0), steps=STEPS)
    assert (story.at(5), story.texts) == (["notify"], ["shop!"])
    assert (story.at(300), story.texts) == (["notify"], ["Still."])
    assert [story.at(900), story.at(8.5 * HOUR - 1), story.at(8.5 * HOUR)] == [[], [], ["notify"]]


def test_a_rule_without_after_is_timed_like_the_built_in_one():
    assert {rule.name: rule.after or 0 for rule in BUILT_IN} == {
        m: d for m, (_, d) in triggers.MOMENTS.items()
    }
