"""Putting a project's own copy of nudges on PATH, for agents started from that shell."""

import shlex

from nudges.agents import program
from nudges.front.paths import within
from nudges.install import blocks
from nudges.install.changes import Change, Plan
from nudges.projects.project import Project
from nudges.system import fs

USUAL_FOLDER = ".venv/bin"


def applies(project: Project) -> bool:
    in_use = program.find("direnv") or fs.exists(_path(project))
    return bool(in_use and _own_folder(project))


def install(project: Project) -> Plan:
    folder = _own_folder(project) or USUAL_FOLDER
    body = f"PATH_add {shlex.quote(folder)}\n"
    notes = ["Run `direnv allow`, and start agents from that shell."]
    if not program.find("direnv"):
        notes = ["direnv is not installed, so .envrc does nothing yet. Install it and run `direnv allow`."]
    if not fs.exists(fs.join(project.root, folder, program.NAME)):
        notes.append(f"There is no nudges in {folder} yet. Install it in that environment.")
    return Plan((Change(_path(project), lambda old: blocks.put(old or "", body)),), tuple(notes))


def uninstall(project: Project) -> Plan:
    return Plan((Change(_path(project), lambda old: old and (blocks.take(old) or None)),))


def _path(project: Project) -> str:
    return fs.join(project.root, ".envrc")


def _own_folder(project: Project) -> str:
    folder, root = fs.realpath(fs.dirname(program.own())), fs.realpath(project.root)
    return fs.relpath(folder, root) if within(folder, root) else ""
