import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from typing import Annotated

import typer

from nudges.cli.check import formats, listing, sweep
from nudges.cli.check.findings import Judge
from nudges.cli.check.listing import Listed
from nudges.cli.output import FINDINGS, WRONG_USAGE, Json, console, fail
from nudges.engine.facts import Unavailable
from nudges.projects.project import Project, discover
from nudges.rules.load import load
from nudges.rules.problems import ConfigError
from nudges.state import approvals


class Format(StrEnum):
    text = "text"
    json = "json"
    github = "github"


PRINTERS: dict[Format, type[formats.Text | formats.Json | formats.GitHub]] = {
    Format.text: formats.Text,
    Format.json: formats.Json,
    Format.github: formats.GitHub,
}


def check(
    paths: Annotated[
        list[str] | None, typer.Argument(help="Files, folders or globs. Without any, the whole project.")
    ] = None,
    staged: Annotated[bool, typer.Option("--staged", help="Only what the staged changes add.")] = False,
    since: Annotated[
        str | None, typer.Option(metavar="REF", help="Only what the work tree has added since REF.")
    ] = None,
    form: Annotated[Format | None, typer.Option("--format", help="The default is text.")] = None,
    json: Json = False,
) -> None:
    """Run the content rules over files, as in CI. There their checkers run without approval."""
    if staged and since is not None:
        fail("give --staged or --since, not both.")
    if json and form not in (None, Format.json):
        fail(f"give --json or --format {form}, not both.")
    project = discover()
    if not project.sources:
        fail("there is no rule file here. Start with `nudges init`.")
    loaded = load(project)
    printer = PRINTERS[Format.json if json else form or Format.text](project)
    try:
        rules, left_out = sweep.applicable(project, loaded.rules)
        review = approvals.of_all(rules) if _is_in_ci() else approvals.review(project, rules)
        rules = list(review.usable)
        tally = formats.Tally(
            len({rule.name for rule in rules}), loaded.problems, left_out, review.complaints
        )
        listed = _listed(project, paths or [], staged, since, Judge(project, rules).is_judged)
        with _progress(len(listed)) as advance:
            for size, reports in sweep.sweep(project, rules, listed if rules else []):
                for report in reports:
                    tally.add(report)
                advance(size, "".join(printer.finding(one) for report in reports for one in report.findings))
    except ConfigError as error:
        fail(error.message)
    except Unavailable as error:
        fail(f"the check could not be finished: {error}.")
    printer.finish(tally)
    raise typer.Exit(WRONG_USAGE if tally.incomplete else FINDINGS if tally.counts["error"] else 0)


def _is_in_ci() -> bool:
    return os.environ.get("CI", "").lower() not in ("", "0", "false")


def _listed(
    project: Project,
    operands: Sequence[str],
    staged: bool,
    since: str | None,
    is_judged: Callable[[str], bool],
) -> list[Listed]:
    chosen = listing.chosen(project, operands)
    if not staged and since is None:
        return [Listed(name) for name in sorted(chosen) or listing.everything(project)]
    changed = (
        listing.staged(project, is_judged) if since is None else listing.since(project, since, is_judged)
    )
    return [one for one in changed if one.name in chosen or not operands]


@contextmanager
def _progress(total: int) -> Iterator[Callable[[int, str], object]]:
    """Gives a function that takes a number of files as done, and prints what was found in them."""
    if not sys.stderr.isatty():
        yield lambda _, output: sys.stdout.write(output)
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn  # noqa: PLC0415

    columns = "Checking", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    # No thread refreshes it, since the workers are forked while it shows.
    bar = Progress(
        *columns, console=console(err=True), transient=True, auto_refresh=False, redirect_stdout=False
    )
    task = bar.add_task("", total=total)
    unfinished = ""

    def advance(files: int, output: str) -> None:
        nonlocal unfinished
        # The bar clears the line that it is on, so only whole lines may go before it.
        lines, end, unfinished = (unfinished + output).rpartition("\n")
        if end:
            bar.stop()
            print(lines, flush=True)
            bar.start()
        bar.update(task, advance=files, refresh=True)

    with bar:
        yield advance
    sys.stdout.write(unfinished)
