"""A rule's program and an agent never write one file at the same time.

A formatter reads a file and later writes all of it, so an edit in between would be lost. Therefore such a
program has the checkout's lock while it runs, and an edit of its files waits for that lock. In turn, the
program waits a moment for edits that are past their hook and have not landed yet.
"""

import marshal
import os
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress

from nudges import system
from nudges.engine.facts import Unavailable
from nudges.front.paths import spellings
from nudges.model.event import Event
from nudges.model.fingerprint import fingerprint
from nudges.projects.project import Project
from nudges.system import folders, fs, native
from nudges.workspace.copies import Copies, content_of

# Seconds that an edit is given to land. One that takes longer was refused, or waits for the person.
TIME_TO_LAND = 2.0
PAUSE = 0.02
# The times that an edit's marker is given once the edit has been made, or is no longer waited for.
LANDED, OVERDUE = 0, 1


@contextmanager
def exclusive(
    project: Project, paths: Sequence[str], shown: Sequence[str], *, may_write_others: bool, deadline: float
) -> Iterator[Copies]:
    """For a program that may write the files at these real paths. Gives copies of them.

    At the paths in `shown` it is to see other content, so edits of those wait too.
    """
    release = native.lock(project.lock_folder, deadline - time.monotonic())
    if not release:
        raise Unavailable("another rule's program was still running when the agent gave up on the hook")
    awaited = None if may_write_others else [*paths, *shown]
    try:
        _record(project, awaited, Copies({}))
        pending = _wait_for_edits([*paths, *shown])
        copies = Copies.of(paths)
        _record(project, awaited, copies)
        yield copies
        for path in copies.only(pending).changed():
            for marker in pending[path]:
                with suppress(OSError):
                    folders.write_whole(marker, _checksum(path))
                    os.utime(marker, (OVERDUE, OVERDUE))
    finally:
        folders.discard(project.program_file)
        release()


def wait_for_program(project: Project, paths: Collection[str] | None, deadline: Callable[[], float]) -> bool:
    """Whether no program is writing these real paths any more. None stands for any file."""
    record = _read_record(project)
    if record is None:
        return True
    awaited, _ = record
    if paths is not None and awaited is not None and not set(awaited).intersection(paths):
        return True
    release = native.lock(project.lock_folder, deadline() - time.monotonic())
    if release:
        release()
    return release is not None


def recover(project: Project) -> list[str]:
    """Deal with the files of a program whose hook was killed outright. Returns what to tell the user."""
    told = []
    if fs.exists(project.aside_dir):
        from nudges.workspace import aside  # noqa: PLC0415 - Few hooks get here.

        told = aside.recover(project)
    return told + _repair(project)


def _repair(project: Project) -> list[str]:
    if not fs.exists(project.program_file):
        return []
    release = native.lock(project.lock_folder, 0)
    if not release:  # The program is still running.
        return []
    try:
        _, copies = _read_record(project) or (None, Copies({}))
        folders.discard(project.program_file)
        # The person may have gone on working since, so only a file that is empty is put back.
        done = copies.repair(copies.emptied(), project)
        return [f"a hook was killed while a rule's program ran. {done}."] if done else []
    finally:
        release()


def announce_edit(event: Event) -> None:
    for marker in _markers_of(event).values():
        with suppress(OSError):  # A program may then not wait for it.
            folders.write_whole(marker, b"")


def finish_edit(event: Event, projects: Sequence[Project], deadline: Callable[[], float]) -> list[str]:
    """The files where a program that could not wait for this edit has had the last word."""
    markers = {path: marker for path, marker in _markers_of(event).items() if fs.exists(marker)}
    if not markers:
        return []
    for marker in markers.values():
        with suppress(OSError):
            os.utime(marker, (LANDED, LANDED))
    for project in projects:
        wait_for_program(project, markers, deadline)
    overwritten = []
    for path, marker in markers.items():
        if (left := content_of(marker)) and left == _checksum(path):
            overwritten.append(path)
        folders.discard(marker)
    return overwritten


def tidy(before: float) -> None:
    folders.sweep(_edits_folder(), before)


def _wait_for_edits(paths: Sequence[str]) -> dict[str, list[str]]:
    """By path, the markers of the edits that have still not landed."""
    by_prefix = {fingerprint(path): path for path in paths}
    while True:
        pending: dict[str, list[str]] = {}
        is_awaited = False
        with suppress(OSError):
            for name in os.listdir(_edits_folder()):
                marker, path = fs.join(_edits_folder(), name), by_prefix.get(name.partition("-")[0])
                if path and (stamp := system.stamp(marker)) and stamp[1] != LANDED:
                    pending.setdefault(path, []).append(marker)
                    is_awaited |= abs(time.time() - stamp[1] / 1e9) < TIME_TO_LAND
        if not is_awaited:
            return pending
        time.sleep(PAUSE)


def _markers_of(event: Event) -> dict[str, str]:
    """By real path, a file that is there from an edit's first hook to its second."""
    call = fingerprint(event.session, event.subagent_id, repr(event.edits))
    paths = (spellings(edit.path, event.cwd)[-1] for edit in event.edits)
    return {path: fs.join(_edits_folder(), f"{fingerprint(path)}-{call}") for path in paths}


def _edits_folder() -> str:
    return fs.join(system.xdg("CACHE"), "edits")


def _checksum(path: str) -> bytes:
    return fingerprint(repr(content_of(path))).encode()


def _record(project: Project, awaited: list[str] | None, copies: Copies) -> None:
    with suppress(OSError):  # Edits then do not wait, and the copies are only in memory.
        folders.write_whole(project.program_file, marshal.dumps((awaited, copies.contents)))


def _read_record(project: Project) -> tuple[list[str] | None, Copies] | None:
    try:
        with open(project.program_file, "rb") as file:
            awaited, contents = marshal.load(file)
    except (OSError, ValueError, EOFError, TypeError):
        return None
    return awaited, Copies(contents)
