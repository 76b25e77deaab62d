"""Which uncommitted work has been lost between two snapshots.

It is lost if its file was deleted, emptied or put back to a version that Git had, and if it is now in no
other file, commit or stash. An ordinary edit is no loss.
"""

import hashlib
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from nudges import system
from nudges.engine.facts import Unavailable
from nudges.engine.matching import moves
from nudges.front.paths import real, spellings
from nudges.front.skipping import BLANK
from nudges.projects.project import Project
from nudges.shell.commands import Line
from nudges.shell.writes import targets
from nudges.system import fs
from nudges.workspace import calls, files, git, git_changes, snapshot
from nudges.workspace.objects import Objects, content_at
from nudges.workspace.snapshot import Dirty, Snapshot, Taken

COMMITS_SEARCHED = 200  # The newest, of all branches and stashes.


class Lost(NamedTuple):
    """By name, the files as they were."""

    others: dict[str, Dirty]
    own: dict[str, Dirty]  # The session has written all that was uncommitted in these.


class Search:
    def __init__(self, root: str, before: Snapshot, taken: Taken, line: Line) -> None:
        """`line` is what ran in between, as far as that is known."""
        self._root, self._line = root, line
        self._before, self._after, self._entries = before, taken.snapshot, taken.entries
        self._objects = Objects(Project.at(root))
        self._runs_git = "git" in line.text

    def lost(self, session: str) -> Lost:
        """`session` is the fingerprint of the one whose own work is set apart."""
        gone = [name for name in snapshot.vanished(self._before, self._after) if self._is_gone(name)]
        gone = [name for name in gone if not self._is_elsewhere(name)]
        moved = self._moved_and_edited(gone)
        found = Lost({}, {})
        for name in gone:
            if name not in moved:
                (found.own if self._is_own(name, session) else found.others)[name] = self._before.dirty[name]
        return found

    def _is_gone(self, name: str) -> bool:
        was, path = self._before.dirty[name], fs.join(self._root, name)
        if name.endswith("/"):  # A repository inside this one.
            return False
        if not (fs.isfile(path) or fs.islink(path)):
            return True
        if not was.key:
            return was.size > 0 and system.stamp(path)[:1] == (0,)
        if system.stamp(path) == was.stamp:  # It has been committed, or is now ignored.
            return False
        if name in self._after.dirty and self._after.dirty[name].size > BLANK:
            return self._is_put_back(name)
        now = content_at(path)
        if now is None or now.data == self._objects.get(was.key):
            return False
        return not now.data.strip() or (name not in self._after.dirty and self._is_checked_out(name))

    def _is_checked_out(self, name: str) -> bool:
        """For a file that is now clean: as opposed to edited and then committed, or then ignored."""
        return name not in self._committed and not git.answer(self._root, "check-ignore", "--", name)

    def _is_put_back(self, name: str) -> bool:
        """For a file that is still dirty: whether it now has the staged version, or that of a commit."""
        entry = self._entries[name]
        if entry.state == "staged" and entry.staged == self._before.staged.get(name):
            return True
        data = self._objects.get(self._after.dirty[name].key) if self._runs_git else None
        if data is None or name in self._committed:
            return False
        return not self._blobs_of(data).isdisjoint(self._in_commits)

    def _is_elsewhere(self, name: str) -> bool:
        was = self._before.dirty[name]
        data = self._objects.get(was.key) if was.key else None
        if data is None:  # Nothing shows where it is but its inode, and Git may have it.
            return self._runs_git or any(
                file.stamp[3:] == was.stamp[3:] for file in self._after.dirty.values()
            )
        if was.key in self._keys_now or any(_has(path, data) for path in self._destinations(name)):
            return True
        return not self._blobs_of(data).isdisjoint(self._in_commits)

    def _destinations(self, name: str) -> Iterable[str]:
        """Where the line may have put the file, since that may be outside the checkout or ignored."""
        parts = name.split("/")
        for target in self._targets:
            yield from (fs.join(target, *parts[start:]) for start in range(len(parts) + 1))

    def _moved_and_edited(self, gone: list[str]) -> set[str]:
        new = {name: file for name, file in self._after.dirty.items() if name not in self._before.dirty}
        new = {name: file for name, file in new.items() if not self._entries[name].committed}
        if not (gone and new):
            return set()
        old = self._sketches({name: self._before.dirty[name] for name in gone})
        return set(moves.origins(old, self._sketches(new)).values())

    def _sketches(self, dirty: Mapping[str, Dirty]) -> dict[str, moves.Sketch]:
        contents = ((name, self._objects.get(file.key)) for name, file in dirty.items())
        return {name: moves.sketch(files.text_of(data)) for name, data in contents if data and data.strip()}

    def _is_own(self, name: str, session: str) -> bool:
        """Whether the session's own writes lead to this content, from nothing or from a committed version."""
        reached = calls.origins(real(fs.join(self._root, name)), self._before.dirty[name].digest, session)
        if calls.are_own(reached):
            return True
        if len(reached) == 1 or not self._before.head:
            return False
        try:
            committed = git.checked_out(self._root, name, f"{self._before.head}:{name}")
        except Unavailable:
            return False
        return snapshot.digest_of(committed) in reached

    def _blobs_of(self, data: bytes) -> set[str]:
        """The ids that Git may have for it, whether or not it converts line ends."""
        algorithm = "sha256" if len(self._after.head) == 64 else "sha1"
        forms = {data, data.replace(b"\r\n", b"\n")}
        return {hashlib.new(algorithm, b"blob %d\0%s" % (len(one), one)).hexdigest() for one in forms}

    @cached_property
    def _keys_now(self) -> set[str]:
        return {file.key for file in self._after.dirty.values()}

    @cached_property
    def _targets(self) -> list[str]:
        written = (target.path for target in targets(self._line) if not target.removes)
        return [spellings(path, self._before.cwd)[-1] for path in written]

    @cached_property
    def _committed(self) -> set[str]:
        return git_changes.by_moves(self._root, self._line, self._before.head, self._after.head)[1]

    @cached_property
    def _in_commits(self) -> set[str]:
        """The blobs that recent commits and all stashes have brought."""
        stashes = git.answer(self._root, "stash", "list", "--format=%H").split()
        options = ("-m", "--root", "--raw", "--no-abbrev", "--no-renames", "--no-show-signature", "--format=")
        log = git.answer(self._root, "log", *options, f"-{COMMITS_SEARCHED}", "--all", *stashes, "--")
        return {blob for line in log.splitlines() if line.startswith(":") for blob in line.split()[2:4]}


def _has(path: str, data: bytes) -> bool:
    found = content_at(path) if system.stamp(path)[:1] == (len(data),) else None
    return found is not None and found.data == data
