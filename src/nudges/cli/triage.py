"""`nudges triage`: the morning's look through the open steps."""

import sys
import time
from collections import Counter

import typer

from nudges.cli.desk import explained, mention_silence
from nudges.cli.output import Json, print_json, say, warn
from nudges.cli.steps import as_data, as_line, by_task
from nudges.desk import api, steps, store
from nudges.desk.delivery import one_line
from nudges.desk.situation import Step, Triage
from nudges.desk.triggers import Clock

QUESTION = "[k]eep, [d]one, d[r]op, [q]uit? "
# By each answer, the state that it gives the step; None ends the triage.
ANSWERS = {
    **dict.fromkeys(("", "k", "keep"), "open"),
    **dict.fromkeys(("d", "done"), "done"),
    **dict.fromkeys(("r", "drop"), "dropped"),
    **dict.fromkeys(("q", "quit")),
}

triage = typer.Typer(help="Go through your open steps: keep, done or drop.")


@triage.callback(invoke_without_command=True)
def _review(context: typer.Context, json: Json = False) -> None:
    if context.invoked_subcommand:
        return
    with explained():
        unfinished = [step for step in steps.read() if step.state == "open"]
        if json:
            _report(unfinished)
            return
        api.note_triage()
        tally = _go_through(unfinished)
    kept = len(unfinished) - tally["done"] - tally["dropped"]
    say(
        f"{kept} kept, {tally['done']} done, {tally['dropped']} dropped."
        if unfinished
        else "No step is open."
    )


@triage.command()
def on() -> None:
    """Be reminded each morning, until you have done it."""
    with explained():
        api.switch("ritual", True)
    say("The morning reminder is on.")
    mention_silence()


@triage.command()
def off() -> None:
    """Do not be reminded."""
    with explained():
        api.switch("ritual", False)
    say("The morning reminder is off.")


def _report(unfinished: list[Step]) -> None:
    clock, last = Clock(time.time()), store.read("triage", Triage) or Triage()
    shown = clock.day(last.shown) == clock.day(clock.now)
    print_json({"on": store.switches().ritual, "shown_today": shown, "open": [*map(as_data, unfinished)]})


def _go_through(unfinished: list[Step]) -> Counter[str]:
    """Each answer is saved as it is given, so leaving halfway loses none."""
    tally: Counter[str] = Counter()
    for task, own in by_task(unfinished).items():
        say(one_line(task), "cyan")
        for step in own:
            say(as_line(step))
            if (state := _ask()) is None:
                return tally
            try:
                tally[state] += len(api.mark(state, step.number)) if state != "open" else 1
            except steps.StepsError as error:  # It may have been closed meanwhile, in another terminal.
                warn([f"nudges: {error}"])
    return tally


def _ask() -> str | None:
    while True:
        print(f"      {QUESTION}", end="", flush=True)
        try:
            line = sys.stdin.buffer.readline()
        except KeyboardInterrupt:
            line = b""
        if not (line and sys.stdin.isatty()):
            say()
        answer = line.decode("utf-8", "replace").strip().lower() if line else "quit"
        if answer in ANSWERS:
            return ANSWERS[answer]
        say("      Answer keep, done, drop or quit.", "yellow")
