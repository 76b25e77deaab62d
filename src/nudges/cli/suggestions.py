"""Showing what `init` suggests, and having its programs approved."""

import sys
from collections.abc import Sequence

import typer

from nudges.agents.git.hooks import agent_variable
from nudges.cli.output import harmless, say, say_wrapped
from nudges.cli.trust import WARNING, describe, save
from nudges.install.starter import Starter
from nudges.install.survey import hooks
from nudges.projects.project import Project
from nudges.rules.load import load

AS_COMMENTS = (
    "The rules that run a program are written as comments. Remove the # signs, then run `nudges trust`."
)


def offer(starters: Sequence[Starter], project: Project) -> bool:
    """Whether a person has approved the programs."""
    for starter in starters:
        say(harmless(f"For {project.label(starter.path)}:"))
        for glob, why in starter.packages.items():
            say_wrapped(f"packages: {glob}, because {why}.", "  ")
        for one in (*starter.presets, *starter.programs):
            say_wrapped(f"{one.name}, because {one.why}.", "  ")
            if one.keys:
                say("\n".join(f"      {key}" for key in one.keys), "yellow")
        if starter.hooks:
            say_wrapped(f"{hooks.KEY}, because {hooks.reason(starter.hooks)}.", "  ")
            for rule in starter.hooks:
                describe(rule, "      ")
        say()
    if not any(starter.programs or starter.hooks for starter in starters):
        return False
    is_approved = False
    if sys.stdin.isatty() and not agent_variable():
        say_wrapped(WARNING)
        is_approved = typer.confirm("Turn on the rules that run a program, and approve them?")
    if not is_approved:
        say_wrapped(AS_COMMENTS)
    say()
    return is_approved


def approve(starters: Sequence[Starter], project: Project) -> None:
    """Only what was shown. A package may already have had a rule file, with programs of its own."""
    rules = load(project).rules
    shown = {project.label(starter.path) for starter in starters}
    shown |= {rule.file for starter in starters for rule in starter.hooks}
    save(project, [rule for rule in rules if rule.file in shown])
