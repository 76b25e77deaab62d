"""Following what calls do to the files: for the rules that have to learn of it, and for `nudges undo`."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from nudges.engine import blame
from nudges.engine.blame import Call, RecordedEdit
from nudges.engine.facts import Unavailable
from nudges.engine.matching.commands import Shell
from nudges.engine.matching.edits import outcome
from nudges.model.event import Event
from nudges.model.fingerprint import digest, fingerprint
from nudges.model.rule import Rule
from nudges.model.verdict import Verdict
from nudges.projects.project import git_root
from nudges.shell.effects import line_only_reads, shows_all_writes
from nudges.state.journal.store import Journal
from nudges.system import fs
from nudges.workspace import calls, files, snapshot
from nudges.workspace.calls import Baseline
from nudges.workspace.facts import ShellChanges, Workspace
from nudges.workspace.followed import Followed
from nudges.workspace.snapshot import IDLE, IN_BACKGROUND, Snapshot, Taken
from nudges.workspace.watch import Watch

NOT_WATCHED = "files that shell commands change are not watched: {}."


class Watching:
    """For one event. `said` gathers what there is to tell of it."""

    def __init__(
        self,
        event: Event,
        rules: Sequence[Rule],
        workspace: Workspace,
        checkouts: Sequence[str],
        undo: Mapping[str, bool],
        journal: Journal,
        baselines: list[Baseline] | None,
    ) -> None:
        """`rules` are those that watch files. `undo` has the checkouts for which that is on or off.

        If the end of a command may need no engine, `baselines` gets what the front needs to tell.
        """
        self._event, self._rules, self._workspace = event, rules, workspace
        self._checkouts, self._undo, self._journal = checkouts, undo, journal
        self.said = Verdict()
        self._taken: dict[str, Taken] = {}  # By checkout, the snapshot before this call.
        self._baselines = [] if baselines is None else baselines

    def before_rules(self) -> ShellChanges | None:
        """Returns what a command has changed, if this is its end and its beginning was seen."""
        event = self._event
        if event.kind == "stop" and event.session:
            for watch in self._watches(event):
                with self._telling_faults():
                    watch.calls.leave(whole_session=not (event.subagent_id or event.automatic))
                    self._catch_up(watch)
        if event.after and event.kind in ("shell", "edit"):
            changes = self._end()
            return changes if event.kind == "shell" else None
        return None

    def after_rules(self, shell: Shell | None) -> None:
        """For an event that goes on, and is not the end of a call. `shell` is its command, as rewritten."""
        event = self._event
        if event.kind == "edit":
            self._begin_edit()
        elif shell:
            self._begin_command(shell)
        elif not event.tool:
            for watch in self._watches(event):
                with self._telling_faults():
                    self._between_calls(watch)

    def is_kept(self, path: str) -> bool:
        """Whether the snapshot before this call has the file. That is taken now, if it has not been."""
        for watch in self._watches(self._event):
            if watch.root == git_root(fs.dirname(path)):
                with self._telling_faults():
                    file = self._before_call(watch).snapshot.dirty.get(fs.relpath(path, watch.root))
                    return bool(file and file.key)
        return False

    def _between_calls(self, watch: Watch) -> None:
        event = self._event
        watch.calls.leave(whole_session=not (event.subagent_id or event.automatic))
        if event.session and event.kind == "prompt":
            self._catch_up(watch)
        elif event.session and event.kind == "stop" and (last := watch.last()):
            watch.save(last._replace(phase=IN_BACKGROUND if event.in_background else IDLE))

    def _begin_command(self, shell: Shell) -> None:
        if line_only_reads(shell.text, shell.language):
            return
        watches, workspace = self._watches(self._event._replace(text=shell.text)), self._workspace
        if not (watches or workspace.project.git_root or all(rule.area.root for rule in self._rules)):
            self.said = self.said.adding(faults=[NOT_WATCHED.format("this project is not in Git")])
        paths = {workspace.places(target.path)[-1].path.rstrip("/") for target in shell.targets}
        makers = (rule for rule in self._rules if rule.made_by and any(shell.find(rule.made_by, workspace)))
        call = Call(
            time.time_ns(),
            shows=tuple(map(fingerprint, paths)),
            makes=tuple(rule.version for rule in makers),
            others=blame.NONE if shows_all_writes(shell.line) else blame.POSSIBLE,
        )
        for watch in watches:
            with self._telling_faults():
                baseline = self._begin(watch, call)
                if len(self._checkouts) == 1 and not call.shows:
                    self._baselines.append(baseline)

    def _begin_edit(self) -> None:
        """An edit is only recorded. But one that removes or empties a file is watched like a command."""
        workspace, cleared = self._workspace, []
        for edit in self._event.edits:
            write = RecordedEdit(time.time_ns(), calls.editor_of(self._event))
            path = workspace.places(edit.path)[-1].path
            if files.is_small(path) and len(edit.content or "") <= files.SMALL:
                result = outcome(edit, workspace.read(edit.moved_from or edit.path))
                if result.whole:
                    write = write._replace(before=workspace.digest_of(edit.path), after=digest(result.after))
                if result.before and not (result.after or "").strip():
                    cleared.append(path)
            elif edit.removes or edit.content == "":
                cleared.append(path)
            calls.record_edit(path, write)
        if any(rule.per_file for rule in self._rules):
            from nudges.runtime import following  # noqa: PLC0415 - Few hooks get here.

            following.remember_before_edit(self._event, self._rules, workspace, all(self._undo.values()))
        if cleared:
            call = Call(time.time_ns(), shows=tuple(map(fingerprint, cleared)), others=blame.NONE)
            for watch in self._watches(self._event):
                with self._telling_faults():
                    self._begin(watch, call)

    def _begin(self, watch: Watch, call: Call) -> Baseline:
        return watch.begin(call, self._before_call(watch))

    def _before_call(self, watch: Watch) -> Taken:
        if watch.root not in self._taken:
            watch.calls.leave()
            self._taken[watch.root] = self._catch_up(watch)
        return self._taken[watch.root]

    def _catch_up(self, watch: Watch) -> Taken:
        """Take a snapshot, and deal with what has happened since the last one, outside any watched call."""
        last = watch.last()
        taken = self._take(watch, last)
        if last and last.dirty != taken.snapshot.dirty and self._may_matter(last, taken):
            from nudges.runtime import following  # noqa: PLC0415 - Few hooks get here.

            found = following.between_calls(watch, last, taken, self._rules, self._workspace, self._journal)
            self.said = self.said.adding(found.hints, found.notes, found.faults)
        watch.save(taken.snapshot)
        return taken

    def _may_matter(self, last: Snapshot, taken: Taken) -> bool:
        has_check = any(rule.run and rule.changed for rule in self._rules)
        return has_check or bool(snapshot.vanished(last, taken.snapshot))

    def _end(self) -> ShellChanges | None:
        beginnings = [(watch, watch.beginning()) for watch in self._watches(self._event)]
        if not (seen := next((beginning for _, beginning in beginnings if beginning), None)):
            return None
        from nudges.runtime import following  # noqa: PLC0415 - The front ends most hooks after a call.

        changes: ShellChanges | None = None
        for watch, beginning in beginnings:
            with self._telling_faults():
                if beginning := beginning or watch.beginning_as_a_new_worktree(seen[0], seen[1].cwd):
                    taken = self._take(watch, beginning[1])
                    found, said = following.after_call(watch, *beginning, taken, self._workspace)
                    changes = changes.joined(found) if changes else found
                    self.said = self.said.adding(said.hints, said.notes, said.faults)
                    watch.save(taken.snapshot)
        return changes

    def _take(self, watch: Watch, last: Snapshot | None) -> Taken:
        taken = watch.take(last)
        self.said = self.said.adding(faults=filter(None, [taken.fault]))
        return taken

    def _watches(self, event: Event) -> list[Watch]:
        in_each = (Followed(self._rules, self._workspace, checkout) for checkout in self._checkouts)
        wanted = (one for one in in_each if one.is_any or self._undo.get(one.checkout))
        return [Watch(event, one, keeps_content=all(self._undo.values())) for one in wanted]

    @contextmanager
    def _telling_faults(self) -> Iterator[None]:
        try:
            yield
        except Unavailable as error:
            self.said = self.said.adding(faults=[NOT_WATCHED.format(error)])
