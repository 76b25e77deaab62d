"""One evaluation of the desk: what to deliver, what to record, and when to look again. Pure."""

from collections.abc import Sequence
from typing import NamedTuple

from nudges.desk.cap import Cap
from nudges.desk.situation import Situation
from nudges.desk.suppression import FINAL, OUTCOMES, outcome
from nudges.desk.triggers import Nudge
from nudges.engine.memory import Memory
from nudges.model.row import Row

# Seconds between looks at what has to be asked for: tmux's focus, and an agent's commands.
GLANCE = 10.0


class Plan(NamedTuple):
    outcomes: tuple[tuple[Nudge, str], ...] = ()  # For each nudge that is due.
    rows: tuple[Row, ...] = ()
    wake: float | None = None  # None: nothing is pending.


def pending(nudges: Sequence[Nudge], memory: Memory) -> list[Nudge]:
    return [nudge for nudge in nudges if not memory.find("", nudge.rule, FINAL, nudge.occasion)]


def plan(situation: Situation, nudges: Sequence[Nudge], memory: Memory, cap: Cap, now: float) -> Plan:
    """Nothing is changed: to have the plan count towards later ones, add its rows to the memory."""
    outcomes, rows, wakes = [], [], []
    for nudge in pending(nudges, memory):
        if now < nudge.due:
            wakes.append(nudge.due)
            continue
        result = outcome(nudge, situation, cap, now)
        outcomes.append((nudge, result))
        row = Row(now, "", "", "", nudge.rule, result, nudge.occasion)
        earlier = memory.find("", nudge.rule, tuple(OUTCOMES), nudge.occasion)
        if not earlier or earlier[-1].what != result:
            rows.append(row)
        # A switch needs no watching: whoever throws it rings the bell.
        if result == "notify":
            cap = cap.adding(row)
        elif result in ("focused", "working"):
            wakes.append(now + GLANCE)
        elif result == "capped":
            wakes.append(min(cap.free_at(now, nudge.rule), nudge.stale))
    if (timer := situation.timer) and timer.pane and now < timer.ends:
        wakes.append(now + GLANCE)
    return Plan(tuple(outcomes), tuple(rows), min(wakes, default=None) if situation.switches.on else None)
