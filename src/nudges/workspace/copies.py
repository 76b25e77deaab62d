"""Copies of the files that a program is given, so that one which is cut short loses nothing."""

import os
import stat
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from nudges.engine.wording import some_of
from nudges.projects.project import Project
from nudges.system import fs
from nudges.workspace.files import LARGEST
from nudges.workspace.objects import Content

NAMES_SHOWN = 5


class Copies(NamedTuple):
    contents: dict[str, bytes]  # By real path.

    @staticmethod
    def of(paths: Iterable[str]) -> "Copies":
        return Copies({path: content for path in paths if (content := content_of(path)) is not None})

    def only(self, paths: Iterable[str]) -> "Copies":
        return Copies({path: self.contents[path] for path in paths if path in self.contents})

    def changed(self) -> list[str]:
        return [path for path, content in self.contents.items() if content_of(path) != content]

    def emptied(self) -> list[str]:
        return [path for path in self.changed() if content_of(path) == b""]

    def half_written(self) -> list[str]:
        """A file that has only grown is more likely to have been saved by the person."""
        return [
            path for path in self.changed() if not _has_grown(self.contents[path], content_of(path) or b"")
        ]

    def repair(self, damaged: Sequence[str], project: Project) -> str:
        """Put these files back, and keep the copies of others that have changed. Returns what to say."""
        others = [path for path in self.changed() if path not in damaged]
        return ". ".join(filter(None, (self.put_back(damaged, project), self._offer(others, project))))

    def put_back(self, paths: Sequence[str], project: Project) -> str:
        """What is overwritten is kept, since the person may have saved it. Returns what to tell the user."""
        if not paths:
            return ""
        kept = ""
        try:
            for path in paths:
                if content := content_of(path):
                    _keep({path: content}, project)
                    kept = ". `nudges undo PATH` brings back what was there instead"
                with open(path, "wb") as file:
                    file.write(self.contents[path])
        except OSError as error:
            return f"{_listing(paths, project)} could not be put back ({error.strerror})"
        return f"The earlier content of {_listing(paths, project)} was put back{kept}"

    def _offer(self, paths: Sequence[str], project: Project) -> str:
        if not paths:
            return ""
        try:
            _keep(self.only(paths).contents, project)
        except OSError as error:
            return f"The earlier content of {_listing(paths, project)} could not be kept ({error.strerror})"
        return f"If {_listing(paths, project)} is damaged, `nudges undo PATH` brings back the earlier content"


def content_of(path: str) -> bytes | None:
    """None unless there is a plain file that is small enough to keep."""
    try:
        if not fs.isfile(path) or os.stat(path).st_size > LARGEST:
            return None
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return None


def _has_grown(old: bytes, new: bytes) -> bool:
    last_line = old.rstrip().rpartition(b"\n")[2]
    return len(new) >= len(old) and last_line in new


def _keep(contents: Mapping[str, bytes], project: Project) -> None:
    from nudges.workspace import undo  # noqa: PLC0415 - Few hooks get here.

    for path, data in contents.items():
        losses = undo.Losses(project.snapshot_owner(path))
        mode = os.stat(path).st_mode if fs.exists(path) else stat.S_IFREG | 0o644
        losses.keep(undo.OVERWRITTEN, {fs.relpath(path, losses.root): Content(data, mode)})


def _listing(paths: Sequence[str], project: Project) -> str:
    return some_of([project.label(path) for path in paths], NAMES_SHOWN)
