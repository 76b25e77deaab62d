"""Following what calls do to the files, for the rules that have to learn of it."""

import time
from collections.abc import Sequence

from nudges.engine import blame
from nudges.engine.blame import Call, RecordedEdit
from nudges.engine.context import Context
from nudges.engine.facts import Unavailable
from nudges.engine.matching.commands import Shell
from nudges.engine.matching.edits import outcome
from nudges.model.event import Event
from nudges.model.fingerprint import digest, fingerprint
from nudges.model.rule import Rule
from nudges.shell.effects import line_only_reads, shows_all_writes
from nudges.workspace import calls, files
from nudges.workspace.calls import Baseline
from nudges.workspace.facts import ShellChanges, Workspace
from nudges.workspace.snapshot import Followed
from nudges.workspace.watch import Watch

NOT_WATCHED = "files that shell commands change are not watched: {}."


def before(
    context: Context,
    rules: Sequence[Rule],
    workspace: Workspace,
    checkouts: Sequence[str],
    baselines: list[Baseline],
) -> list[str]:
    """For an event that goes on, and is not the end of a call. Returns its faults.

    If the end of a command may need no engine, `baselines` gets what the front needs to tell.
    """
    event, shell = context.event, context.shell
    if event.kind == "edit":
        _record_edits(event, workspace)
    elif not event.tool and shell is None:
        for checkout in checkouts:
            calls.Calls(checkout, event).leave(whole_session=not (event.subagent_id or event.automatic))
    if shell is None or line_only_reads(shell.text, shell.language):
        return []
    watches = _watches(event._replace(text=shell.text), rules, workspace, checkouts)
    if not (watches or workspace.project.git_root or all(rule.area.root for rule in rules)):
        return [NOT_WATCHED.format("this project is not in Git")]
    call, faults = _call(shell, rules, workspace), []
    for watch in watches:
        try:
            baseline = watch.begin(call)
            if len(checkouts) == 1 and not call.shows:
                baselines.append(baseline)
        except Unavailable as error:
            faults.append(NOT_WATCHED.format(error))
    return faults


def after(
    event: Event, rules: Sequence[Rule], workspace: Workspace, checkouts: Sequence[str]
) -> tuple[ShellChanges | None, list[str]]:
    """What changed during a shell command whose beginning was seen, and the faults."""
    beginnings = [(watch, watch.beginning()) for watch in _watches(event, rules, workspace, checkouts)]
    if not (seen := next((beginning for _, beginning in beginnings if beginning), None)):
        return None, []
    call, snapshot = seen
    changes: ShellChanges | None = None
    faults = []
    for watch, beginning in beginnings:
        try:
            if beginning := beginning or watch.beginning_as_a_new_worktree(call, snapshot.cwd):
                found = watch.end(*beginning)
                changes = changes.joined(found) if changes else found
        except Unavailable as error:
            faults.append(NOT_WATCHED.format(error))
    return changes, faults


def _watches(
    event: Event, rules: Sequence[Rule], workspace: Workspace, checkouts: Sequence[str]
) -> list[Watch]:
    in_each = (Followed(rules, workspace, checkout) for checkout in checkouts)
    return [Watch(event, followed, workspace.contents) for followed in in_each if followed.is_any]


def _call(shell: Shell, rules: Sequence[Rule], workspace: Workspace) -> Call:
    paths = {workspace.places(target.path)[-1].path.rstrip("/") for target in shell.targets}
    makes = (rule.version for rule in rules if rule.made_by and any(shell.find(rule.made_by, workspace)))
    others = blame.NONE if shows_all_writes(shell.line) else blame.POSSIBLE
    return Call(time.time_ns(), tuple(map(fingerprint, paths)), tuple(makes), others)


def _record_edits(event: Event, workspace: Workspace) -> None:
    for edit in event.edits:
        made, path = (
            RecordedEdit(time.time_ns(), calls.editor_of(event)),
            workspace.places(edit.path)[-1].path,
        )
        if files.is_small(path) and len(edit.content or "") <= files.SMALL:
            result = outcome(edit, workspace.read(edit.moved_from or edit.path))
            if result.whole:
                made = made._replace(before=workspace.digest_of(edit.path), after=digest(result.after))
        calls.record_edit(path, made)
