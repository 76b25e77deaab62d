"""Of several entries of ours that an agent runs for one call, exactly one handles it.

In doubt an entry does not yield: a nudge that comes twice gets noticed, one that never comes does not.
"""

from __future__ import annotations

import os

from nudges.install import entries, force, program
from nudges.install.agents import AGENTS, SCOPES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nudges.harnesses import Harness
    from nudges.install.agents import Agent
    from nudges.project import Project


def yields(harness: Harness, entry: Harness, scope: str, project: Project) -> bool:
    """`entry` is the harness that the command line names, and `harness` the one that really calls."""
    launch = os.environ.get(harness.project_variable) or os.getcwd()
    ahead = [(AGENTS[entry.name], earlier) for earlier in SCOPES[: SCOPES.index(scope)]]
    if harness is not entry:  # Its own entries understand it better than those that it borrows.
        ahead += [(AGENTS[harness.name], any_scope) for any_scope in SCOPES]
    return any(handles(agent, earlier, launch, project) for agent, earlier in ahead)


def handles(agent: Agent, scope: str, launch: str, project: Project) -> bool:
    """Whether the entries of that scope are complete, approved, and lead to a nudges that runs."""
    listed = force.found(agent, scope, launch, project)
    if not listed or not all(map(program.works, {entry.program for entry in listed})):
        return False
    return not entries.missing(agent, force.approved(agent, listed, launch, project))
