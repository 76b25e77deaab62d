"""The skill that teaches an agent to write a rule or a learned note.

Each line of its text is short and stands alone, so that a project's Markdown formatter has nothing to change.
"""

from importlib import resources

from nudges.agents.settings import AgentSettings
from nudges.install.changes import Change, Plan
from nudges.projects.project import Project
from nudges.system import fs

MARK = "<!-- Written by nudges."


def install(agent: AgentSettings, scope: str, project: Project) -> Plan:
    text = (resources.files("nudges.install") / "SKILL.md").read_text("utf-8")
    return _plan(agent, scope, project, text)


def uninstall(agent: AgentSettings, scope: str, project: Project) -> Plan:
    return _plan(agent, scope, project, None)


def _plan(agent: AgentSettings, scope: str, project: Project, text: str | None) -> Plan:
    if scope == "local":  # No agent has a place for skills that is both the project's and personal.
        return Plan()
    base, folder = (agent.folder, "skills") if scope == "user" else (project.root, agent.skills)
    path = fs.join(base, folder, "nudges", "SKILL.md")
    keep = fs.dirname(base) if scope == "user" else base
    return Plan((Change(path, lambda old: old if old and MARK not in old else text, tidy_to=keep),))
