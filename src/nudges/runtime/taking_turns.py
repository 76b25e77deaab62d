"""An agent's call and the programs of rules take turns at the files; see `workspace.writers`."""

import time
from collections.abc import Callable, Sequence

from nudges.engine.blame import RecordedEdit
from nudges.engine.facts import UNKNOWN
from nudges.front.paths import real, spellings
from nudges.model.event import STOPS, Event
from nudges.model.rule import Rule
from nudges.model.verdict import Verdict
from nudges.projects.project import Project
from nudges.shell.effects import line_only_reads
from nudges.system import fs
from nudges.workspace import calls, nesting, writers
from nudges.workspace.facts import Workspace

STILL_RUNNING = "nudges: a rule's program is still writing files that this call may change. Try it again."
OVERWRITTEN = (
    "nudges: a rule's program wrote {} at the same time as your edit, and may have overwritten that. "
    "Read the file, and make the edit again if it is missing."
)


def before_rules(event: Event, projects: Sequence[Project], deadline: Callable[[], float]) -> Verdict:
    """Wait until the call can have its files. The verdict has what there is to say of that."""
    if nesting.is_nested():
        return Verdict()
    verdict = Verdict(faults=tuple(fault for project in projects for fault in writers.recover(project)))
    for project in projects:
        if fs.exists(project.aside_dir):  # Until they are back, the files are not what a rule has to judge.
            writers.wait_for_program(project, None, deadline)
    if event.after:
        overwritten = writers.finish_edit(event, projects, deadline)
        return verdict.adding(hints=[OVERWRITTEN.format(projects[0].label(path)) for path in overwritten])
    if not any(fs.exists(project.program_file) for project in projects):
        return verdict
    if event.kind == "edit":
        paths = [spellings(name, event.cwd)[-1] for name in event.edited_paths]
    elif event.kind == "shell" and not line_only_reads(event.text, event.language):
        paths = None
    else:
        return verdict
    if all(writers.wait_for_program(project, paths, deadline) for project in projects):
        return verdict
    return verdict._replace(refusal=STILL_RUNNING)


def after_rules(event: Event, rules: Sequence[Rule], verdict: Verdict) -> None:
    if event.kind == "edit" and not (event.after or verdict.refusal) and any(map(_is_given_edits, rules)):
        writers.announce_edit(event)


def record_rewritten(event: Event, workspace: Workspace) -> None:
    """What a rule's program has written is blamed on nobody."""
    for path, before in workspace.rewritten().items():
        after = UNKNOWN if before == UNKNOWN else workspace.digest_of(path)
        calls.record_edit(
            real(path), RecordedEdit(time.time_ns(), calls.editor_of(event), before, after, is_done=True)
        )


def _is_given_edits(rule: Rule) -> bool:
    if rule.handler:
        return rule.handler.is_after
    return bool(rule.run and (rule.on("edit") or (rule.on(*STOPS) and rule.run.placeholder)))
