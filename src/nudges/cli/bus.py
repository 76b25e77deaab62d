"""`nudges signal` and `nudges tick`."""

from typing import Annotated

import typer

from nudges.cli.desk import explained
from nudges.cli.output import WRONG_USAGE, Json, print_json, say, warn
from nudges.desk import api
from nudges.desk.status import account
from nudges.state.journal.reports import iso_time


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
        print_json({"due": outcomes, "next": done.wake and iso_time(done.wake), "problems": done.problems})
    else:
        say("\n".join(f"{one['rule']}: {one['why']}." for one in outcomes) or "Nothing is due.")
        warn(done.problems)
    raise typer.Exit(WRONG_USAGE if done.problems else 0)
