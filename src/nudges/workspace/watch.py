"""What a shell command changed in one checkout, from `git status` before and after it."""

import time
from collections.abc import Iterator

from nudges import system
from nudges.engine import blame
from nudges.engine.blame import Call, Change
from nudges.engine.facts import UNKNOWN, Unavailable, Written
from nudges.front.paths import real
from nudges.model.event import Event
from nudges.model.fingerprint import digest, fingerprint
from nudges.shell.commands import read
from nudges.system import fs
from nudges.workspace import git, snapshot
from nudges.workspace.calls import Baseline, Calls
from nudges.workspace.contents import Contents
from nudges.workspace.facts import ShellChanges
from nudges.workspace.git_changes import without_gits_work
from nudges.workspace.snapshot import Followed, Snapshot


class Watch:
    def __init__(self, event: Event, followed: Followed, contents: Contents) -> None:
        self._event = event
        self._followed = followed
        self._contents = contents
        self._root = followed.checkout
        self._calls = Calls(followed.checkout, event)

    def begin(self, call: Call) -> Baseline:
        latest, status = self._calls.latest_snapshot(), git.git(self._root, *git.STATUS)
        taken = snapshot.take(self._followed, self._event.cwd, Snapshot(**latest) if latest else None, status)
        try:
            self._calls.begin(call, taken._asdict())
        except OSError as error:
            raise Unavailable(f"its snapshot cannot be saved ({error.strerror})") from None
        stamps = {self._followed.path(name): file[0] for name, file in taken.dirty.items()}
        return Baseline(git.command(self._root, *git.STATUS), status, stamps, *self._calls.files())

    def beginning(self) -> tuple[Call, Snapshot] | None:
        """None if it was not seen."""
        own = self._calls.own()
        return (own[0], Snapshot(**own[1])) if own else None

    def beginning_as_a_new_worktree(self, call: Call, cwd: str) -> tuple[Call, Snapshot] | None:
        """If the command has itself made this checkout, then that began clean."""
        marker = fs.join(self._root, ".git")
        if not fs.isfile(marker) or system.stamp(marker)[1] + blame.COARSE_CLOCK < call.began:
            return None
        first = git.answer(self._root, "log", "--walk-reflogs", "--format=%H", "HEAD", "--").split()[-1:]
        return (call, Snapshot(cwd, None, first[0], {})) if first else None

    def end(self, call: Call, before: Snapshot) -> ShellChanges:
        changes = ShellChanges(before.cwd, {self._root: (before.branch, before.head)})
        changed: dict[str, Written] = {}
        shows = call.shows
        try:
            head, entries = git.status(self._root)
            changed = {
                name: file
                for name, file in self._suspects(before, head, entries)
                if self._is_touched(file.path, call)
            }
            if not changed:
                return changes
            line = read(self._event.text, language=self._event.language)
            left = without_gits_work(changed, line, self._root, before, head, entries)
            brought = tuple(
                file for name, file in changed.items() if name not in left or left[name].blob != file.blob
            )
            # No other call has to answer for those.
            shows += tuple(fingerprint(real(file.path)) for file in brought)
            return self._shared_out(left, call, changes)._replace(written_by_git=brought)
        finally:
            stamps = {fingerprint(real(file.path)): system.stamp(file.path) for file in changed.values()}
            self._calls.end(call._replace(shows=shows, ended=time.time_ns(), changed=stamps))

    def _suspects(
        self, before: Snapshot, head: str, entries: dict[str, git.FileStatus]
    ) -> Iterator[tuple[str, Written]]:
        """The files that may have changed, by what Git says and by their times. None is read for this."""
        followed = self._followed
        # What was in each clean file before: as at the old HEAD, which may since have moved.
        blobs = {name: entry.committed for name, entry in entries.items()}
        if head != before.head:
            blobs |= {name: both[0] for name, both in git.changes(self._root, before.head, head).items()}
        for name, blob in blobs.items():
            if name not in before.dirty and followed.by(name) and (blob or fs.isfile(followed.path(name))):
                yield name, Written(followed.path(name), UNKNOWN if blob else "", blob=blob)
        for name, (stamp, content, marks, sketch) in before.dirty.items():
            if stamp != system.stamp(followed.path(name)):
                yield name, Written(followed.path(name), content, None, marks, sketch)

    def _is_touched(self, path: str, call: Call) -> bool:
        """Whether it may have changed during the call. If not, it has only stopped being ignored."""
        began = call.began - blame.COARSE_CLOCK
        if not (system.HAS_CHANGE_TIMES and (stamp := system.stamp(path))):
            return True
        _, _, changed, _ = stamp
        if changed >= began:
            return True
        # Moving a folder leaves the times of its files alone, and changes only its own ctime.
        while len(path := fs.dirname(path)) > len(self._root):
            if stamp := system.stamp(path):
                _, written, changed, _ = stamp
                if written < began <= changed:
                    return True
        return False

    def _shared_out(self, suspects: dict[str, Written], call: Call, changes: ShellChanges) -> ShellChanges:
        calls, own, others = self._calls.others(), [], []
        for name in sorted(suspects):
            if (file := self._if_changed(name, suspects[name])) is None:
                continue
            path = real(file.path)
            claims = self._calls.recorded_edits(path, call.began)
            is_known = any(claim.after != UNKNOWN for claim in claims) and not self._contents.is_late()
            now = self._contents.digest(file.path) if is_known else UNKNOWN
            makers = frozenset(rule.version for rule, _ in self._followed.by(name) if rule.made_by)
            if blame.is_explained(claims, file.digest, now):
                share = "others"
            else:
                share = blame.share(Change(path, makers, system.stamp(path)), call, calls, claims, now)
            if share == "others":
                others.append(file)
            else:
                own.append(file._replace(is_certain=share == "own"))
        return changes._replace(own=tuple(own), others=tuple(others))

    def _if_changed(self, name: str, file: Written) -> Written | None:
        """With its earlier digest. One that is not read has changed, as Git or its times say."""
        if not file.digest:
            return file._replace(text="") if fs.isfile(file.path) else None
        if self._contents.is_late() or not self._followed.is_worth_reading(name):
            return file
        if file.blob:
            try:
                only_small = not self._followed.needs_content(name)
                file = file._replace(
                    digest=digest(self._contents.earlier_text(file.path, file.blob, only_small=only_small))
                )
            except Unavailable:
                return file
        return file if file.digest == UNKNOWN or file.digest != self._contents.digest(file.path) else None
