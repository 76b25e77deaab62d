"""The files that differ from HEAD, while the programs of one event run and may change them.

There may be a program for each of many packages, so Git is not asked about the whole checkout for each.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from nudges import system
from nudges.model.area import Area
from nudges.model.rule import Trigger
from nudges.system import fs
from nudges.workspace import git
from nudges.workspace.by_folder import FilesByFolder

Stamps = dict[str, tuple[int, ...]]


class DirtyFiles:
    def __init__(self) -> None:
        self._has_run = False
        # By a checkout and a pathspec in it: HEAD, and the paths.
        self._statuses: dict[tuple[str, ...], tuple[str, list[str], FilesByFolder[str]]] = {}
        self._before: dict[str, Stamps] = {}  # By checkout, from before its first program.

    def of_rule(self, checkout: str, area: Area, files: Trigger | None) -> tuple[str, list[str]]:
        """HEAD, and the paths that may match, or all. Until a program has run, one answer serves all."""
        asked = checkout, *(git.pathspec(checkout, area) if files and self._has_run else ())
        if asked not in self._statuses:
            head, entries = git.status(*asked)
            paths = [fs.join(checkout, name) for name in sorted(entries)]
            self._statuses[asked] = head, paths, FilesByFolder(paths, lambda path: [path])
        head, paths, by_folder = self._statuses[asked]
        return head, by_folder.candidates(area, files) if files else paths

    def forget(self) -> None:
        """A program has run, and may have changed any file."""
        self._statuses, self._has_run = {}, True

    @contextmanager
    def watching(self, checkout: str, shown: Sequence[str]) -> Iterator[None]:
        """For a program that runs meanwhile. A file that is `shown` to it gets its own content back."""
        if checkout not in self._before:
            self._before[checkout] = _stamps(checkout)
        before = self._before[checkout]
        untouched = [path for path in shown if before.get(path) == system.stamp(path)]
        yield
        before.update((path, system.stamp(path)) for path in untouched)

    def changed(self) -> list[str]:
        """By the programs that were watched."""
        return [
            path
            for checkout, before in self._before.items()
            for path, stamp in _stamps(checkout).items()
            if before.get(path) != stamp
        ]


def _stamps(checkout: str) -> Stamps:
    paths = (fs.join(checkout, name) for name in git.status(checkout)[1])
    return {path: system.stamp(path) for path in paths}
