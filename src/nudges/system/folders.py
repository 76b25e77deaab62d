"""Writing safely in the person's own folders."""

import glob
import os
from collections.abc import Iterable
from contextlib import suppress

from nudges import system
from nudges.system import fs, native


def require_own(path: str) -> None:
    """Through a link, or in another user's file, someone else would choose what we read and overwrite."""
    if fs.islink(path):
        raise PermissionError(f"{path} is a symbolic link")
    if fs.exists(path) and not system.is_own(os.stat(path)):
        raise PermissionError(f"{path} belongs to another user")


def private(folder: str) -> str:
    """The folder, closed to other users. So are all that have to be made for it."""
    if not fs.isdir(folder) and not fs.isdir(parent := fs.dirname(folder)) and parent != folder:
        private(parent)
    os.makedirs(folder, 0o700, exist_ok=True)
    require_own(folder)
    return folder


def write_whole(path: str, data: bytes) -> None:
    """For a file of ours, in a folder that is made if need be."""
    private(fs.dirname(path))
    replace_file(path, data, f"{path}.{os.getpid()}.tmp")


def replace_file(
    path: str,
    data: bytes,
    draft: str,
    mode: int = 0o600,
    *,
    is_precious: bool = False,
    is_exact: bool = False,
) -> None:
    """A reader sees the old file or the new one, even if we are killed halfway.

    A precious file keeps its owner and permissions, and reaches the disk before it replaces the old one.
    With `is_exact`, the file gets that mode whatever the umask is.
    """
    discard(draft)
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL | system.BINARY, mode), "wb") as file:
            if is_precious and fs.exists(path):
                native.copy_access(path, draft)
            if is_exact:
                os.chmod(draft, mode)
            file.write(data)
            if is_precious:
                file.flush()
                os.fsync(file.fileno())
        system.replace(draft, path)
    finally:
        discard(draft)


def discard(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)


def sweep(folder: str, before: float) -> None:
    """Remove the files in the folder that were last written before that time."""
    try:
        for entry in os.scandir(folder):
            if entry.stat(follow_symlinks=False).st_mtime < before:
                discard(entry.path)
    except OSError:
        pass


def sweep_folders(parent: str, before: float) -> None:
    """Remove the folders in there, with their files, in which nothing was written since that time."""
    with suppress(OSError):
        for entry in os.scandir(parent):
            if entry.is_dir(follow_symlinks=False) and entry.stat().st_mtime < before:
                sweep(entry.path, before)
                with suppress(OSError):
                    os.rmdir(entry.path)


def newest_first(folder: str) -> list[str]:
    """The paths of the files in one of our folders, without the drafts of `write_whole`."""
    try:
        paths = [fs.join(folder, name) for name in os.listdir(folder) if not name.endswith(".tmp")]
    except OSError:
        return []
    return sorted(paths, key=lambda path: system.stamp(path)[1:2], reverse=True)


def files_in(folders: Iterable[str], wildcard: str) -> list[str]:
    """Folder by folder, and in each by name."""
    found = (sorted(glob.glob(f"{glob.escape(folder)}/{wildcard}")) for folder in folders)
    return [fs.normpath(path) for paths in found for path in paths]
