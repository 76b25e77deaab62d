"""Loading rules and deciding an event from Python. `nudges` itself offers these names."""

import os

from nudges.engine.decide import decide
from nudges.engine.facts import Facts
from nudges.engine.memory import Memory
from nudges.model.event import Edit, Event, Hunk, Swap
from nudges.model.rule import Rule
from nudges.model.verdict import Verdict
from nudges.projects.project import discover
from nudges.rules.load import load
from nudges.rules.problems import Loaded, Problem
from nudges.state import approvals
from nudges.system import fs
from nudges.workspace.facts import Workspace

__all__ = [
    "Edit",
    "Event",
    "Facts",
    "Hunk",
    "Loaded",
    "Memory",
    "Problem",
    "Rule",
    "Swap",
    "Verdict",
    "decide",
    "load_rules",
    "project_facts",
]


def load_rules(folder: str | os.PathLike[str] = ".") -> Loaded:
    """The rules that apply in a folder, the person's included, and what is wrong with the rest."""
    return load(discover(os.fspath(folder)))


def project_facts(folder: str | os.PathLike[str] = ".") -> Facts:
    """The project's files and branch, for one decision.

    A checker runs only if `nudges trust` has approved it. A `run` action is only named, in `would_run`.
    """
    project = discover(os.fspath(folder))
    review = approvals.review(project, load(project).rules)
    # The same words start another program in another package's folder.
    approved = review.commands - approvals.of_all(review.waiting).commands
    return Workspace(project, fs.realpath(folder), approved=approved)
