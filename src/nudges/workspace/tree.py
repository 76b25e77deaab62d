"""Finding a project's files by their names."""

import os
from fnmatch import fnmatchcase

from nudges.engine.facts import Unavailable
from nudges.projects.project import git_root
from nudges.system import fs
from nudges.workspace import git

MOST_FOLDERS = 5000  # Outside Git, where a project may be a whole home folder.
AGENTS_FOLDERS = (".claude", ".cursor", ".github")


def files_like(root: str, wildcards: tuple[str, ...]) -> list[str]:
    """From the root, those that Git does not ignore. In a wildcard, `*` also matches a slash."""
    if git_root(root):
        try:
            return git.listed(root, "--cached", "--others", "--", *wildcards)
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
