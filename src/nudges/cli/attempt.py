"""`try`."""

import sys
import textwrap
from collections.abc import Sequence
from typing import Annotated

import typer

from nudges.agents import registry
from nudges.cli import trial
from nudges.cli.output import FINDINGS, NO_RULE_FILE, Json, fail, print_json, say, warn
from nudges.engine import pacing
from nudges.engine.context import Context
from nudges.engine.folders import needed_runs
from nudges.model.event import SOURCES, Event
from nudges.model.rule import Rule
from nudges.model.verdict import Verdict
from nudges.projects import areas
from nudges.projects.call import CallProjects
from nudges.projects.project import Project, discover
from nudges.rules import keys
from nudges.rules.load import compile_rules
from nudges.rules.problems import unknown
from nudges.state import approvals
from nudges.state.journal.tally import FIRED
from nudges.system import fs
from nudges.workspace import files

LABEL_WIDTH = 9
CHOICES = {
    "on": keys.MOMENTS,
    "role": keys.ROLES,
    "by": keys.ACTORS,
    "harness": registry.NAMES,
    "source": tuple(SOURCES.values()),
}


def attempt(
    shell: Annotated[str | None, typer.Option(help="A command line.")] = None,
    powershell: Annotated[bool, typer.Option("--powershell", help="That line is PowerShell.")] = False,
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
    changed: Annotated[
        list[str] | None, typer.Option(help="Suppose that this file has changed. Repeat it for more.")
    ] = None,
    new: Annotated[
        bool | None, typer.Option("--new/--no-new", help="Suppose that the file is new, or is not.")
    ] = None,
    ignored: Annotated[
        bool | None,
        typer.Option("--ignored/--no-ignored", help="Suppose that Git ignores the file, or does not."),
    ] = None,
    args: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="An argument of the tool. Repeat it for more."),
    ] = None,
    output: Annotated[str | None, typer.Option(help="Suppose that the call gives this back.")] = None,
    failed: Annotated[bool, typer.Option("--failed", help="Suppose that the call fails.")] = False,
    says: Annotated[str | None, typer.Option(help="Suppose this last message at a stop.")] = None,
    source: Annotated[str | None, typer.Option(help="Suppose that the session starts so.")] = None,
    why: Annotated[bool, typer.Option("--why", help="Explain each rule that stayed quiet.")] = False,
    json: Json = False,
) -> None:
    """Show what the rules would do. Nothing is run or recorded; exit 1 if it would be held back."""
    # Most parameters are read only here, by their names.
    given = {key: value for key, value in locals().items() if key in keys.EXAMPLE_OPTIONS}
    options = {key: value for key, value in given.items() if value is not None}
    if args:
        options["args"] = [_argument(word) for word in args]
    _check(options)
    if content == "-":
        options["content"] = files.decode(sys.stdin.buffer.read())
    project, cwd = discover(), fs.realpath(".")
    in_force, problems, has_undo = _in_force(project, trial.event_of(options)._replace(cwd=cwd))
    review = approvals.review(project, in_force)
    warn([*problems, *review.complaints])
    # An unapproved checker would be started. An unapproved `run` is only shown.
    rules = [rule for rule in in_force if rule in review.usable or rule.run]
    result = trial.attempt(options | {"undo": has_undo}, rules, project, review.commands, cwd)
    verdict = result.verdict
    fired = [{"rule": row.rule, "action": row.what} for row in verdict.rows if row.what in FIRED]
    quiet = _reasons(rules, result) if why else {}
    if json:
        fields = ("refusal", "question", "text", "hints", "notes", "faults", "would_run", "result")
        print_json({"fired": fired, **{field: getattr(verdict, field) for field in fields}, "quiet": quiet})
    else:
        # A rewrite's note says no more than its hint does.
        told = verdict.notes if any(row.what == "tell" for row in verdict.rows) else ()
        _show(verdict, told, quiet, bool(project.sources or in_force))
    if verdict.refusal:
        raise typer.Exit(FINDINGS)


def _in_force(project: Project, event: Event) -> tuple[list[Rule], list[str], bool]:
    """The rules that a hook would go by, the problems of their files, and whether it would keep files."""
    projects = CallProjects(project, event)
    rule_sets = {one: compile_rules(one, remember=False) for one in projects.all}
    rules = areas.in_force(
        projects, rule_sets, {one: range(len(compiled.packed)) for one, compiled in rule_sets.items()}
    )
    return rules, [text for text, _ in areas.problems(projects, rule_sets)], bool(rule_sets[project].undo)


def _argument(word: str) -> tuple[str, str]:
    name, equals, value = word.partition("=")
    if not (name and equals):
        fail(f'--args takes NAME=VALUE, not "{word}".')
    return name, value


def _check(options: trial.Options) -> None:
    if len(options.keys() & keys.TRIGGERS.keys()) != 1:
        fail(f"give one of {', '.join(f'--{key}' for key in keys.TRIGGERS)}.")
    if "edit" not in options and options.keys() & {"content", "before"}:
        fail("--content and --before go with --edit.")
    for key, known in CHOICES.items():
        if key in options and options[key] not in known:
            fail(unknown(f"--{key}", options[key], known))


def _reasons(rules: Sequence[Rule], result: trial.Trial) -> dict[str, str]:
    verdict, context = result.verdict, result.context
    spoke = {row.rule for row in verdict.rows if row.what in FIRED}
    obstacle = "the action is held back" if verdict.refusal else "is not delivered here"
    otherwise = f"it matches, but {obstacle}"
    quiet = (rule for rule in rules if rule.name not in spoke)
    return {rule.name: result.quiet.get(rule.name, otherwise) + _part_in(rule, context) for rule in quiet}


def _part_in(rule: Rule, context: Context) -> str:
    """A command may matter to a rule that it does not fire."""
    context = context.for_rule(rule)
    for key, trigger in (("needs", rule.needs), ("made-by", rule.made_by)):
        if context.shell and trigger and (found := list(context.shell.find(trigger, context.facts))):
            if key == "needs" and not any(needed_runs(rule, context)):
                return "; this command matches its `needs`, but runs in another folder"
            hidden = key == "needs" and not any(map(context.shell.shows_status, found))
            part = f"; this command matches its `{key}`"
            return f"{part}, but hides its exit status" if hidden else part
    return "; this is what it `wants`" if pacing.is_followed(rule, context) else ""


def _show(verdict: Verdict, told: Sequence[str], quiet: dict[str, str], any_file: bool) -> None:
    parts = [
        ("block", "red", verdict.refusal),
        ("ask", "yellow", verdict.question),
        ("becomes", "green", verdict.text),
        ("result", "green", verdict.result),
        *(("hint", "cyan", hint) for hint in verdict.hints),
        *(("tell", "cyan", note) for note in told),
        *(("would run", "green", command) for command in verdict.would_run),
    ]
    shown = [part for part in parts if part[2]]
    width = max([LABEL_WIDTH, *(len(label) + 2 for label, _, _ in shown)])
    for label, colour, text in shown:
        say(typer.style(f"{label:{width}}", fg=colour) + textwrap.indent(str(text), " " * width).lstrip(" "))
    if not shown:
        say("No rule fires." if any_file else NO_RULE_FILE)
    warn(verdict.faults)
    for name, reason in quiet.items():
        say(f"{typer.style('quiet'.ljust(width), dim=True)}{name}: {reason}")
