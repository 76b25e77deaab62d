"""Showing a program other content than the work tree has, and then bringing the work tree's own back.

A file is moved aside whole, so bringing it back needs no room on the disk. A record of what is to be done is
written first. So whenever the process is killed, the next one can finish from what it finds.
"""

import json
import os
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from nudges.engine.facts import COPY_MARK, Shown
from nudges.engine.wording import some_of
from nudges.projects.project import Project, small_text
from nudges.system import folders, fs, native
from nudges.workspace import placing, undo
from nudges.workspace.objects import Content, content_at, key_of

RECORD = "record.json"
NAMES_SHOWN = 5
TIME_TO_BEGIN = 60  # Seconds after which a folder that still has no record is nobody's.


class Entry(NamedTuple):
    name: str  # From the root.
    key: str  # Of what is shown. It is empty if that is no file.
    had_file: bool
    made_folders: int  # So many of those above it were not there.


@contextmanager
def showing(project: Project, files: Sequence[Shown], displaced: list[str]) -> Iterator[None]:
    """Raises OSError if that cannot be done. `displaced` gets the paths that were written meanwhile."""
    root = project.lock_folder
    entries = [_entry(root, file) for file in files]
    folder = folders.private(fs.join(project.aside_dir, f"{time.time_ns()}-{os.getpid()}"))
    release = native.lock(folder, TIME_TO_BEGIN)
    try:
        record = fs.join(folder, RECORD)
        folders.replace_file(record, json.dumps(entries).encode(), f"{record}.tmp", is_precious=True)
        for number, (entry, file) in enumerate(zip(entries, files, strict=True)):
            if entry.had_file:
                shutil.move(file.path, fs.join(folder, str(number)))
            if file.data is not None:
                placing.put(root, entry.name, Content(file.data, file.mode))
        yield
    finally:
        try:
            displaced += (
                fs.join(root, name) for name in _bring_back(project, folder, entries, was_killed=False)
            )
        finally:
            if release:
                release()


def recover(project: Project) -> list[str]:
    """Finish for the processes that were killed. Returns what to tell the user."""
    told = []
    for folder in folders.newest_first(project.aside_dir):
        try:
            if release := native.lock(folder, 0):
                try:
                    told += _recover(project, folder)
                finally:
                    release()
        except FileNotFoundError:
            continue  # Another process has finished it.
        except (OSError, ValueError, TypeError) as error:
            cause = getattr(error, "strerror", error)
            told.append(
                f"uncommitted changes are still set aside in {folder}, and cannot be put back: {cause}."
            )
    with suppress(OSError):
        os.rmdir(project.aside_dir)
    return told


def _recover(project: Project, folder: str) -> list[str]:
    record = small_text(fs.join(folder, RECORD))
    if not record and time.time() - os.stat(folder).st_mtime < TIME_TO_BEGIN:
        return []
    entries = [Entry(*fields) for fields in json.loads(record or "[]")]
    changed = _bring_back(project, folder, entries, was_killed=True)
    back = [entry.name for entry in entries if entry.had_file and entry.name not in changed]
    start = "a hook was killed while uncommitted changes were set aside."
    told = [f"{start} They are back in {some_of(back, NAMES_SHOWN)}."] if back else []
    if changed:
        names = some_of(changed, NAMES_SHOWN)
        told.append(f"{start} Since then {names} has changed. `nudges undo` brings back what was set aside.")
    return told


def _entry(root: str, file: Shown) -> Entry:
    name = fs.relpath(file.path, root)
    folder, missing = fs.dirname(placing.path_of(root, name)), 0
    while not fs.lexists(folder):
        folder, missing = fs.dirname(folder), missing + 1
    return Entry(name, "" if file.data is None else key_of(file.data), fs.lexists(file.path), missing)


def _bring_back(project: Project, folder: str, entries: Sequence[Entry], *, was_killed: bool) -> list[str]:
    """Returns the names of the files that had been written meanwhile. Both of their contents are kept.

    After a kill the person may have gone on working, so then such a file stays as it is.
    """
    root, losses, written = project.lock_folder, undo.Losses(project), []
    for number, entry in reversed(list(enumerate(entries))):
        path, saved = placing.path_of(root, entry.name), fs.join(folder, str(number))
        folders.discard(placing.draft_of(path))
        if entry.had_file and not fs.lexists(saved):  # It has not been moved yet, or is back already.
            continue
        now = content_at(path)
        if now and now.data and key_of(now.data) != entry.key and COPY_MARK not in entry.name:
            if was_killed:
                if (own := content_at(saved)) and own.data != now.data:
                    losses.keep(undo.LOST, {entry.name: own})
                    written.append(entry.name)
                continue
            losses.keep(undo.OVERWRITTEN, {entry.name: now})
            written.append(entry.name)
        folders.discard(path)
        if entry.had_file:
            os.makedirs(fs.dirname(path), exist_ok=True)
            shutil.move(saved, path)
            if not fs.islink(path):
                os.utime(path)  # A build must not take what it has made of the other content for current.
        for _ in range(entry.made_folders):
            with suppress(OSError):
                os.rmdir(path := fs.dirname(path))
    shutil.rmtree(folder)
    with suppress(OSError):
        os.rmdir(project.aside_dir)
    return written
