"""What the desk is doing and why, as plain data."""

from contextlib import closing
from typing import Any

from nudges.desk import bus, cap, focus, store, suppression, waiter
from nudges.desk.situation import Situation, terminal_of
from nudges.desk.triggers import DAY
from nudges.state.journal.reports import iso_time
from nudges.system import fs


def status(now: float) -> dict[str, Any]:
    with closing(bus.open_journal()) as journal:
        view = bus.outlook(journal, now)
        last = journal.latest()
        hourly = bus.cap(view, journal, now)
        capped = {row.rule for row in journal.since("capped", now - DAY)}
    situation, switches = view.situation, view.situation.switches
    timer = bus.running_timer(now)
    return {
        "enabled": switches.on,
        "muted": switches.muted,
        "speak": switches.speak,
        "triage": switches.ritual,
        **_focus(situation, terminal_of(timer.pane if timer else situation.pane), now),
        "timer_ends": iso_time(timer.ends) if timer else None,
        "delivered_in_last_hour": len(hourly.counted(now)),
        "cap": cap.SHARED,
        "held_by_cap": sorted(capped - hourly.own.keys()),
        "pending": [
            {"rule": nudge.rule, "due": iso_time(nudge.due), "text": nudge.text}
            for nudge in view.nudges
            if now < nudge.stale
        ],
        "last": last and {"at": iso_time(last.at), **account(last.rule, last.what, last.value)},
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


def _focus(situation: Situation, pane: str, now: float) -> dict[str, str | None]:
    report = situation._replace(reports=(*situation.reports, *focus.glance(pane, now))).focus(pane, now)
    if report is None:
        return {"focus": "unknown", "focus_source": None}
    return {"focus": "focused" if report.focused else "away", "focus_source": report.source}


def _faults() -> list[str]:
    log = store.path(store.FAULTS)
    if fs.isfile(log) and fs.getsize(log):
        return [f"a hook or the waiter failed, and a nudge may have been lost. Read {log}, then delete it."]
    return []
