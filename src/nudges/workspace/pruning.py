"""Removing the snapshots and losses that are too old or too many, and the contents that only those had."""

import os
import time
from collections.abc import Iterator

from nudges import system
from nudges.projects.project import Project, small_text
from nudges.system import folders, fs
from nudges.workspace import calls, earlier, snapshot, undo
from nudges.workspace.objects import Objects
from nudges.workspace.snapshot import Snapshot, Snapshots

KEPT_SECONDS = 7 * 86400
ROOM = 500 << 20
GRACE = 600  # Seconds for which a new content stays although nothing refers to it yet.


def prune(project: Project) -> None:
    objects, now = Objects(project).folder, time.time()
    stamps = {fs.basename(path): system.stamp(path) for path in _paths_in(objects)}
    needed = {key for fields in calls.snapshots(project.git_root) for key in _keys(Snapshot.unpacked(fields))}
    room = ROOM
    for path, keys in _holders(project):
        size = sum(stamps[key][0] for key in keys - needed if stamps.get(key))
        if size > room or _written(system.stamp(path)) < now - KEPT_SECONDS:
            folders.discard(path)
        else:
            needed |= keys
            room -= size
    for key in stamps.keys() - needed:
        if _written(system.stamp(path := fs.join(objects, key))) < now - GRACE:
            folders.discard(path)


def _holders(project: Project) -> Iterator[tuple[str, set[str]]]:
    """The files that refer to contents, each with their keys. Those that matter most come first."""
    sessions = folders.newest_first(Snapshots(project.lock_folder).folder)
    losses = [(path, undo.read(path)) for path in folders.newest_first(undo.Losses(project).folder)]
    losses.sort(key=lambda pair: not (pair[1] and pair[1].kind == undo.LOST))
    for path in sessions[:1]:
        yield path, _keys(snapshot.read(path))
    for path, loss in losses:
        yield path, {key for key, _ in loss.files.values()} if loss else set()
    for path in folders.newest_first(earlier.folder_of(project)):
        yield path, {small_text(path).removeprefix(earlier.OBJECT)}
    for path in sessions[1:]:
        yield path, _keys(snapshot.read(path))


def _keys(taken: Snapshot | None) -> set[str]:
    return {file.key for file in taken.dirty.values()} if taken else set()


def _paths_in(folder: str) -> list[str]:
    return [fs.join(folder, name) for name in os.listdir(folder)] if fs.isdir(folder) else []


def _written(stamp: tuple[int, ...]) -> float:
    return stamp[1] / 1e9 if stamp else 0
