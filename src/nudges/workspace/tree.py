"""Finding a project's files and folders by their names."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import islice

from nudges.engine.facts import Unavailable
from nudges.front.variables import is_env_file
from nudges.projects.project import git_root
from nudges.system import fs
from nudges.workspace import git

MOST_FOLDERS = 5000  # Outside Git, where a project may be a whole home folder.
AGENTS_FOLDERS = (".claude", ".cursor", ".github")
MOST_NEAR = 2000  # Folders that a hook searches, the shallowest first.
OTHERS_FOLDERS = (".git", "node_modules", "site-packages", "__pycache__")


def files_like(root: str, wildcards: tuple[str, ...], ignoring: tuple[str, ...] = ()) -> list[str]:
    """From the root, those that Git does not ignore. In a wildcard, `*` also matches a slash.

    `ignoring` has further lines as in .gitignore, which take precedence over the project's own.
    """
    if git_root(root):
        try:
            options = (f"--exclude={line}" for line in ignoring)
            return git.listed(root, "--cached", "--others", *options, "--", *wildcards)
        except Unavailable:
            pass  # As in a container that has the checkout but no Git.
    found: list[str] = []
    for _, (folder, inner, files) in zip(range(MOST_FOLDERS), os.walk(root), strict=False):
        inner[:] = sorted(
            one for one in inner if one in AGENTS_FOLDERS or not (one[0] == "." or one == "node_modules")
        )
        names = (fs.relpath(fs.join(folder, name), root) for name in files)
        found += (name for name in names if any(fnmatchcase(name, one) for one in wildcards))
    return sorted(found)


def env_folders(roots: Sequence[str], cwd: str) -> list[str]:
    """Those that have an env file, and those in which one is likeliest to appear."""
    found = (folder for root in roots for folder, names in _near(root) if any(map(is_env_file, names)))
    return list(dict.fromkeys([*roots, cwd, *found]))


def checkouts_in(top: str) -> list[str]:
    return [folder for folder, names in _near(top) if ".git" in names]


def _near(top: str) -> Iterator[tuple[str, list[str]]]:
    """Each folder with the names in it. No link is followed."""

    def walk() -> Iterator[tuple[str, list[str]]]:
        waiting = deque([top])
        while waiting:
            with suppress(OSError), os.scandir(folder := waiting.popleft()) as listing:
                entries = list(listing)
                inner = (one.name for one in entries if one.is_dir(follow_symlinks=False))
                waiting += (fs.join(folder, name) for name in inner if name not in OTHERS_FOLDERS)
                yield folder, [entry.name for entry in entries]

    return islice(walk(), MOST_NEAR)
