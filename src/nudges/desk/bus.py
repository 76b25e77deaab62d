"""From the real desk to real notifications: gather the signals, plan, record, deliver."""

import math
import time
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple, cast

from nudges.desk import agents, delivery, focus, steps, store, triggers
from nudges.desk.cap import Cap
from nudges.desk.plan import Plan, pending, plan
from nudges.desk.situation import Situation, Timer, Triage, Visit, terminal_of
from nudges.desk.triggers import DAY, HOUR, MINUTE, Clock, Nudge
from nudges.engine.facts import Job, Ran
from nudges.engine.programs import standard_input
from nudges.model.event import Event, Kind
from nudges.model.rule import Program, Rule
from nudges.model.verdict import Verdict
from nudges.projects.project import Project
from nudges.rules import load
from nudges.state.journal.store import Journal
from nudges.system import fs
from nudges.workspace.facts import Workspace


class Outlook(NamedTuple):
    situation: Situation
    rules: tuple[Rule, ...]
    nudges: tuple[Nudge, ...]  # Those that are still pending.
    problems: tuple[str, ...]


class Tick(NamedTuple):
    outcomes: tuple[tuple[Nudge, str], ...]  # Each nudge that was due, with a key of `suppression.OUTCOMES`.
    wake: float | None
    problems: tuple[str, ...]


def tick(clock: Callable[[], float] = time.time) -> Tick:
    with closing(open_journal()) as journal:
        view = outlook(journal, clock())
        planned = _claim(view, journal, clock)
        # The journal is no longer locked: a notifier may be slow, and speech is.
        outcomes = tuple(
            (nudge, _deliver(nudge, view, journal) if result == "notify" else result)
            for nudge, result in planned.outcomes
        )
    agents.forget(before=clock() - DAY - max((rule.after or 0 for rule in view.rules), default=0))
    return Tick(outcomes, planned.wake, (*view.problems, *journal.faults))


def open_journal() -> Journal:
    return Journal(store.path())


def outlook(journal: Journal, now: float) -> Outlook:
    loaded = load.notifications()
    problems = list(map(str, loaded.problems))
    situation = _gather(now, problems)
    nudges = pending(triggers.nudges(situation, loaded.rules, Clock(now)), journal)
    known = {report.pane for report in situation.reports}
    # Also for those that are nearly due: they may be, by the time that the journal is locked.
    for pane in {nudge.pane for nudge in nudges if nudge.due - MINUTE <= now < nudge.stale} - known:
        situation = situation._replace(reports=(*situation.reports, *focus.glance(pane, now)))
    return Outlook(situation, loaded.rules, tuple(nudges), tuple(problems))


def running_timer(now: float) -> Timer | None:
    timer = store.read("timer", Timer)
    return timer if timer and now < timer.ends else None


def cap(view: Outlook, journal: Journal, now: float) -> Cap:
    return Cap.of(view.rules, journal.since("notify", now - HOUR))


def _gather(now: float, problems: list[str]) -> Situation:
    timer = store.read("timer", Timer)
    focus.follow(terminal_of(timer.pane) if timer and now < timer.ends else "", now)
    try:
        own_steps = tuple(steps.read())
    except steps.StepsError as error:
        own_steps = ()
        problems.append(str(error))
    triage, visit = store.read("triage", Triage) or Triage(), store.read("visit", Visit) or Visit()
    waits = agents.waits()
    return Situation(
        switches=store.switches(),
        waits=waits,
        working=agents.working(waits),
        timer=timer,
        steps=own_steps,
        reports=focus.reports(),
        triaged=triage.shown,
        pane=visit.pane,
    )


def _claim(view: Outlook, journal: Journal, clock: Callable[[], float]) -> Plan:
    """Deliveries are recorded before they are made, so that no other process makes them too."""
    planned = Plan()

    def decide() -> Verdict:
        nonlocal planned
        now = clock()  # Only under the lock is it later than every other process's rows.
        # With nothing remembered, a nudge would come again at every tick.
        nudges = view.nudges if journal.usable() else ()
        planned = plan(view.situation, nudges, journal, cap(view, journal, now), now)
        return Verdict(rows=planned.rows)

    journal.record(decide)
    return planned


def _deliver(nudge: Nudge, view: Outlook, journal: Journal) -> str:
    rule = next(rule for rule in view.rules if rule.name == nudge.rule)
    if rule.run:
        why = _run(rule, rule.run, nudge)
        outcome = "failed" if why else "notify"
    else:
        attempts, why = delivery.deliver(nudge.text, speak=view.situation.switches.speak), ""
        outcome = "refused" if all(attempt.failure for attempt in attempts) else "notify"
    if outcome != "notify":
        for row in journal.find("", nudge.rule, ("notify",), nudge.occasion):
            journal.relabel(row, outcome, why)
    return outcome


def _run(rule: Rule, program: Program, nudge: Nudge) -> str:
    """Start the person's own program in place of the notifier. The result is why it failed, if it did."""
    home = fs.expanduser("~")
    given = standard_input(Event(cast("Kind", nudge.moment), cwd=home, text=nudge.text), nudge.groups)
    workspace = Workspace(Project(home), approved=rule.programs, deadline=lambda: math.inf)
    ran = workspace.run(Job(rule.name, program, (), given)) or Ran()
    return ran.fault or "".join(f"it ended with status {failure.status}" for failure in ran.failures)
