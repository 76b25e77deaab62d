"""Which paths a glob in a command stands for, of those that a rule could mean."""

from __future__ import annotations

from fnmatch import fnmatchcase

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from nudges.core.facts import Facts
    from nudges.core.rule import Trigger

MOST_PATHS = 1000


def matched_by(glob: str, paths: Trigger, facts: Facts) -> Iterator[str]:
    folder, slash, last = glob.rpartition("/")
    # `.env*` is `.env` too, and `src/*` is as good as `src/`. A leading `*` matches no leading dot.
    bare = last.replace("*", "")
    if bare != last and "?" not in bare and not (last.startswith("*") and bare.startswith(".")):
        yield f"{folder}{slash}{bare}" if bare.strip(".") else f"{folder if slash else '.'}/"
    first, *parts = glob.split("/")
    found = [first] if first in ("", "~") else _step(["."], first, paths, facts)
    for part in parts:
        found = _step(found, part, paths, facts)
    yield from (path for path in found if _exists(path, facts))


def _step(folders: list[str], part: str, paths: Trigger, facts: Facts) -> list[str]:
    if not any(char in part for char in "*?["):
        return [f"{folder}/{part}" for folder in folders]
    names = [name for name in _plain_names(paths) if _matches(part, name)]
    return [f"{folder}/{name}" for folder in folders for name in names][:MOST_PATHS]


def _plain_names(paths: Trigger) -> list[str]:
    """The names of files and folders that the rule spells out."""
    globs = (pattern.source for pattern in paths.patterns if pattern.kind in ("glob", "absolute"))
    names = dict.fromkeys(name for glob in globs for name in glob.split("/"))
    return [name for name in names if name.strip(".~") and not any(char in name for char in "*?[")]


def _matches(part: str, name: str) -> bool:
    return fnmatchcase(name, part) and (part.startswith(".") or not name.startswith("."))


def _exists(path: str, facts: Facts) -> bool:
    return facts.places(path)[-1].path.endswith("/") or facts.read(path) is not None
