"""What commands have in common: their exit codes, and how they print."""

import json
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import Annotated, NoReturn

import typer
from rich.console import Console

FINDINGS = 1
WRONG_USAGE = 2
NO_RULE_FILE = "There is no rule file here. Start with `nudges init`."
CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def say(text: str = "", colour: str | None = None, *, err: bool = False) -> None:
    """If the reader has stopped reading, as `head` does, the command still finishes what it began."""
    try:
        stream(text, colour, err=err)
    except BrokenPipeError:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), (sys.stderr if err else sys.stdout).fileno())


def stream(text: str, colour: str | None = None, *, err: bool = False) -> None:
    """For a command that only prints, and so ends when its reader does.

    Users' text is never taken for markup, and colour appears only on a terminal.
    """
    typer.secho(text, fg=colour, err=err, color=False if os.environ.get("NO_COLOR") else None)


def say_wrapped(text: str, indent: str = "") -> None:
    """Further lines hang below the first."""
    say(wrapped(text, indent, f"{indent}  "))


def wrapped(text: str, first: str, rest: str) -> str:
    """With those indents. When piped, it stays one line."""
    wrapper = textwrap.TextWrapper(width(), first, rest, break_long_words=False, break_on_hyphens=False)
    return wrapper.fill(text)


def width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize


def harmless(text: str) -> str:
    """A message may quote a file, which must not get to steer the terminal."""
    return CONTROLS.sub("?", text)


def fail(message: str) -> NoReturn:
    say(f"nudges: {harmless(message)}", "red", err=True)
    raise typer.Exit(WRONG_USAGE)


def warn(problems: Iterable[object]) -> None:
    for problem in problems:
        say(harmless(str(problem)), "yellow", err=True)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def console(*, err: bool = False) -> Console:
    """When piped, it wraps no line."""
    made = Console(stderr=err, markup=False, highlight=False, emoji=False)
    if not made.is_terminal:
        made.width = 10_000
    return made


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], numbers: Sequence[str] = ()) -> None:
    """`numbers` are the headings of the columns to align right."""
    from rich.table import Table  # noqa: PLC0415

    table = Table(box=None, pad_edge=False, header_style="bold")
    for heading in headings:
        table.add_column(heading, justify="right" if heading in numbers else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    screen = console()
    with screen.capture() as captured:
        screen.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))
