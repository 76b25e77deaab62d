"""Reading the project's files as text."""

from __future__ import annotations

import codecs
import os

from nudges.core.facts import Unavailable
from nudges.core.matching.edits import is_binary, unix
from nudges.project import within

LARGEST = 32 << 20


def decode(data: bytes) -> str:
    """Never fails, and no two contents that differ in more than their line ends give one text."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        try:
            return unix(data.decode("utf-16"))
        except UnicodeDecodeError:
            pass
    return unix(data.removeprefix(codecs.BOM_UTF8).decode("utf-8", "surrogateescape"))


def read(path: str) -> str | None:
    """None unless there is a plain file to read. One that is too large is known by its size and time."""
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            status = os.fstat(file.fileno())
            return (
                decode(file.read())
                if status.st_size <= LARGEST
                else f"\0{status.st_size} {status.st_mtime_ns}"
            )
    except OSError:
        return None


def read_inside(root: str, name: str) -> str:
    """A text file of the project itself. A cloned repository must not get another one shown to the model."""
    top, path = os.path.realpath(root), os.path.realpath(os.path.join(root, name))
    if not within(path, top) or ".git" in os.path.relpath(path, top).lower().split("/"):
        raise Unavailable(f"{name} leads out of the project. Name a file inside it")
    text = read(path)
    if text is None:
        raise Unavailable(f"{name} does not exist or cannot be read. Restore it, or name another file")
    if is_binary(text):
        raise Unavailable(f"{name} is not a text file. Name one that is")
    return text


def stamp(path: str) -> tuple[int, ...]:
    """Its size, times and inode; nothing for a file that is absent."""
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
