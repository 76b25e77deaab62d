import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer

from nudges.agents.git.hooks import agent_variable
from nudges.cli.output import FINDINGS, fail, say, say_wrapped, warn
from nudges.engine.matching.excerpts import printable
from nudges.engine.matching.secrets import masked, without_values
from nudges.engine.wording import plural
from nudges.model.rule import Handler, Rule
from nudges.projects.project import Project, discover
from nudges.rules.load import load
from nudges.state import approvals

WARNING = (
    "Hooks run these as you, outside the agent's sandbox. You approve the command and not the files that it "
    "reads: `make test` runs whatever the agent has put in the Makefile."
)


def trust(
    revoke: Annotated[bool, typer.Option("--revoke", help="Withdraw every approval here.")] = False,
    yes: Annotated[
        bool, typer.Option("--yes", help="Approve without asking, as in a container or CI.")
    ] = False,
) -> None:
    """Review and approve this project's rules that run a program."""
    if not revoke and (variable := agent_variable()):
        fail(f"this is not for an agent, and {variable} is set. Ask the user to run `nudges trust`.")
    project = discover()
    loaded = load(project)
    warn(loaded.problems)
    if revoke:
        with _saving():
            approvals.revoke(project)
        say("Nothing is approved here now.")
        return
    if not (waiting := approvals.review(project, loaded.rules).waiting):
        say("No rule is waiting for approval.")
        return
    for rule in approvals.distinct(waiting):
        describe(rule)
    say()
    say_wrapped(WARNING)
    if not (yes or sys.stdin.isatty()):
        fail("approval has to be given by a person. Run `nudges trust` in a terminal.")
    if not (yes or typer.confirm("Approve?")):
        raise typer.Exit(FINDINGS)
    save(project, waiting)
    say(f"Approved {plural(len(approvals.distinct(waiting)), 'rule')}.")


def save(project: Project, rules: Sequence[Rule]) -> None:
    with _saving():
        approvals.approve(project, rules)


@contextmanager
def _saving() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        fail(f"the approval cannot be saved: {error}. Check XDG_STATE_HOME.")


def describe(rule: Rule, indent: str = "") -> None:
    occasions = []
    for trigger in rule.triggers:
        occasions += [pattern.source for pattern in trigger.including] or [trigger.on]
    if rule.handler:
        occasions = _of_hook(rule.handler, occasions if rule.on("tool") else [])
    where = f" in {', '.join(rule.packages) or rule.area.package}" if rule.area.package else ""
    say(
        indent
        + printable(f'{rule.file}:{rule.line}: rule "{rule.name}", on {", ".join(occasions)}, runs{where}')
    )
    lines = rule.run.source.split("\n") if rule.run else [one.source for one in rule.checkers]
    variables = rule.handler.variables if rule.handler else ()
    for line in (*(_assignment(*one) for one in variables), *lines):
        say(f"{indent}    {printable(line)}", "yellow")


def _of_hook(handler: Handler, tools: list[str]) -> list[str]:
    matched = tools or [one.source for one in (handler.matcher.patterns if handler.matcher else ())]
    only = [f"if {handler.only.on}({one.source})" for one in handler.only.patterns] if handler.only else []
    return [" ".join([handler.event, "|".join(matched)]).removesuffix(" *").strip(), *only]


def _assignment(name: str, value: str) -> str:
    return f"export {name}={shlex.quote(masked(without_values(value, [(name, value)])))}"
