"""`update` and `whats-new`."""

import re
import sys
from importlib import metadata, resources
from pathlib import Path
from typing import Annotated

import typer

from nudges import __version__
from nudges.cli.output import fail, say
from nudges.install import upgrade


def update() -> None:
    """Print how to upgrade."""
    commands = []
    if installed := next(iter(metadata.distributions(name="nudges")), None):
        commands = upgrade.commands(installed, sys.executable, Path(sys.prefix), upgrade.has_patterns())
    say(f"This is nudges {__version__}.")
    if commands:
        say("\n    ".join(["To upgrade it from where it came:\n", *commands]) + "\n")
    else:
        say("Nothing records where it came from. Install it again from its Git URL, a checkout or a wheel.")
    say("Then run `nudges init` in each project, and see `nudges whats-new`.")


def whats_new(
    version: Annotated[str, typer.Option("--version", help="Default: the one installed.")] = __version__,
) -> None:
    """Print an entry of the changelog."""
    changelog = (resources.files("nudges") / "CHANGELOG.md").read_text("utf-8")
    entries = {entry.split()[0]: entry for entry in re.split(r"(?m)^## ", changelog)[1:]}
    if (entry := entries.get(version.removeprefix("v"))) is None:
        fail(f'the changelog has no version "{version}". Choose from: {", ".join(entries)}.')
    say(f"nudges {entry.strip()}")
