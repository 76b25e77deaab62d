"""From the words after `install` or `uninstall` to a plan."""

from collections.abc import Sequence

from nudges.agents import entries
from nudges.agents.every import AGENTS, WITH_OWN_ENTRIES
from nudges.agents.settings import AgentSettings
from nudges.install import agent_plans, declined, direnv, git, skill
from nudges.install.changes import Plan, Refused
from nudges.install.settings import MOMENTS
from nudges.model.event import GIT
from nudges.projects.project import Project
from nudges.rules.problems import unknown
from nudges.workspace.git import answer

# Each target, with the words that may follow it.
TARGETS: dict[str, Sequence[str]] = {
    **dict.fromkeys(AGENTS, ()),
    "git": GIT,
    "direnv": (),
    "skill": tuple(AGENTS),
    **{moment: tuple(events) for moment, (_, events) in MOMENTS.items()},
}


def parse(words: Sequence[str]) -> list[tuple[str, list[str]]]:
    targets: list[tuple[str, list[str]]] = []
    for word in words:
        following = TARGETS[targets[-1][0]] if targets else ()
        if word in following:
            targets[-1][1].append(word)
        elif word in TARGETS:
            targets.append((word, []))
        else:
            raise Refused(unknown("target", word, [*following, *TARGETS]))
    for target, operands in targets:
        if target in MOMENTS and not operands:
            raise Refused(f"{target} needs an agent. Add {' or '.join(TARGETS[target])}.")
    return targets


def install(target: str, operands: Sequence[str], scope: str, project: Project) -> Plan:
    _require_scope(target, scope)
    if target == "git":
        return git.install(project, operands or GIT, shared=scope == "project")
    if target == "direnv":
        return direnv.install(project)
    if target == "skill":
        agents = (
            [AGENTS[name] for name in operands] or installed(project, scope) or agent_plans.detect(project)
        )
        if scope == "local" or not agents:
            raise Refused("say whose skill, as in `nudges install skill claude`, with or without --user.")
        return Plan.of(skill.install(one, agent_plans.scope_for(one, scope), project) for one in agents)
    if target in MOMENTS:
        return Plan.of(agent_plans.install(AGENTS[name], scope, project, target) for name in operands)
    agent = AGENTS[target]
    scope = agent_plans.scope_for(agent, scope)
    return agent_plans.install(agent, scope, project) + skill.install(agent, scope, project)


def uninstall(target: str, operands: Sequence[str], scope: str, project: Project) -> Plan:
    _require_scope(target, scope)
    scopes = _undone(scope)
    if target == "git":
        return git.uninstall(project, operands or GIT)
    if target == "direnv":
        return direnv.uninstall(project)
    if target == "skill":
        agents = [AGENTS[name] for name in operands] or _having(scope)
        return Plan.of(skill.uninstall(one, agent_plans.scope_for(one, scope), project) for one in agents)
    if target in MOMENTS:
        return Plan.of(agent_plans.uninstall(AGENTS[name], scopes, project, target) for name in operands)
    plan = agent_plans.uninstall(AGENTS[target], scopes, project)
    return plan + uninstall("skill", [target], scope, project)


def after_uninstalling(
    chosen: Sequence[tuple[str, Sequence[str]]], project: Project, *, is_all: bool
) -> Plan:
    """What has gone is recorded as declined, for as long as an agent may still call nudges here."""
    paths = (agent.path("project", project.root) for agent in _having("project"))
    can_return = project.git_root and answer(project.root, "grep", "-l", "nudges", "HEAD", "--", *paths)
    if not (can_return or installed(project, "project") or installed(project, "local")):
        return declined.plan(project, without=agent_plans.DECLINABLE)
    named = {
        part for target, operands in chosen for part in ((operands or GIT) if target == "git" else [target])
    }
    return declined.plan(project, adding=[one for one in agent_plans.DECLINABLE if is_all or one in named])


def everything(scope: str, project: Project) -> list[str]:
    """What `uninstall` means with no target. Settings that never mention us are not even parsed."""
    names = [
        agent.name for agent in _having(scope) if agent_plans.mentions_us(agent, _undone(scope), project)
    ]
    if scope == "project":
        names += "git", "direnv"
    return [*names, "skill"]


def installed(project: Project, scope: str) -> list[AgentSettings]:
    return [agent for agent in _having(scope) if entries.read(agent, agent.path(scope, project.root))]


def _having(scope: str) -> list[AgentSettings]:
    return [agent for agent in WITH_OWN_ENTRIES if scope in agent.files]


def _undone(scope: str) -> tuple[str, ...]:
    """The project's scope takes the person's entries in that project with it."""
    return ("project", "local") if scope == "project" else (scope,)


def _require_scope(target: str, scope: str) -> None:
    if (target, scope) in (("git", "user"), ("direnv", "user"), ("direnv", "local")):
        raise Refused(f"{target} is wired in each project's own files. Leave out --{scope}.")
