import os
import sys
from contextlib import closing
from typing import Annotated

import typer

from nudges.agents.git import hooks as git_hooks
from nudges.cli.output import FINDINGS, WRONG_USAGE, say, warn
from nudges.hook import main
from nudges.model.event import GIT
from nudges.projects.project import NESTED_GUARD, discover
from nudges.rules import cache
from nudges.rules.load import load
from nudges.runtime.respond import Caller, respond
from nudges.state.store import Store
from nudges.system import native
from nudges.workspace.git_action import GitAction


def event(
    name: Annotated[str, typer.Argument(help="pre-commit, pre-push, or a name of your own.")],
    arguments: Annotated[list[str] | None, typer.Argument(help="The hook's or wrapper's own.")] = None,
) -> None:
    """What Git and wrappers call. Exit 1 holds the action back."""
    if os.environ.get(NESTED_GUARD) == "1":
        return
    project = discover()
    cache.forget_deleted(project, os.getcwd())
    loaded = load(project, remember=True)
    if any(problem.holds for problem in loaded.problems):
        warn(loaded.problems)
        raise typer.Exit(WRONG_USAGE)
    piped = name == "pre-push" and sys.stdin is not None and not sys.stdin.isatty()
    refs = os.fsdecode(sys.stdin.buffer.read()) if piped else ""
    happening = git_hooks.parse(name, arguments or [], refs, project)
    if happening.agent == "git":
        with closing(Store()) as store:
            store.see(project.root, "git")
    rules = [rule for rule in loaded.rules if rule.on(happening.kind)]
    caller = Caller(git_action=GitAction(name, arguments or [], refs, project) if name in GIT else None)
    native.exit_when_signalled()
    verdict = respond(happening, rules, project, caller)
    warn([*loaded.problems, *verdict.note.splitlines()])
    if verdict.refusal:
        say(verdict.refusal, err=True)
        raise typer.Exit(FINDINGS)


# Whatever follows the name is the wrapper's, options included.
event.context_settings = {"allow_interspersed_args": False}  # type: ignore[attr-defined]


def hook(agent: str, event: Annotated[str, typer.Argument()] = "") -> None:
    """What agents call: JSON in, JSON out. `nudges init` sets it up."""
    main([agent, event])
