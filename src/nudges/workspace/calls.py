"""The calls that may be changing one checkout, so that each can know of the others. Each is a small file."""

import marshal
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from nudges import system
from nudges.engine.blame import COMMITTED, Call, RecordedEdit
from nudges.engine.facts import UNKNOWN
from nudges.front import changes
from nudges.model.event import Event
from nudges.model.fingerprint import fingerprint
from nudges.projects.project import Project, git_root
from nudges.system import folders, fs

# A call's file begins with its state, and then has its agent and its own id.
RUNNING, LEFT, ENDED = "running", "left", "ended"
# Seconds after which a call or an edit whose end was never seen is taken not to be going on.
LONGEST_CALL, LONGEST_LEFT = 3600, 600
KEPT_ENDED = 60  # Seconds, for a call that is just beginning and has no file yet.


class Baseline(NamedTuple):
    """What the front needs in order to see that a command has changed nothing."""

    argv: list[str]  # Of `git status`.
    status: bytes  # What that printed before the command.
    stamps: dict[str, tuple[int, ...]]  # Of the files that differed from HEAD already.
    running: str  # The file that shows the command to be running.


class Calls:
    def __init__(self, checkout: str, event: Event) -> None:
        self._folder = folder_of(checkout)
        self._session, self._agent = fingerprint(event.session), editor_of(event)
        self._id = fingerprint(checkout, event.call or event.text)

    def begin(self, call: Call, snapshot: dict[str, Any]) -> str:
        """Returns the file that shows the call to be running."""
        self.leave()
        folders.write_whole(self._path(RUNNING), marshal.dumps(call._asdict()) + marshal.dumps(snapshot))
        return self._path(RUNNING)

    def leave(self, *, whole_session: bool = False) -> None:
        """The agent has gone on. Its earlier calls were refused or interrupted, or run in the background."""
        start = f"{RUNNING}-{self._session if whole_session else self._agent}-"
        for name in self._names():
            if name.startswith(start):
                left = LEFT + name.removeprefix(RUNNING)
                _rename(fs.join(self._folder, name), fs.join(self._folder, left))

    def own(self) -> tuple[Call, Any] | None:
        """This call with its snapshot, if its beginning was seen."""
        return _call_and_snapshot(self._path(RUNNING)) or _call_and_snapshot(self._path(LEFT))

    def end(self, call: Call) -> None:
        try:
            if call.changed:
                folders.write_whole(
                    self._path(ENDED, f"{self._id}-{call.ended}"), marshal.dumps(call._asdict())
                )
        except OSError:
            pass  # Another call may then be blamed along with this one.
        for state in (LEFT, RUNNING):
            folders.discard(self._path(state))
        if call.changed:
            self._forget_ended(call.ended)

    def others(self) -> list[Call]:
        """Those that may be going on, and those that have ended lately."""
        now, own = time.time_ns(), (self._path(RUNNING), self._path(LEFT))
        return [
            call
            for path, call in self._all().items()
            if path not in own
            and (call.ended or _age(call.began, now) < (LONGEST_LEFT if call.is_left else LONGEST_CALL))
        ]

    def of_other_sessions(self) -> list[Call]:
        """Those that are running now."""
        now, own = time.time_ns(), fs.join(self._folder, f"{RUNNING}-{self._session}-")
        return [
            call
            for path, call in self._all().items()
            if not (path.startswith(own) or call.ended or call.is_left)
            and _age(call.began, now) < LONGEST_CALL
        ]

    def recorded_edits(self, path: str, since: int) -> list[RecordedEdit]:
        """Another agent's edit from before that time counts too, since it may have waited for approval."""
        claims = (write for write in writes_of(path) if not write.by_command)
        return [
            claim
            for claim in claims
            if claim.at >= since or (claim.editor != self._agent and _age(claim.at, since) < LONGEST_LEFT)
        ]

    def _forget_ended(self, now: int) -> None:
        """Those that ended before any call that is still to be judged began."""
        found = self._all()
        unended = (
            call.began for call in found.values() if not call.ended and _age(call.began, now) < LONGEST_CALL
        )
        needed_from = min(unended, default=now) - KEPT_ENDED * 10**9
        for path, call in found.items():
            if 0 < call.ended < needed_from:
                folders.discard(path)

    def _all(self) -> dict[str, Call]:
        found = {}
        for name in self._names():
            state, path = name.partition("-")[0], fs.join(self._folder, name)
            if state in (RUNNING, LEFT, ENDED) and not name.endswith(".tmp"):
                for fields in _records(path, 1):
                    found[path] = Call(**fields)._replace(is_left=state == LEFT)
        return found

    def _names(self) -> list[str]:
        try:
            return os.listdir(self._folder)
        except OSError:
            return []

    def _path(self, state: str, call: str = "") -> str:
        return fs.join(self._folder, f"{state}-{self._agent}-{call or self._id}")


def record_edit(path: str, made: RecordedEdit) -> None:
    """Record that an edit tool or a formatter writes the file at this real path."""
    if checkout := git_root(fs.dirname(path)):
        record_writes(checkout, path, [made])


def record_writes(checkout: str, path: str, writes: Iterable[RecordedEdit]) -> None:
    with suppress(OSError):  # A command that runs meanwhile may then be blamed.
        for write in writes:
            changes.append(fs.join(edits_folder(checkout), fingerprint(path)), tuple(write))


def writes_of(path: str) -> list[RecordedEdit]:
    """All that are on record for the file at this real path, the oldest first."""
    return [RecordedEdit(*one) for one in _records(_edits_file(path))]


def origins(path: str, digest: str, session: str) -> set[str]:
    """The digests from which the writes of the session with that fingerprint lead to this one."""
    reached = {digest}
    for write in reversed(writes_of(path)):
        if write.after in reached and write.editor.startswith(f"{session}-"):
            reached |= {write.before} - {UNKNOWN}
    return reached


def are_own(digests: set[str]) -> bool:
    """Whether these origins of a content go back to no file at all, or to a committed one."""
    return not digests.isdisjoint(("", COMMITTED))


def snapshots(checkout: str) -> list[Any]:
    """Those from before the calls that may still end."""
    paths = folders.newest_first(folder_of(checkout)) if checkout else []
    found = (_call_and_snapshot(path) for path in paths if fs.basename(path).startswith((RUNNING, LEFT)))
    return [one[1] for one in found if one and _age(one[0].began, time.time_ns()) < LONGEST_CALL]


def edits_folder(checkout: str) -> str:
    """It has a file for each file that was edited, and is made if need be."""
    return folders.private(fs.join(folder_of(checkout), "edits"))


def editor_of(event: Event) -> str:
    return f"{fingerprint(event.session)}-{fingerprint(event.subagent_id)}"


def folder_of(checkout: str) -> str:
    return fs.join(Project.at(checkout).snapshots_dir, "calls")


def tidy(checkout: str, before: float) -> None:
    for folder in (folder_of(checkout), fs.join(folder_of(checkout), "edits")):
        folders.sweep(folder, before)


def _edits_file(path: str) -> str:
    checkout = git_root(fs.dirname(path))
    return checkout and fs.join(folder_of(checkout), "edits", fingerprint(path))


def _call_and_snapshot(path: str) -> tuple[Call, Any] | None:
    found = list(_records(path, 2))
    return (Call(**found[0]), found[1]) if len(found) == 2 else None


def _records(path: str, most: int = sys.maxsize) -> Iterator[Any]:
    """Up to the first that is damaged or still being written."""
    try:
        with open(path, "rb") as file:
            for _ in range(most):
                yield marshal.load(file)
    except (OSError, ValueError, EOFError, TypeError):
        return


def _age(then: int, now: int) -> float:
    return abs(now - then) / 1e9  # The clock may have been set back.


def _rename(old: str, new: str) -> None:
    with suppress(OSError):
        system.replace(old, new)
