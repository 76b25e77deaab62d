"""A rule's program that nothing waits for. It gets a process of its own, which tells through the outbox."""

import os
import pickle
import sys
import time
from collections.abc import Sequence
from contextlib import closing

from nudges.engine import programs
from nudges.engine.context import Context
from nudges.engine.decide import apply_actions
from nudges.engine.hit import Hit
from nudges.model.event import Event
from nudges.model.verdict import Verdict
from nudges.projects.project import Project
from nudges.runtime import faults, outbox, taking_turns
from nudges.state import approvals
from nudges.state.journal.store import Journal
from nudges.state.store import Store
from nudges.system import native
from nudges.system.programs import detach
from nudges.workspace import git_environment
from nudges.workspace.facts import Workspace


def start(hits: Sequence[Hit], context: Context, project: Project, journal_folder: str) -> None:
    event = context.as_it_stands()
    event = event._replace(can=frozenset({"no-reply", "context", "ask"}) | (event.can & {"note"}))
    # What Git has told its hook of the commit is over by then.
    env = {name: value for name, value in os.environ.items() if name not in git_environment.REMOVED}
    for hit in hits:
        # With -P no project can supply a module.
        detach(
            [sys.executable, "-P", "-m", __name__], pickle.dumps((hit, event, project, journal_folder)), env
        )


def main() -> None:
    native.exit_when_signalled()
    hit, event, project, journal_folder = pickle.load(sys.stdin.buffer)
    with closing(Journal(journal_folder)) as journal:
        try:
            verdict = _run(hit, event, project, journal)
        except Exception as error:  # Like a hook, this is a process that nobody watches.
            verdict = Verdict(faults=(faults.crash(error),))
        with closing(Store()) as store:
            outbox.exchange(faults.once(verdict, event, project, journal, store), event, project, store)


def _run(hit: Hit, event: Event, project: Project, journal: Journal) -> Verdict:
    approved = approvals.review(project, [hit.rule]).commands
    workspace = Workspace(project, event.cwd, approved=approved, deadline=lambda: float("inf"))
    context = Context(event, (), journal, workspace)
    programs.run_deferred(hit, context)
    taking_turns.record_rewritten(event, workspace)
    context.event = event._replace(automatic=True)  # The hook has dealt with all that a person has typed.
    return journal.record(lambda: apply_actions(context, time.time()))


if __name__ == "__main__":
    main()
