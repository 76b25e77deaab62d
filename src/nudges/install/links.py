"""Links that came with a clone. Whoever wrote the repository must not choose which file we overwrite."""

import os
from collections.abc import Iterator

from nudges.engine.facts import Unavailable
from nudges.front.paths import within
from nudges.projects.project import Project, git_root
from nudges.system import fs
from nudges.workspace.git import git

MOST_LINKS = 40  # As for the system itself.


def leading_out(path: str, project: Project) -> str:
    """The tracked link, if any, by which the path gets out of the work tree. Git's own folder is outside."""
    top, target = project.git_root, fs.realpath(path)
    if not top or (within(target, top) and ".git" not in target.removeprefix(top).lower().split("/")):
        return ""
    return next((link for link in _on_the_way(path) if within(link, top) and _is_tracked(link)), "")


def _on_the_way(path: str) -> Iterator[str]:
    """Each link that the system follows to get there."""
    reached, ahead, followed = "/", path.split("/"), 0
    while ahead and followed < MOST_LINKS:
        step = fs.normpath(fs.join(reached, ahead.pop(0)))
        if not fs.islink(step):
            reached = step
            continue
        yield step
        followed, target = followed + 1, os.readlink(step)
        ahead[:0] = target.split("/")
        if fs.isabs(target):
            reached = "/"


def _is_tracked(link: str) -> bool:
    checkout = git_root(fs.dirname(link))
    try:
        return bool(git(checkout, "ls-files", "--", f":(literal){fs.relpath(link, checkout)}"))
    except Unavailable:  # Git cannot say, so it may be.
        return True
