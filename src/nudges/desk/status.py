"""What the desk is doing and why, as plain data."""

from __future__ import annotations

import os
from contextlib import closing
from typing import Any

from nudges.desk import bus, focus, store, suppression, waiter
from nudges.desk.situation import Situation
from nudges.journal.reports import stamp


def status(now: float) -> dict[str, Any]:
    with closing(bus.open_journal()) as journal:
        view = bus.outlook(journal, now)
        last = journal.latest()
        delivered = suppression.within_hour(bus.deliveries(journal, now), now)
    situation, switches = view.situation, view.situation.switches
    return {
        "enabled": switches.on,
        "muted": switches.muted,
        "speak": switches.speak,
        "triage": switches.ritual,
        **_focus(situation, now),
        "timer_ends": stamp(situation.timer.ends) if situation.timer else None,
        "delivered_in_last_hour": len(delivered),
        "cap": suppression.CAP,
        "pending": [
            {"rule": nudge.rule, "due": stamp(nudge.due), "text": nudge.text}
            for nudge in view.nudges
            if now < nudge.stale
        ],
        "last": last and {"at": stamp(last.at), **account(last.rule, last.what, last.value)},
        "waiter": waiter.running(),
        "problems": [*view.problems, *journal.faults, *_faults()],
    }


def account(rule: str, outcome: str, cause: str = "") -> dict[str, Any]:
    why = suppression.OUTCOMES.get(outcome, outcome)
    return {
        "rule": rule,
        "delivered": outcome == "notify",
        "outcome": outcome,
        "why": f"{why}: {cause}" if cause else why,
    }


def _focus(situation: Situation, now: float) -> dict[str, str | None]:
    """As the timer has it, or else as steps and triage do."""
    pane = situation.timer.pane if situation.timer else situation.pane
    report = situation.replace(reports=(*situation.reports, *focus.glance(pane, now))).focus(pane, now)
    if report is None:
        return {"focus": "unknown", "focus_source": None}
    return {"focus": "focused" if report.focused else "away", "focus_source": report.source}


def _faults() -> list[str]:
    log = store.path(store.FAULTS)
    if os.path.isfile(log) and os.path.getsize(log):
        return [f"a hook or the waiter failed, and a nudge may have been lost. Read {log}, then delete it."]
    return []
