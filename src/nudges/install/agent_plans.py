"""Plans that install nudges in one agent, or uninstall it, whatever the shape of its settings."""

from collections.abc import Sequence
from functools import partial

from nudges.agents import program
from nudges.agents.every import AGENTS
from nudges.agents.settings import AgentSettings
from nudges.install import bridges, changes, exclude, settings
from nudges.install.changes import Change, Plan, Refused
from nudges.install.jsonedit import edited
from nudges.projects.project import Project
from nudges.rules.load import load
from nudges.system import fs


def detect(project: Project) -> list[AgentSettings]:
    """The agents that this project or this person uses."""
    return [
        agent
        for agent in AGENTS.values()
        if is_present(agent) or any(fs.exists(fs.join(project.root, sign)) for sign in agent.signs)
    ]


def is_present(agent: AgentSettings) -> bool:
    return bool(program.find(agent.name)) or fs.isdir(agent.folder)


def mentions_us(agent: AgentSettings, scopes: Sequence[str], project: Project) -> bool:
    paths = (agent.path(scope, project.root) for scope in scopes)
    return any(fs.isfile(path) and "nudges" in changes.text(path) for path in paths)


def scope_for(agent: AgentSettings, wanted: str) -> str:
    """An agent that knows no projects has only the person's settings."""
    return wanted if wanted in agent.files else "user"


def install(agent: AgentSettings, scope: str, project: Project, moment: str = "") -> Plan:
    if agent.shape == "plugin":
        return Plan(bridges.place_plugin(agent), (f"Restart {agent.title}'s gateway if it is running.",))
    plan = _install_in(agent, scope, project.root, project, moment)
    if moment:
        return plan
    for own_scope, folder in _for_subfolders(agent, scope, project):
        try:
            plan += _install_in(agent, own_scope, folder, project)
        except Refused as refusal:  # Nobody asked for this one by name.
            plan += Plan(notes=(refusal.told(project),))
    return plan


def uninstall(agent: AgentSettings, scopes: Sequence[str], project: Project, moment: str = "") -> Plan:
    if agent.shape == "plugin":
        return Plan(bridges.remove_plugin(agent))
    further = [] if moment else [folder for _, folder in _for_subfolders(agent, scopes[0], project)]
    folders = dict.fromkeys((project.root, *further))
    return Plan.of(_uninstall_from(agent, scopes, folder, project, moment) for folder in folders)


def package_folders(project: Project) -> list[str]:
    return [fs.join(project.root, folder) for folder in load(project).package_folders]


def _for_subfolders(agent: AgentSettings, scope: str, project: Project) -> list[tuple[str, str]]:
    """The further scopes and folders for entries, if an agent would miss ours when started in a package."""
    if agent.reads.get(scope) != "launch" or not (folders := package_folders(project)):
        return []
    if agent.reads["local"] != "launch":  # One untracked file then serves every folder.
        return [("local", project.root)]
    return [(scope, folder) for folder in folders]


def _install_in(agent: AgentSettings, scope: str, folder: str, project: Project, moment: str = "") -> Plan:
    path = agent.path(scope, folder)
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
            remove = partial(settings.remove_entries, agent, scopes, moment=moment)
            change = Change(path, partial(edited, change=remove, comments=agent.comments), hollow="{}\n")
        plan += Plan((change._replace(tidy_to=keep),))
    if "local" in scopes and not moment:
        plan += exclude.plan(project, agent.path("local", folder), hide=False)
    return plan
