"""`try`."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from nudges import harnesses, trial
from nudges.cli.output import FINDINGS, Json, fail, print_json, say, warn
from nudges.config import keys
from nudges.config.load import load
from nudges.config.problems import unknown
from nudges.core import pacing
from nudges.core.context import Context
from nudges.core.rule import Rule
from nudges.core.verdict import Verdict
from nudges.project import discover
from nudges.workspace import trust

CHOICES = {
    "on": keys.MOMENTS,
    "role": keys.ROLES,
    "by": keys.ACTORS,
    "harness": harnesses.NAMES,
}


def attempt(
    shell: Annotated[str | None, typer.Option(help="A command line.")] = None,
    edit: Annotated[str | None, typer.Option(help="A file that is written.")] = None,
    content: Annotated[str | None, typer.Option(help="Its new content; - reads stdin.")] = None,
    before: Annotated[str | None, typer.Option(help="Its old content. Default: as on disk.")] = None,
    read: Annotated[str | None, typer.Option(help="A file that is read.")] = None,
    fetch: Annotated[str | None, typer.Option(help="A URL.")] = None,
    tool: Annotated[str | None, typer.Option(help="A tool's name.")] = None,
    prompt: Annotated[str | None, typer.Option(help="A prompt.")] = None,
    on: Annotated[str | None, typer.Option(help="A moment, such as stop.")] = None,
    event: Annotated[str | None, typer.Option(help="The name of a `nudges event`.")] = None,
    branch: Annotated[str | None, typer.Option(help="Suppose this branch.")] = None,
    role: Annotated[str | None, typer.Option(help="main or worker.")] = None,
    by: Annotated[str | None, typer.Option(help="agent or human.")] = None,
    harness: Annotated[str | None, typer.Option(help="Suppose this agent.")] = None,
    why: Annotated[bool, typer.Option("--why", help="Explain each rule that stayed quiet.")] = False,
    json: Json = False,
) -> None:
    """Show what the rules would do. Nothing is run or recorded; exit 1 if it would be held back."""
    options = {key: value for key, value in locals().items() if isinstance(value, str)}
    _check(options)
    if content == "-":
        options["content"] = sys.stdin.buffer.read().decode("utf-8", "surrogateescape")
    project = discover()
    loaded = load(project)
    review = trust.review(project, loaded.rules)
    warn([*loaded.problems, *map(trust.complaint, review.waiting)])
    context, verdict = trial.attempt(options, review.usable, project, review.commands, os.getcwd())
    fired = [{"rule": row.rule, "action": row.what} for row in verdict.rows if row.what in keys.ACTIONS]
    quiet = _reasons(review.usable, context, verdict) if why else {}
    if json:
        fields = ("refusal", "question", "text", "hints", "notes", "faults")
        print_json({"fired": fired, **{field: getattr(verdict, field) for field in fields}, "quiet": quiet})
    else:
        _show(verdict, quiet, bool(project.sources))
    if verdict.refusal:
        raise typer.Exit(FINDINGS)


def _check(options: dict[str, str]) -> None:
    if len(options.keys() & keys.TRIGGERS.keys()) != 1:
        fail(f"give one of {', '.join(f'--{key}' for key in keys.TRIGGERS)}.")
    if "edit" not in options and options.keys() & {"content", "before"}:
        fail("--content and --before go with --edit.")
    for key, known in CHOICES.items():
        if key in options and options[key] not in known:
            fail(unknown(f"--{key}", options[key], known))


def _reasons(rules: Sequence[Rule], context: Context, verdict: Verdict) -> dict[str, str]:
    spoke = {row.rule for row in verdict.rows if row.what in keys.ACTIONS}
    otherwise = "it matches, but " + (
        "the action is held back" if verdict.refusal else "is not delivered here"
    )
    quiet = (rule for rule in rules if rule.name not in spoke)
    return {rule.name: context.quiet.get(rule.name, otherwise) + _part_in(rule, context) for rule in quiet}


def _part_in(rule: Rule, context: Context) -> str:
    """A command may matter to a rule that it does not fire."""
    for key, trigger in (("needs", rule.needs), ("made-by", rule.made_by)):
        if context.shell and trigger and (found := list(context.shell.find(trigger))):
            hidden = key == "needs" and not any(map(context.shell.shows_status, found))
            part = f"; this command matches its `{key}`"
            return f"{part}, but hides its exit status" if hidden else part
    return "; this is what it `wants`" if pacing.is_followed(rule, context) else ""


def _show(verdict: Verdict, quiet: dict[str, str], any_file: bool) -> None:
    parts = [
        ("block", "red", verdict.refusal),
        ("ask", "yellow", verdict.question),
        ("becomes", "green", verdict.text),
        *(("hint", "cyan", hint) for hint in verdict.hints),
    ]
    shown = [part for part in parts if part[2]]
    for label, colour, text in shown:
        say(
            typer.style(f"{label:9}", fg=colour)
            + str(text).replace("\n", "\n" + " " * 9).replace(" " * 9 + "\n", "\n")
        )
    if not shown:
        say("No rule fires." if any_file else "There is no rule file here. Start with `nudges init`.")
    warn(verdict.faults)
    for name, reason in quiet.items():
        say(f"{typer.style('quiet    ', dim=True)}{name}: {reason}")
