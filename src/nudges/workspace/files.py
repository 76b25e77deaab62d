"""Reading the project's files as text."""

from __future__ import annotations

import codecs
import os

from nudges.core.matching.edits import unix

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
