"""Changes to other programs' files: all tried before any is made, then each locked and atomic."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple

from nudges.install import links
from nudges.projects.project import Project
from nudges.system import folders, fs, native


class Refused(Exception):
    """Says what is wrong and what to do. `path` is filled in on the way out."""

    def __init__(self, message: str, line: int = 0, path: str = "") -> None:
        super().__init__(message)
        self.line = line
        self.path = path

    def told(self, project: Project) -> str:
        place = f"{project.label(self.path)}:{self.line}" if self.line else project.label(self.path)
        return f"{place}: {self}" if self.path else str(self)


class Change(NamedTuple):
    path: str
    edit: Callable[[str | None], str | None]  # From the old text to the new; None is no file.
    mode: int = 0o666  # For a new file.
    hollow: str = ""  # What is left in place of a file that cannot go, because a link leads to it.
    tidy_to: str = ""  # Folders below this one go with their last file.
    quiet: bool = False  # Worth no mention unless it changes.
    is_generated: bool = False  # Nobody has to read it, so a dry run only names it.

    @property
    def is_for_review(self) -> bool:
        return not self.is_generated and "/.git/" not in self.path


@dataclass(frozen=True)
class Plan:
    changes: tuple[Change, ...] = ()
    notes: tuple[str, ...] = ()  # What the person has to know, or still has to do.

    @staticmethod
    def of(plans: "Iterable[Plan]") -> "Plan":
        return sum(plans, Plan())

    def __add__(self, other: "Plan") -> "Plan":
        return Plan(self.changes + other.changes, tuple(dict.fromkeys(self.notes + other.notes)))


class Rehearsed(NamedTuple):
    change: Change
    old: str | None
    new: str | None


def rehearse(changes: Sequence[Change], project: Project) -> list[Rehearsed]:
    """What they would make of each file. Raises `Refused` for one that cannot be made."""
    found: dict[str, Rehearsed] = {}
    for change in changes:
        with blamed(change.path):
            _require_no_foreign_link(change, project)
            old, new = _rehearse(change)
            if change.path in found:
                new = change.edit(found[change.path].new)
        found[change.path] = Rehearsed(change, old, new)
    return list(found.values())


def apply(changes: Sequence[Change], project: Project) -> Iterator[tuple[str, str]]:
    """Yields each path with its `outcome`; nothing for one that is still absent."""
    rehearse(changes, project)
    for change in changes:
        with blamed(change.path):
            old, new = _rehearse(change)
            if new != old:
                old, new = _make(change)
        if new != old or not (old is None or change.quiet):
            yield change.path, outcome(old, new)


def outcome(old: str | None, new: str | None) -> str:
    if new == old:
        return "unchanged"
    return "created" if old is None else "removed" if new is None else "updated"


def read(path: str) -> str | None:
    try:
        with open(path, encoding="utf-8", errors="surrogateescape", newline="") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def text(path: str) -> str:
    """For when a file that is absent is as good as an empty one."""
    return read(path) or ""


def _rehearse(change: Change) -> tuple[str | None, str | None]:
    old = read(change.path)
    new = change.edit(old)
    if new is None and old is not None and fs.islink(change.path):
        new = change.hollow
    if new != old and old is not None and not os.stat(change.path).st_mode & stat.S_IWUSR:
        raise Refused("the file is read-only. Make it writable, then try again.")
    if new is not None and old is None:
        _require_folder(fs.dirname(change.path))
    return old, new


def _require_no_foreign_link(change: Change, project: Project) -> None:
    if (link := links.leading_out(change.path, project)) and (old := read(change.path)) != change.edit(old):
        raise Refused(
            "Git tracks this link and it leads out of the project, so nothing is written through it. "
            "Remove the link, or put a file or folder in its place, then try again.",
            path=link,
        )


def _require_folder(path: str) -> None:
    while not fs.exists(path):
        path = fs.dirname(path)
    if not fs.isdir(path):
        raise Refused("a folder is needed where this file is. Move it away, then try again.", path=path)


def _make(change: Change) -> tuple[str | None, str | None]:
    real = fs.realpath(change.path)
    with _locked(fs.dirname(real)):
        old, new = _rehearse(change)
        if new is not None and new != old:
            _replace(real, new, change.mode)
        elif new != old:
            os.unlink(real)
            _tidy(fs.dirname(change.path), change.tidy_to)
    return old, new


@contextmanager
def _locked(folder: str) -> Iterator[None]:
    """Where the file system has no locks, the write is still atomic."""
    os.makedirs(folder, exist_ok=True)
    release = native.lock(folder, float("inf"))
    assert release
    try:
        yield
    finally:
        release()


def _replace(path: str, content: str, mode: int) -> None:
    # One name will do under the lock, and the next run clears away what a killed one left.
    draft = fs.join(fs.dirname(path), f".{fs.basename(path)}.nudges-draft")
    folders.replace_file(path, content.encode("utf-8", "surrogateescape"), draft, mode, is_precious=True)


def _tidy(folder: str, keep: str) -> None:
    with suppress(OSError):
        while keep and folder.startswith(keep.rstrip("/") + "/"):
            os.rmdir(folder)
            folder = fs.dirname(folder)


@contextmanager
def blamed(path: str) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        refusal.path = refusal.path or path
        raise
    except OSError as error:
        message = f"{error.strerror}. The file is as it was; put that right, then try again."
        raise Refused(message, path=path) from None
