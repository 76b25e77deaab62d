"""Finding a project's packages."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from nudges.install.survey.folder import Folder
from nudges.projects.project import Project
from nudges.rules import packages
from nudges.rules.cache import Inputs
from nudges.rules.problems import ConfigError
from nudges.shell.braces import alternatives
from nudges.system import fs
from nudges.workspace.tree import files_like

MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod", "setup.py", "pytest.ini", "ruff.toml")
# Where a workspace lists its members, or with a ! those that it leaves out.
LISTS = {
    ("pnpm-workspace.yaml", "packages"): "",
    ("package.json", "workspaces"): "",
    ("package.json", "workspaces", "packages"): "",
    ("pyproject.toml", "tool", "uv", "workspace", "members"): "",
    ("pyproject.toml", "tool", "uv", "workspace", "exclude"): "!",
    ("Cargo.toml", "workspace", "members"): "",
    ("Cargo.toml", "workspace", "exclude"): "!",
}
WILD = re.compile(r"[*?\[{},\\]|^!")
# Where a project keeps packages that no workspace lists. Examples and fixtures have manifests too.
USUAL_PLACE = re.compile(r"((apps|packages|services|libs|crates)/)?[^/]+")
NO_PACKAGE = re.compile(
    r"(?i)\..*|(.*[-_])?(example|sample|fixture|template|vendor|test)s?_*|(example|sample)s?[-_].*"
    r"|third.party|node_modules"
)


def find(project: Project, root: Folder) -> list[str]:
    """The folders that have a manifest, and that a workspace lists or that stand in a usual place."""
    manifests = files_like(project.root, tuple(f"*/{name}" for name in MANIFESTS))
    globs = _listed(root, "")
    found: list[str] = []
    for folder in sorted({posixpath.dirname(name) for name in manifests}):
        naming = [glob for glob in globs if packages.matches(glob.removeprefix("!"), folder)]
        is_usual = USUAL_PLACE.fullmatch(folder) and not NO_PACKAGE.fullmatch(posixpath.basename(folder))
        is_meant = any("**" not in glob for glob in naming) or not _is_incidental(folder, naming, found)
        is_member = naming and is_meant and not any(glob.startswith("!") for glob in naming)
        if (is_member or (is_usual and not naming)) and _usable(folder) == folder and not WILD.search(folder):
            found.append(folder)
            # It may be a workspace too.
            globs += _listed(Folder(fs.join(project.root, folder)), f"{folder}/")
    return _matched(project, found)


def globs_for(project: Project, folders: Sequence[str], *, is_exact: bool = True) -> list[str]:
    """The shortest list that names these. It has no `**`, which every call would have to search.

    Unless it `is_exact`, it may also name folders that have no manifest.
    """
    by_parent: dict[str, list[str]] = {}
    for folder in folders:
        by_parent.setdefault(posixpath.dirname(folder), []).append(folder)
    globs = []
    for parent, own in by_parent.items():
        others = [one for one in _matched(project, [f"{parent}/*"]) if one not in own] if parent else own
        if not is_exact:
            others = [one for one in others if Folder(fs.join(project.root, one)).find(*MANIFESTS)]
        is_shorter = 1 + len(others) < len(own) and not any(map(WILD.search, others))
        globs += [f"{parent}/*", *(f"!{one}" for one in others)] if is_shorter else own
    return globs


def _is_incidental(folder: str, globs: Sequence[str], members: Sequence[str]) -> bool:
    """A search at any depth also finds the manifests of examples, of fixtures and of a member's own parts."""
    starts = {glob.partition("/**")[0] for glob in globs}
    is_inside = any(folder.startswith(f"{one}/") for one in members if one not in starts)
    return is_inside or any(map(NO_PACKAGE.fullmatch, folder.split("/")))


def _listed(folder: Folder, start: str) -> list[str]:
    """The globs of a workspace's members, from the project's root."""
    written = re.findall(r"(?m)^\s*(?:use\s+)?\./(\S+)", folder.text("go.work"))
    for keys, mark in LISTS.items():
        items = folder.value(*keys)
        for one in items if isinstance(items, list) else ():
            if isinstance(one, str):
                written += (mark + glob for glob in alternatives(one))
    usable = filter(None, map(_usable, written))
    return [f"!{start}{glob[1:]}" if glob.startswith("!") else start + glob for glob in usable]


def _usable(written: str) -> str:
    """The glob as `packages` takes it. It is empty if that cannot."""
    try:
        return packages.glob(written) if written.isprintable() else ""
    except ConfigError:
        return ""


def _matched(project: Project, globs: Iterable[str]) -> list[str]:
    return packages.folders([(glob, 0) for glob in globs], project.root, Inputs(project))[0]
