"""What a shell command changed, from `git status` before and after it.

Git knows what was in a clean file. For one that was already dirty, the snapshot keeps fingerprints: of its
content, and of each rule's matches in it. No content is copied.
"""

from __future__ import annotations

import marshal
import os
import time

from nudges import folders
from nudges.core import features
from nudges.core.facts import Unavailable, Written
from nudges.core.fingerprint import digest, fingerprint
from nudges.core.matching.patterns import match_places
from nudges.record import Record
from nudges.workspace import files, git
from nudges.workspace.facts import ShellChanges

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from nudges.core.event import Event
    from nudges.core.facts import Mark
    from nudges.core.rule import Rule
    from nudges.workspace.facts import Workspace

    # A dirty file's size and times, its digest, and its marks by the rule's version.
    DirtyFile = tuple[tuple[int, ...], str, dict[str, list[Mark] | None]]

MARKING_SECONDS = 2.0


class Snapshot(Record):
    cwd: str
    branch: str | None
    head: str
    reflog_size: int
    dirty: dict[str, DirtyFile]


class Watch:
    def __init__(self, event: Event, rules: Sequence[Rule], workspace: Workspace) -> None:
        self._event = event
        self._watched = [(rule, features.watched(rule)) for rule in rules]
        self._workspace = workspace
        self._project = workspace.project
        self._root = workspace.project.git_root
        self._folder = os.path.join(workspace.project.state_dir, "watch")
        call = fingerprint(event.session, event.agent, event.call or event.text)
        self._snapshot = os.path.join(self._folder, call)
        self._latest = os.path.join(self._folder, "latest")

    def begin(self) -> None:
        head, entries = git.status(self._root)
        known = latest.dirty if (latest := _load(self._latest)) else {}
        deadline = time.monotonic() + MARKING_SECONDS
        dirty = {
            name: self._dirty_file(name, known.get(name), deadline) for name in entries if self._matters(name)
        }
        fields = (
            self._event.cwd,
            self._workspace.branch(),
            head,
            git.reflog_size(self._project.git_dir),
            dirty,
        )
        try:
            folders.write_whole(self._snapshot, marshal.dumps(fields))
        except OSError as error:
            raise Unavailable(f"its snapshot cannot be saved ({error.strerror})") from None

    def claim(self, paths: Iterable[str]) -> None:
        """An edit tool or a formatter writes these, so a command that runs meanwhile is not blamed."""
        for path in paths:
            try:
                folders.write_whole(self._claim(self._workspace.places(path)[-1].path), b"")
            except OSError:
                return

    def end(self) -> ShellChanges | None:
        """None if the command's beginning was not seen."""
        before, began = _load(self._snapshot), files.stamp(self._snapshot)
        if before is None or not began:
            return None
        try:
            os.replace(self._snapshot, self._latest)
        except OSError:
            pass
        head, entries = git.status(self._root)
        # What was in each clean file before: as at the old HEAD, which may since have moved.
        earlier = {name: entry.committed for name, entry in entries.items()}
        if head != before.head:
            earlier |= {name: blobs[0] for name, blobs in git.changes(self._root, before.head, head).items()}
        clean = [name for name in earlier if name not in before.dirty and self._matters(name)]
        touched = [name for name, file in before.dirty.items() if file[0] != files.stamp(self._path(name))]
        changed = self._against({name: earlier[name] for name in clean})
        changed |= self._differing(
            (name, Written(self._path(name), before.dirty[name][1], marks=before.dirty[name][2]))
            for name in touched
        )
        changed = {name: file for name, file in changed.items() if self._is_this_calls(file.path, began[1])}
        if changed:
            changed = self._without_gits_work(changed, before, head, entries)
        return ShellChanges(
            before.cwd, before.branch, before.head, tuple(changed[name] for name in sorted(changed))
        )

    def _is_this_calls(self, path: str, began: int) -> bool:
        claimed = files.stamp(self._claim(os.path.realpath(path)))
        if claimed and claimed[1] > began:
            return False
        if not (stamp := files.stamp(path)) or stamp[2] >= began:
            return True
        # It is untouched: no longer ignored, or in a folder that was moved, which changes only its ctime.
        while len(path := os.path.dirname(path)) > len(self._root):
            if (stamp := files.stamp(path)) and stamp[1] < began <= stamp[2]:
                return True
        return False

    def _without_gits_work(
        self, changed: dict[str, Written], before: Snapshot, head: str, entries: dict[str, git.FileStatus]
    ) -> dict[str, Written]:
        """Only what was written on top of Git's work is the agent's, and it is judged against that."""
        from nudges.shell.commands import read
        from nudges.shell.writes import targets
        from nudges.workspace.git_changes import git_changes

        line = read(self._event.text)
        by_git = git_changes(self._project, line, before.head, head, before.reflog_size)
        paths = (os.path.join(before.cwd, os.path.expanduser(target.path)) for target in targets(line))
        shown = {place.path for path in paths for place in self._workspace.places(path)}
        own: dict[str, Written] = {}
        on_top: dict[str, str] = {}
        for name, file in changed.items():
            entry, was_dirty = entries.get(name), name in before.dirty
            as_git_has_it = name not in by_git.committed and (entry is None or entry.state != "edited")
            if file.path not in shown and (
                by_git.past_index
                or (by_git.through_index and as_git_has_it)
                or (was_dirty and name in by_git.blobs)
            ):
                continue
            if name in by_git.blobs and not was_dirty:
                on_top[name] = by_git.blobs[name]
            elif by_git.through_index and not was_dirty and entry and entry.state == "edited":
                on_top[name] = entry.staged
            else:
                own[name] = file
        return own | self._against(on_top)

    def _against(self, blobs: dict[str, str]) -> dict[str, Written]:
        """Those of the files that differ from these blobs."""
        contents = git.blobs(self._root, list(filter(None, blobs.values())))
        texts = (
            (name, files.decode(contents[blob]) if blob in contents else None) for name, blob in blobs.items()
        )
        return self._differing(
            (name, Written(self._path(name), digest(text), text or "")) for name, text in texts
        )

    def _differing(self, named: Iterable[tuple[str, Written]]) -> dict[str, Written]:
        return {name: file for name, file in named if file.digest != digest(self._workspace.read(file.path))}

    def _dirty_file(self, name: str, known: DirtyFile | None, deadline: float) -> DirtyFile:
        path = self._path(name)
        stamp = files.stamp(path)
        _, content, marks = known if known and known[0] == stamp else (stamp, digest(files.read(path)), {})
        for rule in self._concerned(name):
            if rule.adds and rule.version not in marks and time.monotonic() < deadline:
                from nudges.core.matching.content import Text, find
                from nudges.core.matching.content import marks as marks_of

                text = Text(self._workspace.place(path).name, files.read(path) or "")
                try:
                    marks[rule.version] = marks_of(text.text, find(rule.adds, text, self._workspace))
                except Unavailable:
                    marks[rule.version] = None  # So that the next call does not wait for it again.
        return stamp, content, marks

    def _matters(self, name: str) -> bool:
        return any(True for _ in self._concerned(name))

    def _concerned(self, name: str) -> Iterator[Rule]:
        places = (self._workspace.place(self._path(name)),)
        for rule, triggers in self._watched:
            if any(match_places(trigger, places) for trigger in triggers):
                yield rule

    def _path(self, name: str) -> str:
        return os.path.join(self._root, name)

    def _claim(self, path: str) -> str:
        return os.path.join(self._folder, fingerprint(path))


def _load(path: str) -> Snapshot | None:
    try:
        with open(path, "rb") as file:
            cwd, branch, head, reflog_size, dirty = marshal.load(file)
    except (OSError, ValueError, EOFError, TypeError):
        return None
    return Snapshot(cwd, branch, head, reflog_size, dirty)
