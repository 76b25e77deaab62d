"""The JSON Schema beside a rule file, for editors. It changes with each version, so it is not committed."""

import json

from nudges.install import changes, exclude
from nudges.install.changes import Change, Plan
from nudges.projects.project import Project
from nudges.rules.packages import FILE_NAMES
from nudges.rules.schema import schema
from nudges.system import fs

NAME = ".nudges.schema.json"


def install(project: Project, folder: str) -> Plan:
    path = fs.join(folder, NAME)
    written = Plan((Change(path, lambda _: json.dumps(schema()) + "\n", is_generated=True),))
    if folder != project.root or exclude.is_tracked(project, path):
        return written
    return exclude.plan(project, path, hide=True) + written


def is_used(folder: str) -> bool:
    return any(NAME in changes.text(path) for name in FILE_NAMES if fs.isfile(path := fs.join(folder, name)))


def if_absent(project: Project) -> Plan:
    is_absent = is_used(project.root) and not fs.lexists(fs.join(project.root, NAME))
    return install(project, project.root) if is_absent else Plan()


def uninstall(project: Project) -> Plan:
    """The file stays with the rules."""
    return exclude.plan(project, fs.join(project.root, NAME), hide=False)
