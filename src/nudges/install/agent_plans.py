"""Plans that install nudges in one agent, or uninstall it, whatever the shape of its settings."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from nudges.agents import entries, program
from nudges.agents.every import AGENTS, WITH_OWN_ENTRIES
from nudges.agents.settings import AgentSettings
from nudges.install import bridges, changes, declined, exclude, missing, settings
from nudges.install.changes import Change, Plan, Refused
from nudges.install.jsonedit import edited
from nudges.model.event import GIT
from nudges.projects.project import Project
from nudges.rules.load import load
from nudges.system import fs

DECLINABLE = (*GIT, *(agent.name for agent in AGENTS.values() if agent.is_mirrored))


def detect(project: Project) -> list[AgentSettings]:
    """The agents that this project or this person uses."""
    return [
        agent
        for agent in WITH_OWN_ENTRIES
        if is_present(agent) or any(fs.exists(fs.join(project.root, sign)) for sign in agent.signs)
    ]


def is_present(agent: AgentSettings) -> bool:
    """An empty folder is no sign of it, since other programs' installers leave those."""
    return bool(program.find(agent.name) or any(Path(agent.folder).glob("*")))


def mentions_us(agent: AgentSettings, scopes: Sequence[str], project: Project) -> bool:
    paths = (agent.path(scope, project.root) for scope in scopes)
    return any(fs.isfile(path) and "nudges" in changes.text(path) for path in paths)


def scope_for(agent: AgentSettings, wanted: str) -> str:
    """An agent that knows no projects has only the person's settings."""
    return wanted if wanted in agent.files else "user"


def install(agent: AgentSettings, scope: str, project: Project, moment: str = "") -> Plan:
    if agent.shape == "plugin":
        return Plan(bridges.place_plugin(agent), (f"Restart {agent.title}'s gateway if it is running.",))
    plan = _install_in(agent, scope, project, moment)
    if scope == "project" and agent.is_mirrored and not moment:
        try:
            mirrored = mirror(agent, project)
            changes.rehearse(mirrored.changes, project)
            plan += mirrored + declined.plan(project, without=[agent.name])
        except Refused as refusal:  # Nobody asked for this one by name.
            plan += Plan(notes=(refusal.told(project),))
    return plan


def mirror(agent: AgentSettings, project: Project) -> Plan:
    """The project's entries once more in the local file, which the agent reads from any subfolder."""
    path = agent.path("local", project.root)
    if not project.git_root or any(entry.scope == "local" for entry in entries.read(agent, path)):
        return Plan()
    exclude.require_untracked(project, path, "For a start in a subfolder, use --user.")
    advice = missing.advice(changes.text(agent.path("project", project.root)))
    add = partial(settings.add_entries, agent, "project", advice=advice)
    change = Change(path, partial(edited, change=add, comments=agent.comments), is_generated=True)
    return exclude.plan(project, path, hide=True) + Plan((change,))


def is_current(agent: AgentSettings, project: Project) -> bool:
    """Whether the project has the entries that this version writes."""
    path = agent.path("project", project.root)
    return bool(entries.read(agent, path)) and not settings.would_change(agent, "project", path)


def uninstall(agent: AgentSettings, scopes: Sequence[str], project: Project, moment: str = "") -> Plan:
    if agent.shape == "plugin":
        return Plan(bridges.remove_plugin(agent))
    # An agent that reads its settings only where it starts may have entries in each package too.
    is_in_packages = not moment and agent.reads.get(scopes[0]) == "launch"
    packages = (
        (fs.join(project.root, name) for name in load(project).package_folders) if is_in_packages else ()
    )
    return Plan.of(
        _uninstall_from(agent, scopes, folder, project, moment) for folder in (project.root, *packages)
    )


def _install_in(agent: AgentSettings, scope: str, project: Project, moment: str) -> Plan:
    path = agent.path(scope, project.root)
    if scope == "local":
        exclude.require_untracked(project, path, "Use --user instead.")
    if agent.shape == "script":
        change = Change(path, partial(bridges.place_script, agent, scope))
    else:
        add = partial(settings.add_entries, agent, scope, moment=moment)
        change = Change(path, partial(edited, change=add, comments=agent.comments))
    plan = exclude.plan(project, path, hide=scope == "local") + Plan((change,))
    if agent.distrusts_edits and settings.would_change(agent, scope, path, moment):
        plan += Plan(
            notes=(f"{agent.title}'s entries have changed, so it will ask you to approve them again.",)
        )
    return plan


def _uninstall_from(
    agent: AgentSettings, scopes: Sequence[str], folder: str, project: Project, moment: str
) -> Plan:
    plan = Plan()
    keep = fs.dirname(agent.folder) if "user" in scopes else folder
    for path in dict.fromkeys(agent.path(scope, folder) for scope in scopes):
        if agent.shape == "script":
            change = Change(path, bridges.remove_script)
        else:
            is_mirror = agent.is_mirrored and path == agent.path("local", folder)
            removed = ("project", "local") if is_mirror else scopes
            remove = partial(settings.remove_entries, agent, removed, moment=moment)
            change = Change(path, partial(edited, change=remove, comments=agent.comments), hollow="{}\n")
        plan += Plan((change._replace(tidy_to=keep),))
    if "local" in scopes and not moment and folder == project.root:
        plan += exclude.plan(project, agent.path("local", folder), hide=False)
    return plan
