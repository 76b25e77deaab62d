"""Whether a nudge that is due may be delivered. Pure: the time and the earlier deliveries are given."""

from nudges.desk.cap import Cap
from nudges.desk.situation import Situation
from nudges.desk.triggers import Nudge

# By each outcome, as the journal has it: what became of the nudge.
OUTCOMES = {
    "notify": "delivered",
    "off": "held: notifications were off",
    "muted": "held: notifications were muted",
    "working": "held: the agent was running a command",
    "focused": "held: you were focused",
    "capped": "held: the hourly cap was reached",
    "seen": "dropped: you were there to see it",
    "stale": "dropped: it was too late to be of use",
    "refused": "not delivered: the notifier is missing or refused it. See `nudges notifications test`",
    "failed": "not delivered: the rule's program failed",
}
# After any other outcome the nudge is tried again, until it is stale.
FINAL = ("notify", "seen", "stale", "refused", "failed")


def outcome(nudge: Nudge, situation: Situation, cap: Cap, now: float) -> str:
    focus = situation.focus(nudge.pane, now)
    is_focused = focus is not None and focus.focused
    looking = any(r.focused and r.pane and r.pane == nudge.pane for r in situation.reports)
    is_seen = {"agent-waiting": looking, "timer-ended": is_focused}.get(nudge.moment, False)
    obstacles = {
        "stale": now >= nudge.stale,
        "off": not situation.switches.on,
        "muted": situation.switches.muted,
        "working": nudge.working,
        "seen": is_seen,
        "focused": is_focused,
        "capped": cap.free_at(now, nudge.rule) > now,
    }
    return next((name for name, applies in obstacles.items() if applies), "notify")
