"""`nudges timer`."""

import math
import time
from typing import Annotated

import typer

from nudges.cli.desk import explained, mention_silence
from nudges.cli.output import Json, fail, print_json, say
from nudges.desk import api, bus, countdown, terminal
from nudges.desk.situation import Timer
from nudges.rules import values
from nudges.state.journal.reports import iso_time


def timer(
    what: Annotated[
        str, typer.Argument(metavar="[LENGTH|stop|status]", help="A length is like 25m, 90s or 1h30m.")
    ] = "status",
    detach: Annotated[bool, typer.Option("--detach", help="Start it with no countdown.")] = False,
    json: Json = False,
) -> None:
    """Run a timer, and be nudged if you drift away from it."""
    with explained():
        if what == "status":
            _report(bus.running_timer(time.time()), json)
        elif what == "stop":
            _stop(json)
        elif what[:1].isalpha():
            fail(f'unknown word "{what}". Give a length such as 25m, or stop, or status.')
        else:
            _start(values.seconds(what), live=terminal.available() and not (detach or json), json=json)


def _start(seconds: float, *, live: bool, json: bool) -> None:
    started = api.start_timer(seconds)
    if not json:
        mention_silence()
    ending = countdown.show(started) if live else "detached"
    if ending == "detached":
        _report(started, json)
    elif ending == "cancelled":
        _stop(json)
    else:
        say("Time is up." if ending == "finished" else "The timer was stopped.")


def _stop(json: bool) -> None:
    stopped = api.stop_timer()
    if stopped and not json:
        say(f"The timer was stopped with {countdown.digits(stopped.ends - time.time())} left.")
    else:
        _report(None, json)


def _report(running: Timer | None, json: bool) -> None:
    found: dict[str, object]
    if running is None:
        found, text = {"running": False}, "No timer is running."
    else:
        left, ends = running.ends - time.time(), iso_time(running.ends)
        found = {"running": True, "started": iso_time(running.started), "ends": ends, "left": math.ceil(left)}
        text = f"{countdown.digits(left)} left, until {ends[11:16]}."
    if json:
        print_json(found)
    else:
        say(text)
