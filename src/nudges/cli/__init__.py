"""The command line, one module for each command. A hook never imports it."""

import importlib
import os
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from nudges import __version__, system
from nudges.cli.output import fail, warn
from nudges.projects.project import Project, git_root
from nudges.system import fs
from nudges.workspace import nesting, writers

# By the heading that `--help` shows them under, each command's module and function. "" hides a command.
COMMANDS: dict[str, dict[str, str]] = {
    "Set up": {
        "init": "init.init",
        "install": "install.install",
        "uninstall": "install.uninstall",
        "update": "release.update",
        "whats-new": "release.whats_new",
    },
    "Write rules": {
        "try": "attempt.attempt",
        "validate": "validate.validate",
        "test": "examples.test",
        "presets": "presets.presets",
        "docs": "docs.docs",
        "syntaxtree": "syntaxtree.syntaxtree",
        "trust": "trust.trust",
        "learn": "learn.learn",
    },
    "Run rules": {
        "hook": "event.hook",
        "event": "event.event",
        "check": "check.command.check",
        "allow": "allow.allow",
        "undo": "undo.undo",
        "status": "checklists.status",
        "reset": "checklists.reset",
    },
    "See what they do": {
        "doctor": "doctor.doctor",
        "log": "log.log",
        "stats": "stats.stats",
        "replay": "replay.command.replay",
    },
    "For you": {
        "notifications": "notifications.notifications",
        "timer": "timer.timer",
        "steps": "steps.steps",
        "triage": "triage.triage",
        "signal": "bus.signal",
        "tick": "bus.tick",
    },
    "": {"claude": "aliases.claude", "codex": "aliases.codex", "cursor": "aliases.cursor"},
}
NEED_A_DESKTOP = ("notifications", "timer", "signal", "tick")


class _Root(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _hide_the_type_of_flags(self, ctx)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except FileNotFoundError:
            if _current_folder():
                raise
            fail("the current folder has been removed. Change to one that exists, then try again.")


def _hide_the_type_of_flags(command: Any, context: Any) -> None:
    """Typer's help shows `<bool>` after a flag, as if it took a value."""
    for parameter in command.get_params(context):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for subcommand in getattr(command, "commands", {}).values():
        _hide_the_type_of_flags(subcommand, context)


def build(only: str = "") -> typer.Typer:
    """With `only`, just that command is imported."""
    app = typer.Typer(
        cls=_Root, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode="markdown"
    )
    app.callback()(_options)
    known = any(only in commands for commands in COMMANDS.values())
    for heading, commands in COMMANDS.items():
        placing: dict[str, Any] = {"rich_help_panel": heading, "hidden": not heading}
        for name, target in commands.items():
            if known and name != only:
                continue
            if name in NEED_A_DESKTOP and not system.HAS_DESKTOP:
                target = "desk.left_out"
            module, _, attribute = target.rpartition(".")
            command = getattr(importlib.import_module(f"nudges.cli.{module}"), attribute)
            if isinstance(command, typer.Typer):
                app.add_typer(command, name=name, **placing)
            else:
                settings = getattr(command, "context_settings", None)
                app.command(name, **placing, context_settings=settings)(command)
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    warn(f"nudges: {fault}" for fault in _recovered())
    build(sys.argv[1] if sys.argv[1:] else "")(prog_name="nudges")


def _recovered() -> list[str]:
    """Whatever the command is, it first brings back uncommitted changes that a killed hook had set aside."""
    folder = _current_folder()
    checkout = folder and git_root(folder)
    return writers.recover(Project.at(checkout)) if checkout and not nesting.is_nested() else []


def _current_folder() -> str:
    """It is empty if the folder has been removed."""
    try:
        return fs.realpath(os.getcwd())
    except OSError:
        return ""


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"nudges {__version__}")
        raise typer.Exit


def _options(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Show the version."
    ),
) -> None:
    """The right instruction at the moment it matters, through the hooks of coding agents and Git."""
