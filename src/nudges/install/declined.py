"""What the person has chosen to go without in this clone, so that no session brings it back.

A part is one of Git's hooks, or the name of an agent for its local entries.
"""

from collections.abc import Iterable

from nudges.install import changes
from nudges.install.changes import Change, Plan
from nudges.install.exclude import common_dir
from nudges.projects.project import Project
from nudges.system import fs


def parts(project: Project) -> set[str]:
    return set(changes.text(_path(project)).split())


def plan(project: Project, *, adding: Iterable[str] = (), without: Iterable[str] = ()) -> Plan:
    def edit(old: str | None) -> str | None:
        listed = set((old or "").split()).union(adding).difference(without)
        return "".join(f"{part}\n" for part in sorted(listed)) or None

    return Plan((Change(_path(project), edit, quiet=True),) if project.git_root else ())


def _path(project: Project) -> str:
    return fs.join(common_dir(project), "info", "nudges-declined")
