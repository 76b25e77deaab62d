import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

import typer

from nudges.agents.every import AGENTS
from nudges.agents.settings import AgentSettings
from nudges.cli import suggestions
from nudges.cli.install import Local, User, advise, carry_out, refusals, scope_of
from nudges.cli.output import fail, say
from nudges.install import agent_plans, direnv, git, skill, starter
from nudges.install.changes import Plan, Refused
from nudges.model.event import GIT
from nudges.projects.project import Project, discover


def _flag(name: str, about: str = "") -> Any:
    panel = None if about else "Agents (default: those that are found)"
    return typer.Option(f"--{name}", help=about, rich_help_panel=panel)


def _with_a_flag_for_each_agent(command: Callable[..., None]) -> Callable[..., None]:
    """typer reads a command's options from its signature, so there the flags take the place of `**named`."""
    signature = inspect.signature(command, eval_str=True)
    *own, _named = signature.parameters.values()
    flags = [own[0].replace(name=name, annotation=Annotated[bool, _flag(name)]) for name in AGENTS]
    command.__signature__ = signature.replace(parameters=[*flags, *own])  # type: ignore[attr-defined]
    return command


@_with_a_flag_for_each_agent
def init(
    no_agents: Annotated[bool, _flag("no-agents", "Wire no agent.")] = False,
    no_git: Annotated[bool, _flag("no-git", "Leave Git's hooks alone.")] = False,
    no_skill: Annotated[bool, _flag("no-skill", "Do not teach agents to write rules.")] = False,
    force: Annotated[bool, _flag("force", "Write nudges.yaml anew, and keep a backup.")] = False,
    local: Local = False,
    user: User = False,
    **named: bool,
) -> None:
    """Write a first rule file that fits the project, and wire your agents and Git to it."""
    project, scope = discover(), scope_of(local, user)
    agents = [agent for name, agent in AGENTS.items() if named[name]]
    if agents and no_agents:
        fail(f"choose one of --no-agents and --{agents[0].name}.")
    with refusals(project):
        starters = starter.wanted(project, personal=user, force=force)
        is_approved = suggestions.offer(starters, project)
        plan = starter.plan(project, starters, personal=user, force=force, with_programs=is_approved)
        if not (agents or no_agents):
            agents, notes = _detected(project, scope)
            plan += Plan(notes=notes)
        for agent in agents:
            own_scope = agent_plans.scope_for(agent, scope)
            plan += agent_plans.install(agent, own_scope, project)
            if not no_skill:
                plan += skill.install(agent, own_scope, project)
        if project.git_root and not (user or no_git):
            plan += _git_hooks(project, shared=not local)
        if scope == "project" and direnv.applies(project):
            plan += direnv.install(project)
        carry_out(plan, project)
        if starters and starters[0].packages:  # Where they need more entries is known only now.
            plan += _for_packages(agents, scope, discover())
        if is_approved:
            suggestions.approve(starters, discover())
    advise(plan.notes, [agent.name for agent in agents], scope, project)
    say("\n`nudges docs` explains rules, and `nudges doctor` checks the set-up.")


def _detected(project: Project, scope: str) -> tuple[list[AgentSettings], tuple[str, ...]]:
    """Settings for every project are changed only on request."""
    found = agent_plans.detect(project)
    notes = tuple(
        f"{agent.name} is wired for all projects at once. For that, run `nudges init --{agent.name}`."
        for agent in found
        if scope not in agent.files
    )
    if not found:
        notes = (f"No agent was found. Name yours: nudges init --{' --'.join(AGENTS)}",)
    return [agent for agent in found if scope in agent.files], notes


def _for_packages(agents: list[AgentSettings], scope: str, project: Project) -> Plan:
    plan = Plan.of(agent_plans.install(one, scope, project) for one in agents if scope in one.files)
    carry_out(plan, project, quiet=True)
    return plan


def _git_hooks(project: Project, *, shared: bool) -> Plan:
    """Nobody asked for these by name, so one that cannot be had is no reason to stop."""
    with suppress(Refused):
        return git.install(project, GIT, shared=shared)
    plan = Plan()
    for hook in GIT:
        try:
            plan += git.install(project, [hook], shared=shared)
        except Refused as refusal:
            plan += Plan(notes=(refusal.told(project),))
    return plan
