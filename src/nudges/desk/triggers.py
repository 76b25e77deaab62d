"""Which nudges follow from a situation, and when each is due. Pure: the time and the zone are given."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from nudges.desk.situation import Situation, terminal_of
from nudges.engine.decide import match_rules
from nudges.engine.facts import Facts
from nudges.engine.memory import Memory
from nudges.engine.wording import plural
from nudges.model.event import Event, Kind
from nudges.model.fingerprint import fingerprint
from nudges.model.rule import Rule

MINUTE, HOUR, DAY = 60.0, 3600.0, 86400.0
TIMER_GRACE = 60.0


class Clock(NamedTuple):
    now: float
    zone: tzinfo | None = None  # None is the local one.

    def day(self, at: float) -> date:
        return datetime.fromtimestamp(at, self.zone).date()

    def today_at(self, seconds: float) -> float:
        """By the clock on the wall: on the day it changes, 10:00 is not ten hours after midnight."""
        midnight = datetime.combine(self.day(self.now), time(), self.zone)
        return (midnight + timedelta(seconds=seconds)).timestamp()


class Nudge(NamedTuple):
    occasion: str  # A fingerprint. A rule speaks once for each.
    due: float
    stale: float
    pane: str = ""
    groups: Mapping[str, str] = {}
    working: bool = False  # The agent that it is about is running a command.
    # With these three, a rule has taken it up.
    moment: str = ""
    rule: str = ""
    text: str = ""


def nudges(situation: Situation, rules: Sequence[Rule], clock: Clock) -> list[Nudge]:
    """Those of the past, the present and the future, by the time that they are due."""
    found = []
    for moment, (occasions, usual_delay) in MOMENTS.items():
        # These facts start no program. A rule's program takes the notifier's place when the nudge is due.
        matched = match_rules(Event(moment, at=clock.now), rules, Memory(), Facts())
        for hit in (*matched.hits, *matched.runs):
            for nudge in occasions(situation, hit.rule.after or usual_delay, clock):
                text = hit._replace(groups=nudge.groups).message
                if nudge.due < nudge.stale:
                    found.append(nudge._replace(moment=moment, rule=hit.rule.name, text=text))
    return sorted(found, key=lambda nudge: nudge.due)


def _away_from_timer(situation: Situation, delay: float, clock: Clock) -> Iterator[Nudge]:
    timer = situation.timer
    if not timer or clock.now >= timer.ends:
        return
    terminal = terminal_of(timer.pane)
    report = situation.focus(terminal, clock.now)
    if report and not report.focused:
        due = max(timer.started + TIMER_GRACE, report.since + delay)
        absence = fingerprint("timer", repr(timer.started), repr(report.since))
        left = plural(math.ceil((timer.ends - max(due, clock.now)) / MINUTE), "minute")
        yield Nudge(absence, due, min(due + 10 * MINUTE, timer.ends), terminal, {"left": left})


def _timer_ended(situation: Situation, delay: float, _clock: Clock) -> Iterator[Nudge]:
    if timer := situation.timer:
        due, occasion = timer.ends + delay, fingerprint("ended", repr(timer.started))
        yield Nudge(occasion, due, due + 10 * MINUTE, terminal_of(timer.pane))


def _morning_triage(situation: Situation, time_of_day: float, clock: Clock) -> Iterator[Nudge]:
    today = clock.day(clock.now)
    if situation.switches.ritual and clock.day(situation.triaged) != today:
        due, midnight = clock.today_at(time_of_day), clock.today_at(DAY)
        yield Nudge(fingerprint("triage", str(today)), due, midnight, terminal_of(situation.pane))


def _steps_idle(situation: Situation, delay: float, _clock: Clock) -> Iterator[Nudge]:
    planned = {step.task: step for step in situation.steps}
    upcoming = {step.task: step for step in reversed(situation.steps) if step.state == "open"}
    for task, step in upcoming.items():
        done = [one.closed for one in situation.steps if (one.task, one.state) == (task, "done")]
        if (last := planned[task]).added > max(done, default=-1.0):
            due, groups = last.added + delay, {"task": task, "step": step.text}
            occasion = fingerprint("steps", str(last.number), repr(last.added))
            yield Nudge(occasion, due, due + 30 * MINUTE, terminal_of(situation.pane), groups)


def _agent_waiting(situation: Situation, delay: float, _clock: Clock) -> Iterator[Nudge]:
    for wait in situation.waits:
        due, occasion = wait.since + delay, fingerprint(wait.session, repr(wait.since))
        working = wait.session in situation.working
        yield Nudge(occasion, due, due + 10 * MINUTE, wait.pane, {"project": wait.project}, working)


# For each moment: its occasions, and the delay of a rule that has no `after`.
MOMENTS: dict[Kind, tuple[Callable[[Situation, float, Clock], Iterator[Nudge]], float]] = {
    "agent-waiting": (_agent_waiting, 60),
    "away-from-timer": (_away_from_timer, 90),
    "timer-ended": (_timer_ended, 0),
    "steps-idle": (_steps_idle, 15 * MINUTE),
    "morning-triage": (_morning_triage, 10 * HOUR),
}
