"""`nudges notifications`: the switches, a test, and what is going on."""

import time
from collections.abc import Callable, Mapping
from typing import Any

import typer

from nudges import system
from nudges.cli.desk import explained, mention_silence
from nudges.cli.output import FINDINGS, Json, print_json, say, warn
from nudges.desk import api, delivery, store
from nudges.desk.status import status as read_status

# Each command: its switch, the position, and its help.
SWITCHES = {
    "on": ("on", True, "Turn notifications on."),
    "off": ("on", False, "Turn them off. Hooks then do nothing for them, and no process stays."),
    "mute": ("muted", True, "Hold them back, and keep the other settings."),
    "unmute": ("muted", False, "Let them through again."),
    "speak": ("speak", True, "Say each one aloud too."),
    "silent": ("speak", False, "Only show them."),
}
NO_FOCUS = "unknown, so away-from-timer cannot fire. The others are delivered"
FOCUS_ADVICE = "It comes from a foreground timer, tmux with `focus-events on`, or `nudges signal`."
LIFT_THE_CAP = (
    "The cap has held {rule} back. To hear more, give that rule `per-hour: 10` or `per-hour: unlimited` "
    "in your rule file in {folder}."
)

notifications = typer.Typer(help="Desktop notifications for you: switch, test and explain them.")


@notifications.callback(invoke_without_command=True)
def _default(context: typer.Context, json: Json = False) -> None:
    if not context.invoked_subcommand:
        status(json)


def _thrower(name: str, position: bool) -> Callable[[], None]:
    def throw() -> None:
        with explained():
            api.switch(name, position)
        say(f"Notifications are {_positions()}.")

    return throw


for _command, (_name, _position, _help) in SWITCHES.items():
    notifications.command(_command, help=_help)(_thrower(_name, _position))


@notifications.command()
def test(json: Json = False) -> None:
    """Send one now, even if they are off or muted, and explain any failure."""
    attempts = delivery.deliver("This is what a nudge looks like.", speak=store.switches().speak)
    if json:
        print_json([{**attempt._asdict(), "delivered": not attempt.failure} for attempt in attempts])
    else:
        for attempt in attempts:
            outcome = attempt.failure or f"{attempt.program} accepted it."
            say(f"{attempt.channel}: {outcome}", "red" if attempt.failure else "green")
        mention_silence()
    raise typer.Exit(FINDINGS if any(attempt.failure for attempt in attempts) else 0)


@notifications.command()
def status(json: Json = False) -> None:
    """Show what is pending, and why the last one was or was not delivered."""
    with explained():
        found = read_status(time.time())
    if json:
        print_json(found)
        return
    for label, lines in _described(found).items():
        for index, line in enumerate(lines):
            say(f"{'' if index else label:<15}{delivery.one_line(line)}")
    warn(found["problems"])


def _described(found: Mapping[str, Any]) -> dict[str, list[str]]:
    last, source, ends = found["last"], found["focus_source"], found["timer_ends"]
    pending = [f"{one['rule']} at {_when(one['due'])}: {one['text']}" for one in found["pending"]]
    capped = [LIFT_THE_CAP.format(rule=rule, folder=system.xdg("CONFIG")) for rule in found["held_by_cap"]]
    return {
        "Notifications": [_positions()],
        "Focus": [f"{found['focus']}, says {source}"] if source else [f"{NO_FOCUS}.", FOCUS_ADVICE],
        "Timer": [f"ends at {_when(ends)}" if ends else "none"],
        "Triage": ["on" if found["triage"] else "off"],
        "Pending": pending or ["nothing"],
        "Last": [f"{last['rule']} at {_when(last['at'])}, {last['why']}" if last else "none yet"],
        "Past hour": [f"{found['delivered_in_last_hour']} of at most {found['cap']} delivered", *capped],
        "Waiter": [f"process {found['waiter']}" if found["waiter"] else "not running"],
    }


def _positions() -> str:
    switches = store.switches()
    words = (
        "on" if switches.on else "off",
        "muted" if switches.muted else "not muted",
        "spoken" if switches.speak else "not spoken",
    )
    return ", ".join(words)


def _when(stamp: str) -> str:
    day, clock = stamp[:10], stamp[11:19]
    return clock if day == time.strftime("%Y-%m-%d") else f"{day} {clock}"
