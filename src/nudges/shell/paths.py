"""Paths as a line shows them: relative to where it starts, absolute, or under `~`. None is unknown."""

import posixpath

from nudges.shell.syntax import Word

_PATH_MAX = 4096
_VARIABLES = {"$HOME": "~", "${HOME}": "~", "$PWD": ".", "${PWD}": "."}


def with_known_start(text: str) -> str:
    """`$HOME/a` is `~/a`, and `$PWD/a` is `./a`."""
    first, slash, rest = text.partition("/")
    return _VARIABLES.get(first, first) + slash + rest


def resolve(directory: str | None, word: Word) -> str | None:
    path = word.text
    if not word.literal:
        path = with_known_start(path)
        if path == word.text or any(char in path for char in "$*?{"):
            return None
    if not path:
        return None
    if not (path.startswith(("/", "~")) or _has_drive(path)):
        if directory is None:
            return None
        path = f"{directory}/{path}"
    if len(path) > _PATH_MAX:
        return None
    if _has_drive(path):
        return path[:2] + posixpath.normpath(path[2:].replace("\\", "/"))
    first, _, rest = path.partition("/")
    if first == "~":
        return f"~/{posixpath.normpath(rest.lstrip('/'))}".removesuffix("/.")
    if first.startswith("~"):
        return None
    path = posixpath.normpath(path)
    return f"./{path}" if path.startswith("~") else path


def _has_drive(path: str) -> bool:
    return path[1:3] in (":/", ":\\") and path[0].isalpha()
