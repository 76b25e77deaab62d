"""Plans that wire one agent, or unwire it, whatever its shape."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import partial

from nudges import harnesses
from nudges.install import blocks, bridges, changes, git, settings
from nudges.install.changes import Change, Plan, Refused
from nudges.install.jsonedit import edited
from nudges.project import Project
from nudges.wiring import Agent, program
from nudges.wiring.agents import AGENTS
from nudges.workspace.git import answer


def detect(project: Project) -> list[Agent]:
    """The agents that this project or this person uses."""
    return [
        agent
        for agent in AGENTS.values()
        if is_present(agent) or any(os.path.exists(os.path.join(project.root, sign)) for sign in agent.signs)
    ]


def is_present(agent: Agent) -> bool:
    return bool(program.find(agent.name)) or os.path.isdir(agent.folder)


def mentions_us(agent: Agent, scopes: Sequence[str], project: Project) -> bool:
    paths = (agent.path(scope, project.root) for scope in scopes)
    return any(os.path.isfile(path) and "nudges" in (changes.read(path) or "") for path in paths)


def scope_for(agent: Agent, wanted: str) -> str:
    """An agent that knows no projects has only the person's settings."""
    return wanted if wanted in agent.files else "user"


def install(agent: Agent, scope: str, project: Project, moment: str = "") -> Plan:
    if agent.shape == "plugin":
        title = harnesses.load(agent.name).title
        return Plan(bridges.place_plugin(agent), (f"Restart {title}'s gateway if it is running.",))
    path = agent.path(scope, project.root)
    if scope == "local" and project.git_root and answer(project.root, "ls-files", "--", path):
        message = "Git tracks this file, so it is no place for a path of this machine. Use --user instead."
        raise Refused(message, path=path)
    if agent.shape == "script":
        change = Change(path, partial(bridges.place_script, agent, scope))
    else:
        wire = partial(settings.wire, agent, scope, moment=moment)
        change = Change(path, partial(edited, change=wire, comments=agent.comments))
    return _hidden(project, path, scope == "local") + Plan((change,))


def uninstall(agent: Agent, scopes: Sequence[str], project: Project, moment: str = "") -> Plan:
    if agent.shape == "plugin":
        return Plan(bridges.remove_plugin(agent))
    plan = Plan()
    keep = os.path.dirname(agent.folder) if "user" in scopes else project.root
    for path in dict.fromkeys(agent.path(scope, project.root) for scope in scopes):
        if agent.shape == "script":
            change = Change(path, bridges.remove_script)
        else:
            unwire = partial(settings.unwire, agent, scopes, moment=moment)
            change = Change(path, partial(edited, change=unwire, comments=agent.comments), hollow="{}\n")
        plan += Plan((change.replace(tidy_to=keep),))
    if "local" in scopes and not moment:
        plan += _hidden(project, agent.path("local", project.root), False)
    return plan


def _hidden(project: Project, path: str, hide: bool) -> Plan:
    """A file that names a path of this machine stays out of commits, without a word in .gitignore."""
    if not project.git_root:
        return Plan()
    pattern = "/" + re.sub(r"([][*?\\])", r"\\\1", os.path.relpath(path, project.git_root))
    exclude = os.path.join(git.common_dir(project), "info", "exclude")

    def edit(old: str | None) -> str | None:
        listed = blocks.body(old or "").splitlines()
        if (pattern in listed) == hide:
            return old
        body = "".join(f"{line}\n" for line in sorted({*listed} ^ {pattern}))
        return blocks.put(old or "", body) if body else blocks.take(old or "")

    return Plan((Change(exclude, edit, quiet=True),))
