"""Which of our entries an agent really runs, and which one of those handles a call.

In doubt an entry does not yield: a nudge that comes twice gets noticed, one that never comes does not.
"""

import os

from nudges.agents import entries, program, registry
from nudges.agents.adapter import Adapter
from nudges.agents.payloads import Payload, text
from nudges.agents.settings import SCOPES, AgentSettings, Entry
from nudges.front.paths import within
from nudges.projects.project import Project
from nudges.system import fs


def yields(adapter: Adapter, entry: Adapter, scope: str, project: Project) -> bool:
    """Whether another entry of ours is in force for this same call, and comes first.

    `entry` is for the agent that the command line names, and `adapter` for the one that really calls.
    """
    if scope == SCOPES[0] and adapter is entry:
        return False
    launch = launch_folder(adapter)
    ahead = [(registry.settings(entry.name), earlier) for earlier in SCOPES[: SCOPES.index(scope)]]
    if adapter is not entry:  # Its own entries understand it better than those that it borrows.
        ahead += [(registry.settings(adapter.name), any_scope) for any_scope in SCOPES]
    return any(handles(agent, earlier, launch, project) for agent, earlier in ahead)


def copies(adapter: Adapter, entry: Adapter, scope: str, payload: Payload, project: Project) -> int:
    """How many hooks the agent starts for this call that cannot tell each other apart.

    A project's entry and its mirror are two, if they have come to differ or if another agent borrows them.
    """
    agent, event = registry.settings(entry.name), text(payload, "hook_event_name")
    if scope != "project" or not agent.is_mirrored:
        return 1
    if event not in (*agent.events, *agent.further_events):  # Cursor has its own names for them.
        event = agent.tool_event
    listed = [one for one in found(agent, scope, launch_folder(adapter), project) if one.event == event]
    by_file = {one.path: one.command for one in listed if one.verb == "hook"}
    return len(set(by_file.values()) if adapter is entry else by_file)


def timeout(
    adapter: Adapter, entry: Adapter, scope: str, event: str, payload: Payload, project: Project
) -> float:
    """The seconds after which the agent gives up on the hook that is running.

    That is read from its entry, in which the person may have changed it.
    """
    agent, event = registry.settings(entry.name), event or text(payload, "hook_event_name")
    listed = found(agent, scope if scope in agent.files else "user", launch_folder(adapter), project)
    seconds = entries.timeout(agent, [one for one in listed if one.event in ("", event)])
    # An agent that borrows another's entries does not read their timeouts.
    return seconds if adapter is entry else min(seconds, registry.settings(adapter.name).default_timeout)


def launch_folder(adapter: Adapter) -> str:
    try:
        return fs.normpath(os.environ.get(adapter.project_variable) or os.getcwd())
    except OSError:  # The agent has removed it.
        return "/"


def handles(agent: AgentSettings, scope: str, launch: str, project: Project) -> bool:
    """Whether the entries of that scope are complete, accepted, approved, and lead to a nudges that runs."""
    listed = found(agent, scope, launch, project)
    if not listed or not all(map(program.works, {entry.program for entry in listed})):
        return False
    if any(flaw for path in {entry.path for entry in listed} for flaw in agent.flaws(path)):
        return False
    return not entries.missing(agent, approved(agent, listed, launch, project))


def files(agent: AgentSettings, scope: str, launch: str, project: Project) -> list[str]:
    """The files of that scope that the agent reads."""
    if scope not in agent.files:
        return []
    if scope == "user":
        return [agent.path(scope, "")]
    chain = [launch]  # Up to the Git root.
    while project.git_root and chain[-1] != project.git_root and within(chain[-1], project.git_root):
        chain.append(fs.dirname(chain[-1]))
    reads = agent.reads[scope]
    if reads == "main" and (main := project.main_checkout) != project.git_root:
        chain = [main + folder.removeprefix(project.git_root) for folder in chain]
    folders = {"launch": chain[:1], "root": chain[-1:]}.get(reads, chain)
    return [agent.path(scope, folder) for folder in folders]


def found(agent: AgentSettings, scope: str, launch: str, project: Project) -> list[Entry]:
    paths = files(agent, scope, launch, project)
    if scope == "project" and agent.is_mirrored:
        paths += files(agent, "local", launch, project)
    return [entry for path in paths for entry in entries.read(agent, path) if entry.scope == scope]


def approved(agent: AgentSettings, listed: list[Entry], launch: str, project: Project) -> list[Entry]:
    """Those of the entries that the person has let the agent run."""
    return agent.approved(listed, launch, project) if agent.approved and listed else listed
