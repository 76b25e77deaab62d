"""A file that is only for this clone stays out of commits, without a word in .gitignore."""

import re

from nudges.install import blocks, changes
from nudges.install.changes import Change, Plan, Refused
from nudges.projects.project import Project
from nudges.system import fs
from nudges.workspace.git import answer


def common_dir(project: Project) -> str:
    named = answer(project.git_root, "rev-parse", "--git-common-dir")
    return fs.normpath(fs.join(project.git_root, named))


def is_tracked(project: Project, path: str) -> bool:
    return bool(project.git_root and answer(project.root, "ls-files", "--", path))


def require_untracked(project: Project, path: str, instead: str) -> None:
    if is_tracked(project, path):
        raise Refused(
            f"Git tracks this file, so it is no place for a path of this machine. {instead}", path=path
        )


def hidden(project: Project) -> set[str]:
    """The paths that we keep out of commits."""
    listed = blocks.body(changes.text(_path(project))).splitlines() if project.git_root else []
    return {project.git_root + re.sub(r"\\(.)", r"\1", pattern) for pattern in listed}


def _path(project: Project) -> str:
    return fs.join(common_dir(project), "info", "exclude")


def plan(project: Project, path: str, *, hide: bool) -> Plan:
    if not project.git_root:
        return Plan()
    pattern = "/" + re.sub(r"([][*?\\])", r"\\\1", fs.relpath(path, project.git_root))

    def edit(old: str | None) -> str | None:
        listed = blocks.body(old or "").splitlines()
        if (pattern in listed) == hide:
            return old
        body = "".join(f"{line}\n" for line in sorted({*listed} ^ {pattern}))
        return blocks.put(old or "", body) if body else blocks.take(old or "")

    return Plan((Change(_path(project), edit, quiet=True),))
