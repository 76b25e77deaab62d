"""A checkout at one moment. Git knows what is in a clean file, so a snapshot keeps only the dirty ones.

Nothing here touches the repository, and the bytes are kept as they are, with none of Git's filters.
"""

import marshal
import stat
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from nudges import system
from nudges.engine.facts import UNKNOWN, Unavailable
from nudges.model.fingerprint import digest, fingerprint
from nudges.projects.project import Project
from nudges.system import folders, fs
from nudges.workspace import files, git
from nudges.workspace.objects import Objects, content_at

LARGEST_FILE = 5 << 20
ROOM = 250 << 20  # Bytes that one snapshot may keep.
SECONDS = 10.0  # For storing what is new in it.

# What the agent may do after a snapshot: anything, write from a command in the background, or nothing.
IN_TURN, IN_BACKGROUND, IDLE = "turn", "background", "idle"


class Dirty(NamedTuple):
    """A file that differs from HEAD."""

    stamp: tuple[int, ...]
    key: str = ""  # Of its content. It is empty if that is not kept.
    mode: int = 0
    digest: str = UNKNOWN

    @property
    def size(self) -> int:
        return self.stamp[0] if self.stamp else 0


class Snapshot(NamedTuple):
    at: int  # In nanoseconds.
    cwd: str
    branch: str | None
    head: str
    dirty: dict[str, Dirty]
    staged: Mapping[str, str] = {}  # The blobs in the index that are not HEAD's.
    phase: str = IN_TURN
    session: str = ""  # Its fingerprint.

    def packed(self) -> dict[str, Any]:
        return self._asdict() | {"dirty": {name: tuple(file) for name, file in self.dirty.items()}}

    @staticmethod
    def unpacked(fields: dict[str, Any]) -> "Snapshot":
        dirty = {name: Dirty(*file) for name, file in fields["dirty"].items()}
        return Snapshot(**fields)._replace(dirty=dirty)


class Taken(NamedTuple):
    snapshot: Snapshot
    status: bytes  # What `git.STATUS` printed,
    entries: dict[str, git.FileStatus]  # and the files in that.
    fault: str  # What the snapshot lacks, apart from files that are too large.


class Snapshots:
    """Those of one checkout. The last one of each session is stored."""

    def __init__(self, checkout: str, session: str = "", *, keeps_content: bool = True) -> None:
        self._root = checkout
        self._keeps_content = keeps_content
        project = Project.at(checkout)
        self._objects = Objects(project)
        self.folder = fs.join(project.snapshots_dir, "sessions")
        self._session = fingerprint(session)
        self._file = fs.join(self.folder, self._session)

    def last(self) -> Snapshot | None:
        """The session's own. For its first, that of any other session will do, as if it had been idle."""
        if own := read(self._file):
            return own
        newest = self.newest()
        return newest and newest._replace(phase=IDLE)

    def newest(self) -> Snapshot | None:
        return next(filter(None, map(read, folders.newest_first(self.folder))), None)

    def save(self, snapshot: Snapshot) -> None:
        try:
            folders.write_whole(self._file, marshal.dumps(snapshot.packed()))
        except OSError as error:
            raise unsaved(error) from None

    def take(self, cwd: str, last: Snapshot | None, needs_digest: Callable[[str], bool]) -> Taken:
        """Only the files that have changed since the `last` one are read.

        `needs_digest` says whether a file whose content is not kept has to be read all the same.
        """
        at, status = time.time_ns(), git.git(self._root, *git.STATUS)
        head, entries = git.parse_status(status)
        known, dirty = last.dirty if last else {}, {}
        for name in entries:
            stamp, file = system.stamp(f"{self._root}/{name}"), known.get(name)
            # A link that leads nowhere has no stamp either.
            is_same = file and stamp and file.stamp == stamp and (self._keeps_content or not file.key)
            dirty[name] = file if file and is_same else Dirty(stamp)
        deadline = time.monotonic() + SECONDS
        fault = self._keep(dirty, deadline) if self._keeps_content else ""
        for name, file in dirty.items():
            if file.digest == UNKNOWN and time.monotonic() < deadline and needs_digest(name):
                dirty[name] = file._replace(digest=digest(files.read(f"{self._root}/{name}", exact=True)))
        staged = {name: entry.staged for name, entry in entries.items() if entry.staged != entry.committed}
        snapshot = Snapshot(at, cwd, git.branch(self._root), head, dirty, staged, session=self._session)
        return Taken(snapshot, status, entries, fault)

    def _keep(self, dirty: dict[str, Dirty], deadline: float) -> str:
        """Store the contents that are new, and add their keys. Returns the fault, if there is one."""
        room = ROOM - sum(file.size for file in dirty.values() if file.key)
        new = [name for name, file in dirty.items() if not file.key and file.size <= LARGEST_FILE]
        # A person's draft is seldom as deep as the files of a dependency that nobody has ignored.
        new.sort(key=lambda name: (name.count("/"), dirty[name].size))
        cause = ""
        for name in new:
            file = dirty[name]
            if file.size > room or time.monotonic() > deadline:
                cause = cause or "there are too many. Have Git ignore some"
            elif content := content_at(f"{self._root}/{name}"):
                is_link = stat.S_ISLNK(content.mode)
                file = file._replace(
                    mode=content.mode, digest=UNKNOWN if is_link else digest_of(content.data)
                )
                try:
                    file, room = file._replace(key=self._objects.keep(content.data)), room - file.size
                except OSError as error:
                    cause = error.strerror or str(error)
                dirty[name] = file
            elif not file.stamp:
                dirty[name] = file._replace(digest=digest(None))
        return (
            cause and f"the snapshot lacks uncommitted files, which `nudges undo` cannot bring back: {cause}."
        )


def read(path: str) -> Snapshot | None:
    with suppress(OSError, ValueError, EOFError, TypeError, LookupError), open(path, "rb") as file:
        return Snapshot.unpacked(marshal.loads(file.read()))
    return None


def unsaved(error: OSError) -> Unavailable:
    return Unavailable(f"its snapshot cannot be saved ({error.strerror or error})")


def digest_of(data: bytes) -> str:
    return digest(files.text_of(data))


def vanished(before: Snapshot, after: Snapshot) -> list[str]:
    """The files whose uncommitted content may no longer be in them."""
    return [
        name
        for name, file in before.dirty.items()
        if (file.stamp or file.key) and after.dirty.get(name, Dirty(()))[:2] != file[:2]
    ]
