"""Paths as a line shows them: relative to its start, absolute, or under `~` or TOP. None is unknown."""

import posixpath

from nudges.shell.syntax import Word

# A path that begins so starts from the top of the checkout, as it does for Git.
TOP = ":/"
# A word that begins so starts from where the line does, whatever `cd` has come between.
START = "\0"
# Stands for a part of a path that the line does not show, as in `~/projects/$NAME`.
UNSEEN = "…"
# In place of a directory: the command runs in a container, so that none of its paths is a path here.
ELSEWHERE = ""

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
    if not path or directory == ELSEWHERE:
        return None
    if path.startswith(START):
        directory, path = ".", "." + path.removeprefix(START)
    if not is_anchored(path):
        if directory is None:
            return None
        path = f"{directory}/{path}"
    if len(path) > _PATH_MAX:
        return None
    if _has_drive(path):
        return path[:2] + posixpath.normpath(path[2:].replace("\\", "/"))
    first, _, rest = path.partition("/")
    if path.startswith(TOP):
        return TOP + posixpath.normpath(rest.lstrip("/"))
    if first == "~":
        return f"~/{posixpath.normpath(rest.lstrip('/'))}".removesuffix("/.")
    if first.startswith("~"):
        return None
    path = posixpath.normpath(path)
    return f"./{path}" if path.startswith("~") else path


def is_anchored(path: str) -> bool:
    """Whether it means the same in any folder."""
    return path.startswith(("/", "~", TOP)) or _has_drive(path)


def _has_drive(path: str) -> bool:
    return path[1:3] in (":/", ":\\") and path[0].isalpha()
