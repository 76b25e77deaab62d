"""One evaluation of the desk: what to deliver, what to record, and when to look again. Pure."""

from __future__ import annotations

from collections.abc import Sequence

from nudges.core.memory import Memory, Row
from nudges.desk.situation import Situation
from nudges.desk.suppression import CAP, FINAL, OUTCOMES, outcome, within_hour
from nudges.desk.triggers import HOUR, Nudge
from nudges.record import Record

# Seconds between looks at focus, where it matters: tmux has to be asked.
GLANCE = 10.0


class Plan(Record):
    outcomes: tuple[tuple[Nudge, str], ...] = ()  # For each nudge that is due.
    rows: tuple[Row, ...] = ()
    wake: float | None = None  # None: nothing is pending.


def pending(nudges: Sequence[Nudge], memory: Memory) -> list[Nudge]:
    return [nudge for nudge in nudges if not memory.find("", nudge.rule, FINAL, nudge.occasion)]


def plan(
    situation: Situation, nudges: Sequence[Nudge], memory: Memory, deliveries: Sequence[float], now: float
) -> Plan:
    """Nothing is changed: to have the plan count towards later ones, add its rows to the memory."""
    outcomes, rows, wakes = [], [], []
    delivered = within_hour(deliveries, now)
    for nudge in pending(nudges, memory):
        if now < nudge.due:
            wakes.append(nudge.due)
            continue
        result = outcome(nudge, situation, delivered, now)
        outcomes.append((nudge, result))
        earlier = memory.find("", nudge.rule, tuple(OUTCOMES), nudge.occasion)
        if not earlier or earlier[-1].what != result:
            rows.append(Row(now, "", "", "", nudge.rule, result, nudge.occasion))
        # A switch needs no watching: whoever throws it rings the bell.
        if result == "notify":
            delivered.append(now)
        elif result == "focused":
            wakes.append(now + GLANCE)
        elif result == "capped":
            wakes.append(min(delivered[-CAP] + HOUR, nudge.stale))
    if (timer := situation.timer) and timer.pane and now < timer.ends:
        wakes.append(now + GLANCE)
    return Plan(tuple(outcomes), tuple(rows), min(wakes, default=None) if situation.switches.on else None)
