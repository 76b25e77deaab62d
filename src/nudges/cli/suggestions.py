"""Showing what `init` suggests, and having its programs approved."""

import sys
from collections.abc import Sequence

import typer

from nudges.agents.git.hooks import agent_variable
from nudges.cli.output import say, say_wrapped
from nudges.cli.trust import WARNING, describe, save
from nudges.engine.matching.excerpts import printable
from nudges.engine.wording import plural, some_of
from nudges.install.survey import hooks
from nudges.install.survey.findings import Findings
from nudges.install.survey.suggestion import Suggestion
from nudges.model.rule import Rule
from nudges.projects.project import Project
from nudges.rules.load import load

AS_COMMENTS = "The programs that are not turned on are written as comments, for you to turn on later."
ABOUT_TESTS = (
    "Tests run unattended at a stop, once their sources have changed. Say no to any that are slow, or that "
    "touch a database or a service."
)
MOST_NAMED = 5


def can_ask() -> bool:
    return sys.stdin.isatty() and not agent_variable()


def offer(found: Findings, *, asks: bool) -> tuple[list[Suggestion], bool]:
    """The programs that a person has approved, and whether that goes for Claude Code's hooks too."""
    tests = [one for one in found.programs if one.job == "test"]
    others = [one for one in found.programs if one.job != "test"]
    say("Suggested rules:")
    if found.packages:
        say_wrapped(f"packages, because the project has {plural(len(found.packages), 'package')}.", "  ")
    for one in (*found.presets, *others):
        _show(one)
    if found.hooks:
        say_wrapped(f"{hooks.KEY}, because {hooks.reason(found.hooks)}.", "  ")
        for rule in found.hooks:
            describe(rule, "      ")
    if asks and (found.programs or found.hooks):
        say()
        say_wrapped(WARNING)
    is_approved = asks and bool(others or found.hooks) and typer.confirm("Turn these on, and approve them?")
    chosen = list(others) if is_approved else []
    if asks and tests:
        say()
        say_wrapped(ABOUT_TESTS)
    for one in tests:
        _show(one)
        if asks and typer.confirm(f"Run `{one.needs or one.run}`{_place(one)} at a stop?"):
            chosen.append(one)
    say()
    if len(chosen) < len(found.programs) or (found.hooks and not is_approved):
        say_wrapped(AS_COMMENTS)
        say()
    return chosen, is_approved


def approve(path: str, chosen_hooks: Sequence[Rule], project: Project) -> None:
    """Only what was shown and turned on. A package may have a rule file already, with programs of its own."""
    shown = {project.label(path), *(rule.file for rule in chosen_hooks)}
    save(project, [rule for rule in load(project).rules if rule.file in shown])


def _show(one: Suggestion) -> None:
    say_wrapped(f"{one.name}{_place(one)}, because {one.why}.", "  ")
    lines = [*one.keys, *(f"# {line.expandtabs(2)}" for line in one.script.splitlines())] if one.run else []
    for line in lines:
        say(f"      {printable(line)}", "yellow")


def _place(one: Suggestion) -> str:
    return f" in {some_of(one.packages, MOST_NAMED)}" if one.packages else ""
