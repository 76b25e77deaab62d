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
from nudges.project import ancestors
from nudges.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

    from nudges.core.prefilter import Entry
    from nudges.core.rule import Rule
    from nudges.project import Project

    # By path, each rule file's bytes, or why it could not be read.
    Contents = dict[str, bytes | str]

LARGEST_FILE = 2 << 20
CHECKSUM_SIZE = 8


class Rulebook(Record):
    packed: tuple[bytes, ...] = ()
    buckets: Mapping[str, bytes] = {}
    problems: tuple[tuple[str, str], ...] = ()  # Each one's text, and the rule that it is about.

    def bucket(self, name: str) -> list[Entry]:
        return marshal.loads(self.buckets[name]) if name in self.buckets else []

    def rules(self, positions: Iterable[int]) -> list[Rule]:
        return [_revived(marshal.loads(self.packed[position])) for position in positions]


def current(project: Project) -> Rulebook | None:
    """None if the rule files have changed, and have to be compiled again."""
    if not project.sources:
        return Rulebook()
    key, book, _ = _stored(_path(project))
    return Rulebook(*book) if key == _key(project, read_sources(project)) else None


def save(project: Project, contents: Contents, book: Rulebook, good: dict[str, bytes]) -> None:
    """`book` was compiled from `contents`, and `good` are now the last good ones."""
    _forget_deleted_in(project)
    fields = book.packed, book.buckets, book.problems
    _write(_path(project), (_key(project, contents), fields, good))


def forget_deleted(project: Project, cwd: str) -> None:
    """The last good rules of a file that is gone must not return with a new file that does not parse.

    Saving sees to that, unless the file was the project's last: then its folder is no project any more.
    """
    if all(source.personal for source in project.sources):
        for folder in ancestors(cwd):
            if folder != project.root or not project.sources:
                _forget_deleted_in(project.replace(root=folder))


def _forget_deleted_in(project: Project) -> None:
    try:
        names = [name for name in os.listdir(project.cache_dir) if name.startswith("rules")]
    except OSError:
        return
    for path in (os.path.join(project.cache_dir, name) for name in names):
        good = _stored(path)[2]
        # A source that is no file has a label for its path.
        kept = {file: data for file, data in good.items() if not os.path.isabs(file) or os.path.exists(file)}
        if kept != good:
            _write(path, (None, (), kept))


def pack(rule: Rule) -> bytes:
    return marshal.dumps(_plain(rule.replace(examples=())))


def last_good(project: Project) -> dict[str, bytes]:
    """By path, what was in each rule file when it last parsed."""
    return _stored(_path(project))[2]


def read_sources(project: Project) -> Contents:
    contents: Contents = {}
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


def _plain(value: Any) -> Any:
    """As `marshal` can store it: a record becomes a list, which nothing in a rule is otherwise."""
    if isinstance(value, Record):
        kind = type(value)
        fields = {
            name: _plain(field) for name, field in vars(value).items() if not _is_default(kind, name, field)
        }
        return [kind.__module__, kind.__name__, fields]
    return tuple(map(_plain, value)) if isinstance(value, tuple) else value


def _is_default(kind: type, name: str, field: object) -> bool:
    """Most of a rule's fields are, and leaving them out makes it quicker to unpack."""
    return hasattr(kind, name) and repr(field) == repr(getattr(kind, name))


def _revived(value: Any) -> Any:
    if isinstance(value, list):
        module, name, fields = value
        record = getattr(__import__(module, fromlist=[name]), name)
        return record(**{field: _revived(inner) for field, inner in fields.items()})
    return tuple(map(_revived, value)) if isinstance(value, tuple) else value


def _key(project: Project, contents: Contents) -> tuple[Any, ...]:
    # The time tells apart two installs of one version, as from a Git URL.
    build = nudges.__version__, sys.hexversion, os.stat(nudges.__file__).st_mtime_ns
    return build, project.root, contents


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


def _write(path: str, stored: tuple[Any, ...]) -> None:
    data = marshal.dumps(stored)
    try:
        folders.write_whole(path, _checksum(data) + data)
    except OSError:
        pass  # Slower next time, and no less right.


def _stored(path: str) -> tuple[object, tuple[Any, ...], dict[str, bytes]]:
    try:
        with open(path, "rb") as file:
            checksum, data = file.read(CHECKSUM_SIZE), file.read()
            if folders.is_own(os.fstat(file.fileno())) and checksum == _checksum(data):
                key, book, good = marshal.loads(data)
                return key, book, good
    except (OSError, ValueError, EOFError, TypeError):
        pass
    return None, (), {}
