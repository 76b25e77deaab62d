"""`install` and `uninstall`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer

from nudges.agents.every import AGENTS
from nudges.cli.output import fail, say, wrapped
from nudges.install import advice, agent_plans, changes, schema_file, targets
from nudges.install.changes import Plan, Refused
from nudges.projects.project import Project, discover

TARGETS = (
    f"An agent ({', '.join(AGENTS)}); `git [pre-commit] [pre-push]`; `direnv`; `skill [AGENT]`; "
    "or one moment and then claude or codex: "
    f"{', '.join(name for name in targets.TARGETS if name.startswith('agent-'))}."
)
Local = Annotated[bool, typer.Option("--local", help="Only for you, in this project.")]
User = Annotated[bool, typer.Option("--user", help="Only for you, in every project.")]
COLOURS = {"created": "green", "updated": "green", "removed": "yellow"}


def install(
    words: Annotated[list[str], typer.Argument(metavar="TARGET...", help=TARGETS)],
    local: Local = False,
    user: User = False,
) -> None:
    """Wire an agent, Git or direnv to nudges."""
    project, scope = discover(), scope_of(local, user)
    with refusals(project):
        chosen = targets.parse(words)
        plan = Plan.of(targets.install(*target, scope, project) for target in chosen)
        carry_out(plan, project)
    hooked = (word for name, rest in chosen if name != "skill" for word in (name, *rest))
    advise(plan, [word for word in hooked if word in AGENTS], scope, project)


def uninstall(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[TARGET...]", help=f"{TARGETS} Default: all.")
    ] = None,
    local: Local = False,
    user: User = False,
) -> None:
    """Remove what `init` and `install` added, and nothing else. Rule files stay."""
    project, scope = discover(), scope_of(local, user)
    with refusals(project):
        chosen = targets.parse(words or targets.everything(scope, project))
        plan = Plan.of(targets.uninstall(*target, scope, project) for target in chosen)
        is_all = scope == "project" and not words
        changed = carry_out(plan + schema_file.uninstall(project) if is_all else plan, project, quiet=True)
        if scope != "user":
            list(changes.apply(targets.after_uninstalling(chosen, project, is_all=is_all).changes, project))
    if not changed:
        say("There was nothing of ours to remove.")
    if scope != "user" and not words and (left := targets.installed(project, "user")):
        names = ", ".join(agent.name for agent in left)
        say(f"Still wired for every project: {names}. Undo that with `nudges uninstall --user`.")


def scope_of(local: bool, user: bool) -> str:
    if local and user:
        fail("choose one of --local and --user.")
    return "local" if local else "user" if user else "project"


@contextmanager
def refusals(project: Project) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        fail(refusal.told(project))
    except OSError as error:
        fail(f"{project.label(str(error.filename))}: {error.strerror}. Put that right, then try again.")


def carry_out(plan: Plan, project: Project, *, quiet: bool = False) -> bool:
    """Whether anything changed. With `quiet`, what stayed as it was is not listed."""
    changed: set[str] = set()
    for path, outcome in changes.apply(plan.changes, project):
        if path not in changed and (outcome in COLOURS or not quiet):
            say(f"{outcome:>9}  {project.label(path)}", COLOURS.get(outcome))
        if outcome in COLOURS:
            changed.add(path)
    return bool(changed)


def advise(plan: Plan, agents: Sequence[str], scope: str, project: Project) -> None:
    notes = [*plan.notes, *(advice.about_ignored(plan, project) if scope == "project" else ())]
    scopes = {name: agent_plans.scope_for(AGENTS[name], scope) for name in agents}
    for name, own_scope in scopes.items():
        notes += advice.remaining(AGENTS[name], own_scope, project)
    if scope == "project" and set(scopes.values()) != {"user"}:
        notes += advice.about_path(project)
    if notes:
        say("\n".join(["", *(wrapped(note, "- ", "  ") for note in notes)]), "yellow")
