"""Text for a model whose agent takes it only on a tool's result.

It waits only until that agent's next result.
"""

import os

from nudges.model.event import Event
from nudges.model.fingerprint import fingerprint
from nudges.model.verdict import Verdict
from nudges.projects.project import Project
from nudges.runtime import spool


def exchange(verdict: Verdict, event: Event, project: Project) -> Verdict:
    """Put the verdict's hints by if they have to wait; otherwise add those that were waiting."""
    addressee = fingerprint(event.agent, event.session, event.subagent_id)
    if "later" not in event.can:
        waiting = spool.take(project.hints_dir, addressee) if "context" in event.can else []
        return verdict._replace(hints=tuple(dict.fromkeys((*waiting, *verdict.hints))))
    if verdict.hints:
        spool.put(project.hints_dir, f"{addressee}-{event.at:.6f}-{os.getpid()}", verdict.context)
    return verdict._replace(hints=())
