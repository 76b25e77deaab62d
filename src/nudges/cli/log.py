import json as jsonlib
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

import typer

from nudges.cli.figures import Since, duration, history_of, local, nothing_yet, start_of
from nudges.cli.output import Json, fail, print_json, say, say_wrapped, stream, width
from nudges.engine.changes import NO_PASS
from nudges.engine.matching.excerpts import printable
from nudges.model.row import CHANGED_AFTER_RUN, CHANGED_DURING_RUN, Row
from nudges.projects.project import discover
from nudges.rules.load import load
from nudges.rules.problems import unknown
from nudges.state.journal.reports import History, Unreadable, iso_time
from nudges.state.journal.tally import FIRED

POLL_SECONDS = 0.25
WIDEST_NAME = 24
SHOWN = (*FIRED, "followed", "released", "allowed", "overridden", "fault")
QUIET = ("paced", "rearmed", "passed", *NO_PASS)
MEANINGS = {
    "report": "after the call",
    "released": "a stop let through unmet",
    "rearmed": "after a compaction",
    "hidden": "exit status not seen",
    "elsewhere": "run in another folder",
    CHANGED_DURING_RUN: "files changed during the run",
    CHANGED_AFTER_RUN: "files may have changed after the run",
}
WAYS = {
    "once": "once, from a terminal",
    "time": "for a time, from a terminal",
    "revoked": "no longer",
    "turn": "for a turn, by a prompt",
    "comment": "by a comment",
}
RESULTS = {"fault": "did not finish"}
COLOURS = {
    "red": ("block", "report", "fault"),
    "yellow": ("ask", "checklist", "released", "allowed", "overridden"),
    "green": ("rewrite", "followed", "passed"),
    "cyan": FIRED,  # Every other action.
}


def log(
    rule: Annotated[str, typer.Option(metavar="NAME", help="Only this rule, and faults that name it.")] = "",
    since: Since = "",
    lines: Annotated[
        int | None,
        typer.Option(
            "--lines", "-n", min=0, metavar="N", help="The last N; 0 is all. Default: 20, or all --since."
        ),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Also hints held back, compactions and runs of needed commands.")
    ] = False,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Wait for more, until Ctrl-C.")] = False,
    json: Json = False,
) -> None:
    """Show what fired and every fault, oldest first."""
    project, start = discover(), start_of(since)
    history, whats = history_of(project), (*SHOWN, *QUIET) if everything else SHOWN
    loaded = load(project)
    names = [one.name for one in loaded.rules] + [problem.rule for problem in loaded.problems if problem.rule]
    try:
        if rule and rule not in names and rule not in (known := [*names, *history.names()]):
            fail(unknown("rule", rule, dict.fromkeys(known)) if known else "there are no rules here.")
        origin = history.origin()
        most = (0 if since else 20) if lines is None else lines
        found = history.latest(whats, rule=rule, since=start, most=most)
        rows = [row for _, row in found]
        if follow:
            _print(rows, [*names, *(row.rule for row in rows)], json)
            for row in _arrivals(history, origin, found[-1][0] if found else 0, whats, rule, start):
                _print([row], [*names, *(row.rule for row in rows)], json)
        elif json:
            print_json([_entry(row) for row in rows])
        elif rows:
            _print(rows, (row.rule for row in rows), json)
        else:
            say(f'Rule "{printable(rule)}" has no entry.' if rule else nothing_yet(since), err=True)
    except Unreadable as error:
        fail(str(error))
    except KeyboardInterrupt:
        pass


def _arrivals(
    history: History, origin: object, last: int, whats: Sequence[str], rule: str, since: float
) -> Iterator[Row]:
    while True:
        time.sleep(POLL_SECONDS)
        if (now := history.origin()) != origin:
            origin, last = now, 0
        for number, row in history.latest(whats, rule=rule, since=since, after=last):
            last = number
            yield row


def _print(rows: Iterable[Row], names: Iterable[str], json: bool) -> None:
    """`names` are those to leave room for."""
    room = min(WIDEST_NAME, max(map(len, names), default=1))
    terminal = sys.stdout.isatty()
    for row in rows:
        if json:
            stream(jsonlib.dumps(_entry(row)))
            continue
        colour = next((colour for colour, whats in COLOURS.items() if row.what in whats), None)
        when = local(row.at, "%b %d %H:%M:%S" if terminal else "%Y-%m-%d %H:%M:%S")
        head = f"{when}  {printable(row.agent or '-'):8}  {printable(row.rule or '-'):{room}}  "
        detail = printable(", ".join(filter(None, (_detail(row), "subagent" if row.subagent_id else ""))))
        line = f"{head}{typer.style(row.what, colour)}"
        rest = f"{' ' * (9 - len(row.what))}  {detail}".rstrip()
        if len(head + row.what + rest) > width():
            stream(line)
            say_wrapped(detail, "  ")
        else:
            stream(line + rest)


def _entry(row: Row) -> dict[str, object]:
    return {
        "at": iso_time(row.at),
        "harness": row.agent,
        "rule": row.rule or None,
        "action": row.what,
        "detail": _detail(row),
        "characters": row.size,
        "seconds": round(row.seconds, 3) if row.what == "run" else None,
        "session": row.session or None,
        "subagent": row.subagent_id or None,
    }


def _detail(row: Row) -> str:
    if row.what == "run":
        return f"{RESULTS.get(row.value, row.value)} after {duration(row.seconds)}"
    if row.what in ("allowed", "overridden"):
        return WAYS.get(row.value, "")
    if row.total:
        return f"{row.number}/{row.total} {row.subject}"
    return row.value if row.what == "fault" else MEANINGS.get(row.what, "")
