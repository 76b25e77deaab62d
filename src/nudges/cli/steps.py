"""`nudges steps`: break a task down, and tick the steps off."""

from collections.abc import Sequence
from typing import Annotated

import typer

from nudges.cli.desk import explained, mention_silence
from nudges.cli.output import Json, print_json, say
from nudges.desk import api
from nudges.desk.delivery import one_line
from nudges.desk.situation import Step
from nudges.desk.steps import read
from nudges.state.journal.reports import iso_time

NAMES_HELP = "A step's number or text, or a task's name for all of its steps."
Names = Annotated[list[str], typer.Argument(metavar="STEP|TASK...", help=NAMES_HELP)]

steps = typer.Typer(help="Break a task into steps, and be nudged if you do not get started.")


@steps.callback(invoke_without_command=True)
def _list(
    context: typer.Context,
    everything: Annotated[bool, typer.Option("--all", help="Show closed steps too.")] = False,
    json: Json = False,
) -> None:
    if not context.invoked_subcommand:
        with explained():
            _show([step for step in read() if everything or step.state == "open"], json)


@steps.command()
def add(
    task: Annotated[str, typer.Argument(metavar="TASK")],
    texts: Annotated[list[str], typer.Argument(metavar="STEP...")],
    json: Json = False,
) -> None:
    """Add steps to a task, new or not."""
    with explained():
        _show(api.add_steps(task, *texts), json)
    if not json:
        mention_silence()


@steps.command()
def done(
    names: Annotated[list[str] | None, typer.Argument(metavar="[STEP|TASK]...", help=NAMES_HELP)] = None,
    json: Json = False,
) -> None:
    """Complete steps or whole tasks; with no argument, the first open step."""
    with explained():
        _show(api.complete(*names or ()), json)


@steps.command()
def drop(names: Names, json: Json = False) -> None:
    """Close steps that you will not do."""
    with explained():
        _show(api.mark("dropped", *names), json)


@steps.command()
def reopen(names: Names, json: Json = False) -> None:
    """Open closed steps again."""
    with explained():
        _show(api.mark("open", *names), json)


def as_data(step: Step) -> dict[str, object]:
    times = {"added": iso_time(step.added), "closed": iso_time(step.closed) if step.closed else None}
    return {"number": step.number, "task": step.task, "text": step.text, "state": step.state, **times}


def as_line(step: Step) -> str:
    line = f"{step.number:>4}  {one_line(step.text)}"
    return line if step.state == "open" else f"{line} ({step.state})"


def by_task(chosen: Sequence[Step]) -> dict[str, list[Step]]:
    tasks: dict[str, list[Step]] = {}
    for step in chosen:
        tasks.setdefault(step.task, []).append(step)
    return tasks


def _show(chosen: Sequence[Step], json: bool) -> None:
    if json:
        print_json([as_data(step) for step in chosen])
        return
    if not chosen:
        say("No step is open. Add some with `nudges steps add TASK STEP...`.")
    for task, own in by_task(chosen).items():
        say(one_line(task), "cyan")
        for step in own:
            say(as_line(step))
