"""Whether a nudge that is due may be delivered. Pure: the time and the earlier deliveries are given."""

from __future__ import annotations

from collections.abc import Sequence

from nudges.desk.situation import Situation
from nudges.desk.triggers import HOUR, Nudge

CAP = 3
# By each outcome, as the journal has it: what became of the nudge.
OUTCOMES = {
    "notify": "delivered",
    "off": "held: notifications were off",
    "muted": "held: notifications were muted",
    "focused": "held: you were focused",
    "capped": f"held: {CAP} had been delivered within the hour",
    "seen": "dropped: you were looking at the agent's pane",
    "stale": "dropped: it was too late to be of use",
    "refused": "not delivered: the notifier is missing or refused it. See `nudges notifications test`",
    "failed": "not delivered: the rule's program failed",
}
# After any other outcome the nudge is tried again, until it is stale.
FINAL = ("notify", "seen", "stale", "refused", "failed")


def outcome(nudge: Nudge, situation: Situation, deliveries: Sequence[float], now: float) -> str:
    focus = situation.focus(nudge.pane, now)
    looking = any(r.focused and r.pane and r.pane == nudge.pane for r in situation.reports)
    obstacles = {
        "stale": now >= nudge.stale,
        "off": not situation.switches.on,
        "muted": situation.switches.muted,
        "seen": looking and nudge.moment == "agent-waiting",
        "focused": focus is not None and focus.focused,
        "capped": len(within_hour(deliveries, now)) >= CAP,
    }
    return next((name for name, applies in obstacles.items() if applies), "notify")


def within_hour(deliveries: Sequence[float], now: float) -> list[float]:
    # A stamp in the future means that the clock was set back; waiting for it could take days.
    return sorted(at for at in deliveries if 0 <= now - at < HOUR)
