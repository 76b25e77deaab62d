"""Which paths a glob in a command stands for."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice

from nudges.engine.facts import Facts

MOST_PATHS = 1000


def matched_by(glob: str, facts: Facts) -> Iterator[str]:
    folder, slash, last = glob.rpartition("/")
    # `.env*` is `.env` too, and `src/*` is as good as `src/`. A leading `*` matches no leading dot.
    bare = last.replace("*", "")
    if bare != last and "?" not in bare and not (last.startswith("*") and bare.startswith(".")):
        yield f"{folder}{slash}{bare}" if bare.strip(".") else f"{folder if slash else '.'}/"
    yield from on_disk(glob, facts)


def on_disk(glob: str, facts: Facts) -> list[str]:
    first, *parts = glob.split("/")
    found = [first] if first in ("", "~") else _step(["."], first, facts)
    for part in parts:
        found = _step(found, part, facts)
    return found


def _step(folders: list[str], part: str, facts: Facts) -> list[str]:
    if not any(char in part for char in "*?["):
        return [f"{folder}/{part}" for folder in folders]
    listed = ((folder, name) for folder in folders for name in facts.names_in(f"{folder}/"))
    return list(islice((f"{folder}/{name}" for folder, name in listed if _matches(part, name)), MOST_PATHS))


def _matches(part: str, name: str) -> bool:
    return fnmatchcase(name, part) and (part.startswith(".") or not name.startswith("."))
