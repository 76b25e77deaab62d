"""Which of our entries an agent really runs, when it is started in some folder."""

from __future__ import annotations

import os
from os.path import basename, dirname, join

from nudges.harnesses import table
from nudges.install import entries
from nudges.project import Project, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from nudges.install.agents import Agent
    from nudges.install.entries import Entry


def files(agent: Agent, scope: str, launch: str, project: Project) -> list[str]:
    """The files of that scope that the agent reads."""
    if scope not in agent.files:
        return []
    if scope == "user":
        return [agent.path(scope, "")]
    chain = [launch]
    while project.git_root and within(dirname(chain[-1]), project.git_root) and chain[-1] != "/":
        chain.append(dirname(chain[-1]))
    reads = agent.reads[scope]
    if reads == "main" and (main := main_checkout(project)) != project.git_root:
        chain = [main + folder.removeprefix(project.git_root) for folder in chain]
    folders = {"launch": chain[:1], "root": chain[-1:]}.get(reads, chain)
    return [agent.path(scope, folder) for folder in folders]


def found(agent: Agent, scope: str, launch: str, project: Project) -> list[Entry]:
    paths = files(agent, scope, launch, project)
    return [entry for path in paths for entry in entries.read(agent, path) if entry.scope == scope]


def approved(agent: Agent, listed: list[Entry], launch: str, project: Project) -> list[Entry]:
    """Those of the entries that the person has let the agent run."""
    check = APPROVALS.get(agent.name)
    return check(agent, listed, launch, project) if check and listed else listed


def main_checkout(project: Project) -> str:
    worktrees = dirname(project.git_dir)
    linked = basename(worktrees) == "worktrees" and basename(dirname(worktrees)) == ".git"
    return dirname(dirname(worktrees)) if linked else project.git_root


def _codex(agent: Agent, listed: list[Entry], launch: str, project: Project) -> list[Entry]:
    from nudges.install import codex_trust

    return codex_trust.trusted(agent, listed, (launch, project.git_root, main_checkout(project)))


def _gemini(agent: Agent, listed: list[Entry], launch: str, _project: Project) -> list[Entry]:
    security = table(entries.load(agent.path("user", "")), "security")
    verdicts = entries.load(join(agent.folder, "trustedFolders.json"))
    rules = {
        dirname(folder) if verdict == "TRUST_PARENT" else folder: verdict != "DO_NOT_TRUST"
        for folder, verdict in (verdicts.items() if isinstance(verdicts, dict) else ())
    }
    nearest = max((folder for folder in rules if within(launch, folder)), key=len, default="")
    trusted = (
        rules.get(nearest)
        or os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true"
        or table(security, "folderTrust").get("enabled") is False
    )
    return [entry for entry in listed if trusted or entry.scope == "user"]


def _copilot(agent: Agent, listed: list[Entry], launch: str, _project: Project) -> list[Entry]:
    config = entries.load(join(agent.folder, "config.json"))
    folders = config.get("trustedFolders") if isinstance(config, dict) else None
    trusted = os.environ.get("COPILOT_ALLOW_ALL") == "true" or (
        isinstance(folders, list) and any(within(launch, str(folder)) for folder in folders)
    )
    return [entry for entry in listed if trusted or entry.scope == "user"]


APPROVALS: dict[str, Callable[[Agent, list[Entry], str, Project], list[Entry]]] = {
    "codex": _codex,
    "gemini": _gemini,
    "copilot": _copilot,
}
