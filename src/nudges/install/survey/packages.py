"""Finding a project's packages."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from nudges.install.survey.folder import Folder
from nudges.projects.project import Project
from nudges.rules import packages
from nudges.rules.cache import Inputs
from nudges.rules.document import Node
from nudges.shell.braces import alternatives
from nudges.workspace.tree import files_like

MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod")
LISTS = (
    ("pnpm-workspace.yaml", "packages"),
    ("package.json", "workspaces"),
    ("package.json", "workspaces", "packages"),
    ("pyproject.toml", "tool", "uv", "workspace", "members"),
    ("Cargo.toml", "workspace", "members"),
)
# Where a project keeps packages that no workspace lists. Examples and fixtures have manifests too.
USUAL_PLACE = re.compile(r"((apps|packages|services|libs|crates)/)?[^/]+")
NO_PACKAGE = re.compile(r"(?i)\..*|.*(example|sample|fixture|template|vendor).*|tests?|third.party")


def find(project: Project, root: Folder) -> tuple[dict[str, str], list[str]]:
    """The globs, each with the reason for it, and the folders that they match."""
    globs = {glob: f"{name} lists it" for name, glob in _listed(root) if _is_usable(glob)}
    named = _folders(project, [glob.removeprefix("!") for glob in globs])
    for manifest in files_like(project.root, tuple(f"*/{name}" for name in MANIFESTS)):
        folder, name = posixpath.split(manifest)
        is_usual = USUAL_PLACE.fullmatch(folder) and not NO_PACKAGE.fullmatch(posixpath.basename(folder))
        if is_usual and folder not in named and _is_usable(folder):
            globs.setdefault(folder, f"it has a {name}")
    found = _folders(project, globs)
    return (globs if found else {}), found


def _listed(root: Folder) -> Iterator[tuple[str, str]]:
    for name, *keys in LISTS:
        items = root.value(name, *keys)
        written = [one for one in items if isinstance(one, str)] if isinstance(items, list) else []
        yield from ((name, glob) for one in written for glob in alternatives(one))
    for used in re.findall(r"(?m)^\s*(?:use\s+)?\./(\S+)", root.text("go.work")):
        yield "go.work", used


def _is_usable(glob: str) -> bool:
    return glob.isprintable() and all(isinstance(one, tuple) for one in packages.declared(Node(glob, 1)))


def _folders(project: Project, globs: Iterable[str]) -> list[str]:
    declared = (one for glob in globs for one in packages.declared(Node(glob, 1)) if isinstance(one, tuple))
    return packages.folders(list(declared), project.root, Inputs(project))[0]
