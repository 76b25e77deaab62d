"""The commands of attunehq/nudge, under our name. Its `AGENT hook` never comes this far."""

import typer

from nudges.cli.docs import docs
from nudges.cli.install import Local, User, install


def _commands_for(agent: str) -> typer.Typer:
    group = typer.Typer(no_args_is_help=True, help=f"Other names for `install {agent}` and `docs`.")

    @group.command(help=f"The same as `nudges install {agent}`.")
    def setup(local: Local = False, user: User = False) -> None:
        install([agent], local, user)

    group.command()(docs)
    return group


claude = _commands_for("claude")
codex = _commands_for("codex")
cursor = _commands_for("cursor")
