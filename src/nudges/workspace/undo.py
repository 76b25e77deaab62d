"""What `nudges undo` can bring back. Each loss is a small JSON file, which names contents by their keys."""

import json
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import NamedTuple

from nudges.engine.blame import RecordedEdit
from nudges.front.paths import real
from nudges.projects.project import Project
from nudges.system import folders, fs
from nudges.workspace import calls, placing, snapshot
from nudges.workspace.losses import Lost
from nudges.workspace.objects import Content, Objects, content_at
from nudges.workspace.snapshot import Dirty, Snapshot

# The kinds of loss. Only the first is told, and only that is what `nudges undo` by itself restores.
LOST, RESTORED, GONE, OVERWRITTEN = "lost", "restored", "gone", "overwritten"


class Loss(NamedTuple):
    at: int  # In nanoseconds.
    kind: str
    files: dict[str, tuple[str, int]]  # By name, the key of its content and its mode.


class Losses:
    """Those of a checkout, or of a project that is not in Git."""

    def __init__(self, project: Project) -> None:
        self.root = project.lock_folder
        self.folder = fs.join(project.snapshots_dir, "losses")
        self._objects = Objects(project)

    def all(self) -> list[Loss]:
        """The newest first."""
        return sorted(filter(None, map(read, folders.newest_first(self.folder))), key=lambda one: -one.at)

    def add_found(
        self, lost: Lost, before: Snapshot, told: Collection[str], *, is_of_call: bool = False
    ) -> dict[str, Dirty]:
        """Record what was lost since that snapshot. Returns the news among the names to be `told`.

        Like all that writes here, it raises OSError if it cannot.
        """
        if not (lost.others or lost.own):
            return {}
        recent = [loss for loss in self.all() if loss.at >= before.at]
        already_told = _names_and_keys(recent, LOST, RESTORED)
        recorded = already_told | _names_and_keys(recent, GONE)
        # Another hook may have come upon a call's loss before that call had ended.
        old = already_told if is_of_call else recorded
        news = {
            name: file for name, file in lost.others.items() if name in told and (name, file.key) not in old
        }
        rest = {name: file for name, file in (lost.own | lost.others).items() if name not in news}
        for kind, files, known in ((GONE, rest, recorded), (LOST, news, old)):
            kept = {
                name: (one.key, one.mode)
                for name, one in files.items()
                if one.key and (name, one.key) not in known
            }
            if kept:
                self._write(Loss(time.time_ns(), kind, kept))
        return news

    def keep(self, kind: str, files: Mapping[str, Content]) -> None:
        """For content that no snapshot has."""
        kept = {name: (self._objects.keep(one.data), one.mode) for name, one in files.items()}
        self._write(Loss(time.time_ns(), kind, kept))

    def mark_restored(self, loss: Loss) -> None:
        self._write(loss._replace(kind=RESTORED))

    def is_there(self, name: str, key: str, mode: int) -> bool:
        data = self._objects.get(key)
        return data is not None and content_at(fs.join(self.root, name)) == Content(data, mode)

    def restore(self, name: str, key: str, mode: int) -> bool:
        """Returns whether it has overwritten anything. That is saved first, as a loss of its own."""
        path, data = placing.path_of(self.root, name), self._objects.get(key)
        if data is None:
            raise OSError(0, "its content is no longer kept")
        current = content_at(path)
        if current is None and fs.lexists(path):
            raise OSError(0, "what is there now cannot be saved")
        if is_overwritten := bool(current and current.data and current.data != data):
            assert current
            self.keep(OVERWRITTEN, {name: current})
        # If an agent runs this, the file does not become its own work, nor its change to answer for.
        write = RecordedEdit(time.time_ns(), "undo", after=snapshot.digest_of(data), is_done=True)
        calls.record_edit(fs.join(real(fs.dirname(path)), fs.basename(path)), write)
        placing.put(self.root, name, Content(data, mode))
        return is_overwritten

    def _write(self, loss: Loss) -> None:
        data = json.dumps({"version": 1, **loss._asdict()}).encode()
        folders.write_whole(fs.join(self.folder, str(loss.at)), data)


def read(path: str) -> Loss | None:
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError), open(path, "rb") as file:
        fields = json.load(file)
        files = {name: (str(key), int(mode)) for name, (key, mode) in fields["files"].items()}
        return Loss(int(fields["at"]), fields["kind"], files)
    return None


def _names_and_keys(losses: list[Loss], *kinds: str) -> set[tuple[str, str]]:
    return {(name, key) for loss in losses if loss.kind in kinds for name, (key, _) in loss.files.items()}
