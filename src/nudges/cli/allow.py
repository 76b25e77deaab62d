import time
from collections.abc import Iterable
from contextlib import closing
from typing import Annotated

import typer

from nudges.agents.git.hooks import agent_variable
from nudges.cli.figures import local
from nudges.cli.output import fail, say, warn
from nudges.engine import allowances
from nudges.model.row import Row
from nudges.projects.project import Project, discover, roots_in_worktrees
from nudges.rules import values
from nudges.rules.load import load
from nudges.rules.problems import unknown
from nudges.state.journal.store import FILE, Journal
from nudges.state.session import starts_of_visitors
from nudges.state.store import Store
from nudges.system import fs


def allow(
    rule: Annotated[str, typer.Argument(help="Its name, as the block gave it.")] = "",
    length: Annotated[
        str,
        typer.Option("--for", metavar="TIME", help="As in 30m; its program is skipped too. Default: once."),
    ] = "",
    every_rule: Annotated[bool, typer.Option("--all", help="Every rule of the project.")] = False,
    revoke: Annotated[bool, typer.Option("--revoke", help="Take back what was allowed here.")] = False,
) -> None:
    """Let the next thing pass that a rule would hold back."""
    if not revoke and (variable := agent_variable()):
        fail(f"only a person can do this, and {variable} is set. Tell the user what was blocked, and why.")
    if bool(rule) == every_rule:
        fail("give either a rule's name or --all.")
    if revoke and length:
        fail("give --for or --revoke, not both.")
    try:
        seconds = values.seconds(length) if length else allowances.LONGEST_WAIT
    except ValueError as error:
        fail(f"--for: {error}")
    project, now = discover(), time.time()
    try:
        until = local(now + seconds)
    except (ValueError, OverflowError, OSError):
        fail(f'--for: "{length}" is too long. Give a shorter time, or remove the rule.')
    loaded = load(project)
    warn(loaded.problems)
    blocks = _blocks(project)
    # A session that started here may have met another checkout's rule.
    met = (row.rule for rows in blocks.values() for row in rows)
    known = dict.fromkeys((*allowances.names_of(loaded.rules), *met))
    if every_rule:
        rule = allowances.ALL
    elif rule not in known:
        fail(unknown("rule that blocks", rule, known) if known else "no rule here holds anything back.")
    kind = "revoked" if revoke else "time" if length else "once"
    if revoke:
        folders = list(blocks)
    elif every_rule:
        folders = _journals_of_sessions(project)
    else:
        folders = [max(blocks, key=lambda folder: _latest(rule, blocks[folder]))]
    _record(allowances.from_terminal(rule, kind, now, seconds), folders)
    outcomes = {
        "revoked": "applies again",
        "time": f"holds nothing back and runs no program until {until}",
        "once": "lets the next attempt pass, if that comes within a day",
    }
    subject = "Each rule of the project" if every_rule else f'Rule "{rule}"'
    say(f"{subject} {outcomes[kind]}.")


def _blocks(project: Project) -> dict[str, list[Row]]:
    """By the folder of each worktree's journal, with this one's first, the blocks in it.

    A session that has moved into a worktree keeps the journal of where it started.
    """
    blocks: dict[str, list[Row]] = {project.state_dir: []}
    for folder in (Project.at(root).state_dir for root in roots_in_worktrees(project)):
        if fs.exists(fs.join(folder, FILE)):
            with closing(Journal(folder)) as journal:
                blocks[folder] = journal.since("block")
    return blocks


def _journals_of_sessions(project: Project) -> list[str]:
    """This worktree's, and that of each other one from which a session has moved here."""
    with closing(Store()) as store:
        starts = {discover(start, start).root for start in starts_of_visitors(store, project.root)}
    others = (root for root in roots_in_worktrees(project) if root in starts)
    return list(dict.fromkeys([project.state_dir, *(Project.at(root).state_dir for root in others)]))


def _latest(rule: str, blocks: Iterable[Row]) -> float:
    own = (row for row in blocks if rule in (row.rule, row.rule.rpartition(":")[2]))
    return max((row.at for row in own), default=0)


def _record(row: Row, folders: Iterable[str]) -> None:
    faults = []
    for folder in folders:
        with closing(Journal(folder)) as journal:
            journal.add([row])
            if not journal.usable():
                faults.append(journal.faults[-1])
    if faults:
        fail(faults[0])
