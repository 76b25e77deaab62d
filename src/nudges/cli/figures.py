"""How `log`, `stats` and `replay` present times and figures."""

import time
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Annotated, Any

import typer

from nudges.cli.output import fail, print_table, say, warn
from nudges.engine.matching.excerpts import printable
from nudges.engine.wording import plural
from nudges.model.rule import Rule
from nudges.projects.project import Project
from nudges.rules.values import seconds
from nudges.state.journal.reports import History, iso_time
from nudges.state.journal.tally import Figures

Since = Annotated[
    str, typer.Option(metavar="WHEN", help="Only from then on: a length of time such as 7d, or a date.")
]
# One rule's figures, as `--json` prints them.
Summary = dict[str, Any]

AGES = (("d", 86400), ("h", 3600), ("m", 60), ("s", 1))


def summary(name: str, figures: Figures, rule: Rule | None) -> Summary:
    # Of a rule that is gone, only a row can show that it had `wants`.
    wants = bool(rule.wants if rule else figures.followed or figures.unprompted)
    return {
        "rule": name,
        "action": _action_of(rule) if rule else figures.action or None,
        "fired": figures.fired,
        "paced": figures.paced,
        "tokens": figures.tokens,
        "retries_saved": figures.rewrites,
        "hinted": figures.hinted if wants else None,
        "followed": figures.followed if wants else None,
        "follow_rate": figures.follow_rate(wants),
        "unprompted": figures.unprompted if wants else None,
        "runs": figures.runs,
        "failures": figures.failures,
        "seconds": round(figures.seconds, 3),
        "released": figures.released,
        "overridden": figures.overridden,
        "faults": figures.faults,
        "last_fired": None if figures.last is None else iso_time(figures.last),
    }


def is_active(one: Summary) -> bool:
    return bool(one["fired"] or one["runs"] or one["overridden"])


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    return f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:,.0f} min"


def ranked(report: Iterable[Summary]) -> list[Summary]:
    return sorted(report, key=lambda one: -one["tokens"])


def totals(report: Sequence[Summary]) -> str:
    fired, tokens = (sum(one[figure] for one in report) for figure in ("fired", "tokens"))
    return f"{plural(fired, 'nudge')}, about {plural(tokens, 'token')}"


def print_figures(report: Iterable[Summary], without: Sequence[str] = ()) -> None:
    rows = [_cells(one) for one in report if is_active(one) or one["paced"]]
    if rows:
        if all(row["Runs"] == "-" for row in rows):
            without = (*without, "Runs", "Failed", "Time")
        if all(row["Overridden"] == "-" for row in rows):
            without = (*without, "Overridden")
        headings = [heading for heading in rows[0] if heading not in without]
        say()
        print_table(headings, ([row[heading] for heading in headings] for row in rows), headings[2:])


def _cells(one: Summary) -> Mapping[str, str]:
    rate = one.get("follow_rate")
    return {
        "Rule": printable(one["rule"]),
        "Action": one["action"] or "-",
        "Fired": f"{one['fired']:,}",
        "Paced": f"{one['paced']:,}" if one["paced"] else "-",
        "Overridden": f"{one['overridden']:,}" if one["overridden"] else "-",
        "Tokens": f"{one['tokens']:,}",
        "Saved": f"{one['retries_saved']:,}" if one["retries_saved"] else "-",
        "Runs": f"{one['runs']:,}" if one["runs"] else "-",
        "Failed": f"{one['failures']:,}" if one["runs"] else "-",
        "Time": duration(one["seconds"]) if one["runs"] else "-",
        "Followed": "-" if rate is None else f"{one['followed']:,}/{one['hinted']:,} {rate:.0%}",
        "Last": _age(one["last_fired"]) if one["last_fired"] else "-",
    }


def _age(when: str) -> str:
    elapsed = time.time() - datetime.fromisoformat(when).timestamp()
    return next((f"{elapsed // size:.0f}{unit} ago" for unit, size in AGES if elapsed >= size), "now")


def start_of(since: str) -> float:
    """The time that `--since` names; 0 without it."""
    if not since:
        return 0
    try:
        if since[-1] in "smhd":
            return time.time() - seconds(since)
        return datetime.fromisoformat(since).timestamp()
    except (ValueError, OverflowError):
        fail(f'--since: "{printable(since)}" is not a time. Write it like 90m, 7d or 2026-03-01.')


def history_of(project: Project) -> History:
    history = History(project.state_dir)
    if casualties := history.casualties():
        kept = project.label(casualties[-1])
        warn([f"An earlier journal was corrupt, so its rows are missing here. It is kept as {kept}."])
    return history


def nothing_yet(since: str) -> str:
    return f"Nothing has fired here {'in that time' if since else 'yet'}."


def local(at: float, form: str = "%Y-%m-%d %H:%M") -> str:
    return datetime.fromtimestamp(at).strftime(form)


def _action_of(rule: Rule) -> str:
    return "run" if rule.run else rule.action
