"""Looking up files and rules by folder, so that no package's rule is tried on every other package's files.

A look-up may give too much, but never too little: the rule's patterns still decide.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Generic, TypeVar

from nudges.engine.matching.patterns import may_match
from nudges.front.literals import fold
from nudges.model.area import Area
from nudges.model.rule import Trigger

T = TypeVar("T")


class FilesByFolder(Generic[T]):
    """Some files, such as those that a command wrote. A link is also in the folder that it leads to."""

    def __init__(self, files: Sequence[T], spellings: Callable[[T], Iterable[str]]) -> None:
        self._files, self._spellings = files, spellings
        self._outside: dict[str, set[int]] = {}  # By a root, the positions of the files that are not in it.

    def candidates(self, area: Area, trigger: Trigger) -> list[T]:
        """Those that the trigger of a rule in that area may match, in their order."""
        if (root := _key(area.root)) not in self._outside:
            self._outside[root] = {n for n, key in self._keys if not key.startswith(root)}
        found = self._outside[root].union(self._positions.get(_key(area.folder), ()))
        return [self._files[n] for n in sorted(found) if may_match(trigger, self._texts[n])]

    @cached_property
    def _keys(self) -> list[tuple[int, str]]:
        return [(n, _key(path)) for n, file in enumerate(self._files) for path in self._spellings(file)]

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for n, key in self._keys:
            for folder in _folders(key):
                found.setdefault(folder, []).append(n)
        return found

    @cached_property
    def _texts(self) -> list[str]:
        texts = [""] * len(self._files)
        for n, key in self._keys:
            texts[n] += key
        return texts


class RulesByFolder(Generic[T]):
    """Some rules, or whatever stands for them, each with its area."""

    def __init__(self, rules: Iterable[tuple[Area, T]]) -> None:
        self._by_folder: dict[str, list[tuple[int, T]]] = {}
        self._by_root: dict[str, list[tuple[int, T]]] = {}
        for n, (area, rule) in enumerate(rules):
            self._by_folder.setdefault(_key(area.folder), []).append((n, rule))
            self._by_root.setdefault(_key(area.root), []).append((n, rule))

    def candidates(self, path: str) -> list[T]:
        """Those that may judge the file, in their order. Outside its root, any rule may."""
        key = _key(path)
        groups = [self._by_folder.get(folder, []) for folder in _folders(key)]
        groups += (rules for root, rules in self._by_root.items() if not key.startswith(root))
        found = {n: rule for rules in groups for n, rule in rules}
        return [found[n] for n in sorted(found)]


def _key(path: str) -> str:
    """In lower case, which some file systems ignore, and with a slash at its end."""
    return f"{fold(path).rstrip('/')}/"


def _folders(key: str) -> Iterator[str]:
    """The key itself, and those of the folders above it."""
    while key:
        yield key
        key = key[: key.rfind("/", 0, -1) + 1]
