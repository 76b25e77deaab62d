r"""`os.path` for Windows, with one spelling for each path.

`c:\a`, Git Bash's `/c/a` and an editor's `/c:/a` are all `C:/a`.
"""

from __future__ import annotations

import ntpath

# These leave a path's slashes as they are.
basename, dirname, split, splitext = ntpath.basename, ntpath.dirname, ntpath.split, ntpath.splitext
exists, lexists, isdir, isfile, islink = (
    ntpath.exists,
    ntpath.lexists,
    ntpath.isdir,
    ntpath.isfile,
    ntpath.islink,
)
getmtime, getsize = ntpath.getmtime, ntpath.getsize


def join(first: str, *others: str) -> str:
    whole = _spelled(first)
    for other in map(_spelled, others):
        whole = other if isabs(other) or not whole else f"{whole.removesuffix('/')}/{other}"
    return whole


def isabs(path: str) -> bool:
    """A path such as Git Bash's `/tmp` counts too."""
    path = _spelled(path)
    return path.startswith("/") or path[1:3] == ":/"


def normpath(path: str) -> str:
    return _spelled(ntpath.normpath(_spelled(path)))


def normcase(path: str) -> str:
    return _spelled(path).lower()


def abspath(path: str) -> str:
    return _spelled(ntpath.abspath(_spelled(path)))


def realpath(path: str) -> str:
    """This also gives each name the case that it has on disk."""
    return _spelled(ntpath.realpath(_spelled(path)))


def expanduser(path: str) -> str:
    return _spelled(ntpath.expanduser(path))


def relpath(path: str, start: str = ".") -> str:
    try:
        return _spelled(ntpath.relpath(_spelled(path), _spelled(start)))
    except ValueError:  # It is on another drive.
        return abspath(path)


def _spelled(path: str) -> str:
    path = str(path).replace("\\", "/").removeprefix("//?/")
    if path[:1] == "/" and path[1:2].isalpha() and path[2:3] in ("", "/", ":"):
        return f"{path[1].upper()}:/{path[2:].removeprefix(':').lstrip('/')}"
    return path[0].upper() + path[1:] if path[1:2] == ":" else path
