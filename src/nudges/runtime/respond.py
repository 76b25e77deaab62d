"""One event, judged with the real journal and the real project."""

import os
import time
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from nudges.engine import features
from nudges.engine.decide import apply_actions, match_rules, needs_journal
from nudges.model.event import Event
from nudges.model.row import FOR_ALL
from nudges.model.rule import Argv, Invocation, Rule
from nudges.model.verdict import Fault, Verdict
from nudges.projects.call import CallProjects
from nudges.projects.project import Project
from nudges.runtime import deferred_hints, taking_turns, watching
from nudges.runtime.faults import once, with_way_past
from nudges.state import approvals
from nudges.state.journal.store import Journal
from nudges.system import folders, fs
from nudges.workspace import calls, jobs, writers
from nudges.workspace.contents import Contents
from nudges.workspace.facts import ShellChanges, Workspace
from nudges.workspace.git_action import GitAction

STALE_SECONDS = 7 * 86400
TIME_TO_REPLY = 3.0  # Of the agent's timeout, programs leave this much.


class Caller(NamedTuple):
    """What the engine has to know of the hook or the command that calls it."""

    nested: Argv = ()  # Runs the same agent, for the optimiser.
    timeout: Callable[[], float] | None = None  # The seconds that it will wait; without this, for ever.
    git_action: GitAction | None = None
    reach: CallProjects | None = None  # Without this, the event concerns only the project itself.
    faults: Sequence[str] = ()  # What the caller has found, for the user to hear of.


def respond(
    event: Event,
    rules: Sequence[Rule],
    project: Project,
    caller: Caller | None = None,
    problems: Sequence[tuple[str, str]] = (),
) -> Verdict:
    """Decide, and record the outcome. `problems` are those of the rule files, for the user to hear of."""
    event, caller = event._replace(at=time.time()), caller or Caller()
    faults = list(caller.faults)
    rules, approved = _approved(rules, project, faults)
    deadline, projects = _deadline(caller), caller.reach.projects if caller.reach else [project]
    turns = Verdict()
    meets_programs = any(rule.run for rule in rules) or any(fs.exists(one.program_file) for one in projects)
    if meets_programs:
        turns = taking_turns.before_rules(event, projects, deadline)
        if turns.refusal:
            return turns
    watched = [rule for rule in rules if features.watches_tree(rule)]
    checkouts = _checkouts(event, project, caller) if watched else []
    contents, by_shell = Contents(), None
    journal = Journal((caller.reach.with_journal if caller.reach else project).state_dir)
    try:
        if watched and event.after and event.kind == "shell":
            by_shell, found = watching.after(
                event, watched, Workspace(project, event.cwd, contents=contents), checkouts
            )
            faults += found
        workspace = _workspace(event, project, caller, approved, by_shell, contents, deadline)
        context = match_rules(event, rules, journal, workspace)
        if needs_journal(context):
            verdict = journal.record(lambda: apply_actions(context, time.time()))
        else:
            verdict = Verdict(faults=tuple(context.faults))
        if caller.reach:
            _share_passes(verdict, caller.reach)
        if workspace.rewritten:
            watching.claim_rewritten(event, workspace)
        if watched and not (event.after or verdict.refusal):
            faults += watching.before(context, watched, workspace, checkouts)
        if meets_programs:
            taking_turns.after_rules(event, rules, verdict)
        verdict = verdict._replace(
            hints=(*turns.hints, *verdict.hints),
            faults=(*faults, *turns.faults, *verdict.faults, *journal.faults),
        )
        if problems or verdict.faults or os.access(project.untold_dir(event.agent), os.F_OK):
            verdict = once(verdict, event, project, journal, [Fault(text, rule) for text, rule in problems])
        if verdict.refusal:
            verdict = with_way_past(verdict, event, project)
    finally:
        journal.close()
        contents.close()

    if event.kind == "session-start":
        _tidy(project, event.at - STALE_SECONDS)
    if "later" in event.can or (event.after and os.access(project.hints_dir, os.F_OK)):
        verdict = deferred_hints.exchange(verdict, event, project)
    return verdict


def _deadline(caller: Caller) -> Callable[[], float]:
    """What gives the time, on the monotonic clock, by which to stop waiting for programs."""
    started = time.monotonic()
    return lambda: started + caller.timeout() - TIME_TO_REPLY if caller.timeout else float("inf")


def _workspace(
    event: Event,
    project: Project,
    caller: Caller,
    approved: Container[Invocation],
    by_shell: ShellChanges | None,
    contents: Contents,
    deadline: Callable[[], float],
) -> Workspace:
    return Workspace(
        project,
        event.cwd,
        approved=approved,
        nested=caller.nested,
        deadline=deadline,
        by_shell=by_shell,
        by_git=caller.git_action,
        contents=contents,
    )


def _approved(
    rules: Sequence[Rule], project: Project, faults: list[str]
) -> tuple[Sequence[Rule], Container[Invocation]]:
    """The rules that can be used, and the programs that they may start."""
    if not any(rule.programs for rule in rules):
        return rules, ()
    review = approvals.review(project, rules)
    # One approval serves all worktrees, so one complaint does too.
    faults += map(approvals.complaint, {rule.name: rule for rule in review.waiting}.values())
    return [rule for rule in review.usable if not _is_running(rule, project)], review.commands


def _is_running(rule: Rule, project: Project) -> bool:
    """A program may start an agent or a commit, whose hooks would start that program again."""
    if not rule.run:
        return False
    return jobs.is_running(Workspace(project).in_area(rule.area).area.folder, rule.written_name)


def _checkouts(event: Event, project: Project, caller: Caller) -> list[str]:
    """Those that a call may change, or for a prompt or a stop all in which the session has worked."""
    if caller.reach and event.tool:
        return caller.reach.checkouts
    projects = caller.reach.projects if caller.reach else [project]
    return list(dict.fromkeys(one.git_root for one in projects if one.git_root))


def _share_passes(verdict: Verdict, reach: CallProjects) -> None:
    """A commit in another checkout looks for runs that have passed in that checkout's own journal."""
    if not (passes := [row for row in verdict.rows if row.what in FOR_ALL]):
        return
    for folder in {one.state_dir for one in reach.projects} - {reach.with_journal.state_dir}:
        journal = Journal(folder)
        journal.add(passes)
        journal.close()


def _tidy(project: Project, before: float) -> None:
    """Remove what calls that never finished and sessions long over have left."""
    if project.git_root:
        calls.tidy(project.git_root, before)
    writers.tidy(before)
    folders.sweep(project.kept_dir, before)
    folders.sweep(project.hints_dir, before)
    folders.sweep(project.told_dir, before)
