"""All that `init` suggests for a project."""

from collections.abc import Sequence
from typing import NamedTuple

from nudges.install.survey import hooks, javascript, packages, sharing, tools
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
    formats_yaml: bool = False  # Its formatter would judge the rule file too.


def of(project: Project) -> Findings:
    root = Folder(project.root)
    names = packages.find(project, root)
    folders = {"": root}
    for name in sorted(names):
        outer = max((one for one in folders if name.startswith(f"{one}/")), key=len, default="")
        folders[name] = Folder(fs.join(project.root, name), folders[outer])
    ruled = {name for name in names if folders[name].find(*FILE_NAMES)}  # They have chosen for themselves.
    found = hooks.find(root)
    already_run = hooks.text_of(found, root)
    programs = sharing.divided({name: tools.rules(folder) for name, folder in folders.items()})
    needed = (
        one for one in programs if ruled.isdisjoint(one.packages) and not hooks.is_run_by(one, already_run)
    )
    presets = _presets({name: folder for name, folder in folders.items() if name not in ruled})
    return Findings(
        [*tools.FOR_EVERYONE, *presets], sharing.merged(needed), names, found, javascript.formats_yaml(root)
    )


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
