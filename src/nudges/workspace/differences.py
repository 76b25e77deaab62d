"""What has changed between two snapshots, and whose each change is."""

import stat
import time
from collections.abc import Iterator

from nudges import system
from nudges.engine import blame
from nudges.engine.blame import COMMITTED, Call, Change, RecordedEdit
from nudges.engine.facts import UNKNOWN, Unavailable, Written
from nudges.front.paths import real
from nudges.model.fingerprint import digest, fingerprint
from nudges.shell.commands import read
from nudges.system import fs
from nudges.workspace import calls, git
from nudges.workspace.contents import Contents
from nudges.workspace.facts import ShellChanges
from nudges.workspace.git_changes import without_gits_work
from nudges.workspace.snapshot import Snapshot, Taken
from nudges.workspace.watch import Watch


class Differences:
    def __init__(self, watch: Watch, before: Snapshot, taken: Taken, contents: Contents) -> None:
        self._event, self._followed = watch.event, watch.followed
        self._calls, self._root = watch.calls, watch.root
        self._before, self._after, self._entries = before, taken.snapshot, taken.entries
        self._contents = contents

    def of_call(self, call: Call) -> ShellChanges:
        """For the snapshots around a call, which is then marked as over."""
        before = self._before
        changes = ShellChanges(before.cwd, {self._root: (before.branch, before.head)})
        changed: dict[str, Written] = {}
        shows = call.shows
        try:
            changed = dict(self._suspects(call.began, with_commits=True))
            if not changed:
                return changes
            line = read(self._event.text, language=self._event.language)
            left = without_gits_work(changed, line, self._root, before, self._after.head, self._entries)
            brought = {
                name: file
                for name, file in changed.items()
                if name not in left or left[name].blob != file.blob
            }
            # No other call has to answer for those.
            shows += tuple(fingerprint(real(file.path)) for file in brought.values())
            own, others = self._shared_out(left, call)
            self._record(own, brought)
            return changes._replace(
                own=tuple(own.values()), others=tuple(others), written_by_git=tuple(brought.values())
            )
        finally:
            stamps = {fingerprint(real(file.path)): system.stamp(file.path) for file in changed.values()}
            self._calls.end(call._replace(shows=shows, ended=time.time_ns(), changed=stamps))

    def unexplained(self, until: float = float("inf")) -> Iterator[Written]:
        """For two snapshots with no call between them: the changes that no known writer has made.

        With `until`, only the files that last changed before that time.
        """
        others = self._calls.of_other_sessions()
        for name, suspect in self._suspects(self._before.at, with_commits=False):
            stamp = system.stamp(suspect.path)
            changed_at = stamp[2] if stamp else time.time_ns()
            is_anothers = any(call.began <= changed_at + blame.COARSE_CLOCK for call in others)
            if is_anothers or changed_at > until or not self._followed.by(name):
                continue
            writes = [one for one in calls.writes_of(real(suspect.path)) if one.at >= self._before.at]
            now = self._digest_now(name) if writes else UNKNOWN
            if not any(one.after in (now, UNKNOWN) for one in writes) and (
                file := self._if_changed(name, suspect)
            ):
                yield file

    def _suspects(self, since: int, *, with_commits: bool) -> Iterator[tuple[str, Written]]:
        """The files that may have changed, by what Git says and by their times. None is read for this."""
        before, after, path_of = self._before, self._after, self._followed.path
        # What was in each clean file before: as at the old HEAD, which may since have moved.
        blobs = {name: entry.committed for name, entry in self._entries.items() if name not in before.dirty}
        if with_commits and after.head != before.head:
            for name, (blob, _) in git.changes(self._root, before.head, after.head).items():
                if name not in before.dirty and (name in blobs or self._followed.by(name)):
                    blobs[name] = blob
        for name, blob in blobs.items():
            if (blob or fs.isfile(path_of(name))) and self._is_touched(path_of(name), since):
                yield name, Written(path_of(name), UNKNOWN if blob else "", blob=blob)
        for name, file in before.dirty.items():
            stamp = after.dirty[name].stamp if name in after.dirty else system.stamp(path_of(name))
            if stamp != file.stamp and self._is_touched(path_of(name), since):
                yield (
                    name,
                    Written(path_of(name), file.digest, key=file.key if stat.S_ISREG(file.mode) else ""),
                )

    def _is_touched(self, path: str, since: int) -> bool:
        """Whether it may have changed since then. If not, it has only stopped being ignored."""
        began = since - blame.COARSE_CLOCK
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

    def _shared_out(
        self, suspects: dict[str, Written], call: Call
    ) -> tuple[dict[str, Written], list[Written]]:
        """By name, what the call has written or may have; and what others have."""
        rivals, own, others = self._calls.others(), {}, []
        for name in sorted(suspects):
            if (file := self._if_changed(name, suspects[name])) is None:
                continue
            path = real(file.path)
            claims = self._calls.recorded_edits(path, call.began)
            now = self._digest_now(name) if any(claim.after != UNKNOWN for claim in claims) else UNKNOWN
            makers = frozenset(rule.version for rule in self._followed.by(name) if rule.made_by)
            if blame.is_explained(claims, file.digest, now):
                share = "others"
            else:
                share = blame.share(Change(path, makers, system.stamp(path)), call, rivals, claims, now)
            if share == "others":
                others.append(file)
            else:
                own[name] = file._replace(is_certain=share == "own")
        return own, others

    def _if_changed(self, name: str, file: Written) -> Written | None:
        """With its earlier digest. One that is not read has changed, as Git or its times say."""
        if not file.digest:
            return file._replace(text="") if fs.isfile(file.path) else None
        if file.blob and self._followed.is_worth_reading(name) and not self._contents.is_late():
            try:
                only_small = not self._followed.needs_content(name)
                text = self._contents.earlier_text(file.path, file.blob, only_small=only_small)
            except Unavailable:
                return file
            file = file._replace(digest=digest(text))
        return file if file.digest == UNKNOWN or file.digest != self._digest_now(name) else None

    def _digest_now(self, name: str) -> str:
        if name in self._after.dirty and self._after.dirty[name].digest != UNKNOWN:
            return self._after.dirty[name].digest
        return UNKNOWN if self._contents.is_late() else self._contents.digest(self._followed.path(name))

    def _record(self, own: dict[str, Written], brought: dict[str, Written]) -> None:
        """Record whose work each file is. What Git or another call may have written is nobody's."""
        by_digest = {file.digest: name for name, file in self._before.dirty.items() if file.stamp}
        at, editor = time.time_ns(), calls.editor_of(self._event)
        for name, file in (brought | own).items():
            if name not in self._after.dirty and name not in self._before.dirty:
                continue
            now = self._after.dirty[name].digest if name in self._after.dirty else UNKNOWN
            earlier = COMMITTED if name in own and own[name].blob else file.digest
            if name in brought or not file.is_certain:
                earlier = UNKNOWN
            writes = [RecordedEdit(at, editor, earlier, now, is_done=True, by_command=True)]
            if now != UNKNOWN and now in by_digest:  # Moved or copied work stays whose it was.
                origin = calls.writes_of(real(self._followed.path(by_digest[now])))
                writes = [*(one._replace(by_command=True) for one in origin), writes[0]._replace(before=now)]
            calls.record_writes(self._root, real(file.path), writes)
