"""Compiled rules, kept outside the work tree so that a hook parses no YAML.

The key is a checksum of each file that was read, so no change is too quick to be seen.
"""

import hashlib
import marshal
import os
import pickle
import sys
from contextlib import suppress
from typing import Any

import nudges
from nudges import system
from nudges.engine.prefilter import CompiledRules
from nudges.model.rule import Rule
from nudges.projects.project import Project, ancestors
from nudges.system import folders, fs
from nudges.workspace.tree import files_like

# A file's bytes, or why it could not be read. None is a file that does not exist.
Content = bytes | str | None

LARGEST_FILE = 2 << 20
CHECKSUM_SIZE = 8


class Inputs:
    """The files and folders that rules are compiled from. What was found in each becomes the cache's key."""

    def __init__(self, project: Project) -> None:
        self._in_no_file = {one.path: one.text.encode() for one in project.sources if one.text is not None}
        self._contents: dict[str, Content] = {}
        self.listings: dict[str, list[str]] = {}
        self.stamps: dict[str, tuple[int, ...] | None] = {}
        # The stamp of every file and folder, from just before it was read. The front goes by these.
        self.seen: dict[str, tuple[int, ...] | None] = {}
        self.searches: dict[tuple[str, tuple[str, ...], tuple[str, ...]], list[str]] = {}

    def read(self, path: str) -> Content:
        if path not in self._contents:
            if path not in self._in_no_file:
                self.seen[path] = system.settled_stamp(path)
            self._contents[path] = self._in_no_file[path] if path in self._in_no_file else _content(path)
        return self._contents[path]

    def folders_in(self, folder: str) -> list[str]:
        if folder not in self.listings:
            self.seen[folder] = system.settled_stamp(folder)
            try:
                self.listings[folder] = sorted(entry.name for entry in os.scandir(folder) if entry.is_dir())
            except OSError:
                self.listings[folder] = []
        return self.listings[folder]

    def read_while_unchanged(self, path: str) -> Content:
        """For files that are too many to read on every call, and so go by their sizes and times."""
        self.watch(path)
        return _content(path)

    def watch(self, path: str) -> None:
        self.stamps[path] = self.seen[path] = system.settled_stamp(path)

    def files_like(self, root: str, wildcards: tuple[str, ...], ignoring: tuple[str, ...]) -> list[str]:
        asked = root, wildcards, ignoring
        if asked not in self.searches:
            self.searches[asked] = files_like(*asked)
        return self.searches[asked]

    @property
    def checksums(self) -> dict[str, Content]:
        """Not the bytes themselves: a link may lead to any file of the person's."""
        return {
            path: _checksum(one) if isinstance(one, bytes) else one for path, one in self._contents.items()
        }


def current(project: Project, *, search: bool = False) -> CompiledRules | None:
    """None if the rules have to be compiled again. Only with `search` is the tree searched for new files."""
    if not project.sources:
        return CompiledRules()
    key, compiled, _ = _stored(_path(project))
    if not key or key[0] != _build(project):
        return None
    (_, checksums, listings, stamps, searches), inputs = key, Inputs(project)
    for path in checksums:
        inputs.read(path)
    is_current = (
        inputs.checksums == checksums
        and all(inputs.folders_in(folder) == names for folder, names in listings.items())
        and all(system.stamp(path) == stamp for path, stamp in stamps.items())
        and not (search and any(inputs.files_like(*asked) != found for asked, found in searches.items()))
    )
    return CompiledRules(*compiled)._replace(stamps=inputs.seen | stamps) if is_current else None


def save(project: Project, inputs: Inputs, compiled: CompiledRules, good: dict[str, bytes]) -> None:
    """`compiled` was compiled from `inputs`, and `good` are now the last good contents."""
    _forget_deleted_in(project)
    _write(_path(project), (_key(project, inputs), tuple(compiled._replace(stamps={})), good))


def forget_deleted(project: Project, cwd: str) -> None:
    """The last good rules of a file that is gone must not return with a new file that does not parse.

    Saving sees to that, unless the file was the project's last: then its folder is no project any more.
    """
    if not project.has_rules:
        for folder in ancestors(cwd):
            if folder != project.root or not project.sources:
                _forget_deleted_in(project._replace(root=folder))


def _forget_deleted_in(project: Project) -> None:
    try:
        names = [name for name in os.listdir(project.cache_dir) if name.startswith("rules")]
    except OSError:
        return
    for path in (fs.join(project.cache_dir, name) for name in names):
        good = _stored(path)[2]
        # A source that is no file has a label for its path.
        kept = {file: data for file, data in good.items() if not fs.isabs(file) or fs.exists(file)}
        if kept != good:
            _write(path, (None, (), kept))


def pack(rule: Rule) -> bytes:
    return pickle.dumps(rule._replace(examples=()))


def identity(rule: Rule) -> tuple[str, bytes]:
    anywhere = rule._replace(file="", line=0, examples=(), wrappers=())
    return rule.name, _checksum(repr(anywhere).encode())


def last_good(project: Project) -> dict[str, bytes]:
    """By path, what was in each rule file when it last parsed."""
    return _stored(_path(project))[2]


def _content(path: str) -> Content:
    try:
        descriptor = os.open(path, system.READING)
        try:
            return os.read(descriptor, min(os.fstat(descriptor).st_size, LARGEST_FILE) + 1)
        finally:
            os.close(descriptor)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        return error.strerror or "unreadable"


def _key(project: Project, inputs: Inputs) -> tuple[Any, ...]:
    return _build(project), inputs.checksums, inputs.listings, inputs.stamps, inputs.searches


def _build(project: Project) -> tuple[object, ...]:
    # The time tells apart two installs of one version, as from a Git URL.
    version = nudges.__version__, sys.hexversion, os.stat(nudges.__file__).st_mtime_ns
    return version, project.root, [source.path for source in project.sources]


def _checksum(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=CHECKSUM_SIZE).digest()


def _path(project: Project) -> str:
    # An agent that brings rules of its own must not push out the others' cache on every call.
    readers = (source.reader for source in project.sources if source.text is not None)
    return fs.join(project.cache_dir, "-".join(("rules", *readers)))


def _write(path: str, stored: tuple[Any, ...]) -> None:
    data = marshal.dumps(stored)
    with suppress(OSError):  # Slower next time, and no less right.
        folders.write_whole(path, _checksum(data) + data)


def _stored(path: str) -> tuple[Any, tuple[Any, ...], dict[str, bytes]]:
    try:
        with open(path, "rb") as file:
            checksum, data = file.read(CHECKSUM_SIZE), file.read()
            if system.is_own(os.fstat(file.fileno())) and checksum == _checksum(data):
                key, compiled, good = marshal.loads(data)
                return key, compiled, good
    except (OSError, ValueError, EOFError, TypeError):
        pass
    return None, (), {}
