"""Reading the project's files as text."""

import codecs
import os
from hashlib import blake2b
from io import BytesIO
from typing import IO

from nudges import system
from nudges.engine.facts import UNREAD, Unavailable
from nudges.engine.matching.edits import is_binary, unix
from nudges.front.paths import within
from nudges.system import fs

LARGEST = 32 << 20
LARGEST_IN_A_HOOK = 24 << 20  # It is held about four times over: old and new, each also in lower case.
LARGEST_UNICODE = 6 << 20  # One character outside ASCII can make each of the others take four bytes.
SMALL = 2 << 20
HEAD = 8000  # Bytes that tell a binary file.


def decode(data: bytes) -> str:
    """Never fails, and no two contents that differ in more than their line ends give one text."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        try:
            return unix(data.decode("utf-16"))
        except UnicodeDecodeError:
            pass
    return unix(data.removeprefix(codecs.BOM_UTF8).decode("utf-8", "surrogateescape"))


def read(path: str, *, exact: bool = False) -> str | None:
    """None unless there is a plain file. A large binary, or too long a text, goes by its size and time."""
    if not fs.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            status = os.fstat(file.fileno())
            return from_stream(file, status.st_size, str(status.st_mtime_ns), exact=exact)
    except OSError:
        return None


def from_stream(
    stream: IO[bytes], size: int, version: str, largest: int = LARGEST_IN_A_HOOK, *, exact: bool = False
) -> str:
    """The next `size` bytes as text, or else a stand-in. `version` tells it from others of that size.

    With `exact`, the stand-in for a binary file is the same wherever and whenever it has this content.
    """
    data = stream.read(min(size, HEAD))
    if size > SMALL and is_binary(decode(data)):
        if exact and size <= largest:
            version = _checksum(data, stream, size)
        return f"\0binary {size} {version}"
    if size <= largest:
        data += stream.read(size - len(data))
        if size <= LARGEST_UNICODE or largest > LARGEST_IN_A_HOOK or data.isascii():
            return decode(data)
    return f"{UNREAD}{size} {version}"


def text_of(data: bytes) -> str:
    """As `read` gives a file that has these bytes."""
    return from_stream(BytesIO(data), len(data), "", exact=True)


def is_small(path: str) -> bool:
    """A file that is absent is small too."""
    try:
        return os.stat(path).st_size <= SMALL
    except OSError:
        return True


def is_large_binary(path: str) -> bool:
    try:
        with open(os.open(path, system.READING), "rb") as file:
            return os.fstat(file.fileno()).st_size > SMALL and is_binary(decode(file.read(HEAD)))
    except OSError:
        return False


def read_inside(root: str, name: str) -> str:
    """A text file of the project itself. A cloned repository must not get another one shown to the model."""
    top, path = fs.realpath(root), fs.realpath(fs.join(root, name))
    if not within(path, top) or ".git" in fs.relpath(path, top).lower().split("/"):
        raise Unavailable(f"{name} leads out of the project. Name a file inside it")
    text = read(path)
    if text is None:
        raise Unavailable(f"{name} does not exist or cannot be read. Restore it, or name another file")
    if is_binary(text):
        raise Unavailable(f"{name} is not a text file. Name one that is")
    return text


def _checksum(start: bytes, rest: IO[bytes], size: int) -> str:
    state, left = blake2b(start, digest_size=16), size - len(start)
    while left and (chunk := rest.read(min(left, 1 << 20))):
        state.update(chunk)
        left -= len(chunk)
    return state.hexdigest()
