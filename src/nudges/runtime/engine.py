"""Behind the prefilter: one event, judged with the real journal and the real project."""

from __future__ import annotations

import os
import time

from nudges import folders
from nudges.core.decide import apply_actions, match_rules, needs_journal
from nudges.core.facts import Unavailable
from nudges.core.verdict import Fault, Verdict
from nudges.journal.store import Journal
from nudges.record import Record
from nudges.workspace.facts import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Sequence

    from nudges.core.event import Event
    from nudges.core.rule import Argv, Invocation, Rule
    from nudges.project import Project
    from nudges.workspace.facts import ShellChanges
    from nudges.workspace.git_action import GitAction

STALE_SECONDS = 7 * 86400
TIME_TO_REPLY = 3.0  # Of the agent's patience, programs leave this much.


class Caller(Record):
    """What the engine has to know of the hook or the command that calls it."""

    nested: Argv = ()  # Runs the same agent, for the optimiser.
    patience: Callable[[], float] | None = None  # The seconds that it will wait; without this, for ever.
    git_action: GitAction | None = None


def respond(
    event: Event,
    rules: Sequence[Rule],
    project: Project,
    caller: Caller | None = None,
    problems: Sequence[tuple[str, str]] = (),
) -> Verdict:
    """Decide, and record the outcome. `problems` are those of the rule files, for the user to hear of."""
    event, faults = event.replace(at=time.time()), list[str]()
    rules, approved = _approved(rules, project, faults)
    watched = [rule for rule in rules if rule.watches_tree] if event.kind in ("shell", "edit") else []
    by_shell = None
    if watched and event.after and event.kind == "shell":
        by_shell = _watch(event, watched, Workspace(project, event.cwd), faults)
    workspace = _workspace(event, project, caller or Caller(), approved, by_shell)

    journal = Journal(project.state_dir)
    try:
        context = match_rules(event, rules, journal, workspace)
        if needs_journal(context):
            verdict = journal.record(lambda: apply_actions(context, time.time()))
        else:
            verdict = Verdict(faults=tuple(context.faults))
        if workspace.rewritten:
            from nudges.workspace.watch import Watch

            Watch(event, (), workspace).claim(workspace.rewritten)
        if watched and not event.after and not verdict.refusal:
            _watch(event.replace(text=verdict.text or event.text), watched, workspace, faults)
        verdict = verdict.replace(faults=(*faults, *verdict.faults, *journal.faults))
        if problems or verdict.faults or os.access(project.untold_dir(event.harness), os.F_OK):
            from nudges.runtime.faults import once

            verdict = once(verdict, event, project, journal, [Fault(text, rule) for text, rule in problems])
    finally:
        journal.close()

    if event.kind == "session-start":
        _tidy(project, event.at - STALE_SECONDS)
    if "later" in event.can or event.after:
        from nudges.runtime import deferred_hints

        verdict = deferred_hints.exchange(verdict, event, project)
    return verdict


def _workspace(
    event: Event,
    project: Project,
    caller: Caller,
    approved: Container[Invocation],
    by_shell: ShellChanges | None,
) -> Workspace:
    started = time.monotonic()

    def deadline() -> float:
        return started + caller.patience() - TIME_TO_REPLY if caller.patience else float("inf")

    return Workspace(
        project,
        event.cwd,
        approved=approved,
        nested=caller.nested,
        deadline=deadline,
        by_shell=by_shell,
        by_git=caller.git_action,
    )


def _approved(
    rules: Sequence[Rule], project: Project, faults: list[str]
) -> tuple[Sequence[Rule], Container[Invocation]]:
    """The rules that can be used, and the programs that they may start."""
    if not any(rule.programs for rule in rules):
        return rules, ()
    from nudges.workspace import jobs, trust

    review = trust.review(project, rules)
    faults += map(trust.complaint, review.waiting)
    # A program may start an agent or a commit, whose hooks would start that program again.
    return [
        rule for rule in review.usable if not (rule.run and jobs.is_running(project.root, rule.name))
    ], review.commands


def _watch(
    event: Event, rules: Sequence[Rule], workspace: Workspace, faults: list[str]
) -> ShellChanges | None:
    from nudges.workspace.watch import Watch

    watch = Watch(event, rules, workspace)
    try:
        if event.kind == "edit":
            watch.claim(edit.path for edit in event.edits)
        elif not workspace.project.git_root:
            raise Unavailable("this project is not in Git")
        elif event.after:
            return watch.end()
        else:
            watch.begin()
    except Unavailable as error:
        faults.append(f"files that shell commands change are not watched: {error}.")
    return None


def _tidy(project: Project, before: float) -> None:
    """Remove what calls that never finished and sessions long over have left."""
    folders.sweep(os.path.join(project.state_dir, "watch"), before)
    folders.sweep(project.hints_dir, before)
    folders.sweep(os.path.join(project.cache_dir, "told"), before)
