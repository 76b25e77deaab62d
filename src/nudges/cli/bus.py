"""`nudges signal` and `nudges tick`, and what the person's other commands share with them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from nudges.cli.output import WRONG_USAGE, Json, fail, print_json, say, warn
from nudges.desk import api, store
from nudges.desk.status import account
from nudges.journal.reports import stamp


def signal(
    name: Annotated[str, typer.Argument(metavar="focus|blur", help="Towards the source, or away from it.")],
    source: Annotated[str, typer.Option(help="Who is speaking, if you have several.")] = "editor",
) -> None:
    """Say where your attention is, from an editor or an app."""
    with explained():
        api.signal(name, source)


def tick(json: Json = False) -> None:
    """Deliver the notifications that are due now."""
    with explained():
        done = api.tick()
    outcomes = [account(nudge.rule, outcome) for nudge, outcome in done.outcomes]
    if json:
        print_json({"due": outcomes, "next": done.wake and stamp(done.wake), "problems": done.problems})
    else:
        say("\n".join(f"{one['rule']}: {one['why']}." for one in outcomes) or "Nothing is due.")
        warn(done.problems)
    raise typer.Exit(WRONG_USAGE if done.problems else 0)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        fail(str(error))
    except BrokenPipeError:
        raise
    except OSError as error:
        fail(f"{store.path()} cannot be used: {error.strerror or error}. Check the disk and its permissions.")


def mention_silence() -> None:
    """For a command that would otherwise seem to promise a notification."""
    switches = store.switches()
    if not switches.on:
        say("Notifications are off. To be nudged, run `nudges notifications on`.")
    elif switches.muted:
        say("Notifications are muted. To be nudged, run `nudges notifications unmute`.")
