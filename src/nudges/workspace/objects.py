"""The contents that snapshots keep. Each is stored once, in a file that is named by its checksum."""

import os
import stat
from contextlib import suppress
from hashlib import blake2b
from typing import NamedTuple

from nudges import system
from nudges.projects.project import Project
from nudges.system import folders, fs


class Content(NamedTuple):
    """A plain file's bytes, or the target of a symbolic link."""

    data: bytes
    mode: int  # As in `st_mode`.


class Objects:
    def __init__(self, project: Project) -> None:
        self.folder = fs.join(project.snapshots_dir, "objects")

    def keep(self, data: bytes) -> str:
        """Returns the key by which it is found again. Raises OSError if it cannot be stored."""
        key = key_of(data)
        path = fs.join(self.folder, key)
        if system.stamp(path)[:1] == (len(data),):
            os.utime(path)  # So that it is not pruned before anything refers to it.
        else:
            folders.write_whole(path, data)
        return key

    def get(self, key: str) -> bytes | None:
        """None if it has been pruned, or is damaged."""
        found = content_at(fs.join(self.folder, key)) if key.isalnum() else None
        return found.data if found and key_of(found.data) == key else None


def key_of(data: bytes) -> str:
    return blake2b(data, digest_size=20).hexdigest()


def content_at(path: str) -> Content | None:
    """None unless there is a link, or a plain file that can be read. A link is not followed."""
    with suppress(OSError):
        mode = os.lstat(path).st_mode
        if stat.S_ISLNK(mode):
            return Content(os.fsencode(os.readlink(path)), mode)
        if stat.S_ISREG(mode):
            with open(os.open(path, system.READING), "rb") as file:
                return Content(file.read(), mode)
    return None
