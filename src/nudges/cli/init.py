import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

import typer

from nudges.agents import program
from nudges.agents.every import AGENTS
from nudges.agents.settings import AgentSettings
from nudges.cli import suggestions
from nudges.cli.dry_run import show
from nudges.cli.install import Local, User, advise, carry_out, refusals, scope_of
from nudges.cli.output import fail, say
from nudges.cli.replay import glance
from nudges.install import advice, agent_plans, declined, direnv, git, skill, starter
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
    dry_run: Annotated[bool, _flag("dry-run", "Show the diff, and write nothing.")] = False,
    local: Local = False,
    user: User = False,
    **named: bool,
) -> None:
    """Write a first rule file that fits the project, and wire your agents and Git to it."""
    project, scope = discover(), scope_of(local, user)
    agents = [agent for name, agent in AGENTS.items() if named[name]]
    if agents and no_agents:
        fail(f"choose one of --no-agents and --{agents[0].name}.")
    asks, path = suggestions.can_ask() and not dry_run, starter.path_of(project, personal=user)
    with refusals(project):
        if found := starter.wanted(project, personal=user, force=force):
            chosen, with_hooks = suggestions.offer(found, asks=asks)
            text = starter.text(found, project, chosen, with_hooks=with_hooks)
            plan = starter.plan(project, scope, text, force=force)
        else:
            plan = starter.kept(project, scope)
        if not (agents or no_agents):
            agents, notes = _detected(project, scope)
            plan += Plan(notes=notes)
        plan += Plan.of(_for_agent(agent, scope, project, with_skill=not no_skill) for agent in agents)
        if project.git_root and not user:
            plan += declined.plan(project, adding=GIT) if no_git else _git_hooks(project, shared=not local)
        if scope == "project" and direnv.applies(project):
            plan += direnv.install(project)
        if dry_run:
            show(plan, project)
            return
        carry_out(plan, project)
        if found and (chosen or with_hooks):
            suggestions.approve(path, found.hooks if with_hooks else (), discover())
        if asks and not user:
            _offer_personal_entries(agents, project)
    if found and not user:
        glance.show(discover())
    advise(plan, [agent.name for agent in agents], scope, project)
    say("\n`nudges docs` explains rules, and `nudges doctor` checks the set-up.")


def _for_agent(agent: AgentSettings, scope: str, project: Project, *, with_skill: bool) -> Plan:
    scope = agent_plans.scope_for(agent, scope)
    plan = agent_plans.install(agent, scope, project)
    return plan + skill.install(agent, scope, project) if with_skill else plan


def _offer_personal_entries(agents: list[AgentSettings], project: Project) -> None:
    """Only those reach some agents in a subfolder. They are for every project, so the person decides."""
    for agent in (one for one in agents if program.find(one.name) and not one.is_mirrored):
        place = project.label(agent.path("user", ""))
        question = f"{agent.title} runs no hook if it is started in a subfolder. Add entries to {place} too?"
        if advice.is_missed_in_subfolders(agent, project) and typer.confirm(question):
            carry_out(agent_plans.install(agent, "user", project), project)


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
