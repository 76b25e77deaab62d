"""What follows from a change that snapshots have shown: a rule's record of it, and the message of a loss."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial

from nudges import system
from nudges.engine import changes, features
from nudges.engine.blame import Call
from nudges.engine.facts import Written
from nudges.engine.matching.excerpts import printable
from nudges.engine.memory import Session
from nudges.engine.wording import some_of
from nudges.front import skipping
from nudges.front.changes import TOOL_ENDED
from nudges.front.paths import spellings
from nudges.model.event import STOPS, Event, is_persons_prompt
from nudges.model.fingerprint import fingerprint
from nudges.model.rule import Rule
from nudges.model.verdict import Verdict
from nudges.projects.project import Project, git_root
from nudges.shell.commands import read
from nudges.state.journal.store import Journal
from nudges.system import fs
from nudges.workspace import losses, snapshot, undo
from nudges.workspace.by_folder import FilesByFolder
from nudges.workspace.differences import Differences
from nudges.workspace.earlier import Earlier
from nudges.workspace.facts import ShellChanges, Workspace
from nudges.workspace.snapshot import IDLE, IN_TURN, Dirty, Snapshot, Taken
from nudges.workspace.watch import Watch

NAMES_SHOWN = 10


def after_call(
    watch: Watch, call: Call, before: Snapshot, taken: Taken, workspace: Workspace
) -> tuple[ShellChanges, Verdict]:
    changed = Differences(watch, before, taken, workspace.contents).of_call(call)
    _remember(changed.own, watch, workspace.project)
    # An edit explains its own change, and so would leave the telling to another.
    left_to_others = {file.path for file in changed.others} if watch.event.kind == "shell" else set()
    told = {name for name in before.dirty if watch.followed.path(name) not in left_to_others}
    return changed, _losses(watch, before, taken, told)


def between_calls(
    watch: Watch, last: Snapshot, taken: Taken, rules: Sequence[Rule], workspace: Workspace, journal: Journal
) -> Verdict:
    """An MCP tool, a command in the background or one that was interrupted may have written files."""
    checks = [rule for rule in rules if rule.run and rule.changed and rule.on(*STOPS)]
    if checks and last.phase != IDLE:
        differences = Differences(watch, last, taken, workspace.contents)
        # After a turn that was interrupted, what has changed since its last tool ended is the person's.
        was_interrupted = last.phase == IN_TURN and is_persons_prompt(watch.event)
        unseen = list(differences.unexplained(_last_tool(watch.event) if was_interrupted else float("inf")))
        _remember(unseen, watch, workspace.project)
        _record(unseen, checks, watch.event, workspace, journal)
    # A call that is still running tells of its own losses when it ends.
    is_quiet = last.phase == IDLE or any(not (one.ended or one.is_left) for one in watch.calls.others())
    return _losses(watch, last, taken, () if is_quiet else last.dirty)


def remember_before_edit(
    event: Event, rules: Sequence[Rule], workspace: Workspace, keeps_content: bool
) -> None:
    followed = [
        (files, workspace.in_area(one.area))
        for one in rules
        if one.per_file
        for files in features.watched(one)
    ]
    for name in event.edited_paths:
        if any(changes.matching(files, [name], facts) for files, facts in followed):
            Earlier(workspace.places(name)[-1].path, workspace.project).remember_before(
                event,
                workspace.digest_of(name),
                keeps_content=keeps_content and not workspace.is_ignored(name),
            )


def _remember(files: Iterable[Written], watch: Watch, project: Project) -> None:
    for file in files:
        if any(rule.per_file for rule in watch.followed.by(fs.relpath(file.path, watch.root))):
            Earlier(file.path, project).remember(file)


def _record(
    files: Sequence[Written], checks: Sequence[Rule], event: Event, workspace: Workspace, journal: Journal
) -> None:
    """Nothing shows which agent of the session has made these changes, so the main one answers for them."""
    session = Session(event._replace(subagent_id=""), journal)
    by_folder = FilesByFolder(files, lambda file: spellings(file.path, workspace.cwd))
    for rule in checks:
        facts = workspace.in_area(rule.area)
        for seen in changes.written(rule, partial(by_folder.candidates, facts.area), facts):
            session.add(
                rule.name, seen.what, changes.record_key(rule, session), seen.value, subject=seen.path
            )
    if session.added:
        journal.add_at_once(session.added)


def _last_tool(event: Event) -> int:
    stamp = system.stamp(fs.join(skipping.session_folder(event.session), TOOL_ENDED))
    return stamp[1] if stamp else 0


def _losses(watch: Watch, before: Snapshot, taken: Taken, told: Collection[str]) -> Verdict:
    """Record all that has been lost. Only others' work is told of, and only for the names in `told`."""
    event, project = watch.event, Project.at(watch.root)
    if (
        not watch.keeps_content
        or fs.exists(project.aside_dir)
        or not snapshot.vanished(before, taken.snapshot)
    ):
        return Verdict()
    line = read(event.text if event.after else "", language=event.language)
    lost = losses.Search(watch.root, before, taken, line).lost(fingerprint(event.session))
    try:
        news = undo.Losses(project).add_found(lost, before, told, is_of_call=event.after)
    except OSError as error:
        raise snapshot.unsaved(error) from None
    return _message(watch, news) if news else Verdict()


def _message(watch: Watch, lost: Mapping[str, Dirty]) -> Verdict:
    event = watch.event
    when = "during the last call" if event.after else "while the agent was at work"
    text = f"uncommitted work that the agent did not write was lost {when}: {_listing(lost)}."
    unkept = [name for name, file in lost.items() if not file.key]
    if len(unkept) < len(lost):
        where = "" if git_root(event.cwd) == watch.root else f" in {printable(watch.root)}"
        text += f" If that was not meant, `nudges undo`{where} brings it back."
    if unkept:
        text += f" No snapshot has {_listing(unkept)}, so that cannot be brought back."
    hints = (f"nudges: {text} Tell the user.",) if "context" in event.can else ()
    return Verdict(hints=hints, notes=(text,))


def _listing(names: Iterable[str]) -> str:
    return some_of([printable(name) for name in sorted(names)], NAMES_SHOWN)
