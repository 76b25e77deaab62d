"""Git does not carry its hooks or local entries to a new clone, so the first session there adds them."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial

from nudges.agents.every import AGENTS
from nudges.install import agent_plans, changes, declined, git, schema_file, targets
from nudges.install.changes import Plan, Refused
from nudges.model.event import GIT
from nudges.projects.project import Project
from nudges.state.journal.store import Journal
from nudges.system import folders


def complete(project: Project, *, has_git_rules: bool) -> list[str]:
    """For a checkout that has had no session yet. Returns what to tell the user."""
    with closing(Journal(project.state_dir)) as journal:
        latest = journal.latest()
        if not journal.usable():  # Then every session would be the first.
            return []
    folders.write_whole(project.first_session_file, b"")
    if latest and latest.what != "allowed":  # An earlier version has had sessions here.
        return []
    if not targets.installed(project, "project"):
        return []  # The team has not set it up, and a personal entry is no leave to change a repository.
    added: list[str] = []
    for make_plan in _steps(project, has_git_rules):
        with suppress(Refused):  # `doctor` names what is left.
            planned = make_plan().changes
            worth_naming = {change.path for change in planned if not change.quiet}
            made = changes.apply(planned, project)
            added += (path for path, outcome in made if outcome != "unchanged" and path in worth_naming)
    if not (shown := [project.label(path) for path in dict.fromkeys(added)]):
        return []
    return [f"this checkout lacked {', '.join(shown)}, so that was added. None of it is committed."]


def _steps(project: Project, has_git_rules: bool) -> Iterator[Callable[[], Plan]]:
    unwanted = declined.parts(project)
    for hook in GIT:
        is_wanted = has_git_rules and hook not in unwanted and project.root == project.git_root
        if is_wanted and git.obstacle(project, hook) and git.is_in_the_clone(project, hook):
            yield partial(git.install, project, [hook], shared=False)
    for agent in AGENTS.values():
        if agent.is_mirrored and agent.name not in unwanted and agent_plans.is_current(agent, project):
            yield partial(agent_plans.mirror, agent, project)
    if not unwanted.issuperset(agent_plans.DECLINABLE):
        yield partial(schema_file.if_absent, project)
