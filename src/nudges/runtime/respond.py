"""One event, judged with the real journal and the real project."""

import time
from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from typing import TYPE_CHECKING, NamedTuple

from nudges.engine import features
from nudges.engine.decide import apply_actions, match_rules, needs_journal
from nudges.engine.facts import Permission
from nudges.front import skipping
from nudges.front.changes import note_tool
from nudges.model.event import Event
from nudges.model.row import FOR_ALL
from nudges.model.rule import Argv, Invocation, Rule
from nudges.model.verdict import Fault, Verdict
from nudges.projects.call import CallProjects
from nudges.projects.project import Project
from nudges.runtime import outbox, taking_turns
from nudges.runtime.faults import once, with_way_past
from nudges.shell.effects import line_only_reads
from nudges.state import approvals
from nudges.state.journal.store import Journal
from nudges.state.store import Store
from nudges.system import folders, fs
from nudges.workspace import calls, nesting, writers
from nudges.workspace.calls import Baseline
from nudges.workspace.contents import Contents
from nudges.workspace.facts import Workspace
from nudges.workspace.git_action import GitAction

if TYPE_CHECKING:
    from nudges.runtime.watching import Watching

STALE_SECONDS = 7 * 86400
TIME_TO_REPLY = 3.0  # Of the agent's timeout, programs leave this much.


class Caller(NamedTuple):
    """What the engine has to know of the hook or the command that calls it."""

    nested: Argv = ()  # Runs the same agent, for the optimiser.
    timeout: Callable[[], float] | None = None  # The seconds that it will wait; without this, for ever.
    git_action: GitAction | None = None
    projects: CallProjects | None = None  # Without this, the event concerns only the project itself.
    faults: Sequence[str] = ()  # What the caller has found, for the user to hear of.
    store: Store | None = None  # If the caller has it open.
    baselines: list[Baseline] | None = None  # It gets that of a command which begins.
    undo: Mapping[str, bool] = {}  # The checkouts for which it is on or off.
    permissions: Callable[[], Sequence[Permission]] = tuple  # The agent's own.


def respond(
    event: Event,
    rules: Sequence[Rule],
    project: Project,
    caller: Caller | None = None,
    problems: Sequence[tuple[str, str]] = (),
) -> Verdict:
    """Decide, and record the outcome. `problems` are those of the rule files, for the user to hear of."""
    event, caller = event._replace(at=time.time()), caller or Caller()
    with ExitStack() as stack:
        store = caller.store or stack.enter_context(closing(Store()))
        journal = stack.enter_context(closing(Journal(_journal_folder(project, caller))))
        verdict = _decide(event, rules, project, caller, journal)
        verdict = verdict._replace(faults=(*caller.faults, *verdict.faults, *journal.faults))
        verdict = once(verdict, event, project, journal, store, [Fault(*problem) for problem in problems])
        if verdict.refusal:
            verdict = with_way_past(verdict, event, project, store)
        if event.kind == "session-start":
            _tidy(project, store, event.at - STALE_SECONDS)
        if event.kind in ("session-start", "stop") and not verdict.refusal:
            _prune_snapshots(caller.projects.all if caller.projects else [project])
        return outbox.exchange(verdict, event, project, store)


def _decide(
    event: Event, rules: Sequence[Rule], project: Project, caller: Caller, journal: Journal
) -> Verdict:
    """Wait for the call's files, find out what a command has changed, and let the engine decide."""
    faults: list[str] = []
    rules, approved = _approved(rules, project, faults)
    deadline = _deadline(caller)
    waited = taking_turns.before_rules(event, caller.projects.all if caller.projects else [project], deadline)
    if waited.refusal:
        return waited
    with closing(Contents()) as contents:
        watching = _watching(event, rules, Workspace(project, event.cwd, contents=contents), caller, journal)
        workspace = Workspace(
            project,
            event.cwd,
            approved=approved,
            nested=caller.nested,
            deadline=deadline,
            by_shell=watching.before_rules() if watching else None,
            by_git=caller.git_action,
            contents=contents,
            session=event.session,
            is_kept=watching.is_kept if watching else lambda _: False,
            permissions=caller.permissions,
        )
        context = match_rules(event, rules, journal, workspace)
        if needs_journal(context):
            verdict = journal.record(lambda: apply_actions(context, time.time()))
        else:
            verdict = Verdict(faults=tuple(context.faults))
        if caller.projects:
            _share_passes(verdict, caller.projects)
        taking_turns.record_rewritten(event, workspace)
        if watching and not (event.after or verdict.refusal):
            watching.after_rules(context.shell)
    # As in Claude Code, one script's refusal does not keep another from starting.
    if deferred := [hit for hit in context.deferred if hit.rule.protocol or not verdict.refusal]:
        from nudges.runtime import background  # noqa: PLC0415 - Like a feature, it is loaded when needed.

        background.start(deferred, context, project, _journal_folder(project, caller))
    taking_turns.after_rules(event, rules, verdict)
    said = (
        waited.adding(watching.said.hints, watching.said.notes, watching.said.faults) if watching else waited
    )
    return verdict._replace(
        hints=(*said.hints, *verdict.hints),
        notes=(*said.notes, *verdict.notes),
        faults=(*faults, *said.faults, *verdict.faults),
    )


def _journal_folder(project: Project, caller: Caller) -> str:
    return (caller.projects.journal_project if caller.projects else project).state_dir


def _watching(
    event: Event, rules: Sequence[Rule], workspace: Workspace, caller: Caller, journal: Journal
) -> "Watching | None":
    """None if neither a rule nor `nudges undo` has to learn what this event does to the files."""
    watched = [rule for rule in rules if features.watches_tree(rule)]
    is_for_undo = event.kind in ("edit", "prompt", "stop") or (
        event.kind == "shell" and not line_only_reads(event.text, event.language)
    )
    if event.kind == "tool" and event.after and (caller.undo or watched):
        with suppress(OSError):
            note_tool(folders.private(skipping.session_folder(event.session)))
    if not (watched or (is_for_undo and any(caller.undo.values()))):
        return None
    from nudges.runtime.watching import Watching  # noqa: PLC0415 - Like a feature, it is loaded when needed.

    checkouts = _checkouts(event, workspace.project, caller)
    return Watching(event, watched, workspace, checkouts, caller.undo, journal, caller.baselines)


def _deadline(caller: Caller) -> Callable[[], float]:
    """What gives the time, on the monotonic clock, by which to stop waiting for programs."""
    started = time.monotonic()
    return lambda: started + caller.timeout() - TIME_TO_REPLY if caller.timeout else float("inf")


def _approved(
    rules: Sequence[Rule], project: Project, faults: list[str]
) -> tuple[Sequence[Rule], Container[Invocation]]:
    """The rules that can be used, and the programs that they may start."""
    if not any(rule.programs for rule in rules):
        return rules, ()
    review = approvals.review(project, rules)
    faults += review.complaints
    return [rule for rule in review.usable if not _is_running(rule, project)], review.commands


def _is_running(rule: Rule, project: Project) -> bool:
    if not rule.run:
        return False
    return nesting.is_running(Workspace(project).in_area(rule.area).area.folder, rule.written_name)


def _checkouts(event: Event, project: Project, caller: Caller) -> list[str]:
    """Those that a call may change, or for a prompt or a stop all in which the session has worked."""
    if caller.projects and event.tool:
        return caller.projects.checkouts
    projects = caller.projects.all if caller.projects else [project]
    return list(dict.fromkeys(one.git_root for one in projects if one.git_root))


def _share_passes(verdict: Verdict, projects: CallProjects) -> None:
    """A commit in another checkout looks for runs that have passed in that checkout's own journal."""
    if not (passes := [row for row in verdict.rows if row.what in FOR_ALL]):
        return
    for folder in {one.state_dir for one in projects.all} - {projects.journal_project.state_dir}:
        journal = Journal(folder)
        journal.add(passes)
        journal.close()


def _tidy(project: Project, store: Store, before: float) -> None:
    """Remove what calls that never finished and sessions long over have left."""
    if project.git_root:
        calls.tidy(project.git_root, before)
    writers.tidy(before)
    store.prune()


def _prune_snapshots(projects: Sequence[Project]) -> None:
    for project in {one.snapshots_dir: one for one in projects}.values():
        if fs.isdir(project.snapshots_dir):
            from nudges.workspace.pruning import prune  # noqa: PLC0415 - Few hooks get here.

            prune(project)
