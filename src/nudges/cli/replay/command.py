from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn
from rich.text import Text

from nudges.agents.claude import transcripts as claude
from nudges.agents.codex import transcripts as codex
from nudges.agents.transcripts.lines import LONGEST, Reading
from nudges.agents.transcripts.moments import Transcript
from nudges.cli.figures import (
    Since,
    Summary,
    is_active,
    local,
    print_figures,
    ranked,
    start_of,
    summary,
    totals,
)
from nudges.cli.output import Json, console, fail, print_json, say, say_wrapped, warn, width
from nudges.cli.replay import limits, sessions
from nudges.cli.replay.run import Replay
from nudges.engine.matching.excerpts import clip, printable
from nudges.engine.wording import plural
from nudges.model.rule import Rule
from nudges.projects.project import Project, discover
from nudges.rules.load import load
from nudges.rules.problems import unknown
from nudges.state.journal.reports import iso_time

SKIPPED = {
    "broken": "cut off or not JSON",
    "oversized": f"over {LONGEST >> 20} MB or too complex",
    "unknown": "of an unknown kind",
}
LEFT_OUT = {
    "copied": ("line", "that a forked session copied from its parent"),
    "unhooked": ("call", "for which the agent runs no hook, such as one with invalid input"),
    "unrecorded": ("call", "that a script may have made, with no record of it"),
}
# The agent never saw these nudges, so nothing that it did was a response to one.
NOT_REPLAYED = ("hinted", "followed", "follow_rate", "unprompted", "faults", "failures", "seconds")


def replay(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[TRANSCRIPT]...", help="Files or folders. Default: this project's."),
    ] = None,
    rule: Annotated[str, typer.Option(metavar="NAME", help="Show only this rule. All rules still run.")] = "",
    since: Since = "",
    examples: Annotated[int, typer.Option(min=0, metavar="N", help="Examples for each rule.")] = 3,
    json: Json = False,
) -> None:
    """Show what today's rules would have done in past Claude Code and Codex sessions.

    Nothing is changed, and no program is run. The figures are those of `nudges stats --help`.
    """
    project, start, reading = discover(), start_of(since), Reading()
    loaded = load(project)
    warn(loaded.problems)
    if not loaded.rules:
        fail("there are no rules to replay. Start with `nudges init`, or see `nudges validate`.")
    names = dict.fromkeys(one.name for one in loaded.rules)
    if rule and rule not in names:
        fail(unknown("rule", rule, names))
    found = sessions.grouped(_transcripts(paths or (), project, start, reading))
    run = Replay(loaded.rules, project.root, start, examples)
    _play(run, found, reading)
    warn(f"Not read: {printable(problem)}." for problem in reading.unreadable)
    report = ranked(_summary(name, loaded.rules, run) for name in ([rule] if rule else names))
    if json:
        print_json({**_extent(run, reading), "rules": report})
    elif run.period:
        days = " to ".join(dict.fromkeys(local(at, "%Y-%m-%d") for at in run.period))
        say(f"Replayed {plural(run.calls, 'tool call')} of {plural(run.sessions, 'session')}, {days}.")
        _show(report, run, reading)
    else:
        places = paths or (claude.home(), codex.home())
        looked = " or ".join(printable(project.label(str(place))) for place in places)
        what = "No session" if paths else "No session of this project"
        if since:
            what += " in that time"
        say_wrapped(f"{what} is in {looked}. To look elsewhere: `nudges replay PATH`.")


def _transcripts(paths: Sequence[Path], project: Project, since: float, reading: Reading) -> list[Transcript]:
    try:
        return sessions.named(paths, reading) if paths else sessions.of_project(project, since, reading)
    except sessions.NotATranscript as error:
        fail(f"{printable(str(error))}. Name a .jsonl transcript, or a folder of them.")


def _play(run: Replay, found: Sequence[Sequence[Transcript]], reading: Reading) -> None:
    screen = console(err=True)
    columns = ("Replaying", BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal) as progress:
        task = progress.add_task("", total=sum(one.size for session in found for one in session))
        if screen.is_terminal:
            reading.advance = lambda size: progress.advance(task, size)
        for session in found:
            run.play(session, reading)


def _extent(run: Replay, reading: Reading) -> dict[str, object]:
    first, last = map(iso_time, run.period) if run.period else (None, None)
    return {
        "from": first,
        "to": last,
        "sessions": run.sessions,
        "calls": run.calls,
        "lines": reading.lines,
        "skipped_lines": {kind: reading.skipped[kind] for kind in SKIPPED},
        "unknown_kinds": reading.unknown_kinds,
        "left_out": {reason: reading.left_out[reason] for reason in LEFT_OUT},
        "unreadable": reading.unreadable,
        "faults": run.faults[""],
    }


def _summary(name: str, rules: Iterable[Rule], run: Replay) -> Summary:
    # One rule of a foreign format may be several of ours.
    parts = [rule for rule in rules if rule.name == name]
    obstacles = [limits.reasons(limits.UNJUDGED, rule) for rule in parts]
    reasons = (
        reason
        for rule, found in zip(parts, obstacles, strict=True)
        for reason in found or limits.reasons(limits.PARTIAL, rule)
    )
    figures = summary(name, run.tally.rules[name], parts[0])
    return {key: value for key, value in figures.items() if key not in NOT_REPLAYED} | {
        "judged": not all(obstacles),
        "limits": list(dict.fromkeys(reasons)),
        "skipped": run.faults[name],
        "unknown": list(run.doubts) if any(map(limits.depends_on_root, parts)) else [],
        "examples": [asdict(one) | {"at": iso_time(one.at)} for one in run.examples[name].values()],
    }


def _show(report: Sequence[Summary], run: Replay, reading: Reading) -> None:
    say(f"Today's rules would have given {totals(report)}.")
    print_figures(report, without=("Followed", "Last", "Failed", "Time"))
    for one in report:
        if one["examples"]:
            say(f"\n{typer.style(printable(one['rule']), bold=True)}")
        for example in run.examples[one["rule"]].values():
            fallback = "" if example.action == one["action"] else f"({example.action}) "
            text = printable(example.text.replace("\t", " "))
            line = Text(f"  {local(example.at)}  {example.agent:6}  {fallback}{text}")
            line.truncate(width(), overflow="ellipsis")
            say(line.plain)
    judged = [one for one in report if one["judged"]]
    if quiet := [one["rule"] for one in judged if not (is_active(one) or one["skipped"] or one["unknown"])]:
        say()
        say_wrapped(f"Would not have fired: {', '.join(map(printable, quiet))}.")
    faults = (pair for name in ("", *(one["rule"] for one in report)) for pair in run.faults[name].items())
    sections = {
        "Cannot be judged afterwards": _by_reason(one for one in report if not one["judged"]),
        "Not judged every time": [f"{plural(count, 'time')}, {fault}" for fault, count in faults],
        "Unknown": _by_reason(judged, "unknown"),
        "Judged only in part": _by_reason(judged),
        "Skipped": list(_skipped(reading)),
    }
    for heading, lines in sections.items():
        if lines:
            say(f"\n{heading}:", "yellow")
        for text in lines:
            say_wrapped(printable(text), "  ")


def _skipped(reading: Reading) -> Iterator[str]:
    for kind, count in reading.skipped.items():
        yield f"{plural(count, 'line')} {SKIPPED[kind]}."
    if reading.unknown_kinds:
        yield f"The unknown kinds are: {', '.join(clip(kind) or '(none)' for kind in reading.unknown_kinds)}."
    for reason, count in reading.left_out.items():
        noun, which = LEFT_OUT[reason]
        yield f"{plural(count, noun)} {which}."


def _by_reason(report: Iterable[Summary], key: str = "limits") -> list[str]:
    names: dict[str, list[str]] = {}
    for one in report:
        for reason in one[key]:
            names.setdefault(reason, []).append(one["rule"])
    return [f"{reason}: {', '.join(rules)}." for reason, rules in names.items()]
