"""Compiled rules, kept outside the work tree so that a hook parses no YAML.

The key is the rule files' own bytes, so no change is too quick to be seen. Each rule and each bucket of the
prefilter is packed by itself, and unpacked only when an event needs it.
"""

from __future__ import annotations

import marshal
import os
import sys

import nudges
from nudges import folders
from nudges.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

    from nudges.core.prefilter import Entry
    from nudges.core.rule import Rule
    from nudges.project import Project

LARGEST_FILE = 2 << 20
CHECKSUM_SIZE = 8


class Rulebook(Record):
    packed: tuple[bytes, ...] = ()
    buckets: Mapping[str, bytes] = {}
    problems: tuple[tuple[str, str], ...] = ()  # Each one's text, and the rule that it is about.

    def bucket(self, name: str) -> list[Entry]:
        return marshal.loads(self.buckets[name]) if name in self.buckets else []

    def rules(self, positions: Iterable[int]) -> list[Rule]:
        from nudges.config.packing import unpack

        return [unpack(self.packed[position]) for position in positions]


def rulebook(project: Project) -> Rulebook:
    if not project.sources:
        return Rulebook()
    contents = read_sources(project)
    key = (_build(), project.root, contents)
    stored_key, book, last_good = _stored(project)
    if stored_key == key:
        return Rulebook(*book)
    from nudges.config.packing import compile_book

    book, last_good = compile_book(project, contents, last_good)
    data = marshal.dumps((key, book, last_good))
    try:
        folders.write_whole(_path(project), _checksum(data) + data)
    except OSError:
        pass  # Slower next time, and no less right.
    return Rulebook(*book)


def last_good(project: Project) -> dict[str, bytes]:
    """By path, what each rule file held when it last parsed."""
    return _stored(project)[2]


def read_sources(project: Project) -> dict[str, bytes | str]:
    """By path, each rule file's bytes, or why it could not be read."""
    contents: dict[str, bytes | str] = {}
    for source in project.sources:
        if source.text is not None:
            contents[source.path] = source.text.encode()
            continue
        try:
            # Without blocking, in case it is a pipe.
            with open(os.open(source.path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
                size = min(os.fstat(file.fileno()).st_size, LARGEST_FILE)
                contents[source.path] = file.read(size + 1) or b""
        except FileNotFoundError:
            contents[source.path] = b""
        except OSError as error:
            contents[source.path] = error.strerror or "unreadable"
    return contents


def _build() -> tuple[str, int, int]:
    # The time tells apart two installs of one version, as from a Git URL.
    return nudges.__version__, sys.hexversion, os.stat(nudges.__file__).st_mtime_ns


def _checksum(data: bytes) -> bytes:
    """The hash that guards .pyc files. In its private form it is the only one that needs no slow import."""
    try:
        from _imp import source_hash

        if len(checksum := source_hash(0, data)) == CHECKSUM_SIZE:
            return checksum
    except (ImportError, TypeError):
        pass
    import hashlib

    return hashlib.sha256(data).digest()[:CHECKSUM_SIZE]


def _path(project: Project) -> str:
    # A harness that brings rules of its own must not push out the others' cache on every call.
    brought = (source.reader for source in project.sources if source.text is not None)
    return os.path.join(project.cache_dir, "-".join(("rules", *brought)))


def _stored(project: Project) -> tuple[object, tuple[Any, ...], dict[str, bytes]]:
    try:
        with open(_path(project), "rb") as file:
            checksum, data = file.read(CHECKSUM_SIZE), file.read()
            if folders.is_own(os.fstat(file.fileno())) and checksum == _checksum(data):
                key, book, good = marshal.loads(data)
                return key, book, good
    except (OSError, ValueError, EOFError, TypeError):
        pass
    return None, (), {}
