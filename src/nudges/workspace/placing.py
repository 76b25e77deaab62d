"""Putting content into the work tree: whole or not at all, and never through a link or outside the root."""

import errno
import os
import stat

from nudges import system
from nudges.engine.facts import COPY_MARK
from nudges.front.paths import short_hash
from nudges.system import folders, fs
from nudges.workspace.objects import Content


def path_of(root: str, name: str) -> str:
    """Raises OSError unless a file can safely have that name."""
    parts, path = name.split("/"), root
    if any(part.lower() in ("", ".", "..", ".git") or fs.basename(part) != part for part in parts):
        raise OSError(errno.EINVAL, "it is not in the work tree")
    for part in parts[:-1]:
        path = fs.join(path, part)
        if fs.lexists(path) and fs.realpath(path) != fs.join(fs.realpath(fs.dirname(path)), part):
            raise OSError(errno.ELOOP, f"{fs.relpath(path, root)} is a symbolic link")
    path = fs.join(path, parts[-1])
    if fs.isdir(path) and not fs.islink(path):
        raise OSError(errno.EISDIR, "a folder has its name")
    return path


def put(root: str, name: str, content: Content) -> None:
    """A link that has the name is replaced, and its target is left alone."""
    path = path_of(root, name)
    draft = draft_of(path)
    os.makedirs(fs.dirname(path), exist_ok=True)
    if stat.S_ISLNK(content.mode):
        folders.discard(draft)
        os.symlink(os.fsdecode(content.data), draft)
        system.replace(draft, path)
    else:
        folders.replace_file(path, content.data, draft, content.mode & 0o777, is_exact=True)


def draft_of(path: str) -> str:
    """It has the same name each time, so that the next attempt removes what a kill has left."""
    return fs.join(fs.dirname(path), f".{short_hash(fs.basename(path))}{COPY_MARK}")
