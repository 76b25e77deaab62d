"""Git's hooks, and any wrapper that calls `nudges event`. Their reply is an exit status."""

import os
from collections.abc import Sequence

from nudges.agents import registry
from nudges.engine.facts import Unavailable
from nudges.model.event import ENDINGS, GIT, Event
from nudges.model.fingerprint import fingerprint
from nudges.projects.project import Project
from nudges.workspace.git import answer, git
from nudges.workspace.git_action import start_of_hook

# What pre-commit and prek pass on of a push, having read Git's own list themselves.
PUSH_VARIABLES = ("PRE_COMMIT_REMOTE_NAME", "PRE_COMMIT_REMOTE_BRANCH", "PRE_COMMIT_TO_REF")


def parse(name: str, arguments: Sequence[str], refs: str, project: Project) -> Event:
    """`refs` is what Git gives a pre-push hook on stdin."""
    context = os.environ.get("NUDGE_CONTEXT") or _context(name, arguments, refs, project)
    started_by = {
        agent.name: os.environ.get(agent.session_variable, "")
        for agent in map(registry.adapter, registry.NAMES)
        if any(map(os.environ.get, agent.marks))
    }
    return Event(
        next((kind for kind in (*GIT, *ENDINGS) if kind == name), "event"),
        agent="git" if name in GIT else "event",
        cwd=os.getcwd(),
        text=name,
        by="agent" if started_by else "human",
        cycle=fingerprint(project.root, context),
        started_by=started_by,
        can=frozenset({"block", "note"}),
    )


def agent_variable() -> str:
    """The name of a variable that shows that an agent has started this process, if there is one."""
    marks = (mark for agent in registry.NAMES for mark in registry.adapter(agent).marks)
    return next((mark for mark in marks if os.environ.get(mark)), "")


def _context(name: str, arguments: Sequence[str], refs: str, project: Project) -> str:
    here = start_of_hook(project)
    if name == "pre-commit":
        # The index, which for `commit -a` and `commit PATH` is a temporary one that GIT_INDEX_FILE names.
        # Listing it needs no write access, as `write-tree` would.
        try:
            return fingerprint(os.fsdecode(git(here, "ls-files", "--stage", "--full-name", "-z", ":/")))
        except Unavailable:
            return ""
    if name == "pre-push" and refs.strip():
        # Each line is: local ref, local id, remote ref, remote id. The remote's may move between attempts.
        pushed = sorted(" ".join(line.split()[-3:-1]) for line in refs.splitlines() if line.strip())
        return fingerprint(*arguments[:1], *pushed)
    passed_on = (os.environ.get(variable, "") for variable in PUSH_VARIABLES if name == "pre-push")
    return fingerprint(*arguments, *passed_on, answer(here, "rev-parse", "--verify", "--quiet", "HEAD"))
