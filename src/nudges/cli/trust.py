from __future__ import annotations

import shlex
import sys
from typing import Annotated

import typer

from nudges.cli.output import FINDINGS, fail, say, warn
from nudges.config.load import load
from nudges.core.matching.excerpts import printable
from nudges.project import discover
from nudges.wording import plural
from nudges.workspace import trust as approvals


def trust(
    revoke: Annotated[bool, typer.Option("--revoke", help="Withdraw every approval here.")] = False,
) -> None:
    """Review and approve this project's rules that run a program."""
    project = discover()
    loaded = load(project)
    warn(loaded.problems)
    waiting = () if revoke else approvals.review(project, loaded.rules).waiting
    if not (waiting or revoke):
        say("No rule is waiting for approval.")
        return
    for rule in waiting:
        patterns = ", ".join(
            p.source for trigger in rule.triggers for p in trigger.patterns if not p.excludes
        )
        say(printable(f'{rule.file}:{rule.line}: rule "{rule.name}", on {patterns}, runs'))
        for checker in rule.checkers:
            say(f"    {printable(shlex.join(checker.argv))}", "yellow")
    # There is no --yes: an agent could pass it.
    if not (revoke or sys.stdin.isatty()):
        fail("approval has to be given by a person. Run `nudges trust` in a terminal.")
    if not (revoke or typer.confirm("Hooks run these outside the agent's sandbox. Approve?")):
        raise typer.Exit(FINDINGS)
    try:
        approvals.approve(project, () if revoke else loaded.rules)
    except OSError as error:
        fail(f"the approval cannot be saved: {error}. Check XDG_STATE_HOME.")
    say("Nothing is approved here now." if revoke else f"Approved {plural(len(waiting), 'rule')}.")
