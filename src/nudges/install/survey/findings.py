"""All that `init` suggests for a project."""

from collections.abc import Sequence
from typing import NamedTuple

from nudges.install.survey import hooks, packages, sharing, tools
from nudges.install.survey.folder import Folder
from nudges.install.survey.suggestion import Suggestion
from nudges.model.rule import Rule
from nudges.projects.project import Project
from nudges.rules.packages import FILE_NAMES
from nudges.system import fs

ANYWHERE = ("lockfiles",)  # Their rules go by a file's name, so they suit every package.


class Findings(NamedTuple):
    presets: Sequence[Suggestion] = tools.FOR_EVERYONE
    programs: Sequence[Suggestion] = ()
    packages: Sequence[str] = ()  # Their folders.
    hooks: Sequence[Rule] = ()  # Those of Claude Code.


def of(project: Project) -> Findings:
    root = Folder(project.root)
    names = packages.find(project, root)
    inner = {name: Folder(fs.join(project.root, name), root) for name in names}
    folders = {"": root} | {name: one for name, one in inner.items() if not one.find(*FILE_NAMES)}
    found = hooks.find(root)
    already_run = hooks.text_of(found, root)
    programs = sharing.divided({name: tools.rules(folder) for name, folder in folders.items()})
    needed = sharing.merged(one for one in programs if not hooks.is_run_by(one, already_run))
    return Findings([*tools.FOR_EVERYONE, *_presets(folders)], needed, names, found)


def _presets(folders: dict[str, Folder]) -> list[Suggestion]:
    """One that the root has no use for is limited to the packages that have."""
    found: dict[str, Suggestion] = {}
    for name, folder in folders.items():
        for one in tools.presets(folder):
            earlier = found.get(one.name)
            if earlier is None:
                found[one.name] = one._replace(packages=(name,) if name and one.name not in ANYWHERE else ())
            elif earlier.packages:
                found[one.name] = earlier._replace(packages=(*earlier.packages, name))
    return list(found.values())
