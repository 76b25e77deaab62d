"""Which nudges follow from a situation, and when each is due. Pure: the time and the zone are given."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from typing import TYPE_CHECKING

from nudges.core.decide import match_rules
from nudges.core.event import Event
from nudges.core.facts import Facts
from nudges.core.fingerprint import fingerprint
from nudges.core.memory import Memory
from nudges.core.rule import Rule
from nudges.desk.situation import Situation
from nudges.record import Record

if TYPE_CHECKING:
    from nudges.core.event import Kind

MINUTE, HOUR, DAY = 60.0, 3600.0, 86400.0
TIMER_GRACE = 60.0


class Clock(Record):
    now: float
    zone: tzinfo | None = None  # None is the local one.

    def day(self, at: float) -> date:
        return datetime.fromtimestamp(at, self.zone).date()

    def today_at(self, seconds: float) -> float:
        """By the clock on the wall: on the day it changes, 10:00 is not ten hours after midnight."""
        midnight = datetime.combine(self.day(self.now), time(), self.zone)
        return (midnight + timedelta(seconds=seconds)).timestamp()


class Nudge(Record):
    occasion: str  # A fingerprint. A rule speaks once for each.
    due: float
    stale: float
    pane: str = ""
    groups: Mapping[str, str] = {}
    # With these three, a rule has taken it up.
    moment: str = ""
    rule: str = ""
    text: str = ""


def nudges(situation: Situation, rules: Sequence[Rule], clock: Clock) -> list[Nudge]:
    """Those of the past, the present and the future, by the time that they are due."""
    found = []
    for moment, (occasions, usual_delay) in MOMENTS.items():
        for hit in match_rules(Event(moment, at=clock.now), rules, Memory(), Facts()).hits:
            for nudge in occasions(situation, hit.rule.after or usual_delay, clock):
                text = hit.replace(groups=nudge.groups).message
                if nudge.due < nudge.stale:
                    found.append(nudge.replace(moment=moment, rule=hit.rule.name, text=text))
    return sorted(found, key=lambda nudge: nudge.due)


def _away_from_timer(situation: Situation, delay: float, clock: Clock) -> Iterator[Nudge]:
    timer = situation.timer
    if not timer or clock.now >= timer.ends:
        return
    report = situation.focus(timer.pane, clock.now)
    if report and not report.focused:
        due = max(timer.started + TIMER_GRACE, report.since + delay)
        absence = fingerprint("timer", repr(timer.started), repr(report.since))
        yield Nudge(absence, due, min(due + 10 * MINUTE, timer.ends), timer.pane)


def _morning_triage(situation: Situation, time_of_day: float, clock: Clock) -> Iterator[Nudge]:
    today = clock.day(clock.now)
    if situation.switches.ritual and clock.day(situation.triaged) != today:
        due, midnight = clock.today_at(time_of_day), clock.today_at(DAY)
        yield Nudge(fingerprint("triage", str(today)), due, midnight, situation.pane)


def _steps_idle(situation: Situation, delay: float, _clock: Clock) -> Iterator[Nudge]:
    progress = max((step.closed for step in situation.steps if step.state == "done"), default=-1.0)
    planned = {step.task: step for step in situation.steps}
    upcoming = {step.task: step for step in reversed(situation.steps) if step.state == "open"}
    for task, step in upcoming.items():
        if (last := planned[task]).added > progress:
            due, groups = last.added + delay, {"task": task, "step": step.text}
            occasion = fingerprint("steps", str(last.number), repr(last.added))
            yield Nudge(occasion, due, due + 30 * MINUTE, situation.pane, groups)


def _agent_waiting(situation: Situation, delay: float, _clock: Clock) -> Iterator[Nudge]:
    for wait in situation.waits:
        due, occasion = wait.since + delay, fingerprint(wait.session, repr(wait.since))
        yield Nudge(occasion, due, due + 10 * MINUTE, wait.pane, {"project": wait.project})


# For each moment: its occasions, and the delay of a rule that has no `after`.
MOMENTS: dict[Kind, tuple[Callable[[Situation, float, Clock], Iterator[Nudge]], float]] = {
    "agent-waiting": (_agent_waiting, 60),
    "away-from-timer": (_away_from_timer, 90),
    "steps-idle": (_steps_idle, 15 * MINUTE),
    "morning-triage": (_morning_triage, 10 * HOUR),
}
